//! What is remembered of how a scene was read, for saving it.

use super::{text::SceneText, writer::SceneWriter};
use crate::document::{AssetHash, Document};
use crate::formats::names::last_part;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// How a scene was written and where its assets came from. The default knows neither, as for a
/// scene that came from a room.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub(crate) writer: SceneWriter,
    pub(crate) paths: AssetPaths,
}

/// Where a scene's assets are. Each folder is canonical.
#[derive(Clone, Debug, Default)]
pub(crate) struct AssetPaths {
    /// Where the scene's own paths start from.
    pub folder: PathBuf,
    /// Each as it was written, with the folder that it starts from.
    pub known: HashMap<AssetHash, (String, PathBuf)>,
    /// The files that are known to hold a copy of an asset, by their folder.
    pub copies: HashMap<(PathBuf, AssetHash), String>,
    /// Those that were added from a file of the moment, such as a download. A save copies them,
    /// unless they are within its folder.
    pub imported: HashSet<AssetHash>,
}

impl AssetPaths {
    /// What each one's file is called, without its folder.
    #[cfg(feature = "core")]
    pub fn file_names(&self) -> impl Iterator<Item = (AssetHash, String)> {
        self.known.iter().map(|(hash, (path, _))| (*hash, last_part(path).into()))
    }

    /// The name for a copy of an asset. `by_hash` will do, but an imported one is called after its
    /// own file, with enough of its hash to tell two of one name apart.
    pub fn name_of_copy(&self, hash: AssetHash, by_hash: String) -> String {
        let own = self.known.get(&hash).filter(|_| self.imported.contains(&hash));
        let own = own.map(|(path, _)| last_part(path)).filter(|own| *own != by_hash);
        let (Some(own), Some((digits, ending))) = (own, by_hash.split_once('.')) else {
            return by_hash;
        };
        let (stem, tag) =
            (own.rsplit_once('.').map_or(own, |it| it.0), format!("-{}", &digits[..8]));
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let stem: String = stem.trim_end_matches(&tag).chars().map(plain).take(40).collect();
        format!("{}{tag}.{ending}", stem.trim_start_matches('-'))
    }
}

impl Source {
    pub(super) fn new(
        text: Option<SceneText>,
        opened: Document,
        folder: PathBuf,
        written: HashMap<AssetHash, String>,
    ) -> Self {
        let known =
            written.into_iter().map(|(hash, path)| (hash, (path, folder.clone()))).collect();
        let paths = AssetPaths { folder, known, ..AssetPaths::default() };
        Self { writer: SceneWriter::new(text, opened), paths }
    }

    /// Learns where another scene's assets are, so that a save can keep their paths.
    #[cfg(feature = "core")]
    pub(crate) fn include_paths(&mut self, other: &Source) {
        for (hash, path) in &other.paths.known {
            if !self.paths.known.contains_key(hash) {
                self.paths.known.insert(*hash, path.clone());
                self.paths.imported.extend(other.paths.imported.get(hash));
            }
        }
    }
}

#[cfg(feature = "app")]
impl Source {
    /// The same, for a room that was open before it was read.
    pub(crate) fn reread(mut self, keeps_order: bool) -> Self {
        (self.writer.is_reread, self.writer.keeps_order) = (true, keeps_order);
        self
    }

    /// Its text with no byte-order mark and with line feeds only, if it has one.
    pub(crate) fn text(&self) -> Option<&str> {
        Some(&self.writer.text.as_ref()?.text)
    }

    /// The hash of the [`Self::text`] that a file of these bytes has.
    pub(crate) fn digest_of(bytes: &[u8]) -> blake3::Hash {
        let decoded = SceneText::decode("", bytes);
        blake3::hash(decoded.as_ref().map_or(bytes, |it| it.text.as_bytes()))
    }

    pub(crate) fn digest(&self) -> Option<blake3::Hash> {
        self.text().map(|text| blake3::hash(text.as_bytes()))
    }
}
