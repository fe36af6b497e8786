//! glTF's materials and textures.

use super::file::{self, File};
use crate::document::{Alpha, Appearance, Shading, Texture, Wrap};
use crate::formats::error::Result;
use crate::formats::import::{Builder, factor, plain_appearance};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf_json::extensions::texture::TextureTransform;
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::{self as json, Index, Value, validation::Checked::Valid};
use serde::Deserialize;

/// A material, and the texture coordinates that its meshes must carry.
pub(super) struct Material {
    pub appearance: Appearance,
    pub mapping: Mapping,
}

/// A vertex has one pair of texture coordinates, so the transform is applied to them beforehand.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// The older material model, which downloaded files often still use.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<Value>,
}

impl Material {
    pub fn new(
        file: &File,
        index: Option<Index<json::Material>>,
        has_vertex_colors: bool,
        builder: &mut Builder,
    ) -> Result<Self> {
        let Some(index) = index else {
            let appearance =
                Appearance { v_runs_down: true, ..plain_appearance(has_vertex_colors) };
            return Ok(Self { appearance, mapping: Mapping::default() });
        };
        let given = file.get(index, "material")?;
        let (extensions, mut pbr) =
            (given.extensions.as_ref(), given.pbr_metallic_roughness.clone());
        let older =
            extensions.and_then(|all| all.others.get("KHR_materials_pbrSpecularGlossiness"));
        if let Some(older) = older.and_then(|older| SpecularGlossiness::deserialize(older).ok()) {
            let texture_average =
                if older.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
            pbr.base_color_factor.0 = older.diffuse_factor.unwrap_or([1.0; 4]);
            pbr.roughness_factor.0 = 1.0 - older.glossiness_factor.unwrap_or(1.0) * texture_average;
            (pbr.base_color_texture, pbr.metallic_roughness_texture) =
                (older.diffuse_texture, None);
            pbr.metallic_factor.0 = 0.0;
        }
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        let strength =
            strength.map_or(1.0, |strength| factor(strength.emissive_strength.0, 1000.0));
        let unlit = extensions.is_some_and(|all| all.unlit.is_some());
        let (normal, occlusion) = (given.normal_texture.as_ref(), given.occlusion_texture.as_ref());

        // In order of importance: the first texture decides the mapping.
        let mut textures = Textures { file, builder, material: index, mapping: None };
        let appearance = Appearance {
            color_texture: textures.info(&pbr.base_color_texture)?,
            normal_texture: textures.load(normal.map(|map| {
                (map.index, mapping(map.tex_coord, map.extensions.as_ref().map(|all| &all.others)))
            }))?,
            emission_texture: textures.info(&given.emissive_texture)?,
            metallic_roughness_texture: textures.info(&pbr.metallic_roughness_texture)?,
            occlusion_texture: textures.load(occlusion.map(|map| {
                (map.index, mapping(map.tex_coord, map.extensions.as_ref().map(|all| &all.others)))
            }))?,
            shading: if unlit { Shading::Unlit } else { Shading::Physical },
            color: Vec4::from(pbr.base_color_factor.0.map(|part| factor(part, 1.0))),
            metallic: factor(pbr.metallic_factor.0, 1.0),
            roughness: factor(pbr.roughness_factor.0, 1.0),
            emission: Vec3::from(given.emissive_factor.0.map(|part| factor(part, 1.0))) * strength,
            alpha: match given.alpha_mode {
                Valid(AlphaMode::Mask) => {
                    Alpha::Cutout(factor(given.alpha_cutoff.unwrap_or_default().0, 2.0))
                }
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            two_sided: given.double_sided,
            v_runs_down: true,
            normal_strength: normal.map_or(1.0, |map| map.scale.clamp(-100.0, 100.0)),
            occlusion_strength: occlusion.map_or(1.0, |map| factor(map.strength.0, 1.0)),
            ..Appearance::default()
        };
        Ok(Self { appearance, mapping: textures.mapping.unwrap_or_default() })
    }
}

struct Textures<'a> {
    file: &'a File<'a>,
    builder: &'a mut Builder,
    material: Index<json::Material>,
    mapping: Option<Mapping>,
}

impl Textures<'_> {
    fn info(&mut self, info: &Option<Info>) -> Result<Option<Texture>> {
        self.load(info.as_ref().map(|info| {
            let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
            (info.index, Mapping::new(info.tex_coord, transform))
        }))
    }

    fn load(&mut self, wanted: Option<(Index<json::Texture>, Mapping)>) -> Result<Option<Texture>> {
        let Some((index, mapping)) = wanted else { return Ok(None) };
        let (file, material) = (self.file, self.material);
        if *self.mapping.get_or_insert(mapping) != mapping {
            self.builder.warn(format!(
                "texture {index} is laid out differently from the rest of material {material}, \
                 so it is left out; bake them to one UV map"
            ));
            return Ok(None);
        }
        let texture = file.get(index, "texture")?;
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
        let Some(image) = image? else { return Ok(None) };
        let Some(sampler) = texture.sampler else { return Ok(Some(image.into())) };
        let sampler = file.get(sampler, "sampler")?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Ok(Some(Texture {
            image,
            wrap,
            pixelated: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        }))
    }
}

/// The crate leaves the transforms of normal and occlusion textures unparsed.
fn mapping(set: u32, extensions: Option<&serde_json::Map<String, Value>>) -> Mapping {
    let transform = extensions.and_then(|all| all.get("KHR_texture_transform"));
    Mapping::new(
        set,
        transform.and_then(|given| TextureTransform::deserialize(given).ok()).as_ref(),
    )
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
}
