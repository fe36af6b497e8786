//! Replaces a file in one step, by renaming a temporary file, its draft, over it.

use crate::formats::names::folder_of;
use std::env::consts::OS;
use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Write};
use std::{path::Path, thread, time::Duration};

const PREFIX: &str = ".lissom-";
const RANDOM_LETTERS: usize = 6;
/// In all, two and a half seconds.
const PAUSES_MS: [u64; 8] = [10, 20, 40, 80, 160, 320, 640, 1280];

/// Who may read a new file.
#[derive(Clone)]
pub(crate) enum Readers {
    /// Whoever could read the one that it replaces, or else any new file.
    Usual(Option<Permissions>),
    #[cfg(feature = "app")]
    Owner,
}

/// Replaces `target`, which is no link, and returns once that is on the disk.
pub(crate) fn replace(
    target: &Path,
    readers: Readers,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let (folder, mut builder) = (folder_of(target), tempfile::Builder::new());
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS);
    let draft = match readers {
        Readers::Usual(permissions) => {
            let draft = builder.make_in(folder, |draft| File::create_new(draft))?;
            permissions.map(|old| draft.as_file().set_permissions(old)).transpose()?;
            draft
        }
        #[cfg(feature = "app")]
        Readers::Owner => builder.tempfile_in(folder)?,
    };
    // The lock tells a draft that is being written from one that a crash has left.
    _ = draft.as_file().try_lock();
    let mut buffered = BufWriter::with_capacity(1 << 16, draft.as_file());
    fill(&mut buffered)?;
    sync(buffered.into_inner()?)?;
    // On Windows, a lock would keep readers out of the finished file.
    _ = draft.as_file().unlock();
    let mut draft = Some(draft);
    retry_while_busy(OS, thread::sleep, || match draft.take().map(|it| it.persist(target)) {
        Some(Err(failed)) => {
            draft = Some(failed.file);
            Err(failed.error)
        }
        _ => Ok(()),
    })?;
    // Windows cannot open a folder, and journals the rename by itself.
    if cfg!(windows) { Ok(()) } else { sync(&File::open(folder)?) }
}

/// Removes the drafts in a folder that no program is writing.
#[cfg(feature = "app")]
pub(crate) fn remove_abandoned_drafts(folder: &Path) {
    let is_random = |rest: &str| {
        rest.len() == RANDOM_LETTERS && rest.bytes().all(|letter| letter.is_ascii_alphanumeric())
    };
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().and_then(|it| it.strip_prefix(PREFIX)).is_some_and(is_random)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && File::open(entry.path()).is_ok_and(|draft| !super::lock::is_held(&draft))
        {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

/// The bytes of a file that another program may have open for a moment.
#[cfg(feature = "app")]
pub(crate) fn read_when_free(path: &Path) -> io::Result<Vec<u8>> {
    retry_while_busy(OS, thread::sleep, || std::fs::read(path))
}

fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if cannot_sync(OS, &error) { Ok(()) } else { Err(error) })
}

/// Whether this only says that the file system has no such call, as some network ones do not.
fn cannot_sync(os: &str, error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidInput, Unsupported};
    matches!(error.kind(), InvalidInput | Unsupported)
        || matches!(
            (os, error.raw_os_error()),
            // ENOTTY and ENOTSUP; ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
            ("macos", Some(25 | 45)) | ("windows", Some(1 | 50))
        )
}

/// On Windows, an antivirus or OneDrive opens each new file for a moment, and bars others from it.
fn retry_while_busy<T>(
    os: &str,
    mut sleep: impl FnMut(Duration),
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for pause in PAUSES_MS.map(Duration::from_millis) {
        match attempt() {
            // ERROR_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION and _USER_MAPPED_FILE.
            Err(it) if os == "windows" && matches!(it.raw_os_error(), Some(5 | 32 | 33 | 1224)) => {
                sleep(pause)
            }
            result => return result,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_cannot_sync_is_no_failure_but_a_broken_disk_is() {
        let error = io::Error::from_raw_os_error;
        assert!(cannot_sync("macos", &error(45)) && cannot_sync("windows", &error(1)));
        // EIO and ENOSPC, and what 45 means elsewhere.
        assert!(!cannot_sync("macos", &error(5)) && !cannot_sync("macos", &error(28)));
        assert!(!cannot_sync("linux", &error(45)));
    }

    /// Whether it succeeds, and how long it waits, if the first attempts fail with this code.
    fn retried(os: &str, code: i32, mut failures: i32) -> (bool, u128) {
        let mut waited = Duration::ZERO;
        let attempt = || {
            failures -= 1;
            if failures < 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) }
        };
        (retry_while_busy(os, |pause| waited += pause, attempt).is_ok(), waited.as_millis())
    }

    #[test]
    fn windows_is_given_a_while_to_let_go_of_a_file() {
        assert_eq!(retried("windows", 32, 3), (true, 70));
        assert_eq!(retried("windows", 5, 8), (true, 2550));
        assert_eq!(retried("windows", 5, 9), (false, 2550));
        assert_eq!(retried("windows", 112, 1), (false, 0), "a full disk stays full");
        assert_eq!(retried("linux", 5, 1), (false, 0));
    }
}
