//! Collects a model's parts, textures and warnings as an importer finds them.

use crate::document::{Appearance, Image, Model, Part, Recentred};
use crate::formats::error::{Error, Result, printable};
use crate::formats::images::{self, Samples};
use crate::formats::names::readable;
use crate::geometry::Mesh;
use glam::DVec3;
use std::{collections::HashMap, sync::Arc};

#[derive(Default)]
pub(super) struct Builder {
    pub model: Model,
    /// What the meshes are measured from. See [`origin_of`](super::origin::origin_of).
    pub origin: DVec3,
    images: HashMap<(Vec<u8>, Samples), Arc<Image>>,
    pub pixels: usize,
    /// Whether textures are only counted, and left empty.
    pub headers_only: bool,
}

impl Builder {
    /// One that counts a model's pixels and decodes none.
    pub fn for_measuring() -> Self {
        Self { headers_only: true, ..Self::default() }
    }

    pub fn add(&mut self, mut mesh: Mesh, appearance: Appearance) {
        if !mesh.triangles.is_empty() {
            mesh.vertices.shrink_to_fit();
            mesh.triangles.shrink_to_fit();
            self.model.parts.push(Part { mesh: Arc::new(mesh), appearance: Arc::new(appearance) });
        }
    }

    /// Adds the solids that [`thicken`](super::thicken) has made of points or lines, as a part of their own.
    pub fn add_loose(&mut self, mesh: Mesh, appearance: Appearance) {
        self.add(mesh, appearance.thickened());
    }

    pub fn finish(self) -> Model {
        let Self { mut model, origin, .. } = self;
        if origin != DVec3::ZERO {
            model.recentred = Some(Recentred { origin, parts: model.parts.clone() });
            for part in &mut model.parts {
                for vertex in &mut Arc::make_mut(&mut part.mesh).vertices {
                    vertex.position = (vertex.position.as_dvec3() + origin).as_vec3();
                }
            }
        }
        model
    }

    pub fn warn(&mut self, warning: String) {
        const MOST: usize = 32;
        let (warning, warnings) = (printable(&warning), &mut self.model.warnings);
        if warnings.len() < MOST && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// The texture called `name`, with its numbers as stored, which glTF and normal maps need.
    pub fn image(
        &mut self,
        name: &[u8],
        bytes: Result<impl AsRef<[u8]>>,
    ) -> Result<Option<Arc<Image>>> {
        self.texture(name, bytes, Samples::AsStored)
    }

    /// The texture called `name`, converted from its own colour space.
    pub fn color_image(
        &mut self,
        name: &[u8],
        bytes: Result<impl AsRef<[u8]>>,
    ) -> Result<Option<Arc<Image>>> {
        self.texture(name, bytes, Samples::Colors)
    }

    /// Each is decoded once. One that cannot be had is left out with a warning.
    pub fn texture(
        &mut self,
        name: &[u8],
        bytes: Result<impl AsRef<[u8]>>,
        samples: Samples,
    ) -> Result<Option<Arc<Image>>> {
        let key = (name.to_vec(), samples);
        if let Some(image) = self.images.get(&key) {
            return Ok(Some(image.clone()));
        }
        let subject = format!("the texture `{}`", readable(name));
        let usable = bytes.and_then(|bytes| images::check_kind(bytes.as_ref()).map(|()| bytes));
        let bytes = match &usable {
            Ok(bytes) => bytes.as_ref(),
            Err(cause) => {
                self.warn(format!("{subject} is left out: {cause}"));
                return Ok(None);
            }
        };
        let about = |error: Error| error.about(&subject);
        self.pixels = self.pixels.saturating_add(images::pixels(bytes).map_err(about)?);
        let image = match self.headers_only {
            true => Arc::default(),
            false => Arc::new(images::decode_texture(bytes, samples).map_err(about)?),
        };
        self.images.insert(key, image.clone());
        Ok(Some(image))
    }
}
