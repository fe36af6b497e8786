//! The frame loop that wires the rest.

pub mod devices;
pub mod hosting;
mod lessons;

pub use lessons::{LESSONS, Lesson, open_scene};
