//! Turns a draw list and one or two eyes into a frame plan, which a back end only executes.
//!
//! [`Planner::plan`] culls, chooses each surface's level of detail, holds the frame to its budget
//! and batches. The [`FramePlan`] is uniforms, parameter rows, instance bytes and draws that name
//! their pipelines, meshes and images by key.

mod batches;
mod blending;
mod budget;
mod chunks;
mod common;
mod cull;
mod draws;
mod eye;
mod frame_plan;
mod framed;
mod frustum;
pub(crate) mod instance;
mod levels;
pub(crate) mod material;
pub mod mesh;
#[cfg(any(feature = "render", all(feature = "web", target_arch = "wasm32")))]
pub(crate) mod mesh_cache;
mod models;
mod options;
#[cfg(any(test, all(feature = "web", target_arch = "wasm32")))]
pub(crate) mod pacing;
mod pages;
pub mod pipeline;
mod planner;
mod quality;
mod shadow;
mod shadow_cache;
pub mod state;
mod still;
mod text;
pub mod textures;
mod triangles;
mod uniforms;

pub use draws::{Draw, Geometry, Textures};
pub use eye::{Eye, Fov};
pub use frame_plan::FramePlan;
pub use options::{Capabilities, Options, Quality, Statistics};
pub use pages::Resident;
pub use planner::{Planner, Viewport};
pub use quality::AdaptiveQuality;
pub use still::Still;
pub use text::{ATLAS_SIZE, FontSet, Glyph, Raster};
pub use uniforms::Uniforms;
