//! Sends a packed shape to the function that makes its vertices: the twin of `form_rest`.

use super::surface::ShapeKind;
use super::{primitives, revolve, ribbon, sweep, tube};
use crate::geometry::rail::{GENTLE_MITRE, Joints, Rail};
use crate::geometry::tessellation::GridVertex;
use crate::geometry::{Bounds, Vertex};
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
            ShapeKind::JoinedTube => tube::joined(rows, given),
            ShapeKind::JoinedRibbon => ribbon::joined(rows, given),
            ShapeKind::SteppedRevolve => revolve::stepped(rows, given),
            ShapeKind::Sweep => sweep::vertex(rows, given),
        }
    }

    /// How far along its path a vertex is, from 0 to 1, given what [`Self::apply`] made of it.
    pub(in crate::geometry) fn along(self, rows: &[Vec4], given: &Vertex, rest: &Vertex) -> f32 {
        match self {
            ShapeKind::Ribbon | ShapeKind::JoinedRibbon => ribbon::along(rows, given),
            _ => tube::along(given, rest),
        }
    }

    /// The column and the row at which the back of a shell starts, on a grid of so many faces.
    pub(in crate::geometry) fn back_of_shell(self, rows: &[Vec4], faces: [u32; 2]) -> [u32; 2] {
        match self {
            ShapeKind::SteppedRevolve => [0, revolve::outer_faces(rows, faces[1])],
            _ => [faces[0] / 2, 0],
        }
    }

    /// The rail of a shape that has one.
    #[inline]
    pub(in crate::geometry) fn rail(self, rows: &[Vec4]) -> Option<Rail<'_>> {
        use ShapeKind::*;
        matches!(self, Tube | Ribbon | JoinedTube | JoinedRibbon | Sweep)
            .then(|| Rail::read(&rows[1..]))
    }

    /// The same rail, with what is swept along it.
    #[inline]
    pub(in crate::geometry) fn swept(self, rows: &[Vec4]) -> Option<Swept<'_>> {
        let (rail, head) = (self.rail(rows)?, rows[0]);
        let (radius, snaps, joints) = match self {
            ShapeKind::Ribbon | ShapeKind::JoinedRibbon => {
                (head.x / 2.0, head.y, ribbon::joints(rows))
            }
            ShapeKind::JoinedTube => (head.x, head.w, Some(tube::joints(rows))),
            ShapeKind::Sweep => (head.x, head.w, sweep::joints(rows)),
            _ => (head.x, head.w, None),
        };
        let gentle = radius * if rail.polyline { GENTLE_MITRE } else { 1.0 };
        let radius = joints.map_or(gentle, |joints| joints.reach()).abs();
        Some(Swept { rail, joints, radius, snaps: snaps != 0.0 })
    }
}

/// What picking needs to know of a shape on a rail.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Swept<'a> {
    pub rail: Rail<'a>,
    joints: Option<Joints<'a>>,
    /// No vertex is further than this from the rail.
    pub radius: f32,
    /// Whether each segment ends on a ring, so that no face cuts a corner between two.
    pub snaps: bool,
}

impl Swept<'_> {
    /// A box around the faces between the rings of two vertices of a template.
    pub fn between(&self, ends: [Vertex; 2]) -> Bounds {
        let t = ends.each_ref().map(GridVertex::read).map(|grid| match self.joints {
            Some(joints) => joints.locate(&grid),
            None if self.snaps => grid.snapped(self.rail.segments),
            None => self.rail.locate(grid.v),
        });
        self.rail.around(t).grown(self.radius)
    }
}
