//! Reads files of bounded size, and writes them whole or not at all.

use super::error::{Error, Result, refuse};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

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
/// Whatever goes wrong, even a loss of power, the file is either all old or all new.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A link stays a link, and its target is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        refuse!("cannot write `{}`: it is a folder or a device; name a file", path.display());
    }
    let write = || {
        let folder = folder_of(&target);
        // Made as any new file is, since a temporary file is readable by its owner alone.
        let draft = tempfile::Builder::new()
            .prefix(".lissom-")
            .make_in(folder, |draft| File::create_new(draft))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let mut buffered = BufWriter::with_capacity(1 << 16, draft.as_file());
        fill(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        draft.persist(&target)?;
        sync_folder(folder)
    };
    write().map_err(|error| Error::io("write", path, &error))
}

/// Files from Windows and macOS rely on names matching in either case.
pub(super) fn find_in_any_case(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: Component| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        let entries = fs::read_dir(folder).ok()?.flatten();
        let wanted = lower(part.as_os_str());
        entries.filter(|entry| lower(&entry.file_name()) == wanted).map(|entry| entry.path()).min()
    };
    relative.components().try_fold(folder.to_owned(), step).filter(|path| path.is_file())
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The ending of a file's name, in lower case and without the dot.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Makes a rename last. Windows cannot open a folder, and journals the rename by itself.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        // Some network file systems do not offer it.
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        result => result,
    }
}
