//! The multisampled colour and the depth that go with each image drawn into.

use super::{Error, Target};
use crate::gpu::vk::{Format, FormatFeatureFlags, ImageUsageFlags};
use crate::gpu::{Framebuffer, Gpu, Image, ImageDesc, Pass, PassDesc};
use std::sync::Weak;

pub(super) struct Canvas {
    pub pass: Pass,
    pub framebuffer: Framebuffer,
    color: Weak<()>,
    depth: Option<Weak<()>>,
    /// Images that hold nothing between frames, so that all targets of one shape share them.
    scratch: Vec<Image>,
}

#[derive(Default)]
pub(super) struct Targets(Vec<Canvas>);

impl Targets {
    pub fn get(&mut self, gpu: &Gpu, target: Target, samples: u32) -> Result<&Canvas, Error> {
        let (color, depth) = (target.color.watch(), target.depth.map(Image::watch));
        let address = |image: &Option<Weak<()>>| image.as_ref().map(Weak::as_ptr);
        self.0.retain(|it| it.depth.iter().chain([&it.color]).all(|it| it.strong_count() > 0));
        let known = self.0.iter().position(|it| {
            it.color.ptr_eq(&color)
                && address(&it.depth) == address(&depth)
                && it.pass.desc().samples == samples
        });
        if known.is_none() {
            let (pass, framebuffer, scratch) = self.create(gpu, target, samples)?;
            self.0.push(Canvas { pass, framebuffer, color, depth, scratch });
        }
        Ok(&self.0[known.unwrap_or(self.0.len() - 1)])
    }

    fn create(
        &self,
        gpu: &Gpu,
        Target { color, depth, .. }: Target,
        samples: u32,
    ) -> Result<(Pass, Framebuffer, Vec<Image>), Error> {
        if depth.is_some() && samples > 1 && !gpu.resolves_depth() {
            let missing = "VK_KHR_depth_stencil_resolve".into();
            return Err(Error::Unsuitable { driver: gpu.name().into(), missing });
        }
        // Every GPU has one of the two.
        let floating =
            gpu.supports(Format::D32_SFLOAT, FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
        let own_depth = if floating { Format::D32_SFLOAT } else { Format::X8_D24_UNORM_PACK32 };
        let depth_format = depth.map_or(own_depth, |image| image.desc().format);
        let ImageDesc { format, layers: views, .. } = *color.desc();
        let desc =
            PassDesc { samples, views, keep_depth: depth.is_some(), ..PassDesc::color(format) };
        let pass = Pass::new(gpu, PassDesc { depth: Some(depth_format), ..desc })?;

        let scratch_image = |format, usage| {
            let usage = usage | ImageUsageFlags::TRANSIENT_ATTACHMENT;
            let desc = ImageDesc { format, usage, samples, levels: 1, ..*color.desc() };
            let shared = self.0.iter().flat_map(|it| &it.scratch).find(|it| *it.desc() == desc);
            shared.map_or_else(|| Image::new(gpu, desc), |image| Ok(image.clone()))
        };
        let mut scratch = Vec::new();
        if samples > 1 {
            scratch.push(scratch_image(format, ImageUsageFlags::COLOR_ATTACHMENT)?);
        }
        if samples > 1 || depth.is_none() {
            scratch.push(scratch_image(depth_format, ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?);
        }
        let given = [color].into_iter().chain(depth);
        let images: Vec<_> = match samples {
            1 => given.chain(&scratch).collect(),
            _ => scratch.iter().chain(given).collect(),
        };
        let framebuffer = Framebuffer::new(&pass, &images)?;
        Ok((pass, framebuffer, scratch))
    }
}
