//! Materials' images on the GPU, with their mipmaps, and the descriptor sets that bind them.

use super::Error;
use super::meshes::CHUNK;
use super::pending::Pending;
use crate::document::{self, Texture, Wrap};
use crate::gpu::vk::{Format, ImageUsageFlags, SamplerAddressMode};
use crate::gpu::{BindingLayout, Bindings, Bound, Commands, Gpu, Image, ImageDesc, Region};
use crate::gpu::{Sampler, SamplerDesc, Use};
use crate::jobs::Jobs;
use crate::plan::textures::{
    BLANKS, Encoding, ImageKey, SLOTS, Slots, TextureSetKey, blank, is_whole,
};
use glam::UVec2;
use rustc_hash::FxHashMap;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

pub(super) struct Textures {
    gpu: Gpu,
    layout: BindingLayout,
    /// The `Weak` keeps the address from being reused.
    images: HashMap<ImageKey, (Weak<document::Image>, Pending<Image>)>,
    samplers: HashMap<SamplerDesc, Sampler>,
    sets: FxHashMap<TextureSetKey, Bindings>,
    /// For each slot, an image that changes nothing.
    blanks: [Image; SLOTS],
    pub blank: Bindings,
}

impl Textures {
    pub fn new(gpu: &Gpu, layout: &BindingLayout) -> Result<Self, Error> {
        let pixel = |rgba: [u8; 4]| {
            upload(
                gpu,
                &document::Image { width: 1, height: 1, rgba: rgba.into() },
                Encoding::Linear,
            )
        };
        let pixels = BLANKS.into_iter().map(pixel).collect::<Result<Vec<_>, _>>()?;
        let blanks: [Image; SLOTS] = std::array::from_fn(|slot| pixels[blank(slot)].clone());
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
            sets: FxHashMap::default(),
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

    /// A draw's images, once all have been uploaded. The first call starts that.
    pub fn get(
        &mut self,
        slots: &Slots,
        jobs: &Jobs,
        wait: bool,
    ) -> Result<Option<Bindings>, Error> {
        let key = slots.key();
        if let Some(set) = self.sets.get(&key) {
            return Ok(Some(set.clone()));
        }
        // All are started before any is awaited.
        slots.filled().for_each(|filled| _ = self.request(filled, jobs));
        let (mut images, mut descs) = (self.blanks.clone(), [SamplerDesc::default(); SLOTS]);
        for filled @ (slot, texture, _) in slots.filled() {
            let Some(image) = self.request(filled, jobs).get(wait)? else { return Ok(None) };
            images[slot].clone_from(image);
            descs[slot] = self.sampling(texture);
        }
        for desc in descs {
            if !self.samplers.contains_key(&desc) {
                self.samplers.insert(desc, Sampler::new(&self.gpu, desc)?);
            }
        }
        let bound: [_; SLOTS] =
            std::array::from_fn(|slot| Bound::Texture(&images[slot], &self.samplers[&descs[slot]]));
        let set = Bindings::new(&self.layout, &bound)?;
        self.sets.insert(key, set.clone());
        Ok(Some(set))
    }

    fn request(
        &mut self,
        (slot, texture, encoding): (usize, &Texture, Encoding),
        jobs: &Jobs,
    ) -> &mut Pending<Image> {
        let pixels = &texture.image;
        let entry =
            self.images.entry((Arc::as_ptr(pixels).addr(), encoding)).or_insert_with(|| {
                let (gpu, source) = (self.gpu.clone(), pixels.clone());
                let upload = if is_whole(pixels) {
                    Pending::spawn(jobs, move || upload(&gpu, &source, encoding))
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

fn upload(gpu: &Gpu, pixels: &document::Image, encoding: Encoding) -> Result<Image, Error> {
    let given = UVec2::new(pixels.width, pixels.height);
    let size = given.min(UVec2::splat(gpu.properties().limits.max_image_dimension2_d));
    let shrunk = (size != given).then(|| crate::formats::shrink_image(pixels, size));
    let format = if encoding.is_srgb() { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    let usage =
        ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST;
    let levels = encoding.levels(size);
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
        recorder.upload(&encoding.convert(band), &image, region)?;
        top += rows;
        if top == size.y {
            recorder.make_mipmaps(&image);
        }
        recorder.submit()?;
    }
    commands.wait()?;
    Ok(image)
}
