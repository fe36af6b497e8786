//! Turns an item's material and style into a pipeline key, and into the work that it makes.

use super::pipeline::{Faces, PipelineKey, Technique, feature::*};
use crate::document::{Alpha, Appearance, Image, Map, Shading};
use crate::geometry::Traits;
use crate::scene::{Item, Style};
use glam::Vec3;

/// Skinning a vertex is about as much work as making so many.
const POSE_COST: u32 = 2;
/// Adding so many morph deltas is about as much work as making a vertex.
const DELTAS_PER_VERTEX: u32 = 4;
/// A cut-out below this shows texels that are all but clear, whose colours must then be kept.
const FAINTEST: f32 = 0.05;
/// A mesh's own triangles are not sorted. Where glass shows less than this of what is behind, it is
/// better to lose a far triangle than to draw it over a near one.
const FAIRLY_CLEAR: f32 = 0.3;

/// The work that an item's material and style make for each vertex.
#[derive(Clone, Copy)]
pub(super) struct VertexCost {
    /// In one pass, in undeformed vertices.
    own: u32,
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
                let solid = solid_part(item, pipeline).is_some();
                1 + u32::from(both_sides) + u32::from(solid) + u32::from(style == Style::Revealed)
            }
        };
        let morphed = item.model_part().filter(|_| pipeline.has(MORPHED));
        let deltas = morphed.map_or(0, |part| part.original.morphs.deltas_each);
        let pose = when(pipeline.has(POSED), POSE_COST + deltas / DELTAS_PER_VERTEX);
        Self { own: paint.chain(bump).sum::<u32>() + pose, draws }
    }

    /// In one pass, with a form of this cost.
    #[inline]
    pub fn with_form(self, cost: u32) -> u32 {
        self.own + cost
    }
}

/// What the frame adds to every item that can use it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct FrameFeatures {
    /// The features of the sun's shadows.
    pub shadows: u32,
    /// That of an environment, if there is one.
    pub environment: u32,
    pub multisample: bool,
    pub onlooker: bool,
}

/// How the eyes see an item.
pub(crate) fn pipeline(item: &Item, traits: Traits, frame: FrameFeatures) -> PipelineKey {
    let appearance = &*item.appearance;
    let program = item.program.as_ref().map_or(0, |program| program.key());
    let part = item.model_part().filter(|part| !part.auxiliary.is_empty());
    let posed = part.filter(|_| traits.posed);
    let pose = posed.map_or(0, |part| POSED | when(part.morphs.is_some(), MORPHED));
    let color = coloring(item, frame) | when(traits.colored, FORM_COLORS);
    let (technique, mut features) = match (item.style, appearance.shading) {
        (Style::Wireframe, _) => {
            return PipelineKey {
                variant: traits.variant,
                program,
                ..PipelineKey::plain(Technique::Wire, BLEND | pose)
            };
        }
        (Style::Ghost, _) => (Technique::Ghost, BLEND),
        (Style::Uv, _) => (Technique::Physical, CHEQUER),
        (_, Shading::Physical) => {
            (Technique::Physical, color | relief(appearance) | finish(appearance))
        }
        (_, Shading::Simple) => (Technique::Simple, color | relief(appearance)),
        (_, Shading::Unlit) => (Technique::Unlit, color),
    };
    let two_sided = appearance.two_sided || (traits.two_sided && !appearance.front_only);
    if technique == Technique::Physical {
        features |= GLOW | frame.shadows | frame.environment;
    }
    if features & TRANSMISSION != 0 {
        let writes_depth = features & BLEND == 0 && appearance.clear_share() < FAIRLY_CLEAR;
        features = features & !COVERAGE | BLEND | when(writes_depth, WRITES_DEPTH);
    }
    if features & MAPS != 0 && appearance.has_uv_transforms() {
        features |= UV_TRANSFORMS | when(part.is_some() && appearance.uses_second_uv(), SECOND_UV);
    }
    features |= pose | when(item.glow != Vec3::ZERO, GLOW) | when(two_sided, TWO_SIDED);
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
    let of_image = COLOR_MAP | PREMULTIPLIED | MEAN_COVERAGE | UV_TRANSFORMS | SECOND_UV;
    let alpha = seen.features & (BLEND | VERTEX_COLORS | TRANSMISSION | of_image);
    let features = when(seen.has(CUTOUT | BLEND), CUTOUT | alpha) | seen.features & (STRIP | POSE);
    PipelineKey {
        variant: seen.variant,
        program: seen.program,
        ..PipelineKey::plain(Technique::Shadow, features)
    }
}

/// How the parts of a blended surface that hide all behind them are drawn, if it may have any.
pub(super) fn solid_part(item: &Item, seen: PipelineKey) -> Option<PipelineKey> {
    if !seen.has(BLEND) || item.color().w < 1.0 || item.style != Style::Solid {
        return None;
    }
    let appearance = &*item.appearance;
    let varies = match seen.has(TRANSMISSION) {
        true => [Map::Transmission, Map::MetallicRoughness]
            .iter()
            .any(|it| appearance.map(*it).is_some()),
        false => seen.has(COLOR_MAP | VERTEX_COLORS),
    };
    varies.then_some(PipelineKey {
        features: seen.features & !(BLEND | WRITES_DEPTH) | SOLID_PART,
        ..seen
    })
}

fn coloring(item: &Item, frame: FrameFeatures) -> u32 {
    let appearance = &*item.appearance;
    let image = appearance.color_texture.as_ref().map(|texture| &*texture.image);
    let has_colors = item.mesh.is_some() && item.model_part().is_none_or(|part| part.has_colors);
    let has_colors = has_colors && appearance.vertex_colors;
    let alpha = match appearance.alpha {
        Alpha::Cutout(below) => {
            CUTOUT
                | when(frame.multisample, COVERAGE)
                | when(below > FAINTEST && image.is_some(), PREMULTIPLIED)
                | when(below > FAINTEST && image.is_some_and(has_crisp_alpha), MEAN_COVERAGE)
        }
        Alpha::Blend if image.is_some() => BLEND | PREMULTIPLIED,
        Alpha::Blend => when(has_colors || item.color().w < 1.0, BLEND),
        Alpha::Opaque => when(item.tint.w < 1.0, BLEND),
    };
    let paint = appearance.paint.as_ref();
    alpha
        | paint.map_or(0, |paint| if paint.per_vertex { VERTEX_PAINT } else { PIXEL_PAINT })
        | when(image.is_some(), COLOR_MAP)
        | when(has_colors, VERTEX_COLORS)
}

/// Whether its alpha is all or nothing, apart from edges, so that a mipmap's alpha is its coverage.
fn has_crisp_alpha(image: &Image) -> bool {
    let is_soft = |&[own, near]: &[u8; 2]| (16..240).contains(&own) && own.abs_diff(near) < 24;
    image.sample_alpha().filter(is_soft).count() < 6
}

fn relief(appearance: &Appearance) -> u32 {
    let bump = appearance.bump.as_ref();
    bump.map_or(0, |bump| if bump.per_vertex { VERTEX_BUMP } else { PIXEL_BUMP })
        | when(appearance.normal_texture.is_some(), NORMAL_MAP)
}

/// What only physical shading shows.
fn finish(appearance: &Appearance) -> u32 {
    let of_maps = appearance.maps().map(|(map, _)| match map {
        Map::Color | Map::Normal => 0,
        Map::MetallicRoughness | Map::Occlusion | Map::Emission => OTHER_MAPS,
        _ => LAYER_MAPS,
    });
    let of_layers = appearance.layers.as_deref().map_or(0, |layers| {
        when(layers.changes_specular(), SPECULAR)
            | when(layers.transmission > 0.0, TRANSMISSION)
            | when(layers.clearcoat > 0.0, CLEARCOAT)
            | when(layers.sheen_color != Vec3::ZERO, SHEEN)
    });
    of_maps.fold(of_layers, |all, features| all | features)
}

fn when(condition: bool, features: u32) -> u32 {
    if condition { features } else { 0 }
}
