//! Refuses images that do not suit their use. A driver would crash on them, and not say why.

use super::{Error, Gpu, Image, ImageDesc};
use ash::vk::{self, ImageUsageFlags as Usage};

/// Fails with `needs` unless it `holds`.
fn require(holds: bool, desc: &ImageDesc, needs: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::UnfitImage { desc: *desc, needs }) }
}

impl ImageDesc {
    /// Checks that this GPU can make such an image.
    pub(super) fn check(&self, gpu: &Gpu) -> Result<(), Error> {
        let Self { size, format, usage, layers, levels, samples } = *self;
        let most = gpu.properties().limits.max_image_dimension2_d;
        if size.min_element() == 0 || size.max_element() > most {
            return Err(Error::ImageSize { width: size.x, height: size.y, most });
        }
        let attachments =
            Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT | Usage::INPUT_ATTACHMENT;
        let lasting = usage & !Usage::TRANSIENT_ATTACHMENT;
        require(
            format != vk::Format::UNDEFINED && !lasting.is_empty(),
            self,
            "a format and a use",
        )?;
        let may_be_transient = lasting == usage || attachments.contains(lasting);
        require(may_be_transient, self, "to be only an attachment, as it is transient")?;
        // SAFETY: a query of our own GPU, with a format and a use.
        let offered = unsafe {
            gpu.instance().get_physical_device_image_format_properties(
                gpu.physical_device(),
                format,
                vk::ImageType::TYPE_2D,
                vk::ImageTiling::OPTIMAL,
                usage,
                vk::ImageCreateFlags::empty(),
            )
        };
        let is_offered = !matches!(offered, Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED));
        require(is_offered, self, "a format that this GPU offers for that use")?;
        let offered = offered?;
        let fits = (1..=offered.max_array_layers).contains(&layers);
        require(fits, self, "a layer, and no more than this GPU offers")?;
        let halvings = if samples > 1 { 0 } else { size.max_element().ilog2() };
        let fits = (1..=offered.max_mip_levels.min(halvings + 1)).contains(&levels);
        require(fits, self, "a level, and no more than its size and its samples allow")?;
        let fits = samples.is_power_of_two() && offered.sample_counts.as_raw() & samples != 0;
        require(fits, self, "a number of samples that this GPU offers")
    }
}

impl Image {
    fn check_plain(&self, gpu: &Gpu) -> Result<(), Error> {
        let is_ours = self.gpu.device().handle() == gpu.device().handle();
        require(is_ours, self.desc(), "to be made on the same `Gpu`")?;
        require(self.desc().samples == 1, self.desc(), "one sample")
    }

    /// Checks that so many eyes can be drawn into it, with this depth image.
    pub(crate) fn check_target(
        &self,
        gpu: &Gpu,
        eyes: usize,
        depth: Option<&Image>,
    ) -> Result<(), Error> {
        let color = (self, Usage::COLOR_ATTACHMENT, "to be a colour attachment");
        let depth =
            depth.map(|it| (it, Usage::DEPTH_STENCIL_ATTACHMENT, "to be a depth attachment"));
        for (image, usage, needs) in [color].into_iter().chain(depth) {
            let desc = image.desc();
            image.check_plain(gpu)?;
            require(desc.usage.contains(usage), desc, needs)?;
            require(desc.levels == 1, desc, "one level")?;
            require(desc.layers as usize == eyes, desc, "one layer for each eye")?;
            require(desc.size.cmpge(self.size()).all(), desc, "the size of the colour image")?;
        }
        Ok(())
    }

    /// Checks that it can be copied out as pixels of four bytes.
    pub(crate) fn check_readable(&self, gpu: &Gpu) -> Result<(), Error> {
        use vk::Format as F;
        let desc = self.desc();
        self.check_plain(gpu)?;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
        require(
            desc.usage.contains(usage),
            desc,
            "to be a colour attachment and a transfer source",
        )?;
        let formats = [F::R8G8B8A8_SRGB, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::B8G8R8A8_UNORM];
        require(formats.contains(&desc.format), desc, "four channels of eight bits")
    }
}
