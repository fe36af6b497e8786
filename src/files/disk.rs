//! Reads files of bounded size, and writes them whole or not at all.

use super::atomic::{self, Readers};
use super::lock::check_unlocked;
use crate::formats::{Error, Result, refuse};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

impl Error {
    /// A failure to `verb` the file at `path`.
    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::*;
        let cause = match error.kind() {
            NotFound if verb == "read" => "there is no such file; check the name and the folder",
            NotFound | NotADirectory => {
                "its folder does not exist; check the name or make the folder"
            }
            PermissionDenied | ReadOnlyFilesystem => "that is not allowed; check the permissions",
            StorageFull | QuotaExceeded => {
                "the disk is full; free some space or choose another disk"
            }
            IsADirectory => "it is a folder; name a file",
            _ => &error.to_string(),
        };
        Self::new(format!("cannot {verb} `{}`: {cause}", path.display()))
    }
}

/// The bytes of a file, unless it is larger than `limit`.
pub(super) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let failed = |error| Error::io("read", path, &error);
    let (about, name) = (fs::metadata(path).map_err(failed)?, path.display());
    // Reading a pipe or a device might never end.
    if !about.is_file() {
        refuse!("cannot read `{name}`: it is a folder or a device; name a file");
    }
    if about.len() > limit as u64 {
        let (size, limit) = (about.len().div_ceil(1 << 20), limit >> 20);
        refuse!("`{name}` is {size} MiB, but the limit is {limit} MiB; use a smaller file");
    }
    let mut bytes = Vec::with_capacity(about.len() as usize);
    File::open(path)
        .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(bytes)
}

/// Replaces the file at `path` with what `fill` writes, and returns once that is on the disk.
///
/// Whatever goes wrong, even a loss of power, the file is either all old or all new. A link stays a
/// link, and its target is replaced. A file that a room is saving to is refused.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    check_unlocked(&follow_links(path))?;
    write_own(path, fill)
}

/// [`write_atomically`], for whoever holds the file's lock.
pub(crate) fn write_own(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let target = follow_links(path);
    let old = fs::symlink_metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        refuse!("cannot write `{}`: it is a folder or a device; name a file", path.display());
    }
    let readers = Readers::Usual(old.map(|old| old.permissions()));
    atomic::replace(&target, readers, fill).map_err(|error| Error::io("write", path, &error))
}

/// Where a chain of symbolic links ends, whether or not there is a file there yet.
pub(crate) fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Whether two paths lead to one file that exists.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
