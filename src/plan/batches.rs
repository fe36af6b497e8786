//! Groups what can be seen of a draw list into instanced draws.

use super::cull::{CullResult, Entry, Triangles};
use super::frustum::Frustum;
use super::instance::Instance;
use super::material;
use super::mesh::MeshKey;
use super::pipeline::{Faces, PipelineKey, Technique, feature};
use super::rows::{Address, ParameterRows};
use super::shadow::Casters;
use super::textures::TextureSetKey;
use super::visibility::{Viewer, Visibility};
use crate::geometry::{Corners, Grid, Traits};
use crate::scene::chunk::{AllChunks, ChunkRef, ItemId, Placement};
use crate::scene::warnings::Shortfall;
use crate::scene::{DrawList, Item, Style};
use rustc_hash::FxHashMap;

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
    pub pipeline: PipelineKey,
    pub mesh: MeshKey,
    pub maps: Option<u32>,
    /// Of the parameter rows.
    pub page: u32,
}

pub(super) struct Batch {
    pub layer: Layer,
    pub key: Key,
    /// Its first item, which has its mesh and its images.
    pub item: ItemId,
    pub instances: Vec<Instance>,
}

/// Something see-through, which must be drawn after all that is behind it.
pub(super) struct Blended {
    pub distance: f32,
    pub key: Key,
    pub item: ItemId,
    pub instance: Instance,
}

/// Batches that go unused are forgotten once in this many frames.
const SWEEP: u32 = 1024;

/// What all the drawables of one item have in common.
#[derive(Clone, Copy)]
struct Common {
    pipeline: PipelineKey,
    maps: Option<u32>,
    /// The row of its material, if that is in the same page as its chunk's rows.
    material: Option<u32>,
}

/// The batches that an opaque surface in view went to. Others like it go there with no key made.
#[derive(Clone, Copy)]
struct Shortcut {
    /// Its item, its grid, and whether its shadow is drawn.
    like: (u32, Grid, bool),
    opaque: usize,
    shadow: usize,
}

/// A chunk's neighbouring shapes seldom have more grids between them.
const SHORTCUTS: usize = 8;

/// Keeps its memory from frame to frame.
pub(super) struct Batches {
    pub rows: ParameterRows,
    /// From far to near.
    pub blended: Vec<Blended>,
    pub casters: Casters,
    pub visible: usize,
    batches: Vec<Batch>,
    index: FxHashMap<(Layer, Key), usize>,
    /// The latest batch of each layer, which the next instance is likely to join.
    latest: [usize; 5],
    order: Vec<usize>,
    /// Numbers the frame's sets of images, which keeps keys small.
    maps: FxHashMap<TextureSetKey, u32>,
    /// For each item of the chunk in hand, once it is needed.
    common: Vec<Option<Common>>,
    /// Each surface that has more rows than a page, with its bounds.
    oversized: Vec<(ItemId, Corners)>,
    frames: u32,
}

impl Batches {
    pub fn new(page_rows: usize) -> Self {
        Self {
            rows: ParameterRows::new(page_rows),
            blended: Vec::new(),
            casters: Casters::default(),
            visible: 0,
            batches: Vec::new(),
            index: FxHashMap::default(),
            latest: [0; 5],
            order: Vec::new(),
            maps: FxHashMap::default(),
            common: Vec::new(),
            oversized: Vec::new(),
            frames: 0,
        }
    }

    pub fn gather(&mut self, chunks: AllChunks, results: &[CullResult], viewer: &Viewer) {
        let (list, mut first_row) = (chunks.list, 0);
        self.restart(list, viewer.frustum);
        for (number, result) in (0..).zip(results) {
            let chunk = chunks.get(number);
            self.add_chunk((number, chunk), first_row, &result.entries, viewer);
            first_row += chunk.arrays.rows.len() as u32;
        }
        if !self.oversized.is_empty() {
            let all = self.oversized.iter().map(|&(it, bounds)| list.item(it).affected(bounds, 1));
            list.warnings.report(Shortfall::TooManyPoints, all);
        }

        let batches = &self.batches;
        self.order.extend((0..batches.len()).filter(|&it| !batches[it].instances.is_empty()));
        self.order.sort_unstable_by_key(|&it| {
            (batches[it].layer, batches[it].key.pipeline, batches[it].item, it)
        });
        self.blended.sort_unstable_by(|a, b| {
            let order = |it: &Blended| (it.item, it.key.pipeline.faces);
            b.distance.total_cmp(&a.distance).then(order(a).cmp(&order(b)))
        });
    }

    /// A layer's batches and their numbers, with those that share a pipeline together.
    pub fn of(&self, layer: Layer) -> impl Iterator<Item = (usize, &Batch)> {
        let all = self.order.iter().map(|&it| (it, &self.batches[it]));
        all.filter(move |(_, batch)| batch.layer == layer)
    }

    pub fn instances(&self, batch: usize) -> &[Instance] {
        &self.batches[batch].instances
    }

    fn restart(&mut self, list: &DrawList, frustum: &Frustum) {
        self.frames = (self.frames + 1) % SWEEP;
        if self.frames == 0 {
            self.batches.retain(|batch| !batch.instances.is_empty());
            self.index.clear();
            let keys = self.batches.iter().map(|batch| (batch.layer, batch.key));
            self.index.extend(keys.zip(0..));
        }
        self.batches.iter_mut().for_each(|batch| batch.instances.clear());
        self.rows.restart(list.time, &list.chunks);
        self.casters = Casters::new(list.settings.sun.direction, frustum.position);
        self.blended.clear();
        self.order.clear();
        self.maps.clear();
        self.oversized.clear();
        self.visible = 0;
    }

    /// `first_row` is the address of the chunk's own rows, if the first page has them.
    fn add_chunk(
        &mut self,
        (number, chunk): (u32, ChunkRef),
        first_row: u32,
        entries: &[Entry],
        viewer: &Viewer,
    ) {
        self.common.clear();
        self.common.resize(chunk.items.len(), None);
        let (mut shortcuts, mut taken) = ([None::<Shortcut>; SHORTCUTS], 0);
        for &Entry { index, visibility, triangles } in entries {
            let Placement { world_from_object, color, item: slot, row: own_row } =
                chunk.arrays.placements[index as usize];
            let (item, drawable) =
                (&chunk.items[slot as usize], &chunk.arrays.drawables[index as usize]);
            if visibility.has_shadow {
                self.casters.add(drawable.bounds.into(), visibility.distance);
            }
            if !visibility.is_drawn() {
                continue;
            }
            let (id, slot) = (ItemId { chunk: number, item: slot }, slot as usize);
            let Common { pipeline, maps, material } = match self.common[slot] {
                Some(known) => known,
                None => {
                    let has_rows = !chunk.arrays.rows.is_empty();
                    let new = self.common_to(item, chunk.arrays.traits[slot], has_rows, viewer);
                    *self.common[slot].insert(new)
                }
            };
            let address = match material {
                Some(row) => Some(Address { page: 0, rows: [first_row + own_row, row] }),
                None => self.rows.add(chunk.rows_of(index), item, pipeline),
            };
            let Some(Address { page, rows }) = address else {
                self.oversized.push((id, drawable.bounds));
                continue;
            };
            let instance = Instance { world_from_object, color, rows };
            let is_plain = material.is_some()
                && visibility.seen
                && item.style == Style::Solid
                && !pipeline.has(feature::BLEND);
            let like = match triangles {
                Triangles::Grid(grid) if is_plain => Some((id.item, grid, visibility.casts)),
                _ => None,
            };
            if let Some(known) =
                like.and_then(|like| shortcuts.iter().flatten().find(|it| it.like == like))
            {
                self.batches[known.opaque].instances.push(instance);
                if visibility.casts {
                    self.batches[known.shadow].instances.push(instance);
                }
                self.visible += 1;
                continue;
            }
            let key = Key { pipeline, mesh: MeshKey::new(triangles, item), maps, page };
            self.add(key, (id, item.style), instance, (visibility, &drawable.bounds), viewer);
            if let Some(like) = like {
                let [opaque, shadow] =
                    [Layer::Opaque, Layer::Shadow].map(|it| self.latest[it as usize]);
                shortcuts[taken % SHORTCUTS] = Some(Shortcut { like, opaque, shadow });
                taken += 1;
            }
        }
    }

    fn common_to(
        &mut self,
        item: &Item,
        traits: Traits,
        has_rows: bool,
        viewer: &Viewer,
    ) -> Common {
        let pipeline = material::pipeline(item, traits, viewer.features);
        let maps = pipeline.has(feature::MAPS).then(|| {
            let next = self.maps.len() as u32;
            *self.maps.entry(TextureSetKey::of(&item.appearance)).or_insert(next)
        });
        let in_place = has_rows && self.rows.has_chunks();
        let address = in_place.then(|| self.rows.add(&[], item, pipeline)).flatten();
        Common { pipeline, maps, material: address.filter(|it| it.page == 0).map(|it| it.rows[1]) }
    }

    #[inline(always)]
    fn add(
        &mut self,
        key: Key,
        (item, style): (ItemId, Style),
        instance: Instance,
        (visibility, bounds): (Visibility, &Corners),
        viewer: &Viewer,
    ) {
        let pipeline = key.pipeline;
        // The sun sees the same triangles as the eyes, or a surface would shade itself.
        if visibility.casts {
            let pipeline = material::shadow_pipeline(pipeline);
            let maps = key.maps.filter(|_| pipeline.has(feature::MAPS));
            self.push(Layer::Shadow, Key { pipeline, maps, ..key }, item, instance);
        }
        if !visibility.seen {
            return;
        }
        self.visible += 1;
        if style == Style::Revealed {
            let pipeline =
                PipelineKey { technique: Technique::Faint, features: feature::BLEND, ..pipeline };
            self.push(Layer::Faint, Key { pipeline, maps: None, ..key }, item, instance);
        }
        match style {
            Style::Wireframe => self.push(Layer::Wire, key, item, instance),
            _ if pipeline.has(feature::BLEND) => {
                self.blend(key, item, instance, *bounds, viewer.frustum)
            }
            Style::Revealed => self.push(Layer::Revealed, key, item, instance),
            _ => self.push(Layer::Opaque, key, item, instance),
        }
    }

    #[inline(always)]
    fn push(&mut self, layer: Layer, key: Key, item: ItemId, instance: Instance) {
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
    fn blend(
        &mut self,
        key: Key,
        item: ItemId,
        instance: Instance,
        bounds: Corners,
        frustum: &Frustum,
    ) {
        let distance = bounds.min.midpoint(bounds.max).distance(frustum.position.into());
        let sides = [Faces::Back, Faces::Front];
        for &faces in &sides[usize::from(key.pipeline.faces != Faces::Both)..] {
            let key = Key { pipeline: PipelineKey { faces, ..key.pipeline }, ..key };
            self.blended.push(Blended { distance, key, item, instance });
        }
    }
}
