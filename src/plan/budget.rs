//! Holds a frame to its budget of work, by drawing its heaviest surfaces coarser.
//!
//! Each surface is allowed the same work for its size on screen, and the allowance is the highest
//! that the budget covers. Those that ask for less, as ordinary objects do, are untouched. Nothing
//! here depends on time, so the same view always gives the same picture.

use super::Capabilities;
use super::cull::{CullResult, Entry, Triangles};
use super::material::VertexCost;
use super::visibility::Viewer;
use crate::profile::zone;
use crate::scene::chunk::AllChunks;
use crate::scene::warnings::Shortfall;

/// The least that a surface's width over its distance counts for. The most is 1.
const LEAST_SIZE: f32 = 1.0 / 256.0;

/// What [`Options::budget`](super::Options::budget) is when it is not given. It is a guard against
/// frames that take seconds, and far above what fits in a headset's.
pub(super) fn default_for(gpu: Capabilities) -> u64 {
    if gpu.software { 8_000_000 } else { 64_000_000 }
}

/// What one surface asks of a frame.
struct Demand {
    /// Which chunk it is in, and where.
    place: [u32; 2],
    /// Of one vertex in one pass. A wireframe has its surface's, so they get the same triangles.
    cost: u32,
    passes: u32,
    size: f32,
    /// In vertices: what it asked for, what it has now, and its coarsest.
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

    fn entry<'a>(&self, results: &'a mut [CullResult]) -> &'a mut Entry {
        &mut results[self.place[0] as usize].entries[self.place[1] as usize]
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
        chunks: AllChunks,
        viewer: &Viewer,
        results: &mut [CullResult],
    ) {
        if results.iter().map(|result| result.work).sum::<u64>() <= most {
            return;
        }
        zone!("budget");
        self.gather(chunks, results);
        let kept = keep_affordable(&mut self.demands, most);
        for demand in &self.demands[kept..] {
            let visibility = &mut demand.entry(results).visibility;
            (visibility.seen, visibility.casts) = (false, false);
        }
        self.demands[kept..].sort_unstable_by_key(|demand| demand.place);
        report(Shortfall::LeftOut, self.demands[kept..].iter(), chunks, results);
        self.demands.truncate(kept);

        // Faces that the tolerance does not need go first, since their loss cannot be seen.
        let allowance = highest_allowance(&self.demands, most);
        for demand in self.demands.iter_mut().filter(|it| it.allowed(allowance) < it.vertices) {
            let entry = demand.entry(results);
            let (_, subject) = chunks.get(demand.place[0]).get(entry.index);
            if let (Triangles::Grid(_), Some(detail)) = (entry.triangles, subject.detail) {
                let tolerance = viewer.tolerance_at(entry.visibility.distance) / subject.stretch;
                entry.triangles = Triangles::Grid(detail.needed_grid(tolerance));
                demand.vertices = entry.triangles.vertices();
                demand.least = entry.triangles.coarsest().vertices();
            }
        }
        let allowance = highest_allowance(&self.demands, most);
        for demand in &mut self.demands {
            let triangles = &mut demand.entry(results).triangles;
            *triangles = triangles.within(demand.allowed(allowance));
            demand.vertices = triangles.vertices();
        }
        let coarser = self.demands.iter().filter(|demand| demand.vertices < demand.asked);
        report(Shortfall::Coarser, coarser, chunks, results);
    }

    fn gather(&mut self, chunks: AllChunks, results: &[CullResult]) {
        self.demands.clear();
        for (number, result) in (0..).zip(results) {
            let drawn = (0..).zip(&result.entries).filter(|(_, it)| it.visibility.is_drawn());
            self.demands.extend(drawn.map(|(place, entry)| {
                let chunk = chunks.get(number);
                let (item, drawable) = chunk.get(entry.index);
                let traits = chunk.arrays.traits[drawable.item as usize];
                let load = VertexCost::of(item, traits).with_form(drawable.cost);
                let extent = (drawable.bounds.max - drawable.bounds.min).max_element();
                let size = extent / entry.visibility.distance;
                Demand {
                    place: [number, place],
                    cost: load.cost,
                    passes: load.passes(entry.visibility),
                    size: if size < 1.0 { size.max(LEAST_SIZE) } else { 1.0 },
                    asked: entry.triangles.vertices(),
                    vertices: entry.triangles.vertices(),
                    least: entry.triangles.coarsest().vertices(),
                }
            }));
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
    demands.sort_unstable_by(|a, b| expense(a).total_cmp(&expense(b)).then(a.place.cmp(&b.place)));
    let mut spent = 0;
    let fits = |demand: &&Demand| {
        spent += demand.work(demand.least);
        spent <= most - most / 4
    };
    let kept = demands.iter().take_while(fits).count();
    demands[..kept].sort_unstable_by_key(|demand| demand.place);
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
    chunks: AllChunks,
    results: &mut [CullResult],
) {
    let affected = |demand: &Demand| {
        let (item, subject) = chunks.get(demand.place[0]).get(demand.entry(results).index);
        item.affected(subject.bounds, demand.work(demand.asked))
    };
    chunks.list.warnings.report(shortfall, demands.map(affected));
}
