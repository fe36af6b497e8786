//! A saved room's register. It has a file of its own, so the scene can be handed on without it.

use super::{Error, private_file};
use crate::room::Register;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct RegisterFile {
    version: u32,
    #[serde(flatten)]
    register: Register,
}

/// The register that goes with a scene file, if there is one.
pub(in crate::app) fn read(scene: &Path) -> Result<Option<Register>, Error> {
    let path = beside(scene);
    let read = private_file::read(&path).and_then(|file| match file {
        None => Ok(None),
        Some(RegisterFile { version: VERSION, register }) => Ok(Some(register)),
        Some(RegisterFile { version, .. }) => {
            Err(format!("it is version {version}, and this Lissom reads version {VERSION}"))
        }
    });
    let remedy = "move it away to go on without the attendance and the answers";
    read.map_err(|cause| Error::Beside { verb: "read", path, cause, remedy })
}

/// Someone who works alone, and stays at the first step, gets no such file.
pub(super) fn write(scene: &Path, register: &Register) -> Result<(), Error> {
    let path = beside(scene);
    if register.students.is_empty()
        && register.step <= 1
        && !register.messages_off
        && !path.exists()
    {
        return Ok(());
    }
    let whole = RegisterFile { version: VERSION, register: register.clone() };
    private_file::write(path, "Who was in a class, and their answers.", &whole)
}

/// Moves a scene's register to go with its backup.
pub(super) fn pass_on(scene: &Path, backup: &Path) -> Result<(), Error> {
    fs::rename(beside(scene), beside(backup))
        .map_err(|error| private_file::not_written(beside(backup), &error))
}

pub(super) fn beside(scene: &Path) -> PathBuf {
    scene.with_added_extension("register")
}
