//! Copies of the tubes that were packed without their frames, and have turned out to need them.

use super::instance::Instance;
use super::pages::Slot;
use crate::scene::chunk::rows::SurfaceRows;
use crate::scene::chunk::{Chunk, new_version};

/// Those of one chunk. They last as long as its version does.
#[derive(Default)]
pub(super) struct FramedTubes {
    pub rows: SurfaceRows,
    pub version: u64,
    /// The number of its first slot, once it has been laid out.
    pub first_slot: usize,
    /// For each of the chunk's surfaces that has a copy: its block, its form and its material.
    places: Vec<Option<(u32, [u32; 2])>>,
}

impl FramedTubes {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.places.clear();
    }

    /// Makes a copy of a surface, unless there is one.
    #[inline(never)]
    pub fn add(&mut self, chunk: &Chunk, index: u32) {
        self.places.resize(chunk.drawables.len(), None);
        if self.places[index as usize].is_some() {
            return;
        }
        let ((item, drawable, _), rows) = (chunk.get(index), &mut self.rows);
        let form = &chunk.rows.all[drawable.rows[0] as usize..drawable.rows[1] as usize];
        // It is a guess at the table, which can be many times as long as the rest.
        rows.make_room(16 * form.len());
        let material = rows.add_material(item, chunk.time);
        let start = rows.add_placement(chunk.rows.placement(drawable.rows[0]));
        chunk.packed[drawable.item as usize].traits.variant.add_frames(form, &mut rows.all);
        self.places[index as usize] = Some((rows.block(), [start, material]));
        self.version = new_version();
    }

    /// The page of a surface's copy, if one can hold it, and the instance that draws it.
    pub fn find(&self, index: u32, slots: &[Slot]) -> Option<(u32, Instance)> {
        let (block, rows) = self.places[index as usize]?;
        let slot = &slots[self.first_slot + block as usize];
        Some((slot.page?, Instance { rows: rows.map(|row| row.wrapping_add(slot.shift())) }))
    }
}
