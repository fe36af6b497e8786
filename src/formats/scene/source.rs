//! What is remembered of how a scene was read, for saving it.

use super::{text::SceneText, writer::SceneWriter};
use crate::document::{AssetHash, Document};
use std::{collections::HashMap, path::PathBuf};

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
        let paths = AssetPaths { folder, known, copies: HashMap::new() };
        Self { writer: SceneWriter::new(text, opened), paths }
    }
}

#[cfg(feature = "app")]
impl Source {
    /// The same, for a room that was open before it was read.
    pub(crate) fn reread(mut self, keeps_order: bool) -> Self {
        (self.writer.is_reread, self.writer.keeps_order) = (true, keeps_order);
        self
    }

    /// Learns where another scene's assets are, so that a save can keep their paths.
    pub(crate) fn include_paths(&mut self, other: &Source) {
        for (hash, path) in &other.paths.known {
            self.paths.known.entry(*hash).or_insert_with(|| path.clone());
        }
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
