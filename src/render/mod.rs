//! Draws a draw list into any target: a headset's swapchain, a window's image or a picture.
//!
//! A [`Renderer`] keeps only copies of what draw lists show, so a new one on another
//! [`Gpu`](crate::gpu::Gpu) can take over at any time. For a single image, call [`picture`].

mod buffers;
mod fonts;
mod glyphs;
mod governor;
mod meshes;
mod passes;
mod pending;
mod picture;
mod pipelines;
mod probe;
mod renderer;
mod shadow_map;
mod targets;
mod textures;
mod visibility_mask;

pub use crate::gpu::Error;
pub use crate::plan::{Eye, Fov, Options, Quality, Statistics};
pub(crate) use fonts::system_fonts;
#[allow(deprecated)]
pub use governor::Governor;
pub use picture::picture;
#[doc(hidden)]
pub use probe::{Probe, Probed};
pub use renderer::Renderer;
pub use targets::Target;
#[doc(hidden)]
pub use visibility_mask::VisibilityMask;
