//! Materials' images on the GPU, with their mipmaps, and the descriptor sets that bind them.

use super::Error;
use super::meshes::CHUNK;
use super::workers::{Later, Workers};
use crate::document::{self, Appearance, Texture, Wrap};
use crate::gpu::vk::{Format, ImageUsageFlags, SamplerAddressMode};
use crate::gpu::{BindingLayout, Bindings, Bound, Commands, Gpu, Image, ImageDesc, Region};
use crate::gpu::{Sampler, SamplerDesc, Use};
use glam::UVec2;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Which of a material's five images hold sRGB colours, in the order of `surface/fragment.glsl`.
const SRGB: [bool; 5] = [true, false, false, false, true];
const NORMAL_SLOT: usize = 1;

fn slots(look: &Appearance) -> [Option<&Texture>; 5] {
    [
        look.color_texture.as_ref(),
        look.normal_texture.as_ref(),
        look.metallic_roughness_texture.as_ref(),
        look.occlusion_texture.as_ref(),
        look.emission_texture.as_ref(),
    ]
}

/// Names a material's images, by the addresses of their `Arc`s, and how they are sampled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MapsKey([Option<(usize, [Wrap; 2], bool)>; 5]);

impl MapsKey {
    pub fn of(appearance: &Appearance) -> Self {
        let name = |it: &Texture| (Arc::as_ptr(&it.image).addr(), it.wrap, it.pixelated);
        Self(slots(appearance).map(|slot| slot.map(name)))
    }
}

pub(super) struct Textures {
    gpu: Gpu,
    layout: BindingLayout,
    /// By address and by whether it is sRGB. The `Weak` keeps the address from being reused.
    images: HashMap<(usize, bool), (Weak<document::Image>, Later<Image>)>,
    samplers: HashMap<SamplerDesc, Sampler>,
    sets: HashMap<MapsKey, Bindings>,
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
            self.sets.retain(|MapsKey(maps), _| {
                let mut used =
                    maps.iter().zip(SRGB).filter_map(|(it, srgb)| Some(((*it)?.0, srgb)));
                used.all(|image| self.images.contains_key(&image))
            });
        }
    }

    /// A material's images, once all have been uploaded. The first call starts that.
    pub fn get(
        &mut self,
        appearance: &Appearance,
        workers: &Workers,
        wait: bool,
    ) -> Result<Option<Bindings>, Error> {
        let key = MapsKey::of(appearance);
        if let Some(set) = self.sets.get(&key) {
            return Ok(Some(set.clone()));
        }
        let textures = slots(appearance);
        let uploads: [_; 5] =
            std::array::from_fn(|slot| textures[slot].map(|it| self.request(it, slot, workers)));
        let mut images = self.blanks.clone();
        for (image, upload) in images.iter_mut().zip(&uploads) {
            if let Some(upload) = upload {
                let Some(uploaded) = upload.get(wait)? else { return Ok(None) };
                image.clone_from(uploaded);
            }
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

    fn request(&mut self, texture: &Texture, slot: usize, workers: &Workers) -> Later<Image> {
        let (pixels, srgb) = (&texture.image, SRGB[slot]);
        let entry = self.images.entry((Arc::as_ptr(pixels).addr(), srgb)).or_insert_with(|| {
            let (gpu, source) = (self.gpu.clone(), pixels.clone());
            let bytes = (4 * u64::from(pixels.width)).checked_mul(pixels.height.into());
            let upload = if pixels.rgba.is_empty() || bytes != Some(pixels.rgba.len() as u64) {
                log::warn!("{pixels:?} has {} bytes, so it is left out", pixels.rgba.len());
                Later::now(self.blanks[slot].clone())
            } else {
                workers.run(move || upload(&gpu, &source, srgb))
            };
            (Arc::downgrade(pixels), upload)
        });
        entry.1.clone()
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
    let shrunk =
        image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(given.x, given.y, &*pixels.rgba)
            .filter(|_| size != given)
            .map(|large| image::imageops::thumbnail(&large, size.x, size.y).into_raw());
    let format = if srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    let usage =
        ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST;
    let levels = size.max_element().ilog2() + 1;
    let image = Image::new(gpu, ImageDesc { levels, ..ImageDesc::new(size, format, usage) })?;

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
