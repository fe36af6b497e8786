//! Fractal patterns.

mod color;

pub use color::{Color, NotAColor};

use crate::parameter::parameters;

parameters! {
    /// A fractal pattern.
    pub struct Pattern {
        /// Picks one of many patterns with the same look.
        seed: u32 = 0, within 0..=u32::MAX;
    }
}
