//! The ZIP archive that a 3MF file is.

use super::xml::{Tag, tags};
use crate::formats::error::{Error, Result, refuse};
use crate::formats::{limits, names::readable};
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use percent_encoding::percent_decode;
use rawzip::{CompressionMethod, ZipArchive};
use std::{borrow::Cow, cell::Cell, collections::HashMap};

pub(super) struct Package<'a> {
    archive: rawzip::ZipSliceArchive<&'a [u8]>,
    /// By [`key`].
    entries: HashMap<String, (rawzip::ZipArchiveEntryWayfinder, CompressionMethod)>,
    /// How many more bytes may be unpacked.
    allowance: Cell<u64>,
}

/// The one spelling of a part's name, which may differ in its case, its escapes and its slashes.
pub(super) fn key(name: &[u8]) -> String {
    let name = readable(&percent_decode(name).collect::<Vec<_>>()).replace("&amp;", "&");
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::from_slice(bytes).map_err(|_| damaged())?;
        let (mut entries, mut directory) = (HashMap::new(), archive.entries());
        while let Some(entry) = directory.next_entry().map_err(|_| damaged())? {
            let name = key(entry.file_path().as_bytes());
            entries.insert(name, (entry.wayfinder(), entry.compression_method()));
        }
        // A mesh's XML shrinks about tenfold, and a ZIP bomb a thousandfold.
        let allowance = (100 * bytes.len() as u64 + (16 << 20)).min(limits::ASSET_BYTES as u64);
        Ok(Self { archive, entries, allowance: allowance.into() })
    }

    /// The key of the model part that says what to build.
    pub fn root(&self) -> Result<String> {
        const USUAL: &str = "3d/3dmodel.model";
        let mut root = self.entries.contains_key(USUAL).then(|| USUAL.into());
        if let Some(relationships) = self.read("_rels/.rels")? {
            tags(&relationships, |tag| {
                if let Tag::Open(tag) = tag
                    && tag.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel"))
                {
                    root = tag.get("Target").map(|target| key(target.as_bytes()));
                }
                Ok(())
            })?;
        }
        root.ok_or_else(|| {
            Error::new("it is a compressed archive, and not 3MF; unpack it and open what it holds")
        })
    }

    /// The contents of the part with this key, if there is one.
    pub fn read(&self, key: &str) -> Result<Option<Cow<'_, [u8]>>> {
        let Some(&(place, method)) = self.entries.get(key) else { return Ok(None) };
        let entry = self.archive.get_entry(place).map_err(|_| damaged())?;
        let (packed, claimed) = (entry.data(), entry.claim_verifier());
        let Some(left) = self.allowance.get().checked_sub(claimed.uncompressed_size) else {
            refuse!(
                "`{key:.80}` in it unpacks to {} MiB, which is past the limit for this archive; \
                 simplify the model, or export it as GLB",
                claimed.uncompressed_size >> 20
            );
        };
        self.allowance.set(left);
        let length = claimed.uncompressed_size as usize;
        let contents = match method {
            CompressionMethod::STORE => Cow::from(packed),
            CompressionMethod::DEFLATE => {
                let mut plain = Vec::new();
                if plain.try_reserve_exact(length).is_err() {
                    refuse!("there is not enough memory to unpack it; simplify the model");
                }
                plain.resize(length, 0);
                let input = std::iter::once(packed);
                let filled = decompress_slice_iter_to_slice(&mut plain, input, false, true);
                plain.truncate(filled.map_err(|_| damaged())?);
                plain.into()
            }
            _ => refuse!("its archive is encrypted, or not packed with Deflate; export it again"),
        };
        if contents.len() != length || rawzip::crc32(&contents) != claimed.crc {
            return Err(damaged());
        }
        Ok(Some(contents))
    }
}

fn damaged() -> Error {
    Error::new("it is a compressed archive that is cut short or damaged; copy or export it again")
}
