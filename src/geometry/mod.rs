//! Curves, shapes, deformers and patterns: the Rust twins of the vertex shader.
//!
//! A description, such as a [`Tube`] under a stack of [`Deformer`]s, is packed into a [`Form`]: a few
//! *parameter rows* of four numbers. The vertex shader makes the surface from those rows, and a
//! *twin* of each of its functions does the same here, for picking, bounds and export.

mod axis;
mod bounds;
mod deform;
mod deprecated;
mod form;
mod handle;
mod includes;
pub(crate) mod interface;
mod mesh;
mod path;
pub mod pattern;
mod per_axis;
#[cfg_attr(not(feature = "scene"), allow(unused, reason = "only a scene poses a model"))]
pub(crate) mod pose;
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
#[allow(deprecated)]
pub use deprecated::{across, swing};
pub use form::{Form, PickTree, Source, Variant};
pub use handle::{Handle, Track};
pub use includes::glsl_includes;
#[cfg(feature = "files")]
pub(crate) use mesh::Influence;
pub(crate) use mesh::{Auxiliary, ModelMesh};
pub use mesh::{Mesh, Vertex};
pub use path::{Frame, Join, Path, PathKind, Point, Spacing};
pub use per_axis::PerAxis;
pub(crate) use pose::{MorphTable, Pose};
pub use shader::{Shader, Uniform, Uniforms};
#[cfg(feature = "scene")]
pub(crate) use shape::Dome;
pub use shape::{
    Cuboid, Cylinder, Generated, Plane, Profile, Revolve, Ribbon, Sphere, Sweep, Torus, Tube,
};
pub use tessellation::Grid;
#[cfg(feature = "scene")]
#[doc(hidden)]
pub use tessellation::Strip;
pub use transform::Transform;
#[cfg(feature = "scene")]
pub(crate) use {bounds::Corners, form::Hull, form::Traits, tessellation::Detail};
