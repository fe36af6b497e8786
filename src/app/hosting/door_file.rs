//! A saved room's port and codes. They have a file of their own, so the scene can be handed on.

use super::{Error, private_file};
use crate::net::{Code, Door};
use serde::{Deserialize, Serialize};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub(super) struct DoorFile {
    listen: SocketAddr,
    code: Code,
    teacher_code: Code,
}

impl From<Door> for DoorFile {
    fn from(Door { listen, code, teacher_code, .. }: Door) -> Self {
        Self { listen, code, teacher_code }
    }
}

impl From<DoorFile> for Door {
    fn from(DoorFile { listen, code, teacher_code }: DoorFile) -> Self {
        Self { listen, code, teacher_code, site: None }
    }
}

impl DoorFile {
    pub fn read(save: &Path) -> Result<Option<Self>, Error> {
        let path = beside(save);
        let remedy = "delete it, and the room gets a new port and new codes";
        private_file::read(&path).map_err(|cause| Error::Beside {
            verb: "read",
            path,
            cause,
            remedy,
        })
    }

    pub fn write(&self, save: &Path) -> Result<(), Error> {
        private_file::write(beside(save), "A room's port and codes.", self)
    }
}

fn beside(save: &Path) -> PathBuf {
    save.with_added_extension("room")
}
