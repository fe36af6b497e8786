//! Curves, shapes, deformers and patterns: the Rust twins of the vertex shader.

mod axis;
mod bounds;
mod deform;
mod form;
mod handle;
mod mesh;
mod path;
pub mod pattern;
mod rail;
mod shader;
mod shape;
pub mod subdivide;
mod transform;
mod vector;

pub use axis::Axis;
pub use bounds::Bounds;
pub use deform::*;
pub use form::{Form, Grid, PickTree, Source, Variant};
pub use handle::{Handle, Track};
pub use mesh::{Mesh, Vertex};
pub use path::{Frame, Path, PathKind, Point, Spacing};
pub use shader::{Shader, Uniform, Uniforms};
pub use shape::{
    Cuboid, Cylinder, Generated, Plane, Profile, Revolve, Ribbon, Sphere, Torus, Tube,
};
pub use transform::{PerAxis, Transform};
pub use vector::{across, swing};
#[cfg(feature = "render")]
pub(crate) use {
    bounds::Corners,
    form::{Detail, Traits},
};
