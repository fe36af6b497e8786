//! Shapes that the vertex shader generates from a few numbers.

mod knots;
mod primitives;
mod profile;
mod revolve;
mod ribbon;
mod tube;

pub use primitives::{Cuboid, Cylinder, Plane, Sphere, Torus};
pub use profile::Profile;
pub use revolve::Revolve;
pub use ribbon::Ribbon;
pub use tube::Tube;

use super::form::Cut;
use super::rail::Rail;
use super::{Bounds, Handle, Vertex};
use glam::{Vec3, Vec4};

/// A shape that the vertex shader generates.
pub trait Generated: Packed {
    /// Its grabbable parameters, in its own space.
    fn handles(&self) -> Vec<Handle>;
}

/// The part of [`Generated`] that must agree with the shader, and so cannot be named from outside.
pub trait Packed {
    /// Appends the rows that its [`Code`] reads.
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface;
}

/// What is known of a packed shape before it is deformed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surface {
    pub(super) code: Code,
    pub(super) bounds: Bounds,
    /// Whether its back can be seen.
    pub(super) open: bool,
    /// None for a mesh, which comes ready cut.
    pub(super) cut: Option<Cut>,
}

/// Which function makes a surface's vertices. The numbers are those in `form.glsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Code {
    /// Given vertices, scaled and moved: models, boxes and planes.
    #[default]
    Scaled = 0,
    /// A tube of one radius on one cubic, which needs no table.
    PlainTube = 1,
    Tube = 2,
    Ribbon = 3,
    Revolve = 4,
    /// A revolved circle: spheres and tori.
    Round = 5,
}

impl Code {
    /// The vertex of the undeformed surface for one of its template or mesh.
    pub fn apply(self, rows: &[Vec4], given: &Vertex) -> Vertex {
        match self {
            Code::Scaled => primitives::scaled(rows, given),
            Code::PlainTube => tube::plain(rows, given),
            Code::Tube => tube::general(rows, given),
            Code::Ribbon => ribbon::vertex(rows, given),
            Code::Revolve => revolve::vertex(rows, given),
            Code::Round => primitives::round(rows, given),
        }
    }

    /// The rail of a tube or ribbon that has one.
    pub fn rail(self, rows: &[Vec4]) -> Option<Rail<'_>> {
        matches!(self, Code::Tube | Code::Ribbon).then(|| Rail::read(&rows[1..]))
    }
}

/// Appends the rows of [`Code::Scaled`].
pub(super) fn pack_scaled(scale: Vec3, offset: Vec3, rows: &mut Vec<Vec4>) {
    rows.extend([scale.extend(0.0), offset.extend(0.0)]);
}
