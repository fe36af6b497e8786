//! Gives the bytes that a room would carry for an asset.

use super::{AssetCache, Loaded, origins, source::user_of, state};
use crate::document::{Asset, AssetHash, AssetKind, Part};
use crate::formats::{self, Error, Result, Solid, refuse};
use std::sync::Arc;

pub(super) type Encoded = (AssetHash, Arc<[u8]>);

impl AssetCache {
    pub fn encoded(&mut self, asset: &Asset, kind: AssetKind) -> Result<Encoded> {
        if let Some(hash) = asset.hash() {
            let Some(bytes) = self.bytes.get(&hash) else {
                refuse!("the room has no asset with the hash {hash}");
            };
            return Ok((hash, bytes.clone()));
        }
        let key = (asset.clone(), kind);
        if let Some(known) = self.encodings.get(&key) {
            return Ok(known.clone());
        }
        let encoded = match origins::place_of(asset) {
            Some(place) => {
                let Some(bytes) = self.encode_added(asset, kind).transpose()? else {
                    refuse!("{place}: {}", self.why_missing(asset));
                };
                let hash = AssetHash::of(&bytes);
                self.aliases.insert((hash, kind), asset.clone());
                (hash, bytes.into())
            }
            None => self.read(asset, kind)?,
        };
        self.encodings.insert(key, encoded.clone());
        Ok(encoded)
    }

    fn encode_added(&mut self, asset: &Asset, kind: AssetKind) -> Option<Result<Vec<u8>>> {
        match kind {
            AssetKind::Model => {
                let entry = self.models.get_mut(asset)?;
                entry.life.await_room();
                let solid = |Part { mesh, appearance }: &Part| {
                    Solid::new("mesh", (**mesh).clone(), appearance.clone())
                };
                let parts = &entry.decoded.get()?.as_ref()?.parts;
                Some(formats::encode_glb(&parts.iter().map(solid).collect::<Vec<_>>()))
            }
            AssetKind::Image => {
                let entry = self.images.get_mut(asset)?;
                entry.life.await_room();
                let Loaded::Ready(image) = state(&mut entry.task) else { return None };
                Some(formats::encode_png(&image))
            }
            AssetKind::Shader => None,
        }
    }

    fn read(&mut self, asset: &Asset, kind: AssetKind) -> Result<Encoded> {
        if kind == AssetKind::Shader {
            refuse!(
                "a shader cannot join a running room; name it in the scene that the room opens"
            );
        }
        let opened = (self.reader)(user_of(asset.clone(), kind))?;
        opened.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        self.adopt(&opened);
        opened.assets.into_iter().next().ok_or_else(|| Error::new("the file gave no asset"))
    }

    /// Forgets the bytes of whatever is no longer here.
    pub(super) fn sweep_encodings(&mut self) {
        let has =
            |asset: &Asset| self.models.contains_key(asset) || self.images.contains_key(asset);
        self.aliases.retain(|_, added| has(added));
        self.encodings.retain(|(asset, _), (hash, _)| has(asset) || has(&Asset::Hash(*hash)));
    }
}
