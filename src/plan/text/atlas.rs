//! Packs the fields of all glyphs in view into one square image, in rows.

use super::field::{Field, SPREAD};
use crate::geometry::interface::Include;
use glam::UVec2;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// In texels of one byte.
pub const ATLAS_SIZE: u32 = 2048;

/// A distance field, and its place in the atlas.
#[derive(Clone)]
pub struct Glyph {
    /// Of its top left corner.
    pub offset: UVec2,
    field: Arc<Field>,
}

impl Glyph {
    /// What `shaders/text.frag` must know to read one.
    pub(crate) fn declare(glsl: &mut Include) {
        glsl.constant("ATLAS_SIZE", ATLAS_SIZE);
        glsl.constant("SPREAD", SPREAD);
    }

    pub fn size(&self) -> UVec2 {
        self.field.size
    }

    /// In rows from the top.
    pub fn texels(&self) -> &[u8] {
        &self.field.texels
    }
}

#[derive(Default)]
pub(super) struct Atlas {
    /// Whether a glyph has been turned away since it was last cleared.
    pub full: bool,
    /// Those that the image does not have yet.
    pub new: Vec<Glyph>,
    /// By the field's address, which holding it keeps from being reused.
    placed: FxHashMap<usize, Glyph>,
    next: UVec2,
    row_height: u32,
}

impl Atlas {
    /// The top left corner of a field, which is added if it is new and there is room.
    pub fn place(&mut self, field: &Arc<Field>) -> Option<UVec2> {
        if let Some(glyph) = self.placed.get(&Arc::as_ptr(field).addr()) {
            return Some(glyph.offset);
        }
        if self.next.x + field.size.x > ATLAS_SIZE {
            (self.next, self.row_height) = (UVec2::Y * (self.next.y + self.row_height), 0);
        }
        if self.next.y + field.size.y > ATLAS_SIZE {
            self.full = true;
            return None;
        }
        let glyph = Glyph { offset: self.next, field: field.clone() };
        self.next.x += field.size.x;
        self.row_height = self.row_height.max(field.size.y);
        self.placed.insert(Arc::as_ptr(field).addr(), glyph.clone());
        Some(self.new.push_mut(glyph).offset)
    }
}
