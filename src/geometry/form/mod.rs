//! A shape with its stack, packed as the vertex shader reads it.

use super::{Bounds, Deformer, Generated, Mesh, Vertex};
use glam::{Vec3, Vec4};

/// What a stack deforms.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A shape that the vertex shader generates.
    Generated(&'a dyn Generated),
    /// A mesh, whose positions p become `p * scale + offset` before the stack.
    Mesh {
        /// The box around the whole model, before `scale` and `offset`.
        bounds: Bounds,
        /// Above zero.
        scale: f32,
        /// In metres.
        offset: Vec3,
    },
}

/// The values of the vertex shader's specialisation constants 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    /// Which code makes the surface.
    pub shape: u32,
    /// Which deformers' code is needed.
    pub stack: u32,
}

/// How finely a generated shape is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Grid;

impl Grid {
    /// The vertices and triangles that every shape with this grid shares.
    pub fn template(self) -> Mesh {
        Mesh::default()
    }
}

/// A shape with its stack, packed as the vertex shader reads it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    rows: Vec<Vec4>,
}

#[allow(missing_docs, unused_variables)]
impl Form {
    pub fn new(source: Source<'_>, stack: &[Deformer], time: f64) -> Self {
        Self::default()
    }
    pub fn build(&mut self, source: Source<'_>, stack: &[Deformer], time: f64) {}
    pub fn records(&self) -> &[Vec4] {
        &self.rows
    }
    pub fn variant(&self) -> Variant {
        Variant::default()
    }
    pub fn mirrored(&self) -> bool {
        false
    }
    pub fn two_sided(&self) -> bool {
        false
    }
    pub fn rest_bounds(&self) -> Bounds {
        Bounds::EMPTY
    }
    pub fn bounds(&self) -> Bounds {
        Bounds::EMPTY
    }
    pub fn animated(&self) -> bool {
        false
    }
    pub fn grid(&self, tolerance: f32) -> Option<Grid> {
        None
    }
    pub fn apply(&self, vertex: &Vertex) -> Vertex {
        *vertex
    }
    pub fn mesh(&self, model: Option<&Mesh>) -> Mesh {
        model.cloned().unwrap_or_default()
    }
    pub fn raycast(&self, model: Option<&Mesh>, origin: Vec3, direction: Vec3) -> Option<f32> {
        None
    }
    pub fn frames(&self, count: usize) -> Vec<(Vec3, Vec3, Vec3, Vec3)> {
        Vec::new()
    }
}
