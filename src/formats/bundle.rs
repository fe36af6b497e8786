//! A model and the files that it refers to, as one blob.
//!
//! A model that refers to nothing is its own blob. Otherwise the blob is [`MAGIC`] and then
//! fields, each a little-endian `u32` length and that many bytes: the model, and a name and the
//! contents for each other file. A name is only ever compared with the model's own references.
//! A file that was found but cannot be used has the cause in its place, under a [`cause_key`].

use super::error::{Error, Result, refuse};
use std::{borrow::Cow, collections::BTreeMap};

const MAGIC: &[u8] = b"Lissom bundle 1\n";

/// The ending of a file that holds a bundle.
pub(super) const EXTENSION: &str = "lissom-model";

pub(super) struct Bundle<'a> {
    pub model: &'a [u8],
    pub files: BTreeMap<&'a str, &'a [u8]>,
}

impl<'a> Bundle<'a> {
    pub fn is_bundle(blob: &[u8]) -> bool {
        blob.starts_with(MAGIC)
    }

    pub fn read(blob: &'a [u8]) -> Result<Self> {
        let Some(mut rest) = blob.strip_prefix(MAGIC) else {
            return Ok(Self { model: blob, files: BTreeMap::new() });
        };
        let mut read = || {
            let mut bundle = Self { model: field(&mut rest)?, files: BTreeMap::new() };
            while !rest.is_empty() && bundle.files.len() < super::limits::MODEL_FILES {
                bundle.files.insert(str::from_utf8(field(&mut rest)?).ok()?, field(&mut rest)?);
            }
            rest.is_empty().then_some(bundle)
        };
        match read() {
            Some(bundle) => Ok(bundle),
            None => refuse!("it is cut short or damaged; copy it again"),
        }
    }

    /// The file that the model calls `name`.
    pub fn file(&self, name: &[u8]) -> Option<&'a [u8]> {
        // Bundles in older saves have U+FFFD for each byte that is not UTF-8.
        let keys = [file_key(name), String::from_utf8_lossy(name)];
        keys.iter().find_map(|key| self.files.get(&**key).copied())
    }

    /// Why a file that was there was not bundled.
    pub fn cause(&self, name: &[u8]) -> Option<Error> {
        let cause = String::from_utf8_lossy(self.files.get(&*cause_key(name))?);
        Some(Error::new(format!("{cause:.200}")))
    }

    /// The file that the model calls `name`, or why there is none.
    pub fn file_or_cause(&self, name: &[u8]) -> Result<&'a [u8]> {
        let missing = || Error::new("it is missing; put it beside the model");
        self.file(name).ok_or_else(|| self.cause(name).unwrap_or_else(missing))
    }

    pub fn write(&self) -> Vec<u8> {
        let files = self.files.iter().flat_map(|(name, contents)| [name.as_bytes(), *contents]);
        let mut blob = MAGIC.to_vec();
        for field in [self.model].into_iter().chain(files) {
            blob.extend((field.len() as u32).to_le_bytes());
            blob.extend(field);
        }
        blob
    }
}

/// Keys are UTF-8, so any other name is escaped, after a character that no file's name has.
pub(super) fn file_key(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name)
        .map_or_else(|_| format!("\0name {}", name.escape_ascii()).into(), Cow::from)
}

pub(super) fn cause_key(name: &[u8]) -> String {
    format!("\0cause {}", name.escape_ascii())
}

fn field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
    rest.split_off(..length as usize)
}
