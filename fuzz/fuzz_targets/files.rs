#![no_main]

#[path = "../../tests/scene/models/creature.rs"]
mod creature;
#[path = "../../tests/files/fuzzed.rs"]
mod fuzzed;
#[path = "../../tests/files/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;
#[path = "../../tests/files/writers.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod writers;

extern crate without_features as lissom;

use lissom::files::{self, Progress};
use lissom::glam::Vec3;
use lissom::scene::{DrawList, Ray, Scene};

const SCENE: &str = "
[[object]]
model = 'a.glb'
play = 'all'
ik = [{ joints = ['Shoulder', 'Elbow', 'Wrist'], target = [1, 1, 1] }]
deform = [{ bend = { angle = 30 } }]";

/// Decoding only stores a clip. Its numbers are used when it is played.
fn play(bytes: &[u8]) {
    let model = files::decode_model(bytes, &Progress::default());
    if !model.is_ok_and(|model| model.clips().next().is_some()) {
        return;
    }
    let folder = support::Folder::new();
    folder.write("a.glb", bytes);
    let Ok(opened) = files::open(folder.write("scene.toml", SCENE)) else { return };
    let scene = Scene::at(&opened, 0.6);
    scene.draw(&[], &mut DrawList::default());
    scene.pick(Ray { origin: Vec3::new(0.5, 1.0, 3.0), direction: Vec3::NEG_Z }, |_| true);
    scene.solids();
}

fn seeds() -> Vec<Vec<u8>> {
    let still = fuzzed::seeds().into_iter().map(|(_, seed)| seed);
    still.chain([creature::creature().glb()]).collect()
}

libfuzzer_sys::fuzz_target!(
    init: lissom_fuzz::write_seeds("files", seeds()),
    |input: &[u8]| {
        if fuzzed::check(input) {
            play(input);
        }
    }
);
