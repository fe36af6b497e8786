//! Raw Vulkan handles. They tie a program to one version of ash and to how this module is built.

use super::{Error, Gpu, Image, ImageDesc};
use ash::vk;
use std::any::Any;
use std::sync::{Arc, MutexGuard};

impl Gpu {
    /// The loader.
    #[deprecated = "draw with `render::Renderer`, into an `Image` that Lissom makes"]
    pub fn raw_entry(&self) -> &ash::Entry {
        self.entry()
    }

    /// The instance.
    #[deprecated = "draw with `render::Renderer`, into an `Image` that Lissom makes"]
    pub fn raw_instance(&self) -> &ash::Instance {
        self.instance()
    }

    /// The physical device.
    #[deprecated = "draw with `render::Renderer`, into an `Image` that Lissom makes"]
    pub fn raw_physical(&self) -> vk::PhysicalDevice {
        self.physical_device()
    }

    /// The logical device.
    #[deprecated = "draw with `render::Renderer`, into an `Image` that Lissom makes"]
    pub fn raw(&self) -> &ash::Device {
        self.device()
    }

    /// Locks the graphics queue, which is queue 0 of its family. Hold it around any outside call
    /// that may use the queue.
    #[deprecated = "draw with `render::Renderer`, into an `Image` that Lissom makes"]
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.lock_queue()
    }

    /// The same queue, as there is only one.
    #[doc(hidden)]
    pub fn present_queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.lock_queue()
    }

    /// The index of the queue's family.
    #[deprecated = "draw with `render::Renderer`, into an `Image` that Lissom makes"]
    pub fn queue_family(&self) -> u32 {
        self.family_index()
    }
}

impl Image {
    /// Wraps an image that belongs to someone else, such as a swapchain. `owner` is kept until
    /// this value, and all commands that use it, are gone.
    ///
    /// # Safety
    /// `raw` must be an image of `gpu` that matches `desc`, and must outlast every use of this value.
    #[deprecated = "use `Image::new` or `render::Renderer::offscreen`"]
    pub unsafe fn foreign(
        gpu: &Gpu,
        raw: vk::Image,
        desc: ImageDesc,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Result<Self, Error> {
        // SAFETY: as the caller promises.
        unsafe { Self::wrap(gpu, raw, desc, owner) }
    }
}
