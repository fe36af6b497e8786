//! The frame loop that wires the rest.

pub mod devices;
pub mod hosting;
