//! The scene files that this user has lately opened or saved.

use super::hosting::state_folder;
use crate::files;
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

const MOST: usize = 6;

/// The latest first, without those that have gone.
pub(super) fn list() -> Arc<[PathBuf]> {
    let text = fs::read(list_file()).unwrap_or_default();
    let paths: Vec<PathBuf> = serde_json::from_slice(&text).unwrap_or_default();
    paths.into_iter().take(MOST).filter(|path| path.is_file()).collect()
}

/// Puts a file first. The list is read afresh, as another window may have added to it.
pub(super) fn add(path: &Path) -> Arc<[PathBuf]> {
    let earlier = list();
    let others = earlier.iter().map(PathBuf::as_path).filter(|it| !files::is_same_file(it, path));
    let latest: Arc<[PathBuf]> =
        [path].into_iter().chain(others).take(MOST).map(Into::into).collect();
    let names: Vec<_> = latest.iter().filter_map(|path| path.to_str()).collect();
    // A disk that is read-only costs only the list.
    _ = fs::create_dir_all(state_folder());
    _ = files::write_atomically(&list_file(), |file| Ok(serde_json::to_writer(file, &names)?));
    latest
}

fn list_file() -> PathBuf {
    state_folder().join("recent.json")
}
