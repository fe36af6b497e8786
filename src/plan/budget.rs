//! Holds a frame to its budget of work, by drawing its heaviest surfaces coarser.
//!
//! Each surface is allowed the same work for its size on screen, and the allowance is the highest
//! that the budget covers. Those that ask for less, as ordinary objects do, are untouched. Nothing
//! here depends on time, so once models have their levels, a view always gives the same picture.

use super::Capabilities;
use super::chunks::{Chunks, SurfaceId};
use super::cull::{self, CullResult, Entry, Pass};
use super::frustum::Frustum;
use super::triangles::Triangles;
use crate::profile::zone;
use crate::scene::chunk::Chunk;
use crate::scene::warnings::{Shortfall, Warnings};

const PASSES: [Pass; 2] = [Pass::Eyes, Pass::Shadows];

/// The least that a surface's width over its distance counts for. The most is 1.
const LEAST_SIZE: f32 = 1.0 / 256.0;

/// What [`Options::budget`](super::Options::budget) is when it is not given. It is a guard against
/// frames that take seconds, and far above what fits in a headset's.
pub(super) fn default_for(gpu: Capabilities) -> u64 {
    if gpu.software { 8_000_000 } else { 64_000_000 }
}

/// What one surface asks of a frame.
struct Demand {
    id: SurfaceId,
    /// For each pass that draws it.
    triangles: [Option<Triangles>; 2],
    /// Of one vertex in one pass. A wireframe has its surface's, so they get the same triangles.
    cost: u32,
    passes: u32,
    size: f32,
    /// In vertices, in its finer pass: what it asked for, what it has now, and its coarsest.
    asked: u32,
    vertices: u32,
    least: u32,
}

impl Demand {
    fn work(&self, vertices: u32) -> u64 {
        u64::from(vertices) * u64::from(self.cost) * u64::from(self.passes)
    }

    fn allowed(&self, allowance: f32) -> u32 {
        ((allowance * self.size / self.cost as f32) as u32).max(self.least).min(self.vertices)
    }

    /// The triangles of its first pass, within so many vertices.
    fn within(&self, most: u32, chunk: &Chunk, result: &CullResult) -> Triangles {
        let first = self.triangles[0].or(self.triangles[1]).unwrap_or(Triangles::NONE);
        let item = chunk.drawables[self.id.index as usize].item;
        first.within(most, result.common[item as usize].levels())
    }

    fn count(&mut self, chunk: &Chunk, result: &CullResult) {
        self.vertices = self.triangles.iter().flatten().map(|it| it.vertices()).max().unwrap_or(0);
        self.least = self.within(0, chunk, result).vertices();
    }
}

/// Keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct Budget {
    demands: Vec<Demand>,
}

impl Budget {
    /// Changes the entries until they are no more than `most` work, if they are.
    pub fn enforce(
        &mut self,
        most: u64,
        (chunks, results): (Chunks, &mut [CullResult]),
        frustum: &Frustum,
        warnings: Option<&Warnings>,
    ) {
        if cull::all_work(results) <= most {
            return;
        }
        zone!("budget");
        self.demands.clear();
        for (number, (chunk, result)) in (0..).zip(chunks.iter().zip(&*results)) {
            self.gather(number, chunk, result, frustum);
        }
        let kept = keep_affordable(&mut self.demands, most);
        self.demands[kept..].sort_unstable_by_key(|demand| demand.id);
        report(Shortfall::LeftOut, self.demands[kept..].iter(), chunks, warnings);
        self.demands.truncate(kept);

        // Faces that the tolerance does not need go first, since their loss cannot be seen.
        let allowance = highest_allowance(&self.demands, most);
        for demand in self.demands.iter_mut().filter(|it| it.allowed(allowance) < it.vertices) {
            let SurfaceId { chunk, index } = demand.id;
            let (result, chunk) = (&results[chunk as usize], chunks.get(chunk));
            let (_, _, lod_inputs) = chunk.get(index);
            for (triangles, pass) in demand.triangles.iter_mut().zip(&result.passes) {
                if let (Some(Triangles::Grid(grid)), Some(detail)) = (triangles, lod_inputs.detail)
                {
                    *grid = detail
                        .needed_grid(pass.choices[index as usize].tolerance / lod_inputs.stretch);
                }
            }
            demand.count(chunk, result);
        }

        let allowance = highest_allowance(&self.demands, most);
        results.iter_mut().flat_map(|result| &mut result.passes).for_each(|pass| pass.clear());
        for demand in &mut self.demands {
            let SurfaceId { chunk, index } = demand.id;
            let (result, chunk) = (&mut results[chunk as usize], chunks.get(chunk));
            // The sun must see the same coarse triangles as the eyes, or a surface would shade itself.
            let allowed = demand.allowed(allowance);
            let coarse = (allowed < demand.vertices).then(|| demand.within(allowed, chunk, result));
            demand.vertices = coarse.map_or(demand.vertices, Triangles::vertices);
            for (pass, own) in PASSES.into_iter().zip(demand.triangles) {
                own.into_iter()
                    .for_each(|own| result.add_as(chunk, pass, index, coarse.unwrap_or(own)));
            }
        }
        let coarser = self.demands.iter().filter(|demand| demand.vertices < demand.asked);
        report(Shortfall::Coarser, coarser, chunks, warnings);
    }

    fn gather(&mut self, number: u32, chunk: &Chunk, result: &CullResult, frustum: &Frustum) {
        let mut entries = result.passes.each_ref().map(|pass| pass.entries.iter().peekable());
        for index in 0..chunk.drawables.len() as u32 {
            let triangles = PASSES.map(|pass| {
                entries[pass as usize].next_if(|entry: &&Entry| entry.index == index)?;
                Some(result.choice(pass, index, chunk).1)
            });
            let (_, drawable, lod_inputs) = chunk.get(index);
            let cost = result.common[drawable.item as usize].cost;
            let [seen, casts] = triangles.map(|it| u32::from(it.is_some()));
            if seen + casts == 0 {
                continue;
            }
            let extent = (drawable.bounds.max - drawable.bounds.min).max_element();
            let size = extent / frustum.distance(drawable.bounds);
            let demand = self.demands.push_mut(Demand {
                id: SurfaceId { chunk: number, index },
                triangles,
                cost: cost.with_form(lod_inputs.cost),
                passes: cost.draws * seen + casts,
                size: if size < 1.0 { size.max(LEAST_SIZE) } else { 1.0 },
                asked: 0,
                vertices: 0,
                least: 0,
            });
            demand.count(chunk, result);
            demand.asked = demand.vertices;
        }
    }
}

/// Moves to the end those that must be left out, and says how many come before them.
///
/// That is none, unless the surfaces are too much even at their coarsest. Those that show least for
/// their work then go, and a quarter of the budget is left for the detail of the rest.
fn keep_affordable(demands: &mut [Demand], most: u64) -> usize {
    if demands.iter().map(|demand| demand.work(demand.least)).sum::<u64>() <= most {
        return demands.len();
    }
    let expense = |demand: &Demand| demand.least as f32 * demand.cost as f32 / demand.size;
    demands.sort_unstable_by(|a, b| expense(a).total_cmp(&expense(b)).then(a.id.cmp(&b.id)));
    let mut spent = 0;
    let fits = |demand: &&Demand| {
        spent += demand.work(demand.least);
        spent <= most - most / 4
    };
    let kept = demands.iter().take_while(fits).count();
    demands[..kept].sort_unstable_by_key(|demand| demand.id);
    kept
}

/// The most work in one pass that a surface of size 1 can be allowed. It is a power of two, or
/// zero, so that it seldom changes as the view moves.
fn highest_allowance(demands: &[Demand], most: u64) -> f32 {
    let allowances: [f32; 64] =
        std::array::from_fn(|power| if power == 0 { 0.0 } else { (1u64 << power) as f32 });
    let work = |allowance| demands.iter().map(|it| it.work(it.allowed(allowance))).sum::<u64>();
    allowances[allowances[1..].partition_point(|&allowance| work(allowance) <= most)]
}

fn report<'a>(
    shortfall: Shortfall,
    demands: impl Iterator<Item = &'a Demand>,
    chunks: Chunks,
    warnings: Option<&Warnings>,
) {
    let affected = |demand: &Demand| {
        let (item, drawable, _) = chunks.get(demand.id.chunk).get(demand.id.index);
        item.affected(drawable.bounds, demand.work(demand.asked))
    };
    if let Some(warnings) = warnings {
        warnings.report(shortfall, demands.map(affected));
    }
}
