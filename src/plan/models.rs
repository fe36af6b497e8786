//! Makes the levels of detail of each mesh in the background, and keeps them while it lasts.

use super::levels::{FEWEST, Level, Source};
use crate::geometry::Mesh;
use crate::jobs::{Jobs, Queue, Task};
use crate::profile::zone;
use crate::scene::{Item, ModelPart};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// A program may replace a mesh in every frame, so one that it has added must last this many.
const PROBATION: u32 = 30;

/// From fine to coarse.
pub(super) type Levels = Arc<[Level]>;

enum Stage {
    /// With the frames that it has lasted.
    OnProbation(u32),
    Making(Task<Levels>),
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
    /// By the address of the mesh, and whether it is bent.
    all: FxHashMap<(usize, bool), Entry>,
    /// Changes whenever the levels of some mesh do.
    pub generation: u64,
}

impl Models {
    /// Takes the levels that are ready, and forgets those of meshes that are gone.
    pub fn begin_frame(&mut self, jobs: &Jobs, wait: bool) {
        self.all.retain(|&(_, is_bent), entry| {
            let is_alive = entry.mesh.strong_count() > 0;
            if let Stage::OnProbation(frames) = &mut entry.stage {
                *frames += 1;
            }
            self.generation += u64::from(is_alive && entry.advance(is_bent, jobs, wait));
            is_alive
        });
    }

    /// How many meshes are being simplified.
    pub fn waiting(&self) -> usize {
        self.all.values().filter(|entry| matches!(entry.stage, Stage::Making(_))).count()
    }

    /// The levels that an item's mesh has so far.
    pub fn levels(&mut self, item: &Item, jobs: &Jobs, wait: bool) -> Option<Levels> {
        let mesh = item.mesh.as_ref().filter(|mesh| mesh.triangles.len() > FEWEST)?;
        let is_bent = item.form.is_bent();
        let entry = self.all.entry((Arc::as_ptr(mesh).addr(), is_bent)).or_insert_with(|| {
            let (part, is_added) = (item.model_part(), item.appearance.is_urgent);
            // Until then, a model that has been subdivided is drawn as it was before that.
            let original = part.map(|part| &part.original).filter(|it| !Arc::ptr_eq(it, mesh));
            let stand_in =
                |it: &Arc<Mesh>| [Level { mesh: it.clone(), error: 0.0, step: 0.0 }].into();
            let mut entry = Entry {
                mesh: Arc::downgrade(mesh),
                part: part.map(Arc::downgrade),
                stage: Stage::OnProbation(if is_added { 0 } else { PROBATION }),
                levels: original.filter(|_| !is_added).map(stand_in),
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
        if matches!(self.stage, Stage::OnProbation(frames) if wait || frames >= PROBATION)
            && let Some(mesh) = self.mesh.upgrade()
        {
            let part = self.part.as_ref().and_then(Weak::upgrade);
            self.stage =
                Stage::Making(jobs.spawn(Queue::Assets, move || make(mesh, part, is_bent)));
        }
        let Stage::Making(task) = &mut self.stage else { return false };
        let Some(levels) = task.get(wait) else { return false };
        (self.levels, self.stage) = (levels.clone().ok(), Stage::Ready);
        true
    }
}

fn make(mesh: Arc<Mesh>, part: Option<Arc<ModelPart>>, is_bent: bool) -> Levels {
    zone!("simplify a model");
    let triangles = mesh.triangles.len();
    let (bounds, has_neighbours, original) = match part {
        Some(part) => (part.bounds, part.has_neighbours, part.original.clone()),
        None => (mesh.bounds(), false, mesh),
    };
    Source { original, bounds, has_neighbours, is_bent, triangles }.levels().into()
}
