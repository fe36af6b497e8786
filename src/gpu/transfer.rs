//! Barriers, copies and blits.

use super::{Buffer, Error, Image, Recorder, Region, Use};
use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use glam::UVec2;

impl Use {
    fn raw(self) -> (Layout, Stage, Access) {
        match self {
            Use::Nothing => (Layout::UNDEFINED, Stage::ALL_COMMANDS, Access::MEMORY_WRITE),
            Use::Color => (
                Layout::COLOR_ATTACHMENT_OPTIMAL,
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
            ),
            // Depth is resolved as if it were colour.
            Use::Depth => (
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                Stage::EARLY_FRAGMENT_TESTS
                    | Stage::LATE_FRAGMENT_TESTS
                    | Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::DEPTH_STENCIL_ATTACHMENT_READ
                    | Access::DEPTH_STENCIL_ATTACHMENT_WRITE
                    | Access::COLOR_ATTACHMENT_WRITE,
            ),
            Use::Sampled => {
                (Layout::SHADER_READ_ONLY_OPTIMAL, Stage::FRAGMENT_SHADER, Access::SHADER_READ)
            }
            Use::Source => (Layout::TRANSFER_SRC_OPTIMAL, Stage::TRANSFER, Access::TRANSFER_READ),
            Use::Destination => {
                (Layout::TRANSFER_DST_OPTIMAL, Stage::TRANSFER, Access::TRANSFER_WRITE)
            }
            Use::Present => (Layout::PRESENT_SRC_KHR, Stage::ALL_COMMANDS, Access::NONE),
        }
    }
}

/// Each of these panics if a range lies outside its buffer or image.
impl Recorder<'_> {
    /// Ends one use of a whole image and begins another.
    pub fn barrier(&mut self, image: &Image, from: Use, to: Use) {
        self.barrier_on(image, image.desc().everything(), from, to);
    }

    fn barrier_on(&mut self, image: &Image, range: vk::ImageSubresourceRange, from: Use, to: Use) {
        let ((old, after, written), (new, before, accessed)) = (from.raw(), to.raw());
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.raw)
            .subresource_range(range)
            .old_layout(old)
            .new_layout(new)
            .src_access_mask(written)
            .dst_access_mask(accessed)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
        self.keep(image.owned.clone());
        let (device, flags) = (self.gpu().device(), vk::DependencyFlags::empty());
        // SAFETY: recording outside a pass, with the image kept.
        unsafe {
            device.cmd_pipeline_barrier(self.raw, after, before, flags, &[], &[], &[barrier])
        };
    }

    /// Lets later draws, and the CPU, read what earlier copies wrote into buffers.
    pub fn finish_copies(&mut self) {
        let reads = Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ | Access::SHADER_READ;
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(reads | Access::HOST_READ)];
        let readers =
            Stage::VERTEX_INPUT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::HOST;
        let (device, flags) = (self.gpu().device(), vk::DependencyFlags::empty());
        // SAFETY: recording outside a pass.
        unsafe {
            device.cmd_pipeline_barrier(
                self.raw,
                Stage::TRANSFER,
                readers,
                flags,
                &barrier,
                &[],
                &[],
            );
        }
    }

    /// Copies the first `bytes` of one buffer to an offset in another.
    pub fn copy(&mut self, from: &Buffer, to: &Buffer, offset: usize, bytes: usize) {
        from.check_range(0, bytes);
        to.check_range(offset, bytes);
        if bytes > 0 {
            self.keep(from.owned.clone());
            self.keep(to.owned.clone());
            let range = vk::BufferCopy::default().dst_offset(offset as u64).size(bytes as u64);
            // SAFETY: recording outside a pass, with both ranges checked and both buffers kept.
            unsafe { self.gpu().device().cmd_copy_buffer(self.raw, from.raw, to.raw, &[range]) };
        }
    }

    /// Writes tightly packed pixels into a part of an image in [`Use::Destination`]. It never waits.
    pub fn upload(&mut self, pixels: &[u8], to: &Image, region: Region) -> Result<(), Error> {
        let staged = Buffer::holding(self.gpu(), pixels, vk::BufferUsageFlags::empty())?;
        self.unpack(&staged.named("staged pixels"), to, region);
        Ok(())
    }

    /// The same, for pixels that are in a buffer already.
    pub(super) fn unpack(&mut self, from: &Buffer, to: &Image, region: Region) {
        let (range, layout) = (self.pair(from, to, region), Layout::TRANSFER_DST_OPTIMAL);
        let device = self.gpu().device();
        // SAFETY: recording outside a pass, with both ranges checked and both objects kept.
        unsafe { device.cmd_copy_buffer_to_image(self.raw, from.raw, to.raw, layout, &[range]) };
    }

    /// Packs a part of an image in [`Use::Source`] into a buffer, for the CPU to read when done.
    pub fn download(&mut self, from: &Image, region: Region, to: &Buffer) {
        let (range, layout) = (self.pair(to, from, region), Layout::TRANSFER_SRC_OPTIMAL);
        let device = self.gpu().device();
        // SAFETY: recording outside a pass, with both ranges checked and both objects kept.
        unsafe { device.cmd_copy_image_to_buffer(self.raw, from.raw, layout, to.raw, &[range]) };
        self.finish_copies();
    }

    fn pair(&mut self, buffer: &Buffer, image: &Image, region: Region) -> vk::BufferImageCopy {
        let UVec2 { x: width, y: height } = region.size;
        buffer.check_range(0, width as usize * height as usize * pixel_bytes(image.desc().format));
        self.keep(buffer.owned.clone());
        self.keep(image.owned.clone());
        vk::BufferImageCopy::default()
            .image_subresource(image.subresource(region))
            .image_offset(corner(region.offset, 0))
            .image_extent(vk::Extent3D { width, height, depth: 1 })
    }

    /// Stretches a part of an image in [`Use::Source`] over a part of one in [`Use::Destination`],
    /// with linear filtering, and converting between their formats.
    pub fn blit(&mut self, from: &Image, source: Region, to: &Image, destination: Region) {
        let corners = |part: Region| [corner(part.offset, 0), corner(part.offset + part.size, 1)];
        let blit = [vk::ImageBlit {
            src_subresource: from.subresource(source),
            src_offsets: corners(source),
            dst_subresource: to.subresource(destination),
            dst_offsets: corners(destination),
        }];
        self.keep(from.owned.clone());
        self.keep(to.owned.clone());
        let (reading, writing) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        let same_size = source.size == destination.size;
        let filter = if same_size { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let device = self.gpu().device();
        // SAFETY: recording outside a pass, with both ranges checked and both images kept.
        unsafe {
            device.cmd_blit_image(self.raw, from.raw, reading, to.raw, writing, &blit, filter)
        };
    }

    /// Fills a colour image in [`Use::Destination`] with a linear colour.
    pub fn clear(&mut self, image: &Image, color: [f32; 4]) {
        self.keep(image.owned.clone());
        let (color, all) = (vk::ClearColorValue { float32: color }, [image.desc().everything()]);
        let (device, layout) = (self.gpu().device(), Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: recording outside a pass, with the image kept.
        unsafe { device.cmd_clear_color_image(self.raw, image.raw, layout, &color, &all) };
    }

    /// Shrinks the first level of an image in [`Use::Destination`] into its other levels, and leaves
    /// it in [`Use::Sampled`].
    pub fn make_mipmaps(&mut self, image: &Image) {
        for level in 0..image.desc().levels {
            if level > 0 {
                self.blit(image, image.level(level - 1), image, image.level(level));
            }
            let range = image.desc().everything().base_mip_level(level).level_count(1);
            self.barrier_on(image, range, Use::Destination, Use::Source);
        }
        self.barrier(image, Use::Source, Use::Sampled);
    }
}

fn corner(at: UVec2, z: i32) -> vk::Offset3D {
    vk::Offset3D { x: at.x as i32, y: at.y as i32, z }
}

fn pixel_bytes(format: vk::Format) -> usize {
    use vk::Format as F;
    match format {
        F::R8_UNORM => 1,
        F::R8G8_UNORM | F::D16_UNORM => 2,
        F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB | F::B8G8R8A8_UNORM | F::B8G8R8A8_SRGB => 4,
        F::R32_SFLOAT | F::D32_SFLOAT => 4,
        F::R16G16B16A16_SFLOAT => 8,
        F::R32G32B32A32_SFLOAT | F::R32G32B32A32_UINT => 16,
        other => panic!("{other:?} cannot be copied to or from a buffer"),
    }
}
