//! Where the files that a scene or a model names come from.

use super::Result;
use std::path::{Path, PathBuf};

/// Finds and reads files: on a disk, say, or among those that were dropped on a page.
pub(crate) trait Resolver {
    /// The path of the asset that a scene in `folder` calls `written`, whether or not it exists.
    fn asset(&self, folder: &Path, written: &str) -> PathBuf {
        folder.join(written)
    }

    /// The buffer, material library or texture that a model in `folder` calls `written`.
    fn companion(&self, folder: &Path, written: &[u8]) -> Option<PathBuf>;

    /// The bytes of a file, unless there are more than `limit`.
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>>;

    /// Up to `count` bytes from the start of a file, and its length, if it can be read.
    fn head(&self, path: &Path, count: usize) -> Option<(Vec<u8>, usize)>;

    /// The files beside `path` if there is none at it, so that an error can suggest one.
    fn siblings_if_missing(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A name for `folder` that will still be good when the scene is saved.
    fn canonical(&self, folder: &Path) -> PathBuf {
        folder.into()
    }

    /// Whether the user has lifted the limits on a scene's totals.
    fn allows_large_scenes(&self) -> bool {
        false
    }
}
