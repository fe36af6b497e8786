//! Helpers of Lissom's own program that a release made public.

use crate::formats::{ExportFormat, Result};
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file at `path` with what `fill` writes, and returns once that is on the disk.
///
/// Whatever goes wrong, even a loss of power, the file is either all old or all new. A link stays a
/// link, and its target is replaced. A file that a room is saving to is refused.
#[deprecated(
    note = "this is no part of reading or saving scenes; use the tempfile crate's `persist`"
)]
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    super::write_atomically(path, fill)
}

/// Says at once whether [`export`](fn@super::export) knows the format that `path` ends in.
#[deprecated(note = "`export` makes this check before it does any work")]
pub fn check_export_path(path: &Path) -> Result<()> {
    ExportFormat::of(path).map(drop)
}
