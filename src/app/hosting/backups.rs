//! The numbered backups of one scene file: `lesson.backup-1.toml` and on, beside it.

use crate::files;
use std::fs;
use std::path::{Path, PathBuf};

/// When a file has this many, each new backup takes the place of the oldest.
const MOST_BACKUPS: usize = 20;

/// Writes a backup of `file` and returns its path. One that has these contents already is used
/// again, so that repeats push no others out.
pub(super) fn keep(file: &Path, contents: &[u8]) -> files::Result<PathBuf> {
    let numbers = numbers(file);
    let is_same = |path: &PathBuf| {
        path.metadata().is_ok_and(|about| about.len() == contents.len() as u64)
            && fs::read(path).is_ok_and(|present| present == contents)
    };
    // The older half is soon to go, so it will not do.
    let recent = numbers.iter().rev().take(MOST_BACKUPS / 2);
    if let Some(same) = recent.map(|number| numbered(file, *number)).find(is_same) {
        return Ok(same);
    }
    let first = numbers.last().map_or(1, |last| last + 1);
    let mut names = (first..).map(|number| numbered(file, number));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    files::write_atomically(&backup, |copy| copy.write_all(contents))?;
    if numbers.len() >= MOST_BACKUPS {
        // Someone may have gone back to a backup by making it their save.
        let mut old = numbers.iter().map(|number| numbered(file, *number));
        if let Some(old) = old.find(|old| files::check_unlocked(old).is_ok()) {
            _ = [super::register_file::beside(&old), old].map(fs::remove_file);
        }
    }
    Ok(backup)
}

/// Backs up the file as it is on the disk, unless it is missing or blank.
pub(in crate::app) fn keep_present(file: &Path) -> files::Result<Option<PathBuf>> {
    read(file)?.map(|contents| keep(file, &contents)).transpose()
}

/// What the file holds, unless it is missing or blank.
pub(super) fn read(file: &Path) -> files::Result<Option<Vec<u8>>> {
    if !file.is_file() {
        return Ok(None);
    }
    let contents = files::read_when_free(file).map_err(|it| files::Error::io("read", file, &it))?;
    Ok(Some(contents).filter(|contents| !contents.trim_ascii().is_empty()))
}

fn numbered(file: &Path, number: u64) -> PathBuf {
    let ending = file.extension().map_or("toml".into(), |ending| ending.to_string_lossy());
    file.with_extension(format!("backup-{number}.{ending}"))
}

/// Those in use, from the oldest.
fn numbers(file: &Path) -> Vec<u64> {
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let word = Path::new(Path::new(&name).file_stem()?).extension()?.to_str()?;
        let number = word.strip_prefix("backup-")?.parse::<u32>().ok()?.into();
        (numbered(file, number).file_name() == Some(&name)).then_some(number)
    };
    let entries = fs::read_dir(files::folder_of(file)).into_iter().flatten().flatten();
    let mut numbers: Vec<_> = entries.filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}
