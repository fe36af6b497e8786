//! Scene files, saving, import, subdivision and export.

mod assets;
mod causes;
#[cfg(feature = "app")]
mod command;
mod compressed;
#[path = "../scene/models/creature.rs"]
mod creature;
mod damage;
mod export;
mod fuzzed;
mod gltf;
mod images;
mod labels;
#[cfg(all(feature = "app", target_os = "linux"))]
mod large;
mod names;
mod obj;
#[cfg(all(feature = "app", feature = "system-tests"))]
mod outside;
mod photos;
mod ply;
#[cfg(all(feature = "app", feature = "system-tests"))]
mod printing;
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
mod three_mf;
mod version_1;
mod writers;
