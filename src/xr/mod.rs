//! Turns an OpenXR headset into input, and shows it a draw list.
//!
//! `Runtime::connect` and `Runtime::system` find a headset, and `Headset::open` starts a session
//! on the GPU that the runtime names. Then `Headset::poll` says what to do, again and again.
//! Nothing outside a `Headset` holds any of its handles, so after any error it can be dropped and
//! another opened. Programs reach all of this through [`crate::app`].

mod actions;
mod budget;
mod clock;
mod emulation;
mod error;
mod frame;
mod graphics;
mod headset;
mod lifecycle;
mod loader;
mod profiles;
mod runtime;
mod space;
mod stderr_capture;
mod swapchain;
mod tracker;
mod visibility_mask;

pub use error::Error;
pub(crate) use headset::Headset;
pub(crate) use lifecycle::Pace;
#[doc(hidden)]
pub use runtime::{Runtime, System};
