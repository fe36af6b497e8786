//! Users' own GLSL, on the real driver. Where it restates something built in, the two must agree.

mod mistakes;
mod results;

use lissom::files::{self, Opened};

/// Opens a scene beside a file `own.glsl`.
fn open(scene: &str, glsl: impl AsRef<[u8]>) -> files::Result<Opened> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.glsl"), glsl).unwrap();
    files::parse(scene, "scene.toml", folder.path())
}
