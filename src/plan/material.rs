//! Turns an item's material and style into a pipeline key, and into the work that it makes.

use super::pipeline::{Faces, PipelineKey, Technique, feature::*};
use crate::document::{Alpha, Appearance, Shading};
use crate::geometry::Traits;
use crate::scene::{Item, Style};
use glam::Vec3;

/// The work that an item's material and style make for each vertex.
#[derive(Clone, Copy)]
pub(super) struct VertexCost {
    /// In one pass, in undeformed vertices.
    patterns: u32,
    /// How many passes it counts for when it is in view.
    pub draws: u32,
}

impl VertexCost {
    pub fn of(item: &Item, pipeline: PipelineKey) -> Self {
        let Appearance { paint, bump, .. } = &*item.appearance;
        let paint = paint.iter().filter(|it| it.per_vertex).map(|it| it.pattern.cost());
        let bump = bump.iter().filter(|it| it.per_vertex).map(|it| it.pattern.cost());
        let draws = match item.style {
            // A vertex has three edges, and each is drawn as two triangles.
            Style::Wireframe => 3,
            style => {
                let both_sides = pipeline.has(BLEND) && pipeline.faces == Faces::Both;
                1 + u32::from(both_sides) + u32::from(style == Style::Revealed)
            }
        };
        Self { patterns: paint.chain(bump).sum(), draws }
    }

    /// In one pass, with a form of this cost.
    #[inline]
    pub fn with_form(self, cost: u32) -> u32 {
        self.patterns + cost
    }
}

/// What the frame adds to every item that can use it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct FrameFeatures {
    /// The features of the sun's shadows.
    pub shadows: u32,
    pub multisample: bool,
    pub onlooker: bool,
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
    let features = when(seen.has(CUTOUT | BLEND), CUTOUT | alpha) | seen.features & STRIP;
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
    let has_colors = item.mesh.is_some() && item.model_part().is_none_or(|part| part.has_colors);
    alpha
        | paint.map_or(0, |paint| if paint.per_vertex { VERTEX_PAINT } else { PIXEL_PAINT })
        | when(appearance.color_texture.is_some(), COLOR_MAP)
        | when(appearance.vertex_colors && has_colors, VERTEX_COLORS)
}

fn relief(appearance: &Appearance) -> u32 {
    let bump = appearance.bump.as_ref();
    bump.map_or(0, |bump| if bump.per_vertex { VERTEX_BUMP } else { PIXEL_BUMP })
        | when(appearance.normal_texture.is_some(), NORMAL_MAP)
}

fn when(condition: bool, features: u32) -> u32 {
    if condition { features } else { 0 }
}
