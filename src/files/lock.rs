//! One writer for a room's save.
//!
//! The save itself is replaced at each change, so the lock is on an empty file beside it. The system
//! lets go of it when its program ends, however that happens.

use crate::formats::{Result, refuse};
use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// Refuses a file that a room is saving to. `target` is no link.
pub(crate) fn check_unlocked(target: &Path) -> Result<()> {
    if File::open(beside(target)).is_ok_and(|lock| is_held(&lock)) {
        let name = target.display();
        refuse!(
            "cannot write `{name}`: a room is saving to it; close that, or choose another name"
        );
    }
    Ok(())
}

/// Where the file system has no locks, nothing is held.
pub(super) fn is_held(file: &File) -> bool {
    matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
}

fn beside(target: &Path) -> PathBuf {
    let name = [".".as_ref(), target.file_name().unwrap_or_default(), ".lock".as_ref()];
    target.with_file_name(OsString::from_iter(name))
}

/// The right to write one file, until this is dropped.
#[cfg(feature = "app")]
pub(crate) struct WriteLock {
    path: PathBuf,
    /// Absent while the lock's file cannot be made, as on a disk that is read-only.
    held: Option<File>,
}

#[cfg(feature = "app")]
impl WriteLock {
    /// For a file that is no link. It holds nothing until [`Self::take`].
    pub fn new(target: &Path) -> Self {
        Self { path: beside(target), held: None }
    }

    /// Takes the lock, or takes it again if its file has been deleted. False if another has it.
    pub fn take(&mut self) -> bool {
        // A room that has just been killed may take a moment to go.
        for _ in 0..20 {
            if self.is_in_place() {
                return true;
            }
            let opened = File::options().create(true).truncate(false).write(true).open(&self.path);
            // Another user's lock may be readable only.
            let Ok(file) = opened.or_else(|_| File::open(&self.path)) else { return true };
            self.held = match file.try_lock() {
                Err(TryLockError::WouldBlock) => None,
                _ => Some(file),
            };
            if self.held.is_none() {
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
        }
        self.is_in_place()
    }

    /// Whether the file that is held is still the one under the lock's name.
    fn is_in_place(&self) -> bool {
        let Some((Ok(held), Ok(named))) =
            self.held.as_ref().map(|held| (held.metadata(), self.path.metadata()))
        else {
            return false;
        };
        #[cfg(unix)]
        let identity = |about| std::os::unix::fs::MetadataExt::ino(about);
        #[cfg(not(unix))]
        let identity = |about: &std::fs::Metadata| about.modified().ok();
        identity(&held) == identity(&named)
    }
}

#[cfg(feature = "app")]
impl Drop for WriteLock {
    fn drop(&mut self) {
        if self.is_in_place() {
            _ = std::fs::remove_file(&self.path);
        }
    }
}
