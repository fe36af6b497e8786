//! A TOML file beside a save, which only its owner may read.

use super::Error;
use crate::files::{self, Readers};
use serde::{Serialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// What it holds, or none if there is no such file. An error is only the cause.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(text) => toml::from_str(&text).map(Some).map_err(|error| error.message().to_owned()),
    }
}

/// `about` is a sentence for its first line.
pub(super) fn write(path: PathBuf, about: &str, contents: &impl Serialize) -> Result<(), Error> {
    let write = || {
        let text = toml::to_string(contents).map_err(io::Error::other)?;
        let text = format!("# {about} Keep this file to yourself.\n{text}");
        // A room must be able to resume on a full disk.
        if fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            return Ok(());
        }
        files::replace(&path, Readers::Owner, |file| file.write_all(text.as_bytes()))
    };
    write().map_err(|error| not_written(path, &error))
}

pub(super) fn not_written(path: PathBuf, error: &io::Error) -> Error {
    let remedy = "save in a folder that you can write to";
    Error::Beside { verb: "write", path, cause: error.to_string(), remedy }
}
