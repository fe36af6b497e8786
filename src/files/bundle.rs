//! A model and the files that it refers to, as one blob.
//!
//! A model that refers to nothing is its own blob. Otherwise the blob is [`MAGIC`] and then
//! fields, each a little-endian `u32` length and that many bytes: the model, and a name and the
//! contents for each other file. A name is only ever compared with the model's own references.

use super::error::{Result, refuse};
use std::collections::BTreeMap;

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

fn field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
    rest.split_off(..length as usize)
}
