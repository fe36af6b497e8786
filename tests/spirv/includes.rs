//! The GLSL that is generated from Rust.

use std::path::{Path, PathBuf};

/// Each file of `shaders/generated` that this build knows, with the text that it should have.
pub fn generated() -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/generated");
    let includes = lissom::geometry::glsl_includes().into_iter();
    #[cfg(feature = "scene")]
    let includes = includes.chain(lissom::plan::pipeline::glsl_includes());
    includes.map(|(name, text)| (folder.join(name), text)).collect()
}

/// Whether the file holds this text, whatever its line endings.
pub fn is_fresh(file: &Path, text: &str) -> bool {
    std::fs::read_to_string(file).is_ok_and(|found| found.lines().eq(text.lines()))
}
