//! References to models, images and shaders.

use crate::parameter::{Notation, Parameters, Written};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, fmt, sync::Arc};

/// The bytes of the models, images and shaders that a document refers to.
pub type Assets = HashMap<AssetHash, Arc<[u8]>>;

/// The BLAKE3 hash of an asset's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AssetHash(pub [u8; 32]);

impl AssetHash {
    #[cfg(feature = "files")]
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    fn from_hex(hex: &str) -> Option<Self> {
        if hex.len() != 64 || !hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let byte =
            |index: usize| u8::from_str_radix(&hex[2 * index..][..2], 16).unwrap_or_default();
        Some(Self(std::array::from_fn(byte)))
    }
}

impl fmt::Display for AssetHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// What an asset is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// A glTF, OBJ, STL, PLY or 3MF file, with the files that it refers to.
    Model,
    /// A PNG, JPEG, WebP, KTX2 or Radiance HDR file.
    Image,
    /// A GLSL file.
    Shader,
}

/// A model, image or shader. Opening a scene turns every path into a hash; a room never sees a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Asset {
    /// A file, relative to the scene file or absolute.
    Path(String),
    /// An entry of [`Assets`], written `blake3:` and 64 hexadecimal digits.
    Hash(AssetHash),
}

const HASH_PREFIX: &str = "blake3:";

impl Asset {
    /// Its hash, unless it is still a path.
    pub fn hash(&self) -> Option<AssetHash> {
        match self {
            Asset::Hash(hash) => Some(*hash),
            Asset::Path(_) => None,
        }
    }
}

impl From<String> for Asset {
    fn from(text: String) -> Self {
        let hash = text.strip_prefix(HASH_PREFIX).and_then(AssetHash::from_hex);
        hash.map_or(Asset::Path(text), Asset::Hash)
    }
}

impl From<&str> for Asset {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Asset> for String {
    fn from(asset: Asset) -> Self {
        match asset {
            Asset::Path(path) => path,
            Asset::Hash(hash) => format!("{HASH_PREFIX}{hash}"),
        }
    }
}

impl Parameters for Asset {}

impl Written for Asset {
    const IS_FILE: bool = true;

    fn read<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from)
    }

    fn notation() -> Notation {
        Notation::Text
    }
}
