//! The textures of a glTF material, and the coordinates that lay each one out.

use super::file::{self, File};
use crate::document::{Texture, Wrap};
use crate::formats::error::Result;
use crate::formats::import::Builder;
use glam::{Affine2, Vec2};
use gltf_json::extensions::texture::TextureTransform;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::{self as json, Index, Value, validation::Checked::Valid};
use serde::Deserialize;

/// One set of a mesh's texture coordinates, after a transform.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

pub(super) struct Textures<'a> {
    pub file: &'a File<'a>,
    pub builder: &'a mut Builder,
    pub material: Index<json::Material>,
    /// That of the first texture, which becomes the vertices' own.
    pub mapping: Option<Mapping>,
    /// The set that becomes their second coordinates.
    pub second_set: Option<u32>,
}

impl Textures<'_> {
    pub fn info(&mut self, info: &Option<Info>) -> Result<Option<Texture>> {
        self.load(info.as_ref().map(|info| {
            let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
            (info.index, Mapping::new(info.tex_coord, transform))
        }))
    }

    /// One that an extension names.
    pub fn unparsed(&mut self, info: &Value) -> Result<Option<Texture>> {
        self.info(&Info::deserialize(info).ok())
    }

    pub fn load(
        &mut self,
        wanted: Option<(Index<json::Texture>, Mapping)>,
    ) -> Result<Option<Texture>> {
        let Some((index, mapping)) = wanted else { return Ok(None) };
        let (file, material, first) =
            (self.file, self.material, *self.mapping.get_or_insert(mapping));
        let (transform, uses_second_uv) = if mapping == first {
            (Affine2::IDENTITY, false)
        } else if mapping.set == first.set && first.transform.matrix2.determinant().abs() > 1e-12 {
            (mapping.transform * first.transform.inverse(), false)
        } else if *self.second_set.get_or_insert(mapping.set) == mapping.set {
            (mapping.transform, true)
        } else {
            self.builder.warn(format!(
                "texture {index} is left out: material {material} uses more than two UV maps; \
                 bake them to one or two"
            ));
            return Ok(None);
        };
        let texture = file.get(index, "texture")?;
        let Some(plain) = self.image(index, texture)? else { return Ok(None) };
        let transform = if transform.is_finite() { transform } else { Affine2::IDENTITY };
        let placed = Texture { transform, uses_second_uv, ..plain };
        let Some(sampler) = texture.sampler else { return Ok(Some(placed)) };
        let sampler = file.get(sampler, "sampler")?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let pixelated = sampler.mag_filter == Some(Valid(MagFilter::Nearest));
        Ok(Some(Texture { wrap, pixelated, ..placed }))
    }

    fn image(
        &mut self,
        index: Index<json::Texture>,
        texture: &json::Texture,
    ) -> Result<Option<Texture>> {
        let file = self.file;
        // A texture in a format such as WebP has its source inside that format's extension.
        let extensions = texture.extensions.iter().flat_map(|all| all.others.values());
        let others = extensions.filter_map(|settings| Index::deserialize(&settings["source"]).ok());
        let mut sources = [texture.source].into_iter().chain(others);
        let found = sources.find_map(|source| Some((source, file.root.get(source)?)));
        let image = match found {
            Some((source, json::Image { buffer_view: Some(view), .. })) => {
                self.builder.image(format!("image {source}").as_bytes(), Ok(file.view(*view)?))
            }
            Some((source, json::Image { uri: Some(uri), .. })) if file::is_inline(uri) => {
                self.builder.image(format!("image {source}").as_bytes(), Ok(file::inline(uri)?))
            }
            Some((_, json::Image { uri: Some(uri), .. })) => {
                self.builder.image(&file::path_of(uri), file.bundle.file_or_cause(uri.as_bytes()))
            }
            _ => {
                self.builder.warn(format!(
                    "texture {index} is left out: it names no image; export the model again"
                ));
                Ok(None)
            }
        };
        Ok(image?.map(Texture::from))
    }
}

impl Mapping {
    fn new(set: u32, transform: Option<&TextureTransform>) -> Self {
        let Some(TextureTransform { offset, rotation, scale, tex_coord, .. }) = transform else {
            return Self { set, ..Self::default() };
        };
        // The angle is anticlockwise in the image, whose v runs down.
        let (scale, offset) = (Vec2::from(scale.0), Vec2::from(offset.0));
        let transform = Affine2::from_scale_angle_translation(scale, -rotation.0, offset);
        Self { set: tex_coord.unwrap_or(set), transform }
    }

    /// The crate leaves the transforms of normal and occlusion textures unparsed.
    pub fn among(set: u32, extensions: Option<&serde_json::Map<String, Value>>) -> Self {
        let transform = extensions.and_then(|all| all.get("KHR_texture_transform"));
        Self::new(set, transform.and_then(|it| TextureTransform::deserialize(it).ok()).as_ref())
    }
}
