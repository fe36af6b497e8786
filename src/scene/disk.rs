//! The native shell's part of a scene: what reads or writes a file.

use super::Scene;
use crate::document::{Document, Object, Settings};
use crate::files::{self, Opened};
use std::path::Path;

impl Scene {
    /// Writes the document's objects as they are deformed, in the format that `path` ends in.
    ///
    /// It holds one mesh at a time. A scene with too much detail is tessellated more coarsely, with
    /// a warning in the log, and one that is still past the limits is refused before any work.
    pub fn export(&self, path: impl AsRef<Path>) -> files::Result<()> {
        files::export_posed(&self.posed().collect::<Vec<_>>(), path.as_ref())
    }
}

/// Paths start from the current folder.
pub(super) fn read_assets(object: Object) -> files::Result<Opened> {
    let document = Document::new(Settings::default(), [object]);
    files::load_assets(&document.map_err(|invalid| files::Error::new(invalid.to_string()))?, ".")
}
