//! All that a back end needs to draw one frame.

use super::batches::Batches;
use super::draws::{Draw, Draws};
use super::text::Glyph;
use super::uniforms::Uniforms;
use crate::scene::{DrawList, Item};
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
    /// The width and height of the shadow map, if the shadow pass has any draw.
    pub shadow_texels: Option<u32>,
    /// What must be copied into the glyph atlas, which keeps the glyphs of earlier plans.
    pub new_glyphs: &'a [Glyph],
    /// How many surfaces are in view.
    pub visible: usize,
    /// How many texts are still being laid out.
    pub waiting: usize,
    pub(super) list: &'a DrawList,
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

    /// The item that has a draw's mesh, images and shaders, if it draws a surface.
    pub fn item(&self, draw: &Draw) -> Option<&'a Item> {
        draw.item.map(|id| self.list.item(id))
    }

    /// Each page of parameter rows, as parts to be laid end to end.
    pub fn pages(&self) -> impl Iterator<Item = impl Iterator<Item = &'a [Vec4]> + Clone> {
        self.batches.rows.pages(&self.list.chunks)
    }

    /// The instances of all the draws, as parts to be laid end to end.
    pub fn instance_bytes(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.draws.instance_bytes(self.batches)
    }
}
