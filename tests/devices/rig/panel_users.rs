//! The panel as a real pointer works it, and as a controller's ray does.

use super::{Client, LEFT, Monado, Panel, PanelUser, RIGHT, Window};
use lissom::glam::{Quat, Vec2, Vec3};

/// Someone at a window.
pub struct Mouse<'a>(pub &'a mut Client, pub &'a Window);

impl PanelUser for Mouse<'_> {
    fn panel(&mut self) -> Option<Panel> {
        self.0.settle().panel
    }

    fn stroke(&mut self, panel: &Panel, path: &[Vec2]) {
        self.1.point_at(panel.in_window(path[0]));
        self.0.settle();
        if path.len() == 1 {
            return self.1.input("click 1");
        }
        self.1.input("mousedown 1");
        for at in path {
            self.1.point_at(panel.in_window(*at));
            self.0.settle();
        }
        self.1.input("mouseup 1");
    }

    fn scroll(&mut self, panel: &Panel, at: Vec2, by: f32) {
        self.1.point_at(panel.in_window(at));
        self.1.input(if by > 0.0 { "click --repeat 3 4" } else { "click --repeat 3 5" });
        self.0.settle();
    }

    fn write(&mut self, text: &str) {
        self.0.settle();
        self.1.input("key ctrl+a");
        super::tool("xdotool", &["type", "--", text]);
        self.0.settle();
    }

    fn enter(&mut self) {
        self.1.input("key Return");
    }
}

/// Someone in Monado's headset, who points with the right controller.
pub struct Ray<'a>(pub &'a mut Monado, pub &'a mut Client);

impl Ray<'_> {
    /// As at a watch: the back of the left hand, which is its grip's −X, faces the eyes.
    pub fn look_at_wrist(&mut self) -> &mut Self {
        self.0.turned_hand(LEFT, Vec3::new(0.0, 1.48, -0.45), Quat::from_rotation_y(1.57));
        self.until_panel_shows("Pin");
        self
    }

    pub fn lower_wrist(&mut self) {
        self.0.hand(LEFT, Vec3::new(-0.3, 1.0, -0.2));
    }

    pub fn point_at(&mut self, panel: &Panel, at: Vec2) {
        let area = self.1.until("a frame", |_| true).play_area;
        let tracked = |point: Vec3| area.orientation.inverse() * (point - area.position);
        let from = tracked(panel.in_front(at + Vec2::new(120.0, 180.0), 0.25));
        let along = (tracked(panel.in_front(at, 0.0)) - from).normalize();
        self.0.turned_hand(RIGHT, from, Quat::from_rotation_arc(Vec3::NEG_Z, along));
    }
}

impl PanelUser for Ray<'_> {
    fn panel(&mut self) -> Option<Panel> {
        self.1.settle().panel
    }

    fn stroke(&mut self, panel: &Panel, path: &[Vec2]) {
        self.point_at(panel, path[0]);
        self.1.settle();
        self.0.trigger(RIGHT, 1.0);
        for at in path {
            self.point_at(panel, *at);
            self.1.settle();
        }
        self.0.trigger(RIGHT, 0.0);
        self.1.settle();
    }
}
