//! Groups what can be seen of a draw list into instanced draws.

use super::eye::Sight;
use super::material::{self, Instance, Records};
use super::meshes::Shape;
use super::recipe::{Faces, Look, Recipe, feature};
use super::shadow::Casters;
use super::textures::MapsKey;
use super::viewing::{Sighting, Survey, Viewing};
use crate::geometry::{Corners, Traits};
use crate::profile::zone;
use crate::scene::swarm::{Member, stretch};
use crate::scene::{DrawList, Item, Style};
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
    /// The recipe, the images and the material's row for each of the swarm's kinds.
    kinds: Vec<(Recipe, Option<u32>, u32)>,
    surveys: Vec<Survey>,
    frames: u32,
}

impl Batches {
    pub fn gather(&mut self, list: &DrawList, viewing: &Viewing) {
        zone!("cull and batch");
        self.restart(list, viewing.sight);
        for (index, item) in list.items.iter().enumerate() {
            self.add_item(index, item, viewing);
        }
        self.add_swarms(list, viewing);
        let batches = &self.batches;
        self.order.extend((0..batches.len()).filter(|&it| !batches[it].instances.is_empty()));
        self.order.sort_unstable_by_key(|&it| {
            (batches[it].layer, batches[it].key.recipe, batches[it].item, it)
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

    fn add_item(&mut self, index: usize, item: &Item, viewing: &Viewing) {
        let bounds = Corners::of(item.form.bounds(), &item.world_from_object);
        let sighting =
            viewing.sighting(item, bounds).and_then(|it| self.with_shadow(it, &bounds, viewing));
        let Some(sighting) = sighting else { return };
        let tolerance = viewing.tolerance_at(sighting.distance) / stretch(&item.world_from_object);
        let shape = match &item.mesh {
            Some(mesh) => Some(Shape::Mesh(Arc::as_ptr(mesh).addr())),
            None => item.form.detail().map(|detail| Shape::Grid(detail.grid(tolerance))),
        };
        let Some(shape) = shape else { return };
        let (recipe, maps) = self.dress(item, item.form.traits(&item.world_from_object), viewing);
        let instance = self.records.instance(item, recipe);
        self.add(
            Key { recipe, shape, maps },
            (index, item.style),
            instance,
            (sighting, &bounds),
            viewing,
        );
    }

    /// Their rows are not copied here: in the frame's buffer, they follow [`Self::records`].
    fn add_swarms(&mut self, list: &DrawList, viewing: &Viewing) {
        let (mut kinds, mut surveys) =
            (std::mem::take(&mut self.kinds), std::mem::take(&mut self.surveys));
        kinds.clear();
        kinds.extend(list.swarms.iter().flat_map(|swarm| &swarm.kinds).map(|(item, traits)| {
            let (recipe, maps) = self.dress(item, *traits, viewing);
            (recipe, maps, self.records.material(item, recipe))
        }));
        viewing.survey(&list.swarms, &mut surveys);

        let (mut first_kind, mut first_row) = (0, self.records.rows.len() as u32);
        for (swarm, survey) in list.swarms.iter().zip(&surveys) {
            for &(member, sighting, grid) in survey {
                let Member { world_from_object, color, ref bounds, kind, row, .. } =
                    swarm.members[member as usize];
                let kind = first_kind + kind as usize;
                let (recipe, maps, material) = kinds[kind];
                let instance =
                    Instance { world_from_object, color, rows: [first_row + row, material] };
                let key = Key { recipe, shape: Shape::Grid(grid), maps };
                if let Some(sighting) = self.with_shadow(sighting, bounds, viewing) {
                    self.add(
                        key,
                        (list.items.len() + kind, Style::Solid),
                        instance,
                        (sighting, bounds),
                        viewing,
                    );
                }
            }
            first_kind += swarm.kinds.len();
            first_row += swarm.rows.len() as u32;
        }
        (self.kinds, self.surveys) = (kinds, surveys);
    }

    /// Notes a caster. None if neither it nor its shadow can be seen.
    #[inline(always)]
    fn with_shadow(
        &mut self,
        mut sighting: Sighting,
        bounds: &Corners,
        viewing: &Viewing,
    ) -> Option<Sighting> {
        if sighting.casts {
            // Counted even when out of view, so that shadows hold still as the head turns.
            self.casters.add((*bounds).into(), sighting.distance);
            sighting.casts =
                sighting.seen || viewing.sight.sees_swept(*bounds, -self.casters.to_sun());
        }
        (sighting.seen || sighting.casts).then_some(sighting)
    }

    /// Its recipe, and the number of its set of images.
    fn dress(&mut self, item: &Item, traits: Traits, viewing: &Viewing) -> (Recipe, Option<u32>) {
        let recipe = material::recipe(item, traits, viewing.setting);
        let maps = recipe.has(feature::MAPS).then(|| {
            let next = self.maps.len() as u32;
            *self.maps.entry(MapsKey::of(&item.appearance)).or_insert(next)
        });
        (recipe, maps)
    }

    #[inline(always)]
    fn add(
        &mut self,
        key: Key,
        (index, style): (usize, Style),
        instance: Instance,
        (sighting, bounds): (Sighting, &Corners),
        viewing: &Viewing,
    ) {
        let Key { recipe, shape, maps } = key;
        // The sun sees the same triangles as the eyes, or a surface would shade itself.
        if sighting.casts {
            let recipe = material::shadow_recipe(recipe);
            let maps = maps.filter(|_| recipe.has(feature::MAPS));
            self.push(Layer::Shadow, Key { recipe, shape, maps }, index, instance);
        }
        if !sighting.seen {
            return;
        }
        self.visible += 1;
        if style == Style::Revealed {
            let recipe = Recipe { look: Look::Faint, features: feature::BLEND, ..recipe };
            self.push(Layer::Faint, Key { recipe, shape, maps: None }, index, instance);
        }
        match style {
            Style::Wireframe => self.push(Layer::Wire, key, index, instance),
            _ if recipe.has(feature::BLEND) => {
                self.blend(key, index, instance, *bounds, viewing.sight)
            }
            Style::Revealed => self.push(Layer::Revealed, key, index, instance),
            _ => self.push(Layer::Opaque, key, index, instance),
        }
    }

    #[inline(always)]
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
    fn blend(&mut self, key: Key, item: usize, instance: Instance, bounds: Corners, sight: &Sight) {
        let distance = bounds.min.midpoint(bounds.max).distance(sight.position.into());
        let sides = [Faces::Back, Faces::Front];
        for &faces in &sides[usize::from(key.recipe.faces != Faces::Both)..] {
            let key = Key { recipe: Recipe { faces, ..key.recipe }, ..key };
            self.blended.push(Blended { distance, key, item, instance });
        }
    }
}
