//! Decodes one model or image, from a room's bytes or from a file.

use crate::document::{Asset, AssetKind, Image, Model, Object};
use crate::formats::{self, Opened, Progress};
use crate::scene::environment::Environment;
use std::sync::Arc;

/// Reads the files that an object names by path. Only a shell can supply one.
pub(in crate::scene) type Reader = fn(Object) -> formats::Result<Opened>;

pub(super) enum AssetSource {
    Bytes(Arc<[u8]>),
    File(Asset, Reader),
}

impl AssetSource {
    pub fn model(self, progress: &Progress) -> formats::Result<Option<Arc<Model>>> {
        Ok(match self {
            Self::Bytes(bytes) => Some(Arc::new(formats::decode_model(&bytes, progress)?)),
            Self::File(asset, read) => {
                let opened = read(user_of(asset, AssetKind::Model))?;
                opened.warnings.iter().for_each(|warning| log::warn!("{warning}"));
                opened.models.into_values().next()
            }
        })
    }

    pub fn image(self) -> formats::Result<Option<Arc<Image>>> {
        Ok(match self {
            Self::Bytes(bytes) => Some(Arc::new(formats::decode_image(&bytes)?)),
            Self::File(asset, read) => {
                read(user_of(asset, AssetKind::Image))?.images.into_values().next()
            }
        })
    }

    pub fn environment(self) -> formats::Result<Option<Arc<Environment>>> {
        let bytes = match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::File(asset, read) => {
                read(user_of(asset, AssetKind::Image))?.assets.into_values().next()
            }
        };
        let light = bytes.map(|bytes| formats::decode_light(&bytes)).transpose()?;
        Ok(light.map(|(size, light)| Arc::new(Environment::new(size, light))))
    }
}

/// An object that uses only this model or image, for a [`Reader`].
pub(super) fn user_of(asset: Asset, kind: AssetKind) -> Object {
    if kind == AssetKind::Model { asset.into() } else { Object::default().texture(asset) }
}

pub(super) fn reported<T>(result: formats::Result<Option<T>>) -> Option<T> {
    result.inspect_err(|error| log::warn!("an asset of this scene is left out: {error}")).ok()?
}
