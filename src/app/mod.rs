//! The frame loop that wires the rest.

pub mod devices;
mod errands;
pub mod hosting;
mod lessons;
mod notices;
mod participant;
mod report;

pub use lessons::{LESSONS, Lesson, open_scene};
pub use participant::{Frame, Participant};
