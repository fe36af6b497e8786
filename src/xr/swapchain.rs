//! The images that the runtime shows, each with a layer for either eye.

use super::Error;
use crate::gpu::{Gpu, Image, ImageDesc};
use ash::vk::{self, Handle, ImageUsageFlags as Usage};
use glam::UVec2;
use openxr::{Session, SwapchainUsageFlags, Vulkan};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Shaders write linear light, and a runtime reads any other 8-bit format as linear, which bands.
const COLOR_FORMATS: [vk::Format; 2] = [vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_SRGB];

/// Sixteen bits would not do for the scene itself, which is drawn in the same format.
const DEPTH_FORMATS: [vk::Format; 3] =
    [vk::Format::D32_SFLOAT, vk::Format::D32_SFLOAT_S8_UINT, vk::Format::D24_UNORM_S8_UINT];

pub(super) struct Swapchain {
    images: Vec<Image>,
    /// Shared with the images, so that it outlasts all GPU work on them.
    raw: Arc<Mutex<openxr::Swapchain<Vulkan>>>,
    gpu: Gpu,
}

impl Swapchain {
    pub fn color(gpu: &Gpu, session: &Session<Vulkan>, size: UVec2) -> Result<Self, Error> {
        let made = first_made(offered(session, &COLOR_FORMATS)?, |format| {
            let desc = ImageDesc::new(size, format, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
            let usage = SwapchainUsageFlags::COLOR_ATTACHMENT | SwapchainUsageFlags::TRANSFER_SRC;
            Self::new(gpu, session, desc, usage)
        });
        made.unwrap_or(Err(Error::Lacks("sRGB images")))
    }

    /// None if the runtime takes no depth, the GPU cannot resolve it, or no format can be made.
    /// Depth only helps to hide a late frame, so a headset is never refused for lack of it.
    pub fn depth(gpu: &Gpu, session: &Session<Vulkan>, size: UVec2) -> Option<Self> {
        if session.instance().exts().khr_composition_layer_depth.is_none() || !gpu.resolves_depth()
        {
            return None;
        }
        let formats = offered(session, &DEPTH_FORMATS).ok()?.into_iter();
        let attachable = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT;
        let made =
            first_made(formats.filter(|&format| gpu.supports(format, attachable)), |format| {
                let desc = ImageDesc::new(size, format, Usage::DEPTH_STENCIL_ATTACHMENT);
                Self::new(gpu, session, desc, SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT)
            });
        made?.inspect_err(|error| log::debug!("the runtime made no depth images: {error}")).ok()
    }

    fn new(
        gpu: &Gpu,
        session: &Session<Vulkan>,
        desc: ImageDesc,
        usage_flags: SwapchainUsageFlags,
    ) -> Result<Self, Error> {
        let desc = ImageDesc { layers: 2, ..desc };
        let swapchain = session.create_swapchain(&openxr::SwapchainCreateInfo {
            create_flags: openxr::SwapchainCreateFlags::EMPTY,
            usage_flags,
            format: desc.format.as_raw() as u32,
            sample_count: 1,
            width: desc.size.x,
            height: desc.size.y,
            face_count: 1,
            array_size: desc.layers,
            mip_count: 1,
        })?;
        let handles = swapchain.enumerate_images()?;
        let raw = Arc::new(Mutex::new(swapchain));
        // SAFETY: the runtime made the image on this GPU to this description, and `raw` owns it.
        let wrap =
            |image| unsafe { Image::wrap(gpu, vk::Image::from_raw(image), desc, raw.clone()) };
        let is_color = desc.usage.contains(Usage::COLOR_ATTACHMENT);
        let kind = if is_color { "colour" } else { "depth" };
        let named = |(index, image)| {
            wrap(image).map(|it| it.named(format_args!("headset's {kind} {index}")))
        };
        let images = handles.into_iter().enumerate().map(named).collect::<Result<_, _>>()?;
        Ok(Self { images, raw, gpu: gpu.clone() })
    }

    /// Takes the next image, and waits until the runtime has finished showing it.
    pub fn acquire(&self) -> Result<Image, Error> {
        let mut raw = self.lock();
        let index = {
            let _queue = self.gpu.lock_queue();
            raw.acquire_image()?
        };
        // The crate reports a timeout as success, so there must be none.
        raw.wait_image(openxr::Duration::INFINITE)?;
        Ok(self.images[index as usize].clone())
    }

    /// Hands back the acquired image, once the work that draws it has been submitted.
    pub fn release(&self) -> Result<(), Error> {
        let _queue = self.gpu.lock_queue();
        Ok(self.lock().release_image()?)
    }

    pub fn size(&self) -> UVec2 {
        self.images[0].size()
    }

    /// Names the top left `size` pixels of one eye's layer.
    pub fn eye(&self, layer: u32, size: UVec2) -> openxr::sys::SwapchainSubImage {
        let size = size.as_ivec2();
        let extent = openxr::Extent2Di { width: size.x, height: size.y };
        openxr::sys::SwapchainSubImage {
            swapchain: self.lock().as_raw(),
            image_rect: openxr::Rect2Di { offset: Default::default(), extent },
            image_array_index: layer,
        }
    }

    fn lock(&self) -> MutexGuard<'_, openxr::Swapchain<Vulkan>> {
        self.raw.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The runtime lists its formats from the best down.
fn offered(session: &Session<Vulkan>, usable: &[vk::Format]) -> Result<Vec<vk::Format>, Error> {
    let all = session.enumerate_swapchain_formats()?.into_iter();
    Ok(all.map(|raw| vk::Format::from_raw(raw as i32)).filter(|it| usable.contains(it)).collect())
}

/// A runtime may list a format and still fail to make it, so each is tried in turn. Gives the first
/// success, or else the first failure, or none if there is no format.
fn first_made<T>(
    formats: impl IntoIterator<Item = vk::Format>,
    make: impl FnMut(vk::Format) -> Result<T, Error>,
) -> Option<Result<T, Error>> {
    let mut attempts = formats.into_iter().map(make);
    Some(attempts.next()?.or_else(|first| attempts.find_map(Result::ok).ok_or(first)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use openxr::sys::Result as Code;

    #[test]
    fn a_format_that_is_listed_but_cannot_be_made_gives_way_to_the_next() {
        let with_working = |working: &[vk::Format]| {
            let refusal = || Code::ERROR_SWAPCHAIN_FORMAT_UNSUPPORTED.into();
            first_made(DEPTH_FORMATS, |it| working.contains(&it).then_some(it).ok_or_else(refusal))
        };
        for skipped in 0..DEPTH_FORMATS.len() {
            let made = with_working(&DEPTH_FORMATS[skipped..]).unwrap().unwrap();
            assert_eq!(made, DEPTH_FORMATS[skipped]);
        }
        assert!(matches!(with_working(&[]), Some(Err(Error::Runtime(_)))));
        assert!(first_made([], Ok).is_none());
    }
}
