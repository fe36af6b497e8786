//! Scene files, saving, import, subdivision and export.

mod assets;
mod damage;
mod export;
mod gltf;
mod obj;
#[cfg(feature = "app")]
mod program;
#[cfg(all(feature = "app", feature = "system-tests"))]
mod readers;
mod saving;
mod scenes;
mod stl;
mod subdivision;
mod support;
mod version_1;
