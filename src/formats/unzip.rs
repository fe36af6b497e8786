//! Reads a ZIP archive, such as a 3MF file or a scene that a page has downloaded.

use super::error::{Error, Result, refuse};
use super::{limits, names::readable};
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use percent_encoding::percent_decode;
use rawzip::{CompressionMethod, ZipArchive};
use std::{borrow::Cow, cell::Cell, collections::HashMap};

pub(super) struct Package<'a> {
    archive: rawzip::ZipSliceArchive<&'a [u8]>,
    /// By [`key`].
    entries: HashMap<String, Entry>,
    /// How many more bytes may be unpacked.
    allowance: Cell<u64>,
}

struct Entry {
    name: String,
    place: rawzip::ZipArchiveEntryWayfinder,
    method: CompressionMethod,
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
            let (path, place) = (entry.file_path(), entry.wayfinder());
            let (name, method) = (readable(path.as_bytes()).into(), entry.compression_method());
            entries.insert(key(path.as_bytes()), Entry { name, place, method });
        }
        // A mesh's XML shrinks about tenfold, and a ZIP bomb a thousandfold.
        let allowance = (100 * bytes.len() as u64 + (16 << 20)).min(limits::ASSET_BYTES as u64);
        Ok(Self { archive, entries, allowance: allowance.into() })
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// The key and the written name of each entry, in no order.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), entry.name.as_str()))
    }

    /// The contents of the part with this key, if there is one.
    pub fn read(&self, key: &str) -> Result<Option<Cow<'_, [u8]>>> {
        let Some(&Entry { place, method, .. }) = self.entries.get(key) else { return Ok(None) };
        let entry = self.archive.get_entry(place).map_err(|_| damaged())?;
        let (packed, claimed) = (entry.data(), entry.claim_verifier());
        let Some(left) = self.allowance.get().checked_sub(claimed.uncompressed_size) else {
            refuse!(
                "`{key:.80}` in it unpacks to {} MiB, which is past the limit for this archive; \
                 unpack a scene first, or simplify a model or export it as GLB",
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
                    refuse!("there is not enough memory to unpack it; use a smaller file");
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
