//! Packs entities that keep no form. Any system may have changed them, so they are hashed first.

use super::{CHUNK, Chunk, new_version};
use crate::document::{Appearance, Shape};
use crate::geometry::{self, Form, Traits};
use crate::parameter::ContentHash;
use crate::scene::{MeshMaterial, Placed, Stack};
use foldhash::fast::FixedState;
use rustc_hash::FxHashMap;
use std::hash::{BuildHasher, Hasher};

/// The components of some neighbouring entities.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Entities<'a> {
    /// Nothing changes them while this stays the same.
    pub epoch: Option<u64>,
    pub ids: &'a [u32],
    pub shapes: &'a [Shape],
    pub stacks: &'a [Stack],
    pub places: &'a [Placed],
    pub materials: &'a [MeshMaterial],
}

impl<'a> Entities<'a> {
    #[inline(always)]
    fn iter(
        self,
    ) -> impl Iterator<Item = ((&'a Shape, &'a Stack), (&'a Placed, &'a MeshMaterial))> {
        self.shapes.iter().zip(self.stacks).zip(self.places.iter().zip(self.materials))
    }

    fn hash(self, count: usize) -> u64 {
        let (mut all, state) = (FixedState::default().build_hasher(), FixedState::default());
        for ((shape, Stack(stack)), (Placed(placed), material)) in self.iter().take(count) {
            // Each has hashers of its own, so that a processor can work on several at once.
            let [mut form, mut rest] = [state.build_hasher(), state.build_hasher()];
            placed.hash_content(&mut rest);
            material.hash_instance(&mut rest);
            shape.hash_generated(&mut form);
            all.write_u64(rest.finish());
            all.write_u64(form.finish());
            if !stack.is_empty() {
                let mut deformers = state.build_hasher();
                stack.hash_content(&mut deformers);
                all.write_u128(deformers.finish().into());
            }
        }
        all.finish()
    }
}

/// What a chunk remembers of the entities in it.
#[derive(Clone, Debug, Default)]
pub(super) struct EntityCache {
    /// Of their components, if all of them could be packed.
    hash: Option<u64>,
    /// Of the first one's alone.
    first: Option<u64>,
    /// Of their ids and their epoch, when that hash was last found to be right.
    checked: Option<u64>,
    is_animated: bool,
    /// The item of each material's serial number, in the block that is being filled.
    index: FxHashMap<(u64, Traits), u32>,
    scratch: Option<Form>,
}

impl EntityCache {
    /// None if the first has changed, which is quick to find, and likely where many move.
    fn hash_unless_changed(&mut self, entities: Entities) -> Option<u64> {
        let checked = entities.epoch.map(|it| FixedState::default().hash_one((it, entities.ids)));
        let is_checked = std::mem::replace(&mut self.checked, checked) == checked;
        self.hash.filter(|_| is_checked && checked.is_some()).or_else(|| {
            let first = entities.hash(1);
            let has_changed = self.first.replace(first).is_some_and(|last| last != first);
            (!has_changed).then(|| entities.hash(CHUNK))
        })
    }

    pub fn clear(&mut self) {
        (self.hash, self.is_animated) = (None, false);
        self.index.clear();
    }
}

impl Chunk {
    /// Becomes these entities. It is false if one has no generated shape, or lacks its material.
    pub(in crate::scene) fn pack_entities(&mut self, entities: Entities, time: f64) -> bool {
        let hash = self.cache.hash_unless_changed(entities);
        if hash.is_some()
            && self.cache.hash == hash
            && (!self.cache.is_animated || self.time == time)
        {
            return true;
        }
        self.clear();
        self.time = time;
        let mut form = self.cache.scratch.take().unwrap_or_default();
        let is_whole = self.add_entities(entities, &mut form);
        let moment = self.cache.is_animated.then_some(time.to_bits());
        self.version =
            hash.map_or_else(new_version, |it| FixedState::default().hash_one((it, moment)));
        self.shadow_version = self.version;
        (self.cache.hash, self.cache.scratch) = (hash.filter(|_| is_whole), Some(form));
        is_whole
    }

    fn add_entities(&mut self, entities: Entities, form: &mut Form) -> bool {
        let (mut latest, mut is_whole) = (None, true);
        for ((shape, Stack(stack)), (Placed(placed), material)) in entities.iter() {
            let Some(((serial, shared, color), generated)) =
                material.instance().zip(shape.generated())
            else {
                is_whole = false;
                continue;
            };
            is_whole &= material.is_resolved();
            match shape {
                // The commonest is inlined, which keeps its numbers in registers.
                Shape::Tube(tube) if stack.is_empty() => form.build_lazily(tube),
                _ => form.build(geometry::Source::Generated(generated), stack, self.time),
            }
            self.cache.is_animated |= form.animated();
            if self.rows.make_room(form.parameter_rows().len()) {
                self.cache.index.clear();
                latest = None;
            }
            let key = (serial, form.traits(placed));
            let item = match latest {
                Some((known, item)) if known == key => item,
                _ => self.cache.index.get(&key).copied().unwrap_or_else(|| {
                    let new = self.add_item(shared, key.1);
                    self.cache.is_animated |= shared.appearance.changes_with_time();
                    self.cache.index.insert(key, new);
                    new
                }),
            };
            latest = Some((key, item));
            let color = if form.colored() { Appearance::under_colors(color) } else { color };
            self.add_surface(form, placed, color, item);
        }
        is_whole
    }
}
