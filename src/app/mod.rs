//! The frame loop that wires the rest.

mod devices;
mod errands;
pub mod hosting;
mod launch;
mod lessons;
mod live;
mod notices;
mod participant;
mod report;
mod still;
mod tick;

pub use devices::Seat;
pub use launch::{Error, Launch};
pub use lessons::{LESSONS, Lesson, open_scene};
pub use participant::{Frame, Participant};
pub use still::Still;
pub use tick::Tick;
