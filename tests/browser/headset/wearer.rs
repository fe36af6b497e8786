//! A browser with the emulated headset of `device.js`.

use super::rig::{Browser, Panel, PanelUser, View, wait_for};
use lissom::glam::{Quat, Vec2, Vec3};
use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const LEFT: &str = "xr.controllers.left";
pub const RIGHT: &str = "xr.controllers.right";

impl Browser {
    /// For each page that is opened from now on. The options are those of `device.js`.
    pub fn wear(&mut self, options: Value) {
        let read = |path| std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
        let emulator = read("web/node_modules/iwer/build/iwer.min.js");
        let device = read("web/testing/device.js");
        let script = format!("{emulator}\n{device}\nif (isSecureContext) wear({options});");
        self.run(&format!("await context.addInitScript({})", json!(script)));
    }

    /// Presses "Enter VR" or "Enter AR".
    pub fn ask_to_enter(&mut self, mode: &str) {
        self.run(&format!("await page.getByRole('button', {{ name: 'Enter {mode}' }}).click()"));
    }

    #[track_caller]
    pub fn enter(&mut self, mode: &str) -> View {
        self.ask_to_enter(mode);
        self.until("the session", |view| view.headset);
        self.settle()
    }

    #[track_caller]
    pub fn leave(&mut self) -> View {
        self.evaluate::<Value>("xr.activeSession.end()");
        self.until("the window's frames", |view| !view.headset)
    }

    /// Waits for an expression in the page to be true.
    #[track_caller]
    pub fn until_true(&mut self, expression: &str) {
        wait_for(expression, || self.evaluate::<bool>(expression).then_some(()));
    }

    /// Runs statements in the page, and waits for frames that have seen their effect.
    #[track_caller]
    pub fn act(&mut self, statements: &str) -> View {
        self.evaluate::<Value>(&format!("{{ {statements}; }} null"));
        self.settle()
    }

    /// Puts the head (`xr`), or the ray of a controller or a hand, at a place in the room.
    #[track_caller]
    pub fn place(&mut self, what: &str, position: Vec3, orientation: Quat) -> View {
        let (origin, turn): (Vec3, Quat) =
            self.evaluate("(it => [it.position, it.orientation])(lissom.report().play_area)");
        let position = json!(turn.inverse() * (position - origin));
        let orientation = json!(turn.inverse() * orientation);
        self.act(&format!(
            "{what}.position.set(...{position}); {what}.quaternion.set(...{orientation})"
        ))
    }

    /// Puts a controller's grip, which is 5 cm behind its ray, at a place in the room.
    #[track_caller]
    pub fn hold_at(&mut self, controller: &str, grip: Vec3) -> View {
        let side = if controller == LEFT { "left" } else { "right" };
        let matrix = format!("IWER.metaQuest3.controllerConfig.layout.{side}.gripOffsetMatrix");
        let offset: Vec3 = self.evaluate(&format!("{matrix}.slice(12, 15)"));
        self.place(controller, grip - offset, Quat::IDENTITY)
    }

    #[track_caller]
    pub fn button(&mut self, controller: &str, button: &str, value: f32) -> View {
        self.act(&format!("{controller}.updateButtonValue('{button}', {value})"))
    }
}

/// Someone in the emulated headset, who points at the panel with the right controller.
pub struct Ray<'a>(pub &'a mut Browser);

impl Ray<'_> {
    pub fn look_at_wrist(&mut self) -> &mut Self {
        let watch =
            Quat::from_rotation_x(1.2) * Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2);
        self.0.place(LEFT, Vec3::new(0.0, 1.55, -0.45), watch);
        self.until_panel_shows("Pin");
        self
    }

    pub fn lower_wrist(&mut self) {
        self.0.place(LEFT, Vec3::new(-0.3, 1.0, -0.2), Quat::IDENTITY);
    }

    fn point_at(&mut self, panel: &Panel, at: Vec2) {
        let from = panel.in_front(at + Vec2::new(120.0, 180.0), 0.25);
        let along = (panel.in_front(at, 0.0) - from).normalize();
        self.0.place(RIGHT, from, Quat::from_rotation_arc(Vec3::NEG_Z, along));
    }
}

impl PanelUser for Ray<'_> {
    fn panel(&mut self) -> Option<Panel> {
        self.0.settle().panel
    }

    fn stroke(&mut self, panel: &Panel, path: &[Vec2]) {
        self.point_at(panel, path[0]);
        self.0.button(RIGHT, "trigger", 1.0);
        path[1..].iter().for_each(|at| self.point_at(panel, *at));
        self.0.button(RIGHT, "trigger", 0.0);
    }
}
