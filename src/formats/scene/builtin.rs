//! The models that come with Lissom, which any scene may name as `builtin:NAME`.

use crate::document::AssetHash;
use crate::formats::error::{Result, refuse};
use crate::parameter::suggest;
use std::sync::LazyLock;

const MODELS: [(&str, &[u8]); 1] =
    [("builtin:pencil", include_bytes!("../../../assets/models/pencil.glb"))];

/// The model that `written` names, or nothing if it is an ordinary path.
pub(super) fn model(written: &str) -> Result<Option<&'static [u8]>> {
    match MODELS.iter().find(|(name, _)| name.eq_ignore_ascii_case(written)) {
        None if written.starts_with("builtin:") => {
            let hint = suggest(written, MODELS.map(|(name, _)| name));
            refuse!("there is no built-in model `{written}`; {hint}")
        }
        found => Ok(found.map(|(_, bytes)| *bytes)),
    }
}

/// How to name the built-in model with this hash, if there is one.
pub(crate) fn name(hash: AssetHash) -> Option<&'static str> {
    static HASHES: LazyLock<[[u8; 32]; MODELS.len()]> =
        LazyLock::new(|| MODELS.map(|(_, bytes)| blake3::hash(bytes).into()));
    Some(MODELS[HASHES.iter().position(|known| *known == hash.0)?].0)
}
