//! Curves, shapes, deformers and patterns: the Rust twins of the vertex shader.

mod bounds;
mod handle;
mod mesh;
pub mod pattern;
pub mod subdivide;
mod transform;
mod vector;

pub use bounds::Bounds;
pub use handle::{Handle, Track};
pub use mesh::{Mesh, Vertex};
pub use transform::{PerAxis, Transform};
pub use vector::{across, swing};
