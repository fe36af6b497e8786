//! Fractal patterns, and the colours and bumps made from them.
//!
//! A description is packed into rows for one moment. The shaders read those rows, and so do their
//! twins here.
//!
//! ```
//! use lissom::geometry::pattern::{self, Layer, Pattern};
//! use lissom::glam::Vec3;
//!
//! let clouds = Pattern::from(Layer::default().frequency(4f32.into()).octaves(3));
//! let mut rows = Vec::new();
//! clouds.pack(0.0, &mut rows);
//! let height = pattern::sample(&rows, Vec3::new(0.3, 0.7, 0.0), 0.0).height();
//! assert!((height - 0.472_495_8).abs() < 1e-6);
//! ```

mod color;
mod dimensions;
mod hash;
mod octave;
mod rows;
mod sample;
mod settings;
mod surface;

pub use color::{Color, NotAColor};
pub use dimensions::PerDimension;
pub use hash::hash;
pub use sample::{Sample, curl_offset, point, sample};
pub use settings::{Coordinates, Curl, Layer, Pattern, Smoothness, Source, Wave};
pub use surface::{Bump, Paint, bump_normal, bump_slope, paint_color};
