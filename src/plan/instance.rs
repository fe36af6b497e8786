//! What the vertex shaders read for each instance.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// One copy of a mesh.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The first three rows of the matrix.
    pub world_from_object: [[f32; 4]; 3],
    pub color: [f32; 4],
    /// Where the form's and the material's parameter rows start.
    pub rows: [u32; 2],
}

/// A line, for `shaders/line.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Segment {
    pub ends: [Vec3; 2],
    pub color: [f32; 4],
}

/// A glyph or a plate, for `shaders/text.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    pub area: [Vec2; 2],
    pub color: [f32; 4],
}
