//! Makes the levels of detail of each mesh in the background, and keeps them while it lasts.

use super::levels::{FEWEST, Level, LevelSource};
use crate::geometry::{Mesh, ModelMesh, subdivide};
use crate::jobs::{Jobs, Queue, Task};
use crate::profile::zone;
use crate::scene::{Item, ModelPart, Style};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// A program may replace a mesh in every frame, so one of its own must last this many before
/// it is simplified.
const DELAY: u32 = 30;
/// So must a model of more triangles than this, if frames wait: one picture is quicker without.
const LARGE: usize = 100_000;

/// From fine to coarse.
pub(super) type Levels = Arc<[Level]>;

enum Stage {
    /// With the frames that it has lasted.
    Delayed(u32),
    Making(Task<Option<Levels>>),
    Ready,
}

struct Entry {
    /// Keeps its address from being given to another.
    mesh: Weak<Mesh>,
    part: Option<Weak<ModelPart>>,
    stage: Stage,
    levels: Option<Levels>,
}

#[derive(Default)]
pub(super) struct Models {
    /// By the address of the mesh, whether it is bent, and whether it is a model's part.
    all: FxHashMap<(usize, bool, bool), Entry>,
    /// Changes whenever the levels of some mesh do.
    pub generation: u64,
}

impl Models {
    /// Takes the levels that are ready, and forgets those of meshes that are gone.
    pub fn begin_frame(&mut self, jobs: &Jobs, wait: bool) {
        self.all.retain(|&(_, is_bent, _), entry| {
            let is_alive = entry.mesh.strong_count() > 0;
            if let Stage::Delayed(frames) = &mut entry.stage {
                *frames += 1;
            }
            self.generation += u64::from(is_alive && entry.advance(is_bent, jobs, wait));
            is_alive
        });
    }

    /// Starts on all that are being delayed, for a frame that is too much work without their levels.
    /// Says whether any have been made already.
    pub fn end_delays(&mut self, jobs: &Jobs, wait: bool) -> bool {
        let before = self.generation;
        for (&(_, is_bent, _), entry) in &mut self.all {
            if let Stage::Delayed(frames) = &mut entry.stage {
                *frames = DELAY;
                self.generation += u64::from(entry.advance(is_bent, jobs, wait));
            }
        }
        self.generation != before
    }

    /// How many meshes are being simplified.
    pub fn waiting(&self) -> usize {
        self.all.values().filter(|entry| matches!(entry.stage, Stage::Making(_))).count()
    }

    /// The levels that an item's mesh has so far.
    pub fn levels(&mut self, item: &Item, jobs: &Jobs, wait: bool) -> Option<Levels> {
        let (mesh, part, is_bent) = (item.mesh.as_ref()?, item.model_part(), item.form.is_bent());
        let has_seams = is_bent && part.is_some_and(|it| it.has_neighbours);
        if mesh.triangles.len() <= FEWEST && !has_seams || item.style == Style::Layered {
            return None;
        }
        let key = (Arc::as_ptr(mesh).addr(), is_bent, part.is_some());
        let entry = self.all.entry(key).or_insert_with(|| {
            let is_worth_it = |part: &Arc<ModelPart>| {
                !item.appearance.is_urgent && (!wait || part.original.triangles.len() <= LARGE)
            };
            // Until it has levels, a budget can draw a model as it was before it was subdivided.
            let original =
                part.map(|part| &part.original).filter(|it| !Arc::ptr_eq(&it.mesh, mesh));
            let stand_in = |it: &ModelMesh| {
                [Level { mesh: it.clone(), error: f32::INFINITY, step: 0.0 }].into()
            };
            let mut entry = Entry {
                mesh: Arc::downgrade(mesh),
                part: part.map(Arc::downgrade),
                stage: Stage::Delayed(if part.is_some_and(is_worth_it) { DELAY } else { 0 }),
                levels: original.map(stand_in),
            };
            entry.advance(is_bent, jobs, wait);
            entry
        });
        entry.levels.clone()
    }
}

impl Entry {
    /// Says whether its levels have changed.
    fn advance(&mut self, is_bent: bool, jobs: &Jobs, wait: bool) -> bool {
        if matches!(self.stage, Stage::Delayed(DELAY..)) {
            // A job that kept the mesh alive could never be called off.
            let (mesh, part) = (self.mesh.clone(), self.part.clone());
            let make =
                move || Some(make(mesh.upgrade()?, part.and_then(|it| it.upgrade()), is_bent));
            self.stage = Stage::Making(jobs.spawn(Queue::Assets, make));
        }
        let Stage::Making(task) = &mut self.stage else { return false };
        let Some(levels) = task.get(wait) else { return false };
        (self.levels, self.stage) = (levels.clone().ok().flatten(), Stage::Ready);
        true
    }
}

fn make(mesh: Arc<Mesh>, part: Option<Arc<ModelPart>>, is_bent: bool) -> Levels {
    zone!("simplify a model");
    let triangles = mesh.triangles.len();
    let is_thickened = part.as_ref().is_some_and(|part| part.is_thickened);
    let (bounds, has_neighbours, widest_face, original) = match part {
        Some(part) => (part.bounds, part.has_neighbours, part.widest_face, part.original.clone()),
        None => (mesh.bounds(), false, subdivide::widest_face(&mesh), mesh.into()),
    };
    LevelSource { original, bounds, has_neighbours, widest_face, is_bent, is_thickened, triangles }
        .levels()
        .into()
}
