//! Asset paths as scene files write them.

use std::path::{Component, Path, PathBuf};

/// The file that `written` names from `folder`. Either kind of slash separates, on every system.
pub(super) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    if folder == Path::new(".") { written.into() } else { folder.join(written) }
}

/// The folder's one true name, through links, so that `..` from it means what it says.
pub(super) fn settled(folder: &Path) -> PathBuf {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    folder.canonicalize().unwrap_or_else(|_| folder.into())
}

/// How to write, in the settled folder `to`, the file that is `written` in the settled folder `from`.
///
/// Nothing, if that file is gone or the way to it is not Unicode.
pub(super) fn rebase(written: &str, from: &Path, to: &Path) -> Option<String> {
    let typed = PathBuf::from(written.replace('\\', "/"));
    let file = from.components().chain(typed.components()).collect::<PathBuf>();
    if !file.is_file() {
        return None;
    }
    if from == to || typed.is_absolute() {
        return Some(written.into());
    }
    let file = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
    let shared = file.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // Another drive. Windows settles paths to a form that takes no forward slashes.
        return Some(file.to_str()?.trim_start_matches(r"\\?\").into());
    }
    let up = to.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}
