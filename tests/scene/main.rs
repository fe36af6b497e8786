//! Documents, the scene's systems and a person's controls, with no device.

mod at_a_desk;
mod boards;
mod editing;
mod edits;
mod entities;
mod formulas;
mod hosting;
mod in_a_headset;
mod lessons;
mod merging;
mod models;
mod motion;
mod panel;
mod parameters;
mod person;
mod picking;
mod programs;
#[path = "../geometry/cases/random.rs"]
#[allow(dead_code, reason = "the geometry suite uses the rest")]
mod random;
#[path = "../files/support.rs"]
#[allow(dead_code, reason = "the files suite uses the rest")]
mod support;
mod teaching;
mod virtual_time;

use lissom::document::{Document, View};
use lissom::files::{self, Opened};
use lissom::glam::Vec3;
use lissom::scene::{DrawList, Placed, Scene};

fn opened(text: &str) -> Opened {
    files::parse(text, "test.toml", ".").unwrap_or_else(|error| panic!("{error}"))
}

fn document(text: &str) -> Document {
    opened(text).document
}

fn refusal(text: &str) -> String {
    files::parse(text, "test.toml", ".").expect_err("this scene is wrong").to_string()
}

fn scene_at(text: &str, time: f64) -> Scene {
    Scene::at(&opened(text), time)
}

fn drawn(scene: &Scene, views: &[View]) -> DrawList {
    let mut list = DrawList::default();
    scene.draw(views, &mut list);
    list
}

fn place(scene: &Scene, name: &str) -> Vec3 {
    scene.world().get::<&Placed>(scene.named(name).unwrap()).unwrap().0.translation.into()
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
