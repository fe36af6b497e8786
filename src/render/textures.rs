//! Materials' images on the GPU, with their mipmaps, and the descriptor sets that bind them.

use super::Error;
use super::meshes::CHUNK;
use super::pending::Pending;
use crate::document::{self, Appearance, Texture, Wrap};
use crate::gpu::vk::{Format, ImageUsageFlags, SamplerAddressMode};
use crate::gpu::{BindingLayout, Bindings, Bound, Commands, Gpu, Image, ImageDesc, Region};
use crate::gpu::{Sampler, SamplerDesc, Use};
use crate::jobs::Jobs;
use crate::plan::textures::{NORMAL_SLOT, SRGB, TextureSetKey, is_whole, slots};
use glam::UVec2;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

pub(super) struct Textures {
    gpu: Gpu,
    layout: BindingLayout,
    /// By address and by whether it is sRGB. The `Weak` keeps the address from being reused.
    images: HashMap<(usize, bool), (Weak<document::Image>, Pending<Image>)>,
    samplers: HashMap<SamplerDesc, Sampler>,
    sets: HashMap<TextureSetKey, Bindings>,
    /// For each slot, an image that changes nothing.
    blanks: [Image; 5],
    pub blank: Bindings,
}

impl Textures {
    pub fn new(gpu: &Gpu, layout: &BindingLayout) -> Result<Self, Error> {
        let pixel = |rgba: [u8; 4]| {
            upload(gpu, &document::Image { width: 1, height: 1, rgba: rgba.into() }, false)
        };
        let (white, flat) = (pixel([255; 4])?, pixel([128, 128, 255, 255])?);
        let blanks: [Image; 5] =
            std::array::from_fn(|slot| if slot == NORMAL_SLOT { &flat } else { &white }.clone());
        let sampler = Sampler::new(gpu, SamplerDesc::default())?;
        let blank =
            Bindings::new(layout, &blanks.each_ref().map(|it| Bound::Texture(it, &sampler)))?;
        let samplers = HashMap::from([(SamplerDesc::default(), sampler)]);
        let (gpu, layout) = (gpu.clone(), layout.clone());
        Ok(Self {
            gpu,
            layout,
            images: HashMap::new(),
            samplers,
            sets: HashMap::new(),
            blanks,
            blank,
        })
    }

    /// Frees the images that no one holds any more.
    pub fn begin_frame(&mut self) {
        let before = self.images.len();
        self.images.retain(|_, (source, _)| source.strong_count() > 0);
        if self.images.len() < before {
            self.sets.retain(|key, _| key.images().all(|image| self.images.contains_key(&image)));
        }
    }

    /// A material's images, once all have been uploaded. The first call starts that.
    pub fn get(
        &mut self,
        appearance: &Appearance,
        jobs: &Jobs,
        wait: bool,
    ) -> Result<Option<Bindings>, Error> {
        let key = TextureSetKey::of(appearance);
        if let Some(set) = self.sets.get(&key) {
            return Ok(Some(set.clone()));
        }
        let textures = slots(appearance);
        let present = || textures.iter().enumerate().filter_map(|(slot, it)| Some((slot, (*it)?)));
        // All are started before any is awaited.
        present().for_each(|(slot, texture)| _ = self.request(texture, slot, jobs));
        let mut images = self.blanks.clone();
        for (slot, texture) in present() {
            let Some(image) = self.request(texture, slot, jobs).get(wait)? else { return Ok(None) };
            images[slot].clone_from(image);
        }
        let descs = textures.map(|it| it.map(|it| self.sampling(it)).unwrap_or_default());
        for desc in descs {
            if !self.samplers.contains_key(&desc) {
                self.samplers.insert(desc, Sampler::new(&self.gpu, desc)?);
            }
        }
        let bound: [_; 5] =
            std::array::from_fn(|slot| Bound::Texture(&images[slot], &self.samplers[&descs[slot]]));
        let set = Bindings::new(&self.layout, &bound)?;
        self.sets.insert(key, set.clone());
        Ok(Some(set))
    }

    fn request(&mut self, texture: &Texture, slot: usize, jobs: &Jobs) -> &mut Pending<Image> {
        let (pixels, srgb) = (&texture.image, SRGB[slot]);
        let entry = self.images.entry((Arc::as_ptr(pixels).addr(), srgb)).or_insert_with(|| {
            let (gpu, source) = (self.gpu.clone(), pixels.clone());
            let upload = if is_whole(pixels) {
                Pending::spawn(jobs, move || upload(&gpu, &source, srgb))
            } else {
                Pending::ready(self.blanks[slot].clone())
            };
            (Arc::downgrade(pixels), upload)
        });
        &mut entry.1
    }

    fn sampling(&self, texture: &Texture) -> SamplerDesc {
        let mode = |wrap| match wrap {
            Wrap::Repeat => SamplerAddressMode::REPEAT,
            Wrap::Mirror => SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => SamplerAddressMode::CLAMP_TO_EDGE,
        };
        SamplerDesc {
            nearest: texture.pixelated,
            wrap: Some(texture.wrap.map(mode)),
            // Some drivers would smooth the squares, and the software one is far slower with it.
            anisotropic: !texture.pixelated && !self.gpu.is_software(),
            compare: None,
        }
    }
}

fn upload(gpu: &Gpu, pixels: &document::Image, srgb: bool) -> Result<Image, Error> {
    let given = UVec2::new(pixels.width, pixels.height);
    let size = given.min(UVec2::splat(gpu.properties().limits.max_image_dimension2_d));
    let shrunk = (size != given).then(|| crate::formats::shrink_image(pixels, size));
    let format = if srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    let usage =
        ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST;
    let levels = size.max_element().ilog2() + 1;
    let image = Image::new(gpu, ImageDesc { levels, ..ImageDesc::new(size, format, usage) })?;
    let image = image.named(format_args!("texture {}x{}", size.x, size.y));

    let (mut commands, row_bytes) = (Commands::new(gpu)?, 4 * size.x as usize);
    let mut top = 0;
    for band in shrunk.as_ref().unwrap_or(&pixels.rgba).chunks(CHUNK / row_bytes * row_bytes) {
        let (mut recorder, rows) = (commands.record()?, (band.len() / row_bytes) as u32);
        if top == 0 {
            recorder.barrier(&image, Use::Nothing, Use::Destination);
        }
        let region =
            Region { offset: UVec2::Y * top, size: size.with_y(rows), ..Region::default() };
        recorder.upload(band, &image, region)?;
        top += rows;
        if top == size.y {
            recorder.make_mipmaps(&image);
        }
        recorder.submit()?;
    }
    commands.wait()?;
    Ok(image)
}
