//! A scripted person at the panel in their headset.

#[allow(dead_code, reason = "the suites with real devices use the rest")]
#[path = "../browser/rig/panel.rs"]
mod panel;

pub use panel::{Panel, PanelUser};

use lissom::app::Actor;
use lissom::avatar::Side;
use lissom::glam::Vec2;
use lissom::prelude::*;

/// Puts a headset on them, and turns the back of their left wrist to their eyes.
pub fn at_wrist<'a, 'b>(person: &'a mut Actor<'b>) -> &'a mut Actor<'b> {
    let at = person.wear_headset().frame().world_from_tracking.point(vec3(0.0, 1.55, -0.4));
    person.use_hand(Side::Left).reach(at);
    let left = person.input().headset.as_mut().unwrap().hands[0].as_mut().unwrap();
    left.wrist.orientation = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    person.use_hand(Side::Right).release()
}

impl PanelUser for Actor<'_> {
    fn panel(&mut self) -> Option<Panel> {
        let mut report: serde_json::Value = serde_json::from_str(&self.release().report()).unwrap();
        serde_json::from_value(report["panel"].take()).unwrap()
    }

    fn stroke(&mut self, panel: &Panel, path: &[Vec2]) {
        self.point_at(panel.in_front(path[0], 0.0)).press();
        path.iter().for_each(|at| _ = self.point_at(panel.in_front(*at, 0.0)));
        self.release();
    }
}
