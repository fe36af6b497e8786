//! Surfaces as arrays that the planner walks from end to end, as there may be a hundred thousand.
//!
//! A scene packs the generated shapes that keep no form straight into chunks, where those that
//! differ only in shape, place and colour share an item. A planner packs a draw list's own items.
//! Either way, a chunk whose surfaces have not changed is left as it is, and keeps its version.

mod entities;
pub(crate) mod material_rows;
pub(crate) mod rows;

pub(super) use entities::Entities;

use super::Item;
use super::equality::{same_item, same_shadow};
use crate::geometry::{Corners, Detail, Form, Traits};
use glam::{Affine3A, Vec4};
use rows::{Placement, SurfaceRows};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most surfaces in one chunk. When one of them changes, all are packed and uploaded again.
pub(crate) const CHUNK: usize = 256;
/// So many surfaces are worth waking another thread for.
pub(crate) const PARALLEL_THRESHOLD: usize = 1024;

/// A number that has not been given before.
pub(crate) fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// What every frame reads of one surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drawable {
    /// In the world.
    pub bounds: Corners,
    /// Which of its chunk's items has its material.
    pub item: u32,
    /// Where its form starts and ends among its chunk's rows.
    pub rows: [u32; 2],
}

/// What is read of a surface when its triangles are chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LodInputs {
    /// None for a mesh.
    pub detail: Option<Detail>,
    /// The most that its matrix stretches it.
    pub stretch: f32,
    /// Its form's.
    pub cost: u32,
}

/// What the surfaces of one item have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed {
    pub traits: Traits,
    /// The block that has all their rows.
    pub block: u32,
    /// The first row of their material.
    pub material: u32,
}

#[derive(Clone, Debug, Default)]
// Threads fill neighbours at once, which must not share a cache line.
#[repr(align(128))]
pub(crate) struct Chunk {
    /// Chunks of one version hold the same.
    pub version: u64,
    /// Chunks of one of these cast the same shadows.
    pub shadow_version: u64,
    /// What its animated forms and materials were packed for.
    pub time: f64,
    pub items: Vec<Item>,
    /// For each item.
    pub packed: Vec<Packed>,
    pub drawables: Vec<Drawable>,
    /// For each drawable.
    pub lod_inputs: Vec<LodInputs>,
    pub rows: SurfaceRows,
    cache: entities::EntityCache,
}

impl Chunk {
    pub fn clear(&mut self) {
        (self.version, self.shadow_version) = (0, 0);
        self.items.clear();
        self.packed.clear();
        self.drawables.clear();
        self.lod_inputs.clear();
        self.rows.clear();
        self.cache.clear();
    }

    /// Becomes one surface for each of these items.
    pub fn pack_items(&mut self, items: &[Item], time: f64) {
        let object = |item: &Item| item.object.as_ref().map(|it| Arc::as_ptr(&it.object));
        let is_same = |(a, b)| same_item(a, b) && object(a) == object(b);
        if self.items.len() == items.len() && self.items.iter().zip(items).all(is_same) {
            return;
        }
        let casts = |item: &&Item| item.has_shadow();
        let [old, new] = [&self.items[..], items].map(|all| all.iter().filter(casts));
        let keeps_shadows = old.clone().count() == new.clone().count()
            && old.zip(new).all(|(a, b)| same_shadow(a, b));
        let (version, shadows) = (new_version(), self.shadow_version);
        self.clear();
        (self.version, self.time) = (version, time);
        self.shadow_version = if keeps_shadows { shadows } else { version };

        for item @ Item { form, world_from_object: placed, .. } in items {
            self.rows.make_room(form.parameter_rows().len());
            let number = self.add_item(item, form.traits(placed));
            self.add_surface(form, placed, item.color(), number);
        }
    }

    pub fn get(&self, index: u32) -> (&Item, &Drawable, &LodInputs) {
        let drawable = &self.drawables[index as usize];
        (&self.items[drawable.item as usize], drawable, &self.lod_inputs[index as usize])
    }

    fn add_item(&mut self, item: &Item, traits: Traits) -> u32 {
        let block = self.rows.block();
        let material = match self.items.last().zip(self.packed.last()) {
            Some((last, its)) if its.block == block && material_rows::are_same(last, item) => {
                its.material
            }
            _ => self.rows.add_material(item, self.time),
        };
        self.items.push(item.clone());
        self.packed.push(Packed { traits, block, material });
        self.items.len() as u32 - 1
    }

    #[inline(always)]
    fn add_surface(&mut self, form: &Form, placed: &Affine3A, color: Vec4, item: u32) {
        let start = self.rows.add_placement(Placement::new(placed, color));
        self.rows.all.extend_from_slice(form.parameter_rows());
        let (bounds, rows) =
            (Corners::of(form.bounds(), placed), [start, self.rows.all.len() as u32]);
        self.drawables.push(Drawable { bounds, item, rows });
        let axes = placed.matrix3;
        let squared = axes.x_axis.length_squared().max(axes.y_axis.length_squared());
        self.lod_inputs.push(LodInputs {
            detail: form.detail(),
            stretch: squared.max(axes.z_axis.length_squared()).sqrt().max(1e-9),
            cost: form.cost(),
        });
    }
}
