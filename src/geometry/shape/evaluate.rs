//! Sends a packed shape to the function that makes its vertices: the twin of `form_rest`.

use super::surface::ShapeKind;
use super::{primitives, revolve, ribbon, tube};
use crate::geometry::Vertex;
use crate::geometry::rail::Rail;
use glam::Vec4;

impl ShapeKind {
    /// The vertex of the undeformed surface for one of its template or mesh.
    pub fn apply(self, rows: &[Vec4], given: &Vertex) -> Vertex {
        match self {
            ShapeKind::Scaled => primitives::scaled(rows, given),
            ShapeKind::PlainTube => tube::plain(rows, given),
            ShapeKind::Tube => tube::general(rows, given),
            ShapeKind::Ribbon => ribbon::vertex(rows, given),
            ShapeKind::Revolve => revolve::vertex(rows, given),
            ShapeKind::Round => primitives::round(rows, given),
        }
    }

    /// The rail of a tube or ribbon that has one.
    pub(in crate::geometry) fn rail(self, rows: &[Vec4]) -> Option<Rail<'_>> {
        matches!(self, ShapeKind::Tube | ShapeKind::Ribbon).then(|| Rail::read(&rows[1..]))
    }
}
