//! Adds up what a scene's models and images will take, before any of them is decoded.

use super::builtin;
use crate::document::{Asset, AssetKind, Object};
use crate::formats::error::{Error, Result, refuse};
use crate::formats::import::Size;
use crate::formats::limits::{ASSET_BYTES, LIFT_VARIABLE as LIFT, SCENE_PIXELS, SCENE_TRIANGLES};
use crate::formats::{Resolver, gather, images};
use crate::parameter::Param;
use std::collections::HashSet;
use std::path::Path;

/// Refuses a scene that is past the limits, with the parameter that takes it there.
///
/// It holds one file at a time, so each is read again when it is loaded.
pub(super) fn check<'a>(
    resolver: &dyn Resolver,
    folder: &Path,
    objects: impl Iterator<Item = &'a Object>,
) -> Result<(), (Param, Error)> {
    if resolver.allows_large_scenes() {
        return Ok(());
    }
    let (mut files, mut written_before) = (Vec::new(), HashSet::new());
    for (index, object) in objects.enumerate().filter(|(_, it)| it.assets().next().is_some()) {
        for (key, kind, asset) in object.clone().assets_mut() {
            if let Asset::Path(written) = asset
                && kind != AssetKind::Shader
                && matches!(builtin::model(written), Ok(None))
                && written_before.insert((kind, written.clone()))
            {
                let param = Param::from("object").join(index).join(key);
                files.push((param, kind, resolver.asset(folder, written)));
            }
        }
    }
    // The limits of one file are lower than those of a scene.
    if files.len() < 2 {
        return Ok(());
    }
    let mut totals = Totals::default();
    // Loading explains a missing file better.
    let mut present = files.into_iter().filter(|(.., path)| resolver.head(path, 0).is_some());
    present.try_for_each(|(param, kind, path)| {
        totals.add(resolver, kind, &path).map_err(|e| (param, e))
    })
}

#[derive(Default)]
struct Totals {
    size: Size,
    /// Copies of a file are decoded once, so they count once.
    counted: HashSet<blake3::Hash>,
}

impl Totals {
    fn add(&mut self, resolver: &dyn Resolver, kind: AssetKind, path: &Path) -> Result<()> {
        let name = path.display();
        let (blob, size) = if kind == AssetKind::Model {
            gather::model(resolver, path, &mut Vec::new())?
        } else {
            let blob = resolver.read(path, ASSET_BYTES)?;
            let pixels = images::pixels(&blob).map_err(|error| error.in_file(&name))?;
            (blob, Size { pixels, triangles: 0 })
        };
        if self.counted.insert(blake3::hash(&blob)) {
            self.size.pixels += size.pixels;
            self.size.triangles += size.triangles;
        }
        let Size { pixels, triangles } = self.size;
        if pixels > SCENE_PIXELS {
            refuse!(
                "with `{name}`, the scene's images and textures have {pixels} pixels in all, but \
                 the limit is {SCENE_PIXELS}; make them smaller, use fewer, or set {LIFT}=1 to \
                 open it anyway"
            );
        }
        if triangles > SCENE_TRIANGLES {
            refuse!(
                "with `{name}`, the scene's models have {triangles} triangles in all, but the \
                 limit is {SCENE_TRIANGLES}; simplify them, use fewer, or set {LIFT}=1 to open it \
                 anyway"
            );
        }
        Ok(())
    }
}
