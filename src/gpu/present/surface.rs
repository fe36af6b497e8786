//! A window as Vulkan sees it, and the swapchains made for it.

use crate::gpu::{Error, Gpu, Image, ImageDesc, Request};
use ash::{khr, vk};
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use std::any::Any;
use std::sync::Arc;

pub(super) struct Surface {
    pub gpu: Gpu,
    pub format: vk::SurfaceFormatKHR,
    pub swapchains: khr::swapchain::Device,
    surfaces: khr::surface::Instance,
    raw: vk::SurfaceKHR,
    _window: Arc<dyn Any + Send + Sync>,
}

impl Surface {
    /// Opens a GPU for a window.
    pub fn open<W>(window: Arc<W>) -> Result<Self, Error>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let lost = |_| vk::Result::ERROR_SURFACE_LOST_KHR;
        let display = window.display_handle().map_err(lost)?.as_raw();
        let handle = window.window_handle().map_err(lost)?.as_raw();
        let mut request = Request::default();
        for &name in ash_window::enumerate_required_extensions(display)? {
            // SAFETY: the names are constants that end in a zero.
            request.instance_extensions.push(unsafe { std::ffi::CStr::from_ptr(name) });
        }
        request.device_extensions.push(khr::swapchain::NAME);
        // SAFETY: the instance has the extensions, and the window is kept as long as the surface.
        let (gpu, raw) = Gpu::with_surface(&request, |entry, instance| unsafe {
            create_surface(entry, instance, display, handle)
        })?;
        let (entry, instance) = (gpu.entry(), gpu.instance());
        let mut surface = Self {
            surfaces: khr::surface::Instance::new(entry, instance),
            swapchains: khr::swapchain::Device::new(instance, gpu.device()),
            format: vk::SurfaceFormatKHR::default(),
            gpu,
            raw,
            _window: window,
        };
        surface.format = surface.choose_format()?;
        Ok(surface)
    }

    /// Plain bytes if they are offered, since panels are designed to blend in sRGB's own values.
    fn choose_format(&self) -> Result<vk::SurfaceFormatKHR, Error> {
        use vk::Format as F;
        let lacks =
            |what: &str| Error::Unsuitable { driver: self.gpu.name().into(), missing: what.into() };
        let physical = self.gpu.physical_device();
        // SAFETY: a query about our own GPU and surface, which it was chosen to support.
        let offered =
            unsafe { self.surfaces.get_physical_device_surface_formats(physical, self.raw) }?;
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB]
            .map(|format| vk::SurfaceFormatKHR { format, color_space })
            .into_iter()
            .find(|format| offered.contains(format))
            .ok_or_else(|| lacks("an 8-bit sRGB format for windows"))
    }
}

/// # Safety
///
/// The instance has the extensions that the display needs, and the window outlives the surface.
unsafe fn create_surface(
    entry: &ash::Entry,
    instance: &ash::Instance,
    display: RawDisplayHandle,
    window: RawWindowHandle,
) -> Result<vk::SurfaceKHR, vk::Result> {
    // ash-window's layer keeps the scale of the screen that it began on. This one follows its view.
    #[cfg(target_os = "macos")]
    if let RawWindowHandle::AppKit(window) = window {
        // SAFETY: the handle is of a live view, which holds the layer from now on.
        return unsafe {
            let layer = raw_window_metal::Layer::from_ns_view(window.ns_view);
            let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr());
            ash::ext::metal_surface::Instance::new(entry, instance)
                .create_metal_surface(&info, None)
        };
    }
    // SAFETY: the caller promises what this needs.
    unsafe { ash_window::create_surface(entry, instance, display, window, None) }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: every swapchain holds its surface, so none is left.
        unsafe { self.surfaces.destroy_surface(self.raw, None) };
    }
}

pub(super) struct Swapchain {
    pub raw: vk::SwapchainKHR,
    size: UVec2,
    surface: Arc<Surface>,
}

impl Swapchain {
    /// One of about this size, which retires `old`. None while the window has no area.
    pub fn new(
        surface: &Arc<Surface>,
        wanted: UVec2,
        old: Option<&Swapchain>,
    ) -> Result<Option<Self>, Error> {
        let physical = surface.gpu.physical_device();
        // SAFETY: a query about our own GPU and surface.
        let limits = unsafe {
            surface.surfaces.get_physical_device_surface_capabilities(physical, surface.raw)
        }?;
        let vector = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
        let size = match limits.current_extent.width {
            u32::MAX => {
                wanted.max(vector(limits.min_image_extent)).min(vector(limits.max_image_extent))
            }
            _ => vector(limits.current_extent),
        };
        if size.min_element() == 0 {
            return Ok(None);
        }
        let most_images =
            if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit is OPAQUE where that is offered, and every pixel is opaque anyway.
        let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(limits.min_image_count.max(2).min(most_images))
            .image_format(surface.format.format)
            .image_color_space(surface.format.color_space)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.map_or_else(vk::SwapchainKHR::null, |old| old.raw));
        // SAFETY: the description is within the surface's limits, and `old` is alive.
        let raw = unsafe { surface.swapchains.create_swapchain(&info, None) }?;
        Ok(Some(Self { raw, size, surface: surface.clone() }))
    }

    /// Its images, each of which keeps it alive.
    pub fn images(self: &Arc<Self>) -> Result<Vec<Image>, Error> {
        let Surface { gpu, format, swapchains, .. } = &*self.surface;
        let desc = ImageDesc::new(self.size, format.format, vk::ImageUsageFlags::COLOR_ATTACHMENT);
        // SAFETY: the swapchain is ours and was made to this description, and each image holds it.
        unsafe {
            let images = swapchains.get_swapchain_images(self.raw)?;
            images.into_iter().map(|raw| Image::wrap(gpu, raw, desc, self.clone())).collect()
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // Nothing else tells when the last present has let go of its image and its semaphore.
        let _ = self.surface.gpu.wait_idle();
        // SAFETY: no image is left, and the GPU has finished with them all.
        unsafe { self.surface.swapchains.destroy_swapchain(self.raw, None) };
    }
}
