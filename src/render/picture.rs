//! Drawing into memory.

use super::{Error, Eye, Options, Renderer};
use crate::document;
use crate::gpu::vk::{BufferUsageFlags, Format, ImageUsageFlags};
use crate::gpu::{Buffer, Commands, Gpu, Image, ImageDesc, Memory, Request, Use};
use crate::scene::DrawList;
use glam::UVec2;

/// Opens a GPU and draws one picture: `size` pixels for each of one or two eyes, side by side.
pub fn picture(list: &DrawList, eyes: &[Eye], size: UVec2) -> Result<document::Image, Error> {
    let gpu = Gpu::new(&Request::default())?;
    let picture = Renderer::new(&gpu, Options::pictures())?.picture(list, eyes, size);
    gpu.shut_down();
    picture
}

impl Renderer {
    /// Draws `size` pixels for each of one or two eyes, and gives them side by side.
    pub fn picture(
        &mut self,
        list: &DrawList,
        eyes: &[Eye],
        size: UVec2,
    ) -> Result<document::Image, Error> {
        let target = self.offscreen(size, eyes.len() as u32)?;
        self.draw(list, eyes, &target)?;
        self.read(&target)
    }

    /// An image to [`draw`](Self::draw) into and [`read`](Self::read), with a layer for each eye.
    pub fn offscreen(&self, size: UVec2, eyes: u32) -> Result<Image, Error> {
        let copies = ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST;
        let usage = ImageUsageFlags::COLOR_ATTACHMENT | copies;
        let desc = ImageDesc::new(size, Format::R8G8B8A8_SRGB, usage);
        Image::new(self.gpu(), ImageDesc { layers: eyes.max(1), ..desc })
    }

    /// Waits for what was drawn into an [`offscreen`](Self::offscreen) image, and gives its layers
    /// side by side.
    pub fn read(&self, target: &Image) -> Result<document::Image, Error> {
        target.check_readable(self.gpu())?;
        let ImageDesc { size, layers, .. } = *target.desc();
        let (row_bytes, mut commands) = (4 * size.x as usize, Commands::new(self.gpu())?);
        let bytes = row_bytes * size.y as usize;
        let buffer = Buffer::new(self.gpu(), bytes, BufferUsageFlags::empty(), Memory::Readback)?;
        let mut rgba = vec![0; bytes * layers as usize];
        for layer in 0..layers {
            let mut recorder = commands.record()?;
            recorder.barrier(target, Use::Color, Use::Source);
            recorder.download(target, target.layer(layer), &buffer);
            recorder.barrier(target, Use::Source, Use::Color);
            recorder.submit()?;
            commands.wait()?;
            let rows = rgba.chunks_mut(row_bytes).skip(layer as usize).step_by(layers as usize);
            for (to, from) in rows.zip(buffer.read::<u8>(bytes).chunks(row_bytes)) {
                to.copy_from_slice(from);
            }
        }
        Ok(document::Image { width: size.x * layers, height: size.y, rgba })
    }
}
