//! Fractal patterns, and the colours and bumps made from them.
//!
//! A [`Pattern`] is a description. Its [`Snapshot`] at one moment gives the values and gradients
//! that the shaders do.
//!
//! ```
//! use lissom::geometry::pattern::Pattern;
//! use lissom::glam::Vec3;
//!
//! let clouds = Pattern::default().frequency(4.0).octaves(3);
//! let height = clouds.snapshot(0.0).sample(Vec3::new(0.3, 0.7, 0.0)).height();
//! assert!((height - 0.472_495_8).abs() < 1e-6);
//! ```

mod color;
mod dimensions;
mod hash;
mod link;
mod octave;
mod rows;
mod sample;
mod settings;
mod surface;

pub use color::{Color, NotAColor};
pub use dimensions::PerDimension;
pub use sample::{Sample, Snapshot};
pub use settings::{Coordinates, Curl, Layer, Pattern, Smoothness, Source, Wave};
pub use surface::{Bump, Paint};

// The twins of the shaders' functions, which read packed rows.
#[doc(hidden)]
pub use {
    hash::hash,
    sample::{point, sample},
    surface::{bump_normal, bump_slope, paint_color},
};

pub(super) fn declare(glsl: &mut super::interface::Include) {
    glsl.groups(&[
        |glsl| glsl.variants("SOURCE", Source::ALL, |source| source as u32),
        |glsl| glsl.variants("SMOOTHNESS", Smoothness::ALL, |smoothness| smoothness as u32),
        |glsl| glsl.variants("WAVE", Wave::ALL, |wave| wave as u32),
        rows::declare,
        hash::declare,
    ]);
}
