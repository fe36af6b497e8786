//! What glTF's extensions add to a metallic-roughness material, and the images of them all.

use super::{Appearance, Texture};
use crate::geometry::interface::shared;
use glam::Vec3;

/// Each image has its numbers in the channels that glTF gives them.
#[derive(Clone, Debug)]
pub(crate) struct Layers {
    /// The index of refraction. 0 stands for a specular-glossiness material.
    pub ior: f32,
    pub specular: f32,
    pub specular_texture: Option<Texture>,
    pub specular_color: Vec3,
    pub specular_color_texture: Option<Texture>,
    /// Multiplies that texture's alpha, if that is a glossiness, which then replaces the roughness.
    pub glossiness: Option<f32>,
    pub transmission: f32,
    pub transmission_texture: Option<Texture>,
    /// What is left of the light that passes through its thickness.
    pub transmittance: Vec3,
    pub clearcoat: f32,
    pub clearcoat_texture: Option<Texture>,
    pub clearcoat_roughness: f32,
    pub clearcoat_roughness_texture: Option<Texture>,
    pub clearcoat_normal_texture: Option<Texture>,
    pub clearcoat_normal_strength: f32,
    pub sheen_color: Vec3,
    pub sheen_color_texture: Option<Texture>,
    pub sheen_roughness: f32,
    pub sheen_roughness_texture: Option<Texture>,
}

impl Layers {
    /// They change nothing.
    pub const NONE: Self = Self {
        ior: 1.5,
        specular: 1.0,
        specular_texture: None,
        specular_color: Vec3::ONE,
        specular_color_texture: None,
        glossiness: None,
        transmission: 0.0,
        transmission_texture: None,
        transmittance: Vec3::ONE,
        clearcoat: 0.0,
        clearcoat_texture: None,
        clearcoat_roughness: 0.0,
        clearcoat_roughness_texture: None,
        clearcoat_normal_texture: None,
        clearcoat_normal_strength: 1.0,
        sheen_color: Vec3::ZERO,
        sheen_color_texture: None,
        sheen_roughness: 0.0,
        sheen_roughness_texture: None,
    };

    pub fn changes_specular(&self) -> bool {
        (self.ior, self.specular, self.specular_color) != (1.5, 1.0, Vec3::ONE)
            || self.specular_texture.is_some()
            || self.specular_color_texture.is_some()
    }

    /// A specular-glossiness material has a metal's colour here, where other keys cannot replace it.
    pub(super) fn forget_specular_color(&mut self) {
        if self.ior == 0.0 {
            (self.ior, self.specular_color) = (1.5, Vec3::ONE);
            (self.specular_color_texture, self.glossiness) = (None, None);
        }
    }
}

shared! {
    /// The images that a material may have.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) enum Map as MAP {
        Color,
        Normal,
        MetallicRoughness,
        Occlusion,
        Emission,
        Specular,
        SpecularColor,
        Transmission,
        Clearcoat,
        ClearcoatRoughness,
        ClearcoatNormal,
        SheenColor,
        SheenRoughness,
    }
}

impl Appearance {
    pub(crate) fn layers(&self) -> &Layers {
        static NONE: Layers = Layers::NONE;
        self.layers.as_deref().unwrap_or(&NONE)
    }

    pub(crate) fn map(&self, map: Map) -> Option<&Texture> {
        let layers = self.layers();
        let texture = match map {
            Map::Color => &self.color_texture,
            Map::Normal => &self.normal_texture,
            Map::MetallicRoughness => &self.metallic_roughness_texture,
            Map::Occlusion => &self.occlusion_texture,
            Map::Emission => &self.emission_texture,
            Map::Specular => &layers.specular_texture,
            Map::SpecularColor => &layers.specular_color_texture,
            Map::Transmission => &layers.transmission_texture,
            Map::Clearcoat => &layers.clearcoat_texture,
            Map::ClearcoatRoughness => &layers.clearcoat_roughness_texture,
            Map::ClearcoatNormal => &layers.clearcoat_normal_texture,
            Map::SheenColor => &layers.sheen_color_texture,
            Map::SheenRoughness => &layers.sheen_roughness_texture,
        };
        texture.as_ref()
    }

    /// The images that it has.
    pub(crate) fn maps(&self) -> impl Iterator<Item = (Map, &Texture)> {
        let count = if self.layers.is_some() { Map::ALL.len() } else { Map::Specular as usize };
        Map::ALL[..count].iter().filter_map(|&map| Some((map, self.map(map)?)))
    }

    /// The image that its tangents are for.
    pub(crate) fn normal_map(&self) -> Option<&Texture> {
        self.normal_texture.as_ref().or(self.layers().clearcoat_normal_texture.as_ref())
    }

    /// The most that its transmission shows of what is behind, as `layers.glsl` works it out.
    #[cfg(feature = "scene")]
    pub(crate) fn clear_share(&self) -> f32 {
        use glam::FloatExt;
        let layers = self.layers();
        let is_mapped = self.metallic_roughness_texture.is_some() || layers.glossiness.is_some();
        let (metallic, roughness) =
            if is_mapped { (0.0, 0.0) } else { (self.metallic, self.roughness) };
        let passed = self.color.truncate() * layers.transmittance * layers.transmission;
        let frost = ((roughness - 0.1) / 0.6).clamp(0.0, 1.0);
        passed.min_element().lerp(passed.max_element(), 0.3)
            * (1.0 - metallic)
            * (1.0 - 0.85 * frost * frost * (3.0 - 2.0 * frost))
    }

    pub(crate) fn uses_second_uv(&self) -> bool {
        self.maps().any(|(_, texture)| texture.uses_second_uv)
    }

    /// Whether any image is not laid out by the mesh's own texture coordinates as they are.
    #[cfg(feature = "scene")]
    pub(crate) fn has_uv_transforms(&self) -> bool {
        self.maps().any(|(_, it)| it.uses_second_uv || it.transform != glam::Affine2::IDENTITY)
    }
}
