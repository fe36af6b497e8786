//! The multisampled colour and the depth that go with each image drawn into.

use super::Error;
use crate::gpu::vk::{Format, FormatFeatureFlags, ImageUsageFlags};
use crate::gpu::{Framebuffer, Gpu, Image, ImageDesc, Pass, PassDesc, Recorder, Use};
use std::sync::Weak;

/// Where a frame is drawn.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Target<'a> {
    /// An sRGB colour attachment with a layer for each eye. Its contents are replaced, and it is
    /// left in [`Use::Color`](crate::gpu::Use::Color).
    pub color: &'a Image,
    /// A depth attachment of the same shape, which is left in [`Use::Depth`](crate::gpu::Use::Depth)
    /// holding near ÷ distance. With multisampling, it needs [`crate::gpu::Gpu::resolves_depth`].
    pub depth: Option<&'a Image>,
    /// Whether this is a free camera, which shows what a person cannot see of themselves.
    pub onlooker: bool,
}

impl<'a> From<&'a Image> for Target<'a> {
    fn from(color: &'a Image) -> Self {
        Self { color, depth: None, onlooker: false }
    }
}

pub(super) struct Attachments {
    pub pass: Pass,
    pub framebuffer: Framebuffer,
    /// Where the driver cannot draw both eyes at once, each is drawn into this and copied out.
    pub single_eye: Option<Image>,
    color: Weak<()>,
    depth: Option<Weak<()>>,
    /// Images that hold nothing between frames, so that all targets of one shape share them.
    scratch: Vec<Image>,
}

#[derive(Default)]
pub(super) struct Targets(Vec<Attachments>);

impl Targets {
    pub fn get(&mut self, gpu: &Gpu, target: Target, samples: u32) -> Result<&Attachments, Error> {
        let (color, depth) = (target.color.watch(), target.depth.map(Image::watch));
        let address = |image: &Option<Weak<()>>| image.as_ref().map(Weak::as_ptr);
        self.0.retain(|it| it.depth.iter().chain([&it.color]).all(|it| it.strong_count() > 0));
        let known = self.0.iter().position(|it| {
            it.color.ptr_eq(&color)
                && address(&it.depth) == address(&depth)
                && it.pass.desc().samples == samples
        });
        if known.is_none() {
            self.0.push(self.create(gpu, target, samples)?);
        }
        Ok(&self.0[known.unwrap_or(self.0.len() - 1)])
    }

    fn create(
        &self,
        gpu: &Gpu,
        Target { color, depth, .. }: Target,
        samples: u32,
    ) -> Result<Attachments, Error> {
        if depth.is_some() && samples > 1 && !gpu.resolves_depth() {
            let missing = "VK_KHR_depth_stencil_resolve".into();
            return Err(Error::Unsuitable { driver: gpu.name().into(), missing });
        }
        // Every GPU has one of the two.
        let floating =
            gpu.supports(Format::D32_SFLOAT, FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
        let own_depth = if floating { Format::D32_SFLOAT } else { Format::X8_D24_UNORM_PACK32 };
        let depth_format = depth.map_or(own_depth, |image| image.desc().format);
        let single_eye = single_eye(gpu, color, depth)?;
        let drawn = single_eye.as_ref().unwrap_or(color);
        let ImageDesc { format, layers: views, .. } = *drawn.desc();
        let desc =
            PassDesc { samples, views, keep_depth: depth.is_some(), ..PassDesc::color(format) };
        let pass = Pass::new(gpu, PassDesc { depth: Some(depth_format), ..desc })?;

        let scratch_image = |name, format, usage| {
            let usage = usage | ImageUsageFlags::TRANSIENT_ATTACHMENT;
            let desc = ImageDesc { format, usage, samples, levels: 1, ..*drawn.desc() };
            let shared = self.0.iter().flat_map(|it| &it.scratch).find(|it| *it.desc() == desc);
            let make = || Image::new(gpu, desc).map(|image| image.named(name));
            shared.map_or_else(make, |image| Ok(image.clone()))
        };
        let mut scratch = Vec::new();
        if samples > 1 {
            scratch.push(scratch_image(
                "multisampled colour",
                format,
                ImageUsageFlags::COLOR_ATTACHMENT,
            )?);
        }
        if samples > 1 || depth.is_none() {
            scratch.push(scratch_image(
                "depth",
                depth_format,
                ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            )?);
        }
        let given = [drawn].into_iter().chain(depth);
        let images: Vec<_> = match samples {
            1 => given.chain(&scratch).collect(),
            _ => scratch.iter().chain(given).collect(),
        };
        let framebuffer = Framebuffer::new(&pass, &images)?.named("eyes");
        let (color, depth) = (color.watch(), depth.map(Image::watch));
        Ok(Attachments { pass, framebuffer, single_eye, color, depth, scratch })
    }
}

/// The image that each eye is drawn into in turn, where a pass cannot draw both. Such drivers also
/// resolve samples only into a first layer, so a layer cannot be drawn in place.
fn single_eye(gpu: &Gpu, color: &Image, depth: Option<&Image>) -> Result<Option<Image>, Error> {
    let desc = *color.desc();
    let copyable = desc.usage.contains(ImageUsageFlags::TRANSFER_DST) && depth.is_none();
    let usage = ImageUsageFlags::COLOR_ATTACHMENT | ImageUsageFlags::TRANSFER_SRC;
    let needed = desc.layers > 1 && !gpu.draws_two_views() && copyable;
    let make = || Image::new(gpu, ImageDesc::new(desc.size, desc.format, usage));
    needed.then(|| Ok(make()?.named("one eye"))).transpose()
}

/// Copies what was drawn into one layer of its target, which is left as a pass would leave it.
pub(super) fn copy_eye(recorder: &mut Recorder, drawn: &Image, target: &Image, eye: u32) {
    recorder.barrier(drawn, Use::Color, Use::Source);
    recorder.barrier(target, if eye == 0 { Use::Nothing } else { Use::Color }, Use::Destination);
    recorder.blit(drawn, drawn.layer(0), target, target.layer(eye));
    recorder.barrier(target, Use::Destination, Use::Color);
}
