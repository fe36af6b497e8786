//! How a generated shape becomes triangles, at any level of detail (LOD).
//!
//! A shape states a [`LodRequirement`] for each direction of its surface. With the curvature that
//! its deformers add, they make its [`Detail`], which gives a [`Grid`] for any tolerance. Shapes
//! with equal grids share one template mesh, which the vertex shader moves into place.

mod coarsen;
mod detail;
mod grid;
mod requirement;
#[cfg(feature = "scene")]
mod strip;
mod vertex;

pub(crate) use detail::Detail;
pub(super) use detail::{Girth, Tessellation};
pub use grid::Grid;
pub(super) use grid::Layout;
pub(super) use requirement::{LodRequirement, Purpose};
#[cfg(feature = "scene")]
#[doc(hidden)]
pub use strip::Strip;
pub(super) use vertex::{GridVertex, POLE, declare};
