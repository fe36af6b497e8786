//! The parameter rows of a material.

use crate::document::{Alpha, Layers, Map};
use crate::geometry::interface::{Include, shared};
use crate::scene::{Item, Style};
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use std::sync::Arc;

shared! {
    /// Its first rows. Those of its paint follow, and then any others that it has.
    #[derive(Clone, Copy, Pod, Zeroable)]
    struct MaterialRows {
        /// Metallic, roughness, occlusion strength and the alpha of a cut-out.
        finish: Vec4,
        /// And the normal map's strength.
        emission: Vec4,
        /// And 1 where v runs up the images, or else −1.
        glow: Vec4,
        /// How far after the first row the bump's, the layers' and the transforms' start, as integers.
        parts: Vec4,
    }
}

shared! {
    #[derive(Clone, Copy, Pod, Zeroable)]
    struct LayerRows {
        /// The reflectance head on, and a factor on all reflection.
        specular: Vec4,
        /// The transmittance, and the factor.
        transmission: Vec4,
        /// Its factor, roughness and normal strength. Then the base's glossiness, or else −1.
        clearcoat: Vec4,
        /// Its colour and roughness.
        sheen: Vec4,
    }
}

const MATERIAL_ROWS: usize = size_of::<MaterialRows>() / size_of::<Vec4>();

pub(crate) fn declare(glsl: &mut Include) {
    glsl.rows::<MaterialRows>("MATERIAL");
    glsl.constant("MATERIAL_PAINT", MATERIAL_ROWS);
    glsl.rows::<LayerRows>("LAYER");
}

pub(super) fn pack(item: &Item, time: f64, rows: &mut Vec<Vec4>) {
    let appearance = &*item.appearance;
    let cutoff = if let Alpha::Cutout(cutoff) = appearance.alpha { cutoff } else { 0.0 };
    let (metallic, roughness, emission) = match item.style {
        Style::Uv => (0.0, 0.7, Vec3::ZERO),
        _ => (appearance.metallic, appearance.roughness, appearance.emission),
    };
    let start = rows.len();
    rows.resize(start + MATERIAL_ROWS, Vec4::ZERO);
    appearance.paint.iter().for_each(|paint| paint.pack(time, rows));
    let bump_row = rows.len() - start;
    appearance.bump.iter().for_each(|bump| bump.pack(time, rows));
    let layers_row = rows.len() - start;
    if let Some(layers) = &appearance.layers {
        rows.extend_from_slice(bytemuck::cast_slice(&[LayerRows::new(layers)]));
    }
    let transforms_row = rows.len() - start;
    if appearance.has_uv_transforms() {
        for texture in Map::ALL.map(|map| appearance.map(map)) {
            let (map, is_second) =
                texture.map_or((Affine2::IDENTITY, false), |it| (it.transform, it.uses_second_uv));
            let last = map.translation.extend(is_second.into()).extend(0.0);
            rows.extend([map.matrix2.to_cols_array().into(), last]);
        }
    }
    let own = MaterialRows {
        finish: Vec4::new(metallic, roughness, appearance.occlusion_strength, cutoff),
        emission: emission.extend(appearance.normal_strength),
        glow: item.glow.extend(if appearance.v_runs_down { -1.0 } else { 1.0 }),
        parts: bytemuck::cast([bump_row, layers_row, transforms_row, 0].map(|row| row as u32)),
    };
    rows[start..][..MATERIAL_ROWS].copy_from_slice(bytemuck::cast_slice(&[own]));
}

impl LayerRows {
    fn new(layers: &Layers) -> Self {
        let head_on = ((layers.ior - 1.0) / (layers.ior + 1.0)).powi(2);
        let coat = Vec3::new(
            layers.clearcoat,
            layers.clearcoat_roughness,
            layers.clearcoat_normal_strength,
        );
        Self {
            specular: (layers.specular_color * head_on).extend(layers.specular),
            transmission: layers.transmittance.extend(layers.transmission),
            clearcoat: coat.extend(layers.glossiness.unwrap_or(-1.0)),
            sheen: layers.sheen_color.extend(layers.sheen_roughness),
        }
    }
}

/// Whether two items' materials are sure to have the same rows.
pub(super) fn are_same(a: &Item, b: &Item) -> bool {
    Arc::ptr_eq(&a.appearance, &b.appearance)
        && (a.glow, a.style == Style::Uv) == (b.glow, b.style == Style::Uv)
}
