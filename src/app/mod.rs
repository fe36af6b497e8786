//! The frame loop that wires the rest.

mod devices;
mod errands;
pub mod hosting;
mod launch;
mod lessons;
mod notices;
mod participant;
mod report;

pub use devices::Seat;
pub use launch::{Error, Launch};
pub use lessons::{LESSONS, Lesson, open_scene};
pub use participant::{Frame, Participant};
