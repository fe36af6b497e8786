//! Images, ours and other people's.

use super::owned::{Handle, Kept, Owned};
use super::{Error, Gpu};
use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;
use std::any::Any;
use std::sync::{Arc, Weak};

/// The shape and purpose of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageDesc {
    /// In pixels.
    pub size: UVec2,
    /// The format of its pixels.
    pub format: vk::Format,
    /// What it may be used for.
    pub usage: vk::ImageUsageFlags,
    /// With more than one, shaders see an array.
    pub layers: u32,
    /// Mipmap levels.
    pub levels: u32,
    /// Samples in each pixel.
    pub samples: u32,
}

impl ImageDesc {
    /// One layer, one level and one sample.
    pub fn new(size: UVec2, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, layers: 1, levels: 1, samples: 1 }
    }

    pub(super) fn aspect(&self) -> vk::ImageAspectFlags {
        use vk::{Format as F, ImageAspectFlags as A};
        match self.format {
            F::D16_UNORM | F::D32_SFLOAT | F::X8_D24_UNORM_PACK32 => A::DEPTH,
            F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => {
                A::DEPTH | A::STENCIL
            }
            _ => A::COLOR,
        }
    }

    pub(super) fn everything(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.levels)
            .layer_count(self.layers)
    }
}

/// A rectangle in one layer and level of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// The top left pixel.
    pub offset: UVec2,
    /// In pixels.
    pub size: UVec2,
    /// The array layer.
    pub layer: u32,
    /// The mipmap level.
    pub level: u32,
}

/// What an image is being used for, which fixes its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Use {
    /// Nothing: as the start of a barrier, it throws the contents away.
    Nothing,
    /// A colour attachment. A pass leaves its colour images so.
    Color,
    /// A depth attachment. A pass leaves its depth images so.
    Depth,
    /// Read by fragment shaders.
    Sampled,
    /// The source of a copy or a blit.
    Source,
    /// The destination of a copy or a blit.
    Destination,
    /// Shown in a window.
    Present,
}

/// A two-dimensional image, or an array of them. Clones share it.
#[derive(Clone)]
pub struct Image {
    pub(super) owned: Kept,
    pub(super) raw: vk::Image,
    /// Null for an image that can only be copied.
    pub(super) view: vk::ImageView,
    pub(super) gpu: Gpu,
    desc: ImageDesc,
    /// Held by clones alone, and not by what was made from them.
    clones: Arc<()>,
}

impl Image {
    /// An image with unknown contents.
    pub fn new(gpu: &Gpu, desc: ImageDesc) -> Result<Self, Error> {
        desc.check(gpu)?;
        let UVec2 { x: width, y: height } = desc.size;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(desc.levels)
            .array_layers(desc.layers)
            .samples(vk::SampleCountFlags::from_raw(desc.samples))
            .usage(desc.usage);
        let device = gpu.device();
        // SAFETY: the image is new, is bound once to fitting memory, and is kept by its view.
        unsafe {
            let raw = device.create_image(&info, None)?;
            let mut owned = Owned::new(gpu, Handle::Image(raw));
            let requirements = device.get_image_memory_requirements(raw);
            let memory = match desc.usage.contains(vk::ImageUsageFlags::TRANSIENT_ATTACHMENT) {
                true => owned.allocate_transient(raw, requirements)?,
                false => owned.allocate(requirements, MemoryLocation::GpuOnly)?,
            };
            device.bind_image_memory(raw, memory.memory(), memory.offset())?;
            Self::wrap(gpu, raw, desc, Arc::new(owned))
        }
    }

    /// Wraps an image that belongs to someone else, such as a swapchain. `owner` is kept until
    /// this value, and all commands that use it, are gone.
    ///
    /// # Safety
    /// `raw` must be an image of `gpu` that matches `desc`, and must outlast every use of this value.
    pub(crate) unsafe fn wrap(
        gpu: &Gpu,
        raw: vk::Image,
        desc: ImageDesc,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Result<Self, Error> {
        let (gpu, clones) = (gpu.clone(), Arc::new(()));
        let copies = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        if copies.contains(desc.usage) {
            return Ok(Self { owned: owner, raw, view: vk::ImageView::null(), gpu, desc, clones });
        }
        let kind = match desc.layers {
            1 => vk::ImageViewType::TYPE_2D,
            _ => vk::ImageViewType::TYPE_2D_ARRAY,
        };
        // A runtime may have added usages that this format does not allow in a view.
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(desc.usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(raw)
            .view_type(kind)
            .format(desc.format)
            .subresource_range(desc.everything())
            .push_next(&mut usage);
        // SAFETY: the caller vouches for the image.
        let view = unsafe { gpu.device().create_image_view(&info, None) }?;
        let owned = Arc::new(Owned::new(&gpu, Handle::View(view)).keeping([owner]));
        Ok(Self { owned, raw, view, gpu, desc, clones })
    }

    /// Its shape and purpose.
    pub fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.desc.size
    }

    /// All of one layer, at full size.
    #[doc(hidden)]
    pub fn layer(&self, layer: u32) -> Region {
        Region { size: self.desc.size, layer, ..Region::default() }
    }

    /// All of one mipmap level of the first layer.
    #[doc(hidden)]
    pub fn level(&self, level: u32) -> Region {
        Region { size: (self.desc.size >> level).max(UVec2::ONE), level, ..Region::default() }
    }

    /// Whether both are clones of one value.
    #[doc(hidden)]
    pub fn is(&self, other: &Image) -> bool {
        Arc::ptr_eq(&self.owned, &other.owned)
    }

    /// Names it for a cache, and tells when its last clone has been dropped.
    pub(crate) fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.clones)
    }

    pub(super) fn subresource(&self, region: Region) -> vk::ImageSubresourceLayers {
        let fits = region.layer < self.desc.layers
            && region.level < self.desc.levels
            && region.offset.saturating_add(region.size).cmple(self.level(region.level).size).all();
        assert!(fits, "{region:?} is outside {:?}", self.desc);
        vk::ImageSubresourceLayers {
            aspect_mask: self.desc.aspect(),
            mip_level: region.level,
            base_array_layer: region.layer,
            layer_count: 1,
        }
    }
}
