//! glTF's materials.

use super::File;
use super::layers::{self, SPECULAR_GLOSSINESS};
use super::textures::{Mapping, Textures};
use crate::document::{Alpha, Appearance, Shading};
use crate::formats::error::Result;
use crate::formats::import::Builder;
use crate::formats::import::attributes::{factor, plain_appearance};
use glam::{Vec3, Vec4};
use gltf_json::{
    self as json, Index, material::AlphaMode, texture::Info, validation::Checked::Valid,
};
use serde::Deserialize;

/// A material, and the texture coordinates that its meshes must carry.
pub(super) struct Material {
    pub appearance: Appearance,
    pub mapping: Mapping,
    pub second_set: Option<u32>,
}

impl Material {
    /// The same, for the solids that points and lines become. Without normals they are unlit.
    pub fn thickened(mut self, has_normals: bool) -> Self {
        self.appearance.shading =
            if has_normals { self.appearance.shading } else { Shading::Unlit };
        Self { appearance: self.appearance.thickened(), ..self }
    }

    pub fn new(
        file: &File,
        index: Option<Index<json::Material>>,
        has_vertex_colors: bool,
        builder: &mut Builder,
    ) -> Result<Self> {
        let Some(index) = index else {
            let appearance =
                Appearance { v_runs_down: true, ..plain_appearance(has_vertex_colors) };
            return Ok(Self { appearance, mapping: Mapping::default(), second_set: None });
        };
        let given = file.get(index, "material")?;
        let (extensions, mut pbr) =
            (given.extensions.as_ref(), given.pbr_metallic_roughness.clone());
        let older = layers::extension(given, SPECULAR_GLOSSINESS);
        if !older.is_null() {
            let diffuse = |part| layers::number(&older["diffuseFactor"][part], 1.0, 1.0);
            pbr.base_color_factor.0 = std::array::from_fn(diffuse);
            pbr.base_color_texture = Info::deserialize(&older["diffuseTexture"]).ok();
            pbr.metallic_roughness_texture = None;
        }
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        let strength =
            strength.map_or(1.0, |strength| factor(strength.emissive_strength.0, 1000.0));
        let unlit = extensions.is_some_and(|all| all.unlit.is_some());
        let (normal, occlusion) = (given.normal_texture.as_ref(), given.occlusion_texture.as_ref());

        // In order of importance: the first texture decides the mapping.
        let mut textures =
            Textures { file, builder, material: index, mapping: None, second_set: None };
        let mut appearance = Appearance {
            color_texture: textures.info(&pbr.base_color_texture)?,
            normal_texture: textures.load(normal.map(|map| {
                (
                    map.index,
                    Mapping::among(map.tex_coord, map.extensions.as_ref().map(|all| &all.others)),
                )
            }))?,
            emission_texture: textures.info(&given.emissive_texture)?,
            metallic_roughness_texture: textures.info(&pbr.metallic_roughness_texture)?,
            occlusion_texture: textures.load(occlusion.map(|map| {
                (
                    map.index,
                    Mapping::among(map.tex_coord, map.extensions.as_ref().map(|all| &all.others)),
                )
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
        layers::add(given, &mut appearance, &mut textures)?;

        // A factor of 1 only lets a texture through. Alone it would be glaring white, or all metal.
        if given.emissive_texture.is_some() && appearance.emission_texture.is_none() {
            appearance.emission = Vec3::ZERO;
        }
        if pbr.metallic_roughness_texture.is_some()
            && appearance.metallic_roughness_texture.is_none()
        {
            (appearance.metallic, appearance.roughness) = (0.0, appearance.roughness.min(0.6));
        }
        if pbr.base_color_texture.is_some() && appearance.color_texture.is_none() {
            appearance.color *= Vec3::splat(0.5).extend(1.0);
        }
        let Textures { mapping, second_set, .. } = textures;
        Ok(Self { appearance, mapping: mapping.unwrap_or_default(), second_set })
    }
}
