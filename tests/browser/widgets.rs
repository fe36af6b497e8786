//! Widgets and gestures in a page, and a program elsewhere that hears them.

use crate::headset::wearer::RIGHT;
use crate::rig::{Browser, Host, View, wait_for};
use lissom::app::Participant;
use lissom::glam::{Quat, Vec3};
use lissom::interact::Input;
use serde_json::json;
use std::sync::mpsc;

const PANEL: &str = r#"
object = [
  { name = "Menu", panel = {}, position = [0, 1.5, -1] },
  { name = "Go", button = {}, parent = "Menu" },
  { name = "Lit", toggle = {}, parent = "Menu" },
  { name = "Mine", toggle = {}, private = true, parent = "Menu" },
]
"#;

#[test]
fn a_finger_a_ray_and_a_controllers_tip_use_widgets_and_a_program_hears_the_shared_ones() {
    let (host, (sender, clicks)) = (Host::serve(PANEL), mpsc::channel());
    let mut teacher = Participant::new(host.teacher());
    teacher.add_system(move |tick| {
        for name in ["Go", "Lit", "Mine"].into_iter().filter(|name| tick.clicked(name)) {
            sender.send((name, tick.value::<bool>("Lit").unwrap())).unwrap();
        }
    });
    let mut next_click = || {
        wait_for("a click", || {
            teacher.frame(&Input::default());
            clicks.try_recv().ok()
        })
    };
    let mut ada = Browser::chromium_with(
        json!({ "viewport": { "width": 640, "height": 400 }, "hasTouch": true }),
    );
    ada.wear(json!({}));
    let seen = ada.join(&host.link(), "Ada");
    let at =
        |view: &View, name: &str| view.widgets.iter().position(|it| it.object == name).unwrap();
    let [go, lit, mine] = ["Go", "Lit", "Mine"].map(|name| &seen.widgets[at(&seen, name)]);

    for widget in [mine, lit] {
        let [x, y] = ada.pixel(widget.window.unwrap()).into();
        ada.run(&format!("await page.touchscreen.tap({x}, {y})"));
        ada.until("it to be on", |view| view.widgets[at(view, &widget.object)].sets == false);
    }
    assert_eq!(next_click(), ("Lit", true));
    ada.screenshot("widgets");

    ada.enter("VR");
    ada.place(RIGHT, go.position + Vec3::Z * 0.5, Quat::IDENTITY);
    ada.button(RIGHT, "trigger", 1.0);
    ada.button(RIGHT, "trigger", 0.0);
    assert_eq!(next_click(), ("Go", true));
    for depth in [0.05, -0.01] {
        ada.place(RIGHT, lit.position + Vec3::Z * depth, Quat::IDENTITY);
    }
    assert_eq!(next_click(), ("Lit", false));
}
