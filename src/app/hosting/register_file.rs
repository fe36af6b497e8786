//! A saved room's register. It has a file of its own, so the scene can be handed on without it.

use super::Error;
use crate::files::{self, Readers};
use crate::room::Register;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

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
    let read = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(text) => toml::from_str(&text).map_err(|error| error.message().to_owned()),
    };
    let read = read.and_then(|RegisterFile { version, register }| match version {
        VERSION => Ok(Some(register)),
        _ => Err(format!("it is version {version}, and this Lissom reads version {VERSION}")),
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
    let write = || {
        let whole = RegisterFile { version: VERSION, register: register.clone() };
        let text = toml::to_string(&whole).map_err(io::Error::other)?;
        let text =
            format!("# Who was in a class, and their answers. Keep this file to yourself.\n{text}");
        if fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            return Ok(());
        }
        files::replace(&path, Readers::Owner, |file| file.write_all(text.as_bytes()))
    };
    write().map_err(|error| failure(beside(scene), &error))
}

/// Moves a scene's register to go with its backup.
pub(super) fn pass_on(scene: &Path, backup: &Path) -> Result<(), Error> {
    fs::rename(beside(scene), beside(backup)).map_err(|error| failure(beside(backup), &error))
}

fn failure(path: PathBuf, error: &io::Error) -> Error {
    let remedy = "save in a folder that you can write to";
    Error::Beside { verb: "write", path, cause: error.to_string(), remedy }
}

pub(super) fn beside(scene: &Path) -> PathBuf {
    scene.with_added_extension("register")
}
