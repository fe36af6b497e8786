//! The glyph atlas on the GPU.

use crate::gpu::vk::{Format, ImageUsageFlags};
use crate::gpu::{BindingLayout, Bindings, Bound, Error, Image, ImageDesc, Recorder, Region};
use crate::gpu::{Sampler, SamplerDesc, Use};
use crate::plan::{ATLAS_SIZE, Glyph, textures::SLOTS};
use glam::UVec2;

pub(super) struct GlyphAtlas {
    pub bindings: Bindings,
    image: Image,
}

impl GlyphAtlas {
    pub fn new(layout: &BindingLayout, recorder: &mut Recorder) -> Result<Self, Error> {
        let usage = ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_DST;
        let desc = ImageDesc::new(UVec2::splat(ATLAS_SIZE), Format::R8_UNORM, usage);
        let image = Image::new(recorder.gpu(), desc)?.named("glyph atlas");
        let sampler = Sampler::new(recorder.gpu(), SamplerDesc::default())?;
        let bindings = Bindings::new(layout, &[Bound::Texture(&image, &sampler); SLOTS])?;
        recorder.barrier(&image, Use::Nothing, Use::Sampled);
        Ok(Self { bindings, image })
    }

    pub fn upload(&self, glyphs: &[Glyph], recorder: &mut Recorder) -> Result<(), Error> {
        recorder.barrier(&self.image, Use::Sampled, Use::Destination);
        for glyph in glyphs {
            let region = Region { offset: glyph.offset, size: glyph.size(), ..Region::default() };
            recorder.upload(glyph.texels(), &self.image, region)?;
        }
        recorder.barrier(&self.image, Use::Destination, Use::Sampled);
        Ok(())
    }
}
