//! A model, picture or shader that is brought into a scene that is already open.

use super::{Opened, bare, loader::Loader};
use crate::document::{Asset, AssetHash, AssetKind, Document, Object, Shape};
use crate::formats::error::Result;
use crate::formats::{Progress, Resolver, names};
use std::path::Path;

/// The longest side of an added model, in metres. It suits the hands.
const MODEL_SIZE: f32 = 0.4;
/// The size of an added picture, as a share of a slide's on the board.
const PICTURE_SCALE: f32 = 0.4;

/// What a file is added to the scene as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Addition {
    Model,
    Picture,
    Environment,
}

impl Addition {
    /// What a file of this name most likely is, unless it is neither a model nor an image.
    pub fn of(path: &Path) -> Option<Self> {
        match names::extension(path).as_str() {
            "hdr" => Some(Self::Environment),
            _ if super::is_image(path) => Some(Self::Picture),
            _ => super::is_model(path).then_some(Self::Model),
        }
    }

    pub fn kind(self) -> AssetKind {
        if self == Self::Model { AssetKind::Model } else { AssetKind::Image }
    }
}

/// One asset, read and checked.
pub(crate) struct Imported {
    pub hash: AssetHash,
    /// A scene with no objects, which has the asset's blob, its decoded form and its warnings.
    pub opened: Opened,
}

impl Imported {
    pub fn read(
        resolver: &dyn Resolver,
        kind: AssetKind,
        path: &Path,
        progress: &Progress,
    ) -> Result<Self> {
        let mut loader = Loader::new(resolver, names::folder_of(path));
        let written = path.file_name().unwrap_or_default().to_string_lossy();
        let hash = loader.read(kind, path, &written, progress)?;
        let mut opened = loader.finish(Document::default(), None)?;
        opened.source.paths.imported.insert(hash);
        Ok(Self { hash, opened })
    }

    /// The object that shows it, named after the file at `path`.
    pub fn object(&self, addition: Addition, path: &Path) -> Object {
        let asset = Asset::Hash(self.hash);
        let object = match (addition, self.opened.models.get(&self.hash)) {
            (Addition::Environment, _) => Object::from(Shape::Environment(asset)),
            (_, Some(model)) => {
                let up = bare::up_axis(&names::extension(path), model.bounds());
                let object = Object::from(Shape::from(asset)).fit(MODEL_SIZE);
                Object { up, play: bare::play(model), ..object.handles(true).movable(true) }
            }
            (_, None) => {
                let mut slide = Object::from(Shape::Slide(asset)).movable(true);
                slide.transform.scale = PICTURE_SCALE.into();
                slide
            }
        };
        object.name(bare::name_of(path))
    }
}
