//! A saved room's port and codes. They have a file of their own, so the scene can be handed on.

use super::Error;
use crate::net::{Code, Door};
use serde::{Deserialize, Serialize};
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{net::SocketAddr, thread, time::Duration};

#[derive(Serialize, Deserialize)]
pub(super) struct Kept {
    listen: SocketAddr,
    code: Code,
    teacher_code: Code,
}

impl From<Door> for Kept {
    fn from(Door { listen, code, teacher_code }: Door) -> Self {
        Self { listen, code, teacher_code }
    }
}

impl From<Kept> for Door {
    fn from(Kept { listen, code, teacher_code }: Kept) -> Self {
        Self { listen, code, teacher_code }
    }
}

impl Kept {
    /// Two rooms that saved to one file would each undo the other's work.
    pub fn check_unused(save: &Path) -> Result<(), Error> {
        let Ok(file) = File::open(beside(save)) else { return Ok(()) };
        // A room that has just been killed may take a moment to go.
        for _ in 0..20 {
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(());
            }
            thread::sleep(Duration::from_millis(50));
        }
        Err(Error::Beside {
            verb: "save to",
            path: save.into(),
            cause: "it is already in use by another room".into(),
            remedy: "close that room, or save to another file",
        })
    }

    pub fn read(save: &Path) -> Result<Option<Self>, Error> {
        let path = beside(save);
        let read = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error.to_string()),
            Ok(text) => toml::from_str(&text).map_err(|error| error.message().to_owned()),
        };
        let remedy = "delete it, and the room gets a new port and new codes";
        read.map(Some).map_err(|cause| Error::Beside { verb: "read", path, cause, remedy })
    }

    /// Returns the file, locked. It starts as a temporary file, which only its owner can read.
    pub fn write(&self, save: &Path) -> Result<File, Error> {
        let path = beside(save);
        let write = || -> io::Result<()> {
            let text = toml::to_string(self).map_err(io::Error::other)?;
            let text = format!("# A room's port and codes. Keep this file to yourself.\n{text}");
            // A room must be able to resume on a full disk.
            if std::fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
                return Ok(());
            }
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let mut draft = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
            draft.write_all(text.as_bytes())?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&path).map(drop)?)
        };
        let remedy = "save in a folder that you can write to";
        // Where the file system has no locks, the room does without.
        let file = write().and_then(|()| File::open(&path)).inspect(|file| _ = file.try_lock());
        file.map_err(|error| Error::Beside {
            verb: "write",
            path,
            cause: error.to_string(),
            remedy,
        })
    }
}

fn beside(save: &Path) -> PathBuf {
    save.with_added_extension("room")
}
