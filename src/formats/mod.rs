//! Scenes, models and images, to and from bytes.
//!
//! Nothing here opens a file. A [`Resolver`] supplies those that a scene or a model names, and what
//! is saved or exported goes to a string or to any writer.

mod bundle;
mod error;
mod export;
mod file_set;
mod foreign;
mod gather;
mod images;
mod import;
#[cfg(any(feature = "app", feature = "web"))]
mod lessons;
pub mod limits;
pub(crate) mod names;
mod progress;
mod resolver;
pub(crate) mod scene;
#[cfg(test)]
mod tests;
mod unzip;
pub(crate) mod zip;

pub(crate) use error::refuse;
pub use error::{Error, Place, Result};
pub(crate) use export::{Export, ExportFormat};
pub use export::{ExportOptions, Exported, Solid, encode_glb};
#[cfg(feature = "scene")]
pub(crate) use export::{FILL_HOLES, Posed, PosedPart, Warnings};
pub(crate) use file_set::FileSet;
pub(crate) use gather::{named_asset, read_asset};
#[cfg(any(feature = "scene", test))]
pub(crate) use images::decode_light;
#[cfg(any(feature = "render", all(feature = "web", target_arch = "wasm32")))]
pub(crate) use images::shrink::shrink_image;
pub use images::{decode_image, encode_png};
pub use import::decode_model;
#[cfg(any(feature = "app", feature = "web"))]
pub use lessons::{LESSONS, Lesson};
pub use progress::Progress;
pub(crate) use resolver::Resolver;
pub use scene::{Opened, Source, VERSION, canonical_json, json_schema};
#[cfg(feature = "core")]
pub(crate) use {
    file_set::main_file,
    gather::MODEL_EXTENSIONS,
    images::EXTENSIONS as IMAGE_EXTENSIONS,
    scene::addition::{Addition, Imported},
};
