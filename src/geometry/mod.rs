//! Curves, shapes, deformers and patterns: the Rust twins of the vertex shader.
//!
//! A description, such as a [`Tube`] under a stack of [`Deformer`]s, is packed into a [`Form`]: a few
//! *parameter rows* of four numbers. The vertex shader makes the surface from those rows, and a
//! *twin* of each of its functions does the same here, for picking, bounds and export.

mod axis;
mod bounds;
mod deform;
mod form;
mod handle;
mod includes;
pub(crate) mod interface;
mod mesh;
mod path;
pub mod pattern;
mod rail;
mod shader;
mod shape;
pub mod subdivide;
mod tessellation;
mod transform;
pub(crate) mod vector;

pub use axis::Axis;
pub use bounds::Bounds;
pub use deform::*;
pub use form::{Form, PickTree, Source, Variant};
pub use handle::{Handle, Track};
pub use includes::glsl_includes;
pub use mesh::{Mesh, Vertex};
pub use path::{Frame, Path, PathKind, Point, Spacing};
pub use shader::{Shader, Uniform, Uniforms};
pub use shape::{
    Cuboid, Cylinder, Generated, Plane, Profile, Revolve, Ribbon, Sphere, Torus, Tube,
};
pub use tessellation::Grid;
pub use transform::{PerAxis, Transform};
#[cfg(feature = "scene")]
pub(crate) use {bounds::Corners, form::Traits, tessellation::Detail};

use glam::{Quat, Vec3};

/// The unit vector perpendicular to the unit `direction` that lies nearest to `hint`.
///
/// A hint that is zero or along the direction gives way to the world axis furthest from it.
pub fn across(direction: Vec3, hint: Vec3) -> Vec3 {
    vector::perpendicular(direction, hint)
}

/// The shortest rotation between two unit vectors, or a half turn about `flip` if they are opposite.
pub fn swing(from: Vec3, to: Vec3, flip: Vec3) -> Quat {
    vector::shortest_arc(from, to, flip)
}
