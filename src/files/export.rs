//! Writes exports and pictures to the disk.

use super::disk;
use crate::document::Image;
use crate::formats::{Export, ExportFormat, Result, Solid, encode_png, names::folder_of};
use std::path::Path;

/// Writes the solids in the format that `path` ends in, whole or not at all.
pub fn export(solids: &[Solid], path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    write_export(&Export::of_solids(solids, ExportFormat::of(path)?), path)
}

/// Writes a PNG file, whole or not at all.
pub fn write_png(image: &Image, path: impl AsRef<Path>) -> Result<()> {
    let png = encode_png(image)?;
    disk::write_atomically(path.as_ref(), |file| file.write_all(&png))
}

/// Writes an export, whole or not at all.
pub(crate) fn write_export(export: &Export, path: &Path) -> Result<()> {
    // The spool lies beside the export, since the system's temporary folder may be in memory.
    disk::write_atomically(path, |file| {
        export.write(|| tempfile::tempfile_in(folder_of(path)), file)
    })
}
