//! Asset paths as scene files write them.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The file that `written` names from `folder`. Either kind of slash separates, on every system.
pub(super) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    let exact =
        if folder == Path::new(".") { PathBuf::from(&written) } else { folder.join(&written) };
    if exact.exists() { exact } else { find_in_any_case(folder, written.as_ref()).unwrap_or(exact) }
}

/// The folder's absolute path with no links in it, so that `..` from it means what it says.
pub(super) fn canonical(folder: &Path) -> PathBuf {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    folder.canonicalize().unwrap_or_else(|_| folder.into())
}

/// How to write, in the canonical folder `to`, the file that is `written` in the canonical folder `from`.
///
/// Nothing, if that file is gone or the way to it is not Unicode.
pub(super) fn rebase(written: &str, from: &Path, to: &Path) -> Option<String> {
    let typed = PathBuf::from(written.replace('\\', "/"));
    let file = find_in_any_case(from, &typed)?;
    if from == to || typed.is_absolute() {
        return Some(written.into());
    }
    let file = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
    let shared = file.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // Another drive, or a share.
        return Some(as_typed(file.to_str()?));
    }
    let up = to.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Windows canonicalises paths to a verbatim form that takes no forward slashes. This is the usual one.
fn as_typed(canonical: &str) -> String {
    match canonical.strip_prefix(r"\\?\") {
        Some(rest) if let Some(share) = rest.strip_prefix(r"UNC\") => format!(r"\\{share}"),
        Some(on_drive) if on_drive.as_bytes().get(1) == Some(&b':') => on_drive.into(),
        _ => canonical.into(),
    }
}

/// Files from Windows and macOS rely on names matching in either case.
fn find_in_any_case(folder: &Path, relative: &Path) -> Option<PathBuf> {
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

#[cfg(test)]
mod tests {
    use super::as_typed;

    #[test]
    fn a_verbatim_windows_path_stays_absolute() {
        assert_eq!(as_typed(r"\\?\UNC\server\class\pipe.glb"), r"\\server\class\pipe.glb");
        assert_eq!(as_typed(r"\\?\D:\UNC\pipe.glb"), r"D:\UNC\pipe.glb");
        assert_eq!(as_typed(r"\\?\Volume{1b3b}\pipe.glb"), r"\\?\Volume{1b3b}\pipe.glb");
    }
}
