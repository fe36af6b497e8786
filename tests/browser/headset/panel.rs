//! The panel in WebXR.

use super::{opened, wearer::Ray};
use crate::rig::{HOSE, PanelUser};
use lissom::glam::{Quat, Vec3};
use serde_json::json;

#[test]
fn the_panel_is_pinned_and_names_an_object_on_its_keyboard() {
    let (mut quest, _folder) = opened(HOSE, json!({}));
    quest.enter("VR");
    Ray(&mut quest).look_at_wrist().tap("Pin").lower_wrist();
    quest.place("xr", Vec3::Y * 1.6, Quat::from_rotation_y(0.5) * Quat::from_rotation_x(-0.25));
    Ray(&mut quest).tap("Objects").tap("tube").tap_beside("name", 0).write("A1");
    quest.until_shown("headset-panel", |picture| {
        let count = |color| picture.pixels().filter(|pixel| pixel.0 == color).count();
        count([0x17, 0x1b, 0x22]) > 5000 && count([0x2f, 0x6b, 0xd0]) > 300
    });
    Ray(&mut quest).tap_key("Done");
    quest.until("the new name", |view| view.objects[0]["name"] == "A1");
}
