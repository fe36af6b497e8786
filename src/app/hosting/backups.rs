//! The numbered backups of one scene file: `lesson.backup-1.toml` and on, beside it.

use crate::files::{self, Source};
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

/// Backs up the file as it is on the disk, unless it is missing or blank, or has the digest `own`.
pub(in crate::app) fn keep_foreign(
    file: &Path,
    own: Option<blake3::Hash>,
) -> files::Result<Option<PathBuf>> {
    let foreign = read(file)?.filter(|contents| Some(Source::digest_of(contents)) != own);
    foreign.map(|contents| keep(file, &contents)).transpose()
}

/// Whether it has the name of a backup or a recovery file, which later ones will push out.
pub(in crate::app) fn is_backup(file: &Path) -> bool {
    number_in(file).is_some()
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

fn number_in(backup: &Path) -> Option<u64> {
    let word = Path::new(backup.file_stem()?).extension()?.to_str()?;
    Some(word.strip_prefix("backup-")?.parse::<u32>().ok()?.into())
}

/// Those in use, from the oldest.
fn numbers(file: &Path) -> Vec<u64> {
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let number = number_in(name.as_ref())?;
        (numbered(file, number).file_name() == Some(&name)).then_some(number)
    };
    let entries = fs::read_dir(files::folder_of(file)).into_iter().flatten().flatten();
    let mut numbers: Vec<_> = entries.filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}
