//! Turns an item's material and style into a pipeline key and the numbers that the shaders read.

use super::pipeline::{Faces, PipelineKey, Technique, feature::*};
use super::visibility::Visibility;
use crate::document::{Alpha, Appearance, Shading};
use crate::geometry::Traits;
use crate::geometry::interface::shared;
use crate::scene::{Item, Style};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

/// The work that each vertex of a surface makes.
#[derive(Clone, Copy)]
pub(super) struct VertexCost {
    /// In one pass, in undeformed vertices.
    pub cost: u32,
    /// How many passes it counts for when it is in view.
    draws: u32,
}

impl VertexCost {
    /// That of an item's material and style alone.
    pub fn of(item: &Item, traits: Traits) -> Self {
        let Appearance { paint, bump, .. } = &*item.appearance;
        let paint = paint.iter().filter(|it| it.per_vertex).map(|it| it.pattern.cost());
        let bump = bump.iter().filter(|it| it.per_vertex).map(|it| it.pattern.cost());
        let pipeline = pipeline(item, traits, FrameFeatures::default());
        let draws = match item.style {
            // A vertex has three edges, and each is drawn as two triangles.
            Style::Wireframe => 3,
            style => {
                let both_sides = pipeline.has(BLEND) && pipeline.faces == Faces::Both;
                1 + u32::from(both_sides) + u32::from(style == Style::Revealed)
            }
        };
        Self { cost: paint.chain(bump).sum(), draws }
    }

    #[inline]
    pub fn with_form(self, cost: u32) -> Self {
        Self { cost: self.cost + cost, ..self }
    }

    #[inline]
    pub fn passes(self, visibility: Visibility) -> u32 {
        self.draws * u32::from(visibility.seen) + u32::from(visibility.casts)
    }
}

/// What the frame adds to every pipeline that can use it.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameFeatures {
    /// The features of the sun's shadows.
    pub shadows: u32,
    pub multisample: bool,
}

/// How the eyes see an item.
pub(crate) fn pipeline(item: &Item, traits: Traits, frame: FrameFeatures) -> PipelineKey {
    let appearance = &*item.appearance;
    let program = item.program.as_ref().map_or(0, |program| program.key());
    let color = coloring(item, frame) | when(traits.colored, FORM_COLORS);
    let (technique, mut features) = match (item.style, appearance.shading) {
        (Style::Wireframe, _) => {
            return PipelineKey {
                variant: traits.variant,
                program,
                ..PipelineKey::plain(Technique::Wire, BLEND)
            };
        }
        (Style::Ghost, _) => (Technique::Ghost, BLEND),
        (Style::Uv, _) => (Technique::Physical, CHEQUER),
        (_, Shading::Physical) => (Technique::Physical, color | relief(appearance)),
        (_, Shading::Simple) => (Technique::Simple, color | relief(appearance)),
        (_, Shading::Unlit) => (Technique::Unlit, color),
    };
    let two_sided = appearance.two_sided || (traits.two_sided && !appearance.front_only);
    if technique == Technique::Physical {
        let maps = appearance.metallic_roughness_texture.is_some()
            || appearance.occlusion_texture.is_some()
            || appearance.emission_texture.is_some();
        features |= GLOW | frame.shadows | when(maps && item.style != Style::Uv, OTHER_MAPS);
    }
    features |= when(item.glow != Vec3::ZERO, GLOW) | when(two_sided, TWO_SIDED);
    PipelineKey {
        technique,
        variant: traits.variant,
        features,
        program,
        faces: if two_sided { Faces::Both } else { Faces::Front },
        mirrored: traits.mirrored,
    }
}

/// How the sun sees what the eyes see by `seen`.
pub(crate) fn shadow_pipeline(seen: PipelineKey) -> PipelineKey {
    let alpha = seen.features & (BLEND | COLOR_MAP | VERTEX_COLORS);
    let features = when(seen.has(CUTOUT | BLEND), CUTOUT | alpha);
    PipelineKey {
        variant: seen.variant,
        program: seen.program,
        ..PipelineKey::plain(Technique::Shadow, features)
    }
}

fn coloring(item: &Item, frame: FrameFeatures) -> u32 {
    let appearance = &*item.appearance;
    let alpha = match appearance.alpha {
        Alpha::Cutout(_) => CUTOUT | when(frame.multisample, COVERAGE),
        Alpha::Blend => BLEND,
        Alpha::Opaque => when(item.tint.w < 1.0, BLEND),
    };
    let paint = appearance.paint.as_ref();
    alpha
        | paint.map_or(0, |paint| if paint.per_vertex { VERTEX_PAINT } else { PIXEL_PAINT })
        | when(appearance.color_texture.is_some(), COLOR_MAP)
        | when(appearance.vertex_colors && item.mesh.is_some(), VERTEX_COLORS)
}

fn relief(appearance: &Appearance) -> u32 {
    let bump = appearance.bump.as_ref();
    bump.map_or(0, |bump| if bump.per_vertex { VERTEX_BUMP } else { PIXEL_BUMP })
        | when(appearance.normal_texture.is_some(), NORMAL_MAP)
}

fn when(condition: bool, features: u32) -> u32 {
    if condition { features } else { 0 }
}

shared! {
    /// The first parameter rows of a material. Those of its patterns follow.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(super) struct MaterialRows {
        /// Metallic, roughness, occlusion strength and the alpha of a cut-out.
        finish: Vec4,
        /// And the normal map's strength.
        emission: Vec4,
        /// And 1 where v runs up the images, or else −1.
        glow: Vec4,
        /// Where the paint's rows and the bump's start, as integers.
        patterns: Vec4,
    }
}

/// Appends the rows of an item's material. The first will be at `address` in its page.
pub(super) fn pack(item: &Item, time: f64, address: usize, rows: &mut Vec<Vec4>) {
    let (appearance, start) = (&*item.appearance, rows.len());
    let cutoff = if let Alpha::Cutout(cutoff) = appearance.alpha { cutoff } else { 0.0 };
    let (metallic, roughness, emission) = match item.style {
        Style::Uv => (0.0, 0.7, Vec3::ZERO),
        _ => (appearance.metallic, appearance.roughness, appearance.emission),
    };
    let patterns = start + size_of::<MaterialRows>() / size_of::<Vec4>();
    rows.resize(patterns, Vec4::ZERO);
    let paint_row = (address + rows.len() - start) as u32;
    appearance.paint.iter().for_each(|paint| paint.pack(time, rows));
    let bump_row = (address + rows.len() - start) as u32;
    appearance.bump.iter().for_each(|bump| bump.pack(time, rows));
    let own = MaterialRows {
        finish: Vec4::new(metallic, roughness, appearance.occlusion_strength, cutoff),
        emission: emission.extend(appearance.normal_strength),
        glow: item.glow.extend(if appearance.v_runs_down { -1.0 } else { 1.0 }),
        patterns: bytemuck::cast([paint_row, bump_row, 0, 0]),
    };
    rows[start..patterns].copy_from_slice(bytemuck::cast_slice(&[own]));
}
