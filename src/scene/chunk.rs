//! Surfaces as arrays that the planner walks from end to end, as there may be a hundred thousand.
//!
//! An [`Item`] has a form of its own. A generated shape that keeps none is instead packed straight
//! into an [`InstanceChunk`], where those that differ only in shape, place and colour share an item.

use super::{DrawList, Item};
use crate::document::{Appearance, Shape};
use crate::geometry::{Corners, Deformer, Detail, Form, Source, Traits};
use glam::{Affine3A, Mat4, Vec4};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most entities in one chunk. So many are worth waking another thread for.
pub(crate) const CHUNK: usize = 1024;

/// What batching reads of one surface. It lies apart from the rest, so each step reads less memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// The first three rows of the matrix.
    pub world_from_object: [[f32; 4]; 3],
    pub color: [f32; 4],
    /// Which of its chunk's items has its material.
    pub item: u32,
    /// The index of its form's first row in [`ChunkArrays::rows`].
    pub row: u32,
}

/// What culling and tessellation read of one surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Drawable {
    /// In the world.
    pub bounds: Corners,
    /// None for a mesh.
    pub detail: Option<Detail>,
    /// The most that its matrix stretches it.
    pub stretch: f32,
    /// Its form's.
    pub cost: u32,
    /// As in its placement.
    pub item: u32,
}

/// The surfaces of some items.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChunkArrays {
    pub drawables: Vec<Drawable>,
    pub placements: Vec<Placement>,
    /// For each item, what the forms of its surfaces have in common.
    pub traits: Vec<Traits>,
    /// Their parameter rows. It is empty where each surface is its item's own form.
    pub rows: Vec<Vec4>,
}

impl ChunkArrays {
    /// Becomes one surface for each of these items.
    pub fn refill(&mut self, items: &[Item]) {
        self.clear();
        for (number, item @ Item { form, world_from_object: placed, .. }) in (0..).zip(items) {
            self.push(form, placed, item.color(), number);
            self.traits.push(form.traits(placed));
        }
    }

    #[inline(always)]
    fn push(&mut self, form: &Form, placed: &Affine3A, color: Vec4, item: u32) {
        let (axes, row) = (placed.matrix3, self.rows.len() as u32);
        let squared = axes.x_axis.length_squared().max(axes.y_axis.length_squared());
        self.drawables.push(Drawable {
            bounds: Corners::of(form.bounds(), placed),
            detail: form.detail(),
            stretch: squared.max(axes.z_axis.length_squared()).sqrt().max(1e-9),
            cost: form.cost(),
            item,
        });
        self.placements.push(Placement {
            world_from_object: rows_of(placed),
            color: color.into(),
            item,
            row,
        });
    }

    fn clear(&mut self) {
        self.drawables.clear();
        self.placements.clear();
        self.traits.clear();
        self.rows.clear();
    }
}

/// The generated shapes of some entities, as one thread has packed them.
#[derive(Clone, Debug, Default)]
// Threads fill neighbours at once, which must not share a cache line.
#[repr(align(128))]
pub(crate) struct InstanceChunk {
    /// Only their materials count.
    pub items: Vec<Item>,
    pub arrays: ChunkArrays,
    index: FxHashMap<(usize, Traits), u32>,
    latest: Option<((usize, Traits), u32)>,
    scratch: Form,
}

impl InstanceChunk {
    pub fn clear(&mut self) {
        self.items.clear();
        self.arrays.clear();
        self.index.clear();
        self.latest = None;
    }

    /// Adds a shape, and is false unless it is a generated one. `color` is in place of the material's own.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        (shape, stack, placed): (&Shape, &[Deformer], &Affine3A),
        (material, color): (&Arc<Item>, Vec4),
        time: f64,
    ) -> bool {
        let (form, arrays) = (&mut self.scratch, &mut self.arrays);
        match shape {
            // The commonest is inlined, which keeps its numbers in registers.
            Shape::Tube(tube) => form.generate(tube, stack, time),
            _ => match shape.generated() {
                Some(shape) => form.build(Source::Generated(shape), stack, time),
                None => return false,
            },
        }
        let key = (Arc::as_ptr(material).addr(), form.traits(placed));
        let item = match self.latest {
            Some((known, item)) if known == key => item,
            _ => *self.index.entry(key).or_insert_with(|| {
                self.items.push(Item::clone(material));
                arrays.traits.push(key.1);
                arrays.traits.len() as u32 - 1
            }),
        };
        self.latest = Some((key, item));
        let color = if form.colored() { Appearance::under_colors(color) } else { color };
        arrays.push(form, placed, color, item);
        arrays.rows.extend_from_slice(form.parameter_rows());
        true
    }
}

/// Names an item of a draw list. Its own items count as chunk 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ItemId {
    pub chunk: u32,
    pub item: u32,
}

impl DrawList {
    pub(crate) fn item(&self, ItemId { chunk, item }: ItemId) -> &Item {
        match chunk.checked_sub(1) {
            None => &self.items[item as usize],
            Some(chunk) => &self.chunks[chunk as usize].items[item as usize],
        }
    }
}

/// All the surfaces of a draw list, once its items have been packed.
#[derive(Clone, Copy)]
pub(crate) struct AllChunks<'a> {
    pub list: &'a DrawList,
    pub items: &'a ChunkArrays,
}

impl<'a> AllChunks<'a> {
    pub fn count(self) -> usize {
        1 + self.list.chunks.len()
    }

    pub fn get(self, chunk: u32) -> ChunkRef<'a> {
        match chunk.checked_sub(1).map(|chunk| &self.list.chunks[chunk as usize]) {
            None => ChunkRef { items: &self.list.items, arrays: self.items },
            Some(InstanceChunk { items, arrays, .. }) => ChunkRef { items, arrays },
        }
    }
}

/// One of the [`AllChunks`].
#[derive(Clone, Copy)]
pub(crate) struct ChunkRef<'a> {
    pub items: &'a [Item],
    pub arrays: &'a ChunkArrays,
}

impl<'a> ChunkRef<'a> {
    #[inline(always)]
    pub fn get(self, index: u32) -> (&'a Item, &'a Drawable) {
        let drawable = &self.arrays.drawables[index as usize];
        (&self.items[drawable.item as usize], drawable)
    }

    pub fn rows_of(self, index: u32) -> &'a [Vec4] {
        let ChunkArrays { placements, rows, .. } = self.arrays;
        let Placement { item, row, .. } = placements[index as usize];
        if rows.is_empty() {
            return self.items[item as usize].form.parameter_rows();
        }
        let end = placements.get(index as usize + 1).map_or(rows.len(), |next| next.row as usize);
        &rows[row as usize..end]
    }
}

/// The first three rows of a map's matrix.
#[inline]
pub(crate) fn rows_of(map: &Affine3A) -> [[f32; 4]; 3] {
    let [x, y, z, _] = Mat4::from(*map).transpose().to_cols_array_2d();
    [x, y, z]
}
