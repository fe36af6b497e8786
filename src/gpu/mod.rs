//! A safe shell over Vulkan, surfaces included.
//!
//! It asks for Vulkan 1.1 with multiview, and needs no optional feature. Every object has an
//! owner and is destroyed when that owner and all commands that use it have let go, so
//! anything may be dropped at any time. Formats and usage flags are Vulkan's own, from [`vk`].
//!
//! `LISSOM_VALIDATE=1` turns on the validation layer, and `LISSOM_GPU` picks a GPU by a part of its
//! name. No file is written unless `LISSOM_CACHE` names a folder to keep compiled pipelines in.

mod bindings;
mod buffer;
mod cache_file;
mod choice;
mod commands;
mod debug;
mod deprecated;
mod device;
mod drawing;
mod error;
mod external;
mod image;
mod image_checks;
mod instance;
mod owned;
mod pass;
mod pipeline;
mod pipeline_cache;
#[doc(hidden)]
pub mod present;
mod timer;
mod transfer;
mod validation;

pub use ash::{self, vk};
pub use device::Gpu;
pub use error::Error;
pub use image::{Image, ImageDesc, Use};
pub use instance::Request;
// These are open to the tests alone, and change with the renderer.
#[doc(hidden)]
pub use {
    bindings::{BindingLayout, Bindings, Bound, Sampler, SamplerDesc, Slot},
    buffer::{Buffer, Memory},
    commands::{Commands, Recorder, Semaphore},
    drawing::Drawing,
    external::SharingId,
    image::Region,
    instance::Creator,
    pass::{Framebuffer, Pass, PassDesc},
    pipeline::{Blend, Depth, Pipeline, PipelineDesc},
    pipeline_cache::keep_pipelines_in,
    timer::Timer,
    validation::validation_messages,
};
