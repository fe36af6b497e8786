//! Scene files, models and images: opening, saving and export.
//!
//! [`open`] reads a scene and packs each of its models, with the files that the model refers to,
//! into one blob named by its hash. [`decode_model`] and [`decode_image`] work from such a blob
//! alone, so nothing that arrives from a room can make this module read a path.

mod atomic;
mod companions;
mod deprecated;
mod disk;
mod export;
mod lock;
mod open;
mod paths;
mod save;

pub use crate::formats::{
    Error, ExportOptions, Exported, Opened, Place, Progress, Result, Solid, Source, VERSION,
    canonical_json, decode_image, decode_model, encode_glb, encode_png, json_schema, limits,
};
#[allow(deprecated)]
pub use deprecated::{check_export_path, write_whole};
#[doc(hidden)]
pub use disk::write_atomically;
#[cfg(feature = "render")]
pub(crate) use export::write_export;
pub use export::{export, write_png};
pub use open::{load_assets, open, open_with_progress, parse};
#[cfg(feature = "app")]
pub(crate) use {
    crate::formats::names::folder_of,
    atomic::{Readers, read_when_free, remove_abandoned_drafts, replace},
    disk::{follow_links, is_same_file, write_own},
    lock::{WriteLock, check_unlocked},
    open::Disk,
    save::Check,
};
