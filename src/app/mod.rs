//! The native shell: devices, files and rooms around a [`Client`](crate::client::Client).
//!
//! Most programs need only [`App`].

mod collect;
mod devices;
mod error;
pub mod hosting;
mod identity;
#[doc(hidden)]
pub mod interrupt;
mod join;
mod launch;
mod lessons;
mod logging;
mod outputs;
mod participant;
mod program;
mod recent;
mod report_file;
mod simulation;
mod still;
mod tasks;
#[doc(hidden)]
pub mod values;
mod watcher;

pub use crate::client::{Frame, Tick};
pub use devices::Seat;
pub use error::{Error, Result};
pub use launch::Launch;
pub use lessons::{LESSONS, Lesson, open_scene};
#[doc(hidden)]
pub use logging::log_to_stderr;
#[doc(hidden)]
pub use outputs::{Export, Render};
pub use participant::Participant;
pub use program::App;
pub use simulation::{Actor, Simulation, Target};
pub use still::Still;
#[doc(hidden)]
pub use {collect::Collect, identity::join_as, join::Join, lessons::open_scenes};
