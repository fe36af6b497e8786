//! The sun's shadow map on the GPU.

use super::Error;
use crate::gpu::vk::{CompareOp, Format, ImageUsageFlags};
use crate::gpu::{Framebuffer, Gpu, Image, ImageDesc, Pass, PassDesc, Recorder};
use crate::gpu::{Sampler, SamplerDesc, Use};
use glam::UVec2;

pub(super) struct ShadowMap {
    pub pass: Pass,
    pub image: Image,
    pub sampler: Sampler,
    pub framebuffer: Framebuffer,
    /// Whether the image has been given the layout that shaders need.
    readable: bool,
}

impl ShadowMap {
    const FORMAT: Format = Format::D16_UNORM;

    pub fn new(gpu: &Gpu, texels: u32) -> Result<Self, Error> {
        let depth_only = PassDesc { color: None, ..PassDesc::color(Self::FORMAT) };
        let desc = PassDesc { depth: Some(Self::FORMAT), keep_depth: true, ..depth_only };
        let pass = Pass::new(gpu, desc)?;
        let usage = ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | ImageUsageFlags::SAMPLED;
        let image = Image::new(gpu, ImageDesc::new(UVec2::splat(texels), Self::FORMAT, usage))?
            .named("shadow map");
        let compare = Some(CompareOp::GREATER_OR_EQUAL);
        let sampler = Sampler::new(gpu, SamplerDesc { compare, ..SamplerDesc::default() })?;
        let framebuffer = Framebuffer::new(&pass, &[&image])?.named("shadows");
        Ok(Self { pass, image, sampler, framebuffer, readable: false })
    }

    pub fn texels(&self) -> u32 {
        self.image.size().x
    }

    /// Lets shaders read it, whether it has just been `drawn` or never will be.
    pub fn make_readable(&mut self, recorder: &mut Recorder, drawn: bool) {
        if drawn || !self.readable {
            let from = if drawn { Use::Depth } else { Use::Nothing };
            recorder.barrier(&self.image, from, Use::Sampled);
        }
        self.readable = true;
    }
}
