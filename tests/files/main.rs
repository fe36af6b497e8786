//! Scene files, saving, import, subdivision and export.

mod assets;
mod causes;
#[cfg(feature = "app")]
mod command;
mod damage;
mod export;
mod gltf;
mod images;
#[cfg(all(feature = "app", target_os = "linux"))]
mod labels;
mod large;
mod names;
mod obj;
#[cfg(all(feature = "app", feature = "system-tests"))]
mod outside;
#[cfg(feature = "app")]
mod program;
#[cfg(all(feature = "app", feature = "system-tests"))]
mod readers;
mod saving;
mod scenes;
mod slides;
mod stl;
mod subdivision;
mod support;
mod version_1;
