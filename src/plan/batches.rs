//! Groups what each pass draws into instanced draws.

use super::blending::Blending;
use super::chunks::{Chunks, SurfaceId};
use super::common::Common;
use super::cull::{CullResult, Entry, Pass};
use super::frustum::Frustum;
use super::instance::Instance;
use super::material;
use super::mesh::MeshKey;
use super::pages::Slot;
use super::pipeline::{PipelineKey, Technique, feature};
use super::triangles::Triangles;
use crate::scene::warnings::{Shortfall, Warnings};
use crate::scene::{Item, Style};
use rustc_hash::{FxHashMap, FxHashSet};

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
    pub maps: Option<u64>,
    /// Of the parameter rows.
    pub page: u32,
}

pub(super) struct Batch {
    pub layer: Layer,
    pub key: Key,
    /// Its first surface, which has its mesh and its images.
    pub first: SurfaceId,
    pub instances: Vec<Instance>,
}

impl Batch {
    #[inline(always)]
    fn push(&mut self, id: SurfaceId, instance: Instance) {
        if self.instances.is_empty() {
            self.first = id;
        }
        self.instances.push(instance);
    }
}

/// Batches that go unused are forgotten once in this many frames.
const SWEEP: u32 = 1024;

/// Keeps its memory, and the numbers of its batches, from frame to frame.
#[derive(Default)]
pub(super) struct Batches {
    pub blending: Blending,
    pub visible: usize,
    /// Pipelines that a later frame may well want, and that no earlier plan has named so.
    pub likely: Vec<PipelineKey>,
    predicted: FxHashSet<PipelineKey>,
    batches: Vec<Batch>,
    index: FxHashMap<(Layer, Key), u32>,
    order: Vec<usize>,
    /// Each surface that has more rows than a page.
    oversized: Vec<SurfaceId>,
    frames: u32,
}

impl Batches {
    /// Empties them. If it forgets some, the rest get new numbers, and it says so.
    pub fn restart(&mut self) -> bool {
        self.frames = (self.frames + 1) % SWEEP;
        let before = self.batches.len();
        self.batches.retain(|batch| self.frames != 0 || !batch.instances.is_empty());
        let is_renumbered = self.batches.len() < before;
        if is_renumbered {
            self.index.clear();
            let keys = self.batches.iter().map(|batch| (batch.layer, batch.key));
            self.index.extend(keys.zip(0..));
        }
        self.batches.iter_mut().for_each(|batch| batch.instances.clear());
        self.likely.clear();
        self.order.clear();
        self.oversized.clear();
        self.visible = 0;
        is_renumbered
    }

    pub fn gather(
        &mut self,
        (chunks, results): (Chunks, &mut [CullResult]),
        slots: &[Slot],
        frustum: &Frustum,
        warnings: &Warnings,
    ) {
        for (number, result) in (0..).zip(results) {
            for pass in [Pass::Eyes, Pass::Shadows] {
                let entries = std::mem::take(&mut result.passes[pass as usize].entries);
                for &Entry { index, batch, instance } in &entries {
                    let id = SurfaceId { chunk: number, index };
                    match self.batches.get_mut(batch as usize) {
                        Some(known) => known.push(id, instance),
                        None => {
                            self.look_up((chunks, result), (pass, id, instance), slots, frustum)
                        }
                    }
                }
                self.visible += if pass == Pass::Eyes { entries.len() } else { 0 };
                result.passes[pass as usize].entries = entries;
            }
        }
        if !self.oversized.is_empty() {
            let affected = |id: &SurfaceId| {
                let (item, drawable, _) = chunks.get(id.chunk).get(id.index);
                item.affected(drawable.bounds, 1)
            };
            self.oversized.dedup();
            warnings.report(Shortfall::TooManyPoints, self.oversized.iter().map(affected));
        }

        let batches = &self.batches;
        self.order.extend((0..batches.len()).filter(|&it| !batches[it].instances.is_empty()));
        self.order.sort_unstable_by_key(|&it| {
            (batches[it].layer, batches[it].key.pipeline, batches[it].first)
        });
        self.blending.sort(chunks);
    }

    /// A layer's batches and their numbers, with those that share a pipeline together.
    pub fn of(&self, layer: Layer) -> impl Iterator<Item = (usize, &Batch)> {
        let all = self.order.iter().map(|&it| (it, &self.batches[it]));
        all.filter(move |(_, batch)| batch.layer == layer)
    }

    pub fn instances(&self, batch: usize) -> &[Instance] {
        &self.batches[batch].instances
    }

    /// Adds a surface whose batch is not known. It is noted for the next frame, if there is just one.
    #[inline(never)]
    fn look_up(
        &mut self,
        (chunks, result): (Chunks, &mut CullResult),
        (pass, id, instance): (Pass, SurfaceId, Instance),
        slots: &[Slot],
        frustum: &Frustum,
    ) {
        let chunk = chunks.get(id.chunk);
        let ((item, _, lod_inputs), (common, triangles)) =
            (chunk.get(id.index), result.choice(pass, id.index, chunk));
        let is_copy = common.state.lacks_frames && matches!(triangles, Triangles::Grid(_));
        let found = match is_copy {
            true => result.framed.find(id.index, slots),
            false => common.state.page.map(|page| (page, instance)),
        };
        let Some((page, instance)) = found else { return self.oversized.push(id) };
        let key @ Key { pipeline, .. } = common.key(item, triangles, page);
        let before = self.batches.len();

        let mut only = None;
        if pass == Pass::Shadows {
            let pipeline = material::shadow_pipeline(pipeline);
            let maps = key.maps.filter(|_| pipeline.has(feature::SAMPLES));
            only = Some(self.push(Layer::Shadow, Key { pipeline, maps, ..key }, id, instance));
        } else if item.style == Style::Wireframe {
            only = Some(self.push(Layer::Wire, key, id, instance));
        } else {
            if item.style == Style::Revealed {
                let (technique, features) =
                    (Technique::Faint, feature::BLEND | pipeline.features & feature::POSE);
                let pipeline = PipelineKey { technique, features, ..pipeline };
                let maps = key.maps.filter(|_| pipeline.has(feature::SAMPLES));
                self.push(Layer::Faint, Key { pipeline, maps, ..key }, id, instance);
            }
            if pipeline.has(feature::BLEND) {
                if let Some(pipeline) = material::solid_part(item, pipeline) {
                    self.push(Layer::Opaque, Key { pipeline, ..key }, id, instance);
                }
                self.blending.add(chunks, frustum.position.into(), (key, id, instance));
            } else if item.style == Style::Revealed {
                self.push(Layer::Revealed, key, id, instance);
            } else {
                only = Some(self.push(Layer::Opaque, key, id, instance));
            }
        }
        if only.is_some() && self.batches.len() > before || pipeline.has(feature::BLEND) {
            self.predict(
                pass,
                (item, common),
                lod_inputs.detail.is_some_and(|it| it.may_be_strip()),
            );
        }
        if let Some(batch) = only.filter(|_| !is_copy) {
            result.passes[pass as usize].choices[id.index as usize].batch = batch;
        }
    }

    /// Gives the number of the batch.
    fn push(&mut self, layer: Layer, key: Key, id: SurfaceId, instance: Instance) -> u32 {
        let number = *self.index.entry((layer, key)).or_insert_with(|| {
            self.batches.push(Batch { layer, key, first: id, instances: Vec::new() });
            self.batches.len() as u32 - 1
        });
        self.batches[number as usize].push(id, instance);
        number
    }

    /// A tube changes between a strip and rings as the viewer walks, and anyone may give one of the
    /// document's objects a deformer.
    fn predict(&mut self, pass: Pass, (item, common): (&Item, &Common), is_tube: bool) {
        let is_tube = is_tube && common.strips.is_some();
        let tubes = [true, false].map(|as_strip| is_tube.then(|| common.pipeline(as_strip)));
        let deformed = item.object.as_ref().map(|_| common.pipeline(false).for_any_stack());
        for seen in tubes.into_iter().chain([deformed]).flatten().filter(|it| it.program == 0) {
            let key = if pass == Pass::Eyes { seen } else { material::shadow_pipeline(seen) };
            self.likely.extend(self.predicted.insert(key).then_some(key));
        }
    }
}
