//! Materials' images with their mipmaps, the glyph atlas, and the samplers that read them.

use super::context::{Context, Owned};
use super::extensions::TEXTURE_MAX_ANISOTROPY;
use super::{Error, Gl};
use crate::document::{Image, Map, Texture, Wrap};
use crate::formats::shrink_image;
use crate::plan::textures::{
    BLANKS, Encoding, ImageKey, SLOTS, Slots, TextureSetKey, blank, is_whole,
};
use crate::plan::{ATLAS_SIZE, Glyph};
use glam::UVec2;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use web_sys::{WebGlSampler, WebGlTexture};

/// A frame copies about this many bytes of new images.
const ALLOWANCE: usize = 8 << 20;

/// What one texture unit holds.
#[derive(Clone)]
pub(super) struct Sampled {
    pub texture: Rc<Owned<WebGlTexture>>,
    pub sampler: Rc<Owned<WebGlSampler>>,
}

/// For the unit of each slot.
pub(super) type Maps = [Sampled; SLOTS];

struct Upload {
    /// Keeps the image's address from being reused.
    source: Weak<Image>,
    texture: Rc<Owned<WebGlTexture>>,
    size: UVec2,
    /// How many rows have been copied.
    rows: u32,
    /// The pixels, until they are copied, of an image that is too large for this GPU.
    shrunk: Option<Vec<u8>>,
}

pub(super) struct Textures {
    images: FxHashMap<ImageKey, Upload>,
    /// By wrap and by whether it is pixelated.
    samplers: FxHashMap<([Wrap; 2], bool), Rc<Owned<WebGlSampler>>>,
    sets: FxHashMap<TextureSetKey, Rc<Maps>>,
    /// For each slot, an image that changes nothing. Its sampler clamps, and reads no mipmaps.
    pub blank: Rc<Maps>,
    /// Made when the first label is seen.
    pub glyphs: Option<Rc<Maps>>,
    allowance: usize,
}

impl Textures {
    pub fn new(gl: &Context) -> Result<Self, Error> {
        let sampler = Rc::new(sampler(gl, [Wrap::Clamp; 2], Gl::LINEAR, Gl::LINEAR)?);
        let pixel = |rgba: [u8; 4]| {
            let texture = Rc::new(gl.texture(0, Gl::RGBA8, UVec2::ONE, 1)?);
            gl.write_texels(UVec2::ZERO, UVec2::ONE, Gl::RGBA, &rgba);
            Ok(Sampled { texture, sampler: sampler.clone() })
        };
        let pixels = BLANKS.into_iter().map(pixel).collect::<Result<Vec<_>, Error>>()?;
        let blank = std::array::from_fn(|slot| pixels[blank(slot)].clone());
        let (images, samplers, sets) = Default::default();
        Ok(Self { images, samplers, sets, blank: Rc::new(blank), glyphs: None, allowance: 0 })
    }

    /// Frees the images that no one holds any more.
    pub fn begin_frame(&mut self, wait: bool) {
        self.allowance = if wait { usize::MAX } else { ALLOWANCE };
        let before = self.images.len();
        self.images.retain(|_, upload| upload.source.strong_count() > 0);
        if self.images.len() < before {
            self.sets.retain(|key, _| key.images().all(|image| self.images.contains_key(&image)));
        }
    }

    pub fn add_glyphs(&mut self, gl: &Context, glyphs: &[Glyph]) -> Result<(), Error> {
        let maps = match &mut self.glyphs {
            Some(maps) => maps,
            none => {
                let mut maps = Maps::clone(&self.blank);
                let atlas = gl.texture(0, Gl::R8, UVec2::splat(ATLAS_SIZE), 1)?;
                maps[Map::Color as usize].texture = Rc::new(atlas);
                none.insert(Rc::new(maps))
            }
        };
        gl.bind(0, &maps[Map::Color as usize].texture);
        for glyph in glyphs {
            gl.write_texels(glyph.offset, glyph.size(), Gl::RED, glyph.texels());
        }
        Ok(())
    }

    /// A draw's images, once all have been copied. Each call copies what the frame has time for.
    pub fn get(&mut self, gl: &Context, slots: &Slots) -> Result<Option<Rc<Maps>>, Error> {
        let key = slots.key();
        if let Some(set) = self.sets.get(&key) {
            return Ok(Some(set.clone()));
        }
        let mut maps = Maps::clone(&self.blank);
        for (slot, given, encoding) in slots.filled() {
            let Some(texture) = self.upload(gl, &given.image, slot, encoding)? else {
                return Ok(None);
            };
            maps[slot] = Sampled { texture, sampler: self.sampler_for(gl, given)? };
        }
        Ok(Some(self.sets.entry(key).or_insert(Rc::new(maps)).clone()))
    }

    fn upload(
        &mut self,
        gl: &Context,
        image: &Arc<Image>,
        slot: usize,
        encoding: Encoding,
    ) -> Result<Option<Rc<Owned<WebGlTexture>>>, Error> {
        let upload = match self.images.entry((Arc::as_ptr(image).addr(), encoding)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(_) if self.allowance == 0 => return Ok(None),
            Entry::Vacant(entry) => {
                entry.insert(Upload::new(gl, image, encoding, &self.blank[slot])?)
            }
        };
        let (size, row_bytes) = (upload.size, 4 * upload.size.x as usize);
        let rows = self.allowance.div_ceil(row_bytes).min((size.y - upload.rows) as usize);
        if rows > 0 {
            let pixels = upload.shrunk.as_ref().unwrap_or(&image.rgba);
            let band = &pixels[upload.rows as usize * row_bytes..][..rows * row_bytes];
            gl.bind(0, &upload.texture);
            gl.write_texels(
                UVec2::Y * upload.rows,
                size.with_y(rows as u32),
                Gl::RGBA,
                &encoding.convert(band),
            );
            self.allowance = self.allowance.saturating_sub(band.len());
            upload.rows += rows as u32;
            if upload.rows == size.y {
                gl.generate_mipmap(Gl::TEXTURE_2D);
                upload.shrunk = None;
            }
        }
        Ok((upload.rows == size.y).then(|| upload.texture.clone()))
    }

    fn sampler_for(
        &mut self,
        gl: &Context,
        texture: &Texture,
    ) -> Result<Rc<Owned<WebGlSampler>>, Error> {
        let &Texture { wrap, pixelated, .. } = texture;
        Ok(match self.samplers.entry((wrap, pixelated)) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => {
                let magnify = if pixelated { Gl::NEAREST } else { Gl::LINEAR };
                let new = sampler(gl, wrap, magnify, Gl::LINEAR_MIPMAP_LINEAR)?;
                // Some drivers would smooth the squares.
                if !pixelated && gl.extensions().anisotropy > 1.0 {
                    gl.sampler_parameterf(&new, TEXTURE_MAX_ANISOTROPY, gl.extensions().anisotropy);
                }
                entry.insert(Rc::new(new)).clone()
            }
        })
    }
}

impl Upload {
    fn new(
        gl: &Context,
        image: &Arc<Image>,
        encoding: Encoding,
        blank: &Sampled,
    ) -> Result<Self, Error> {
        let (source, given) = (Arc::downgrade(image), UVec2::new(image.width, image.height));
        if !is_whole(image) {
            return Ok(Self {
                source,
                texture: blank.texture.clone(),
                size: UVec2::ONE,
                rows: 1,
                shrunk: None,
            });
        }
        let size = given.min(UVec2::splat(gl.extensions().largest_texture));
        let format = if encoding.is_srgb() { Gl::SRGB8_ALPHA8 } else { Gl::RGBA8 };
        let texture = Rc::new(gl.texture(0, format, size, encoding.levels(size))?);
        let shrunk = (size != given).then(|| shrink_image(image, size));
        Ok(Self { source, texture, size, rows: 0, shrunk })
    }
}

fn sampler(
    gl: &Context,
    wrap: [Wrap; 2],
    magnify: u32,
    minify: u32,
) -> Result<Owned<WebGlSampler>, Error> {
    let [s, t] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => Gl::REPEAT,
        Wrap::Mirror => Gl::MIRRORED_REPEAT,
        Wrap::Clamp => Gl::CLAMP_TO_EDGE,
    });
    let sampler = gl.create()?;
    for (name, value) in [
        (Gl::TEXTURE_WRAP_S, s),
        (Gl::TEXTURE_WRAP_T, t),
        (Gl::TEXTURE_MAG_FILTER, magnify),
        (Gl::TEXTURE_MIN_FILTER, minify),
    ] {
        gl.sampler_parameteri(&sampler, name, value as i32);
    }
    Ok(sampler)
}
