//! Runs each test inside `scripts/with-monado`, with its own screens, runtime and network.

mod client;
mod monado;
mod panel_users;
mod picture;
mod program;
mod window;

pub use crate::browsers::rig::{PAPER, PATIENCE, Panel, PanelUser, screenshots, wait_for};
pub use client::{Client, View};
pub use monado::{LEFT, Monado, RIGHT};
pub use panel_users::{Mouse, Ray};
pub use picture::Picture;
pub use program::Program;
pub use window::Window;

use lissom::document::Object;
use lissom::glam::Vec3;
use std::process::Command;

/// The class's code, where a test chooses one.
pub const CLASS: &str = "class";

/// A hose whose last handle is at [`TIP`], in surroundings that are quick to draw.
pub const HOSE: &str = r##"
sun = { shadows = false }
floor = { visible = false }
sky = { background = "#203040" }

[[object]]
tube = { bezier = [[-0.5, 1, -1], [-0.5, 1.4, -1], [-0.1, 1.2, -1], [0.2, 1.5, -1]], radius = 0.03 }
color = "#ff8000"
unlit = true
handles = true
"##;
pub const TIP: Vec3 = Vec3::new(0.2, 1.5, -1.0);

/// Starts this test again inside the rig, and there runs `test` in an empty folder.
pub fn inside(test: impl FnOnce()) {
    if std::env::var_os("WITH_MONADO").is_some() {
        return test();
    }
    let thread = std::thread::current();
    let name = thread.name().expect("the harness names a test's thread");
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-monado"))
        .arg("--stopped")
        .arg(std::env::current_exe().unwrap())
        .args([name, "--exact", "--nocapture"])
        .current_dir(folder.path())
        .output()
        .expect("scripts/with-monado runs");
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("1 passed"), "inside the rig:\n{said}");
    print!("{said}");
}

/// Runs a tool that must succeed, and gives its output.
#[track_caller]
pub fn tool(name: &str, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(name).args(arguments).output().unwrap();
    assert!(output.status.success(), "{name} {arguments:?}: {output:?}");
    output.stdout
}

/// Writes a scene file into the test's folder, and gives its name.
pub fn scene(text: &str) -> &'static str {
    std::fs::write("scene.toml", text).unwrap();
    "scene.toml"
}

/// The objects of the scene that was saved to `saved.toml`.
pub fn saved() -> Vec<Object> {
    let document = lissom::files::open("saved.toml").unwrap().document;
    document.objects().map(|(_, object)| Object::clone(object)).collect()
}

/// The points of an object's curve.
pub fn points(object: &Object) -> Vec<Vec3> {
    object.shape.path().unwrap().points().iter().map(|point| point.at).collect()
}

/// Whether two points are within a millimetre.
pub fn near(a: Vec3, b: Vec3) -> bool {
    a.distance(b) < 1e-3
}
