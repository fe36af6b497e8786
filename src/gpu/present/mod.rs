//! Showing pictures in a window, and carrying them there from another device.
//!
//! A window has a [`Gpu`](super::Gpu) to itself. Acquiring and presenting can block for as long as
//! the window is covered or dragged, with the queue held, so a headset must never share that queue.

mod capture;
mod presenter;
mod surface;

pub use capture::{Blit, Capture, Capturer, Receiver};
pub use presenter::Presenter;
