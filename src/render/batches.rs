//! Culls a draw list once for both eyes, and groups what is left into instanced draws.

use super::eye::Sight;
use super::material::{self, Instance, Records, Setting};
use super::meshes::Shape;
use super::recipe::{Faces, Look, Recipe, feature};
use super::shadow::Casters;
use super::textures::MapsKey;
use crate::geometry::Bounds;
use crate::profile::zone;
use crate::scene::{Audience, DrawList, Item, Style};
use glam::Quat;
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::sync::Arc;

/// When a batch is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Layer {
    Shadow,
    /// Before the floor and the sky, which it mostly hides.
    Opaque,
    /// Over all that is opaque, whatever is nearer.
    Faint,
    /// Solid again over its own faint trace, wherever it is not hidden.
    Revealed,
    Wire,
}

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub recipe: Recipe,
    pub shape: Shape,
    pub maps: Option<u32>,
}

pub(super) struct Batch {
    pub layer: Layer,
    pub key: Key,
    /// The index of its first item, which has its mesh and its images.
    pub item: usize,
    pub instances: Vec<Instance>,
}

/// Something see-through, which must be drawn after all that is behind it.
pub(super) struct Blended {
    pub distance: f32,
    pub key: Key,
    pub item: usize,
    pub instance: Instance,
}

/// How one frame looks at a draw list.
pub(super) struct Viewing<'a> {
    pub sight: &'a Sight,
    pub setting: Setting,
    /// In pixels.
    pub tolerance: f32,
    pub onlooker: bool,
    /// The orientation of the only eye, unless there are two.
    pub screen: Option<Quat>,
}

/// Nothing is cut more finely than it would be at this distance, in metres.
const NEAREST: f32 = 0.15;
/// Batches that go unused are forgotten once in this many frames.
const SWEEP: u32 = 1024;

/// Keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct Batches {
    pub records: Records,
    /// From far to near.
    pub blended: Vec<Blended>,
    pub casters: Casters,
    pub visible: usize,
    batches: Vec<Batch>,
    index: HashMap<(Layer, Key), usize, FxBuildHasher>,
    /// The latest batch of each layer, which the next item is likely to join.
    latest: [usize; 5],
    order: Vec<usize>,
    /// Numbers the frame's sets of images, which keeps keys small.
    maps: HashMap<MapsKey, u32>,
    frames: u32,
}

impl Batches {
    pub fn gather(&mut self, list: &DrawList, viewing: &Viewing) {
        zone!("cull and batch");
        self.restart(list, viewing.sight);
        for (index, item) in list.items.iter().enumerate() {
            self.add(index, item, viewing);
        }
        let batches = &self.batches;
        self.order.extend((0..batches.len()).filter(|&it| !batches[it].instances.is_empty()));
        self.order.sort_unstable_by_key(|&it| {
            (batches[it].layer, batches[it].key.recipe, batches[it].item)
        });
        self.blended.sort_unstable_by(|a, b| {
            let order = |it: &Blended| (it.item, it.key.recipe.faces);
            b.distance.total_cmp(&a.distance).then(order(a).cmp(&order(b)))
        });
    }

    /// A layer's batches, with those that share a pipeline together.
    pub fn of(&self, layer: Layer) -> impl Iterator<Item = &Batch> {
        self.order.iter().map(|&it| &self.batches[it]).filter(move |batch| batch.layer == layer)
    }

    pub fn instance_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.instances.len()).sum::<usize>() + self.blended.len()
    }

    fn restart(&mut self, list: &DrawList, sight: &Sight) {
        self.frames = (self.frames + 1) % SWEEP;
        if self.frames == 0 {
            self.batches.retain(|batch| !batch.instances.is_empty());
            self.index.clear();
            let keys = self.batches.iter().map(|batch| (batch.layer, batch.key));
            self.index.extend(keys.zip(0..));
        }
        self.batches.iter_mut().for_each(|batch| batch.instances.clear());
        self.records.restart(list.time);
        self.casters = Casters::new(list.settings.sun.direction, sight.position);
        self.blended.clear();
        self.order.clear();
        self.maps.clear();
        self.visible = 0;
    }

    fn add(&mut self, index: usize, item: &Item, viewing: &Viewing) {
        let (sight, bounds) =
            (viewing.sight, item.form.bounds().transformed(&item.world_from_object));
        if bounds.is_empty() || !(bounds.min + bounds.max).is_finite() {
            return;
        }
        let seen = (viewing.onlooker || item.audience == Audience::Everyone) && sight.sees(bounds);
        let distance = sight.distance(bounds);
        let solid = !matches!(item.style, Style::Wireframe | Style::Ghost);
        let casts = viewing.setting.shadows != 0 && item.casts_shadow && solid;
        if casts {
            // Counted even when out of view, so that shadows hold still as the head turns.
            self.casters.add(bounds, distance);
        }
        let casts = casts && (seen || sight.sees_swept(bounds, -self.casters.to_sun()));
        if !seen && !casts {
            return;
        }
        let tolerance = viewing.tolerance * sight.pixel_angle * distance.max(NEAREST);
        let Some(shape) = shape_of(item, tolerance) else { return };
        let recipe = material::recipe(item, viewing.setting);
        let instance = self.records.instance(item, recipe);
        let maps = recipe.has(feature::MAPS).then(|| {
            let next = self.maps.len() as u32;
            *self.maps.entry(MapsKey::of(&item.appearance)).or_insert(next)
        });
        let key = Key { recipe, shape, maps };

        // The sun sees the same triangles as the eyes, or a surface would shade itself.
        if casts {
            let recipe = material::shadow_recipe(recipe);
            let maps = maps.filter(|_| recipe.has(feature::MAPS));
            self.push(Layer::Shadow, Key { recipe, shape, maps }, index, instance);
        }
        if !seen {
            return;
        }
        self.visible += 1;
        if item.style == Style::Revealed {
            let recipe = Recipe { look: Look::Faint, features: feature::BLEND, ..recipe };
            self.push(Layer::Faint, Key { recipe, shape, maps: None }, index, instance);
        }
        match item.style {
            Style::Wireframe => self.push(Layer::Wire, key, index, instance),
            _ if recipe.has(feature::BLEND) => self.blend(key, index, instance, bounds, sight),
            Style::Revealed => self.push(Layer::Revealed, key, index, instance),
            _ => self.push(Layer::Opaque, key, index, instance),
        }
    }

    fn push(&mut self, layer: Layer, key: Key, item: usize, instance: Instance) {
        let latest = &mut self.latest[layer as usize];
        if !self.batches.get(*latest).is_some_and(|it| it.layer == layer && it.key == key) {
            *latest = *self.index.entry((layer, key)).or_insert_with(|| {
                self.batches.push(Batch { layer, key, item, instances: Vec::new() });
                self.batches.len() - 1
            });
        }
        let batch = &mut self.batches[*latest];
        if batch.instances.is_empty() {
            batch.item = item;
        }
        batch.instances.push(instance);
    }

    /// Its far side goes first, which is right for anything convex.
    fn blend(&mut self, key: Key, item: usize, instance: Instance, bounds: Bounds, sight: &Sight) {
        let distance = bounds.center().distance(sight.position);
        let sides = [Faces::Back, Faces::Front];
        for &faces in &sides[usize::from(key.recipe.faces != Faces::Both)..] {
            let key = Key { recipe: Recipe { faces, ..key.recipe }, ..key };
            self.blended.push(Blended { distance, key, item, instance });
        }
    }
}

/// The triangles that keep an item within `tolerance` metres, in the world, of its true surface.
fn shape_of(item: &Item, tolerance: f32) -> Option<Shape> {
    if let Some(mesh) = &item.mesh {
        return Some(Shape::Mesh(Arc::as_ptr(mesh).addr()));
    }
    let axes = item.world_from_object.matrix3;
    let squared = axes.x_axis.length_squared().max(axes.y_axis.length_squared());
    let scale = squared.max(axes.z_axis.length_squared()).sqrt();
    item.form.grid(tolerance / scale.max(1e-9)).map(Shape::Grid)
}
