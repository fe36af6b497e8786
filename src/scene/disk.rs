//! The native shell's part of a scene: what reads or writes a file.

use super::Scene;
use crate::document::{Document, Object, Settings};
use crate::files::{self, ExportOptions, Exported, Opened};
use std::path::Path;

impl Scene {
    /// Writes the document's objects as they are deformed, in the format that `path` ends in.
    ///
    /// It holds one mesh at a time. A scene with too much detail is tessellated more coarsely, with
    /// a warning in the log, and one that is still past the limits is refused before any work.
    pub fn export(&self, path: impl AsRef<Path>) -> files::Result<()> {
        self.export_with(path, &ExportOptions::default()).map(drop)
    }

    /// Like [`export`](Self::export), for some of the objects or for a 3D printer.
    pub fn export_with(
        &self,
        path: impl AsRef<Path>,
        options: &ExportOptions,
    ) -> files::Result<Exported> {
        let path = path.as_ref();
        self.with_export(path, options, |export| {
            files::write_export(&export, path).map(|()| export.finish())
        })
    }
}

/// Paths start from the current folder.
pub(super) fn read_assets(object: Object) -> files::Result<Opened> {
    let document = Document::new(Settings::default(), [object]);
    files::load_assets(&document.map_err(|invalid| files::Error::new(invalid.to_string()))?, ".")
}
