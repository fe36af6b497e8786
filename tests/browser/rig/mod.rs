//! Browsers, and the rooms and files that they open.

mod browser;
mod fingers;
mod host;
#[allow(dead_code, reason = "other suites use the rest")]
mod panel;

pub use browser::{Browser, View};
pub use fingers::Finger;
pub use host::Host;
pub use panel::{PAPER, Panel, PanelUser};

use lissom::{document::Object, glam::Vec3};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Long enough for software rendering on a busy machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(150);

/// Waits until `probe` gives something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// `target/screenshots`, for people to look at.
pub fn screenshots() -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).with_file_name("screenshots");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn screenshot_path(name: &str) -> PathBuf {
    screenshots().join(format!("browser-{name}.png"))
}

/// A hose whose last handle is at [`TIP`], in surroundings that are quick to draw.
pub const HOSE: &str = r##"
sun = { shadows = false }
floor = { visible = false }
sky = { background = "#203040" }

[[object]]
tube = { bezier = [[-0.4, 1.1, -1], [-0.4, 1.4, -1], [-0.1, 1.2, -1], [0.2, 1.5, -1]], radius = 0.03 }
color = "#ff8000"
unlit = true
handles = true
"##;
pub const TIP: Vec3 = Vec3::new(0.2, 1.5, -1.0);

/// How many pixels have the hose's colour.
pub fn orange(picture: &image::RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == [0xff, 0x80, 0x00]).count()
}

/// The last point of an object's curve.
pub fn tip_of(object: &Object) -> Vec3 {
    object.shape.path().unwrap().points().last().unwrap().at
}
