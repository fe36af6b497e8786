//! One image that holds the fields of all glyphs in view, in rows.

use super::field::Field;
use crate::gpu::vk::{Format, ImageUsageFlags};
use crate::gpu::{BindingLayout, Bindings, Bound, Error, Image, ImageDesc, Recorder, Region};
use crate::gpu::{Sampler, SamplerDesc, Use};
use glam::UVec2;
use std::collections::HashMap;
use std::sync::Arc;

/// Twin: `ATLAS_SIZE` in `shaders/text.frag`.
const SIZE: u32 = 2048;

pub(super) struct Atlas {
    pub bindings: Bindings,
    /// Whether a glyph has been turned away since it was last cleared.
    pub full: bool,
    image: Image,
    /// By the field's address, which holding it keeps from being reused.
    places: HashMap<usize, (UVec2, Arc<Field>)>,
    next: UVec2,
    row_height: u32,
    writing: bool,
}

impl Atlas {
    pub fn new(layout: &BindingLayout, recorder: &mut Recorder) -> Result<Self, Error> {
        let usage = ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_DST;
        let desc = ImageDesc::new(UVec2::splat(SIZE), Format::R8_UNORM, usage);
        let image = Image::new(recorder.gpu(), desc)?;
        let sampler = Sampler::new(recorder.gpu(), SamplerDesc::default())?;
        let bindings = Bindings::new(layout, &[Bound::Texture(&image, &sampler); 5])?;
        recorder.barrier(&image, Use::Nothing, Use::Sampled);
        let (places, next) = (HashMap::new(), UVec2::ZERO);
        Ok(Self { bindings, full: false, image, places, next, row_height: 0, writing: false })
    }

    pub fn clear(&mut self) {
        self.places.clear();
        (self.next, self.row_height, self.full) = (UVec2::ZERO, 0, false);
    }

    /// The top left corner of a field, which is copied in if it is new and there is room.
    pub fn place(
        &mut self,
        field: &Arc<Field>,
        recorder: &mut Recorder,
    ) -> Result<Option<UVec2>, Error> {
        if let Some(&(offset, _)) = self.places.get(&Arc::as_ptr(field).addr()) {
            return Ok(Some(offset));
        }
        if self.next.x + field.size.x > SIZE {
            (self.next, self.row_height) = (UVec2::Y * (self.next.y + self.row_height), 0);
        }
        if self.next.y + field.size.y > SIZE {
            self.full = true;
            return Ok(None);
        }
        if !std::mem::replace(&mut self.writing, true) {
            recorder.barrier(&self.image, Use::Sampled, Use::Destination);
        }
        let (offset, size) = (self.next, field.size);
        recorder.upload(
            &field.texels,
            &self.image,
            Region { offset, size, ..Region::default() },
        )?;
        self.places.insert(Arc::as_ptr(field).addr(), (offset, field.clone()));
        (self.next.x, self.row_height) = (offset.x + size.x, self.row_height.max(size.y));
        Ok(Some(offset))
    }

    /// Lets shaders read what has been placed.
    pub fn finish(&mut self, recorder: &mut Recorder) {
        if std::mem::take(&mut self.writing) {
            recorder.barrier(&self.image, Use::Destination, Use::Sampled);
        }
    }
}
