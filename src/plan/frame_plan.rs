//! All that a back end needs to draw one frame.

use super::batches::Batches;
use super::chunks::Chunks;
use super::cull::{CullResult, Pass};
use super::draws::{Draw, Draws};
use super::mesh::DrawnModel;
use super::pages::{Owner, Pages, Slot};
use super::pipeline::{PipelineKey, Technique};
use super::text::Glyph;
use super::textures::Slots;
use super::uniforms::Uniforms;
use crate::document::Texture;
use crate::scene::Item;
use glam::{UVec2, Vec4};

/// A back end uploads its bytes, finds or makes what each draw names, and issues the draws in order.
pub struct FramePlan<'a> {
    /// How many pixels to draw for each eye, from the target's top left corner.
    pub size: UVec2,
    /// Whether each pixel has four samples, and not one.
    pub multisample: bool,
    /// Linear RGBA.
    pub clear_color: Vec4,
    pub uniforms: Uniforms,
    /// The width and height of the shadow map, if the eyes read it. With no draw in the shadow
    /// pass, the one that was [kept](super::Planner::keep_shadow_map) is still right.
    pub shadow_texels: Option<u32>,
    /// What must be copied into the glyph atlas, which keeps the glyphs of earlier plans.
    pub new_glyphs: &'a [Glyph],
    /// How many surfaces are in view.
    pub visible: usize,
    /// How many texts are still being laid out, and meshes simplified to fit the budget.
    pub waiting: usize,
    pub(super) environment: Option<&'a Texture>,
    pub(super) chunks: Chunks<'a>,
    pub(super) results: &'a [CullResult],
    pub(super) pages: &'a Pages,
    pub(super) batches: &'a Batches,
    pub(super) draws: &'a Draws,
}

impl<'a> FramePlan<'a> {
    pub fn shadow_pass(&self) -> &'a [Draw] {
        self.draws.passes().0
    }

    /// The same draws serve both eyes.
    pub fn eye_pass(&self) -> &'a [Draw] {
        self.draws.passes().1
    }

    /// Pipelines that are worth compiling when nothing else is being made. Each is named once.
    pub fn likely_pipelines(&self) -> &'a [PipelineKey] {
        &self.batches.likely
    }

    /// The item that has a draw's images and shaders, if it draws a surface.
    pub fn item(&self, draw: &Draw) -> Option<&'a Item> {
        draw.surface.map(|id| self.chunks.get(id.chunk).get(id.index).0)
    }

    /// The images of a draw that samples a [set of them](super::Textures::Material).
    pub fn slots(&self, draw: &Draw) -> Slots<'a> {
        Slots::new(self.item(draw), draw.pipeline, self.environment)
    }

    /// The mesh of a draw, unless that is a template.
    pub fn model(&self, draw: &Draw) -> Option<DrawnModel<'a>> {
        let (id, is_shadow) = (draw.surface?, draw.pipeline.technique == Technique::Shadow);
        let (pass, chunk) =
            (if is_shadow { Pass::Shadows } else { Pass::Eyes }, self.chunks.get(id.chunk));
        let (common, triangles) = self.results[id.chunk as usize].choice(pass, id.index, chunk);
        common.model(chunk.get(id.index).0, triangles)
    }

    /// How many parameter rows each page needs room for. [`Resident`](super::Resident) gives them.
    pub fn page_sizes(&self) -> &'a [usize] {
        &self.pages.sizes
    }

    pub(super) fn rows_of(&self, slot: &Slot) -> &'a [Vec4] {
        let rows = match slot.owner {
            Owner::Chunk(number) => &self.chunks.get(number).rows,
            Owner::Framed(number) => &self.results[number as usize].framed.rows,
        };
        &rows.all[slot.rows.clone()]
    }

    /// The instances of all the draws, as parts to be laid end to end.
    pub fn instance_bytes(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.draws.instance_bytes(self.batches)
    }
}
