//! A safe shell over Vulkan, surfaces included.
//!
//! It asks for Vulkan 1.1 with multiview, and needs no optional feature. Every object has an
//! owner and is destroyed when that owner and all [`Commands`] that use it have let go, so
//! anything may be dropped at any time. Formats and usage flags are Vulkan's own, from [`vk`].
//!
//! `LISSOM_VALIDATE=1` turns on the validation layer, and `LISSOM_GPU` picks a GPU by a part of its
//! name.

mod bindings;
mod buffer;
mod choice;
mod commands;
mod device;
mod drawing;
mod error;
mod image;
mod instance;
mod owned;
mod pass;
mod pipeline;
pub mod present;
mod timer;
mod transfer;
mod validation;

pub use ash::{self, vk};
pub use bindings::{BindingLayout, Bindings, Bound, Sampler, SamplerDesc, Slot};
pub use buffer::{Buffer, Memory};
pub use commands::{Commands, Recorder, Semaphore};
pub use device::Gpu;
pub use drawing::Drawing;
pub use error::Error;
pub use image::{Image, ImageDesc, Region, Use};
pub use instance::{Creator, Request};
pub use pass::{Framebuffer, Pass, PassDesc};
pub use pipeline::{Blend, Depth, Pipeline, PipelineDesc};
pub use timer::Timer;
pub use validation::validation_messages;
