//! Trades quality for time when frames run late, and back again.

use super::Quality;
use std::time::Duration;

/// Tolerance as a multiple of the best, fine shadows, and resolution: detail goes first.
const STEPS: [(f32, bool, f32); 7] = [
    (1.0, true, 1.0),
    (2.0, true, 1.0),
    (2.0, false, 1.0),
    (2.0, false, 0.85),
    (2.0, false, 0.72),
    (2.0, false, 0.6),
    (2.0, false, 0.5),
];
/// So many late frames in a row are a trend, where fewer may be a hitch.
const LATE_FRAMES: u32 = 3;
/// No step costs more than half as much again as the one below it.
const SPARE: f32 = 0.62;
/// Jagged edges are ugly, so multisampling goes only past this load at the last step. That about
/// halves the load, and it comes back below the second.
const JAGGED_LOADS: [f32; 2] = [2.5, 0.9];
const LEAST_WAIT: u32 = 30;

/// Chooses a [`Quality`] that keeps frames within a budget, at no less than half the resolution.
#[derive(Clone, Debug, Default)]
pub struct AdaptiveQuality {
    step: usize,
    jagged: bool,
    late: u32,
    early: u32,
    /// How often in a row a step up was soon taken back. Each time doubles the wait for the next.
    reversals: u32,
    since_rise: Option<u32>,
}

impl AdaptiveQuality {
    /// Notes how long a frame's work took, less any wait for the display, and gives the quality for
    /// the next.
    pub fn observe(&mut self, work: Duration, budget: Duration) -> Quality {
        self.observe_load(work.div_duration_f32(budget))
    }

    /// The same, for a frame in which the CPU and the GPU work side by side.
    pub fn observe_each(&mut self, cpu: Duration, gpu: Duration, budget: Duration) -> Quality {
        // A GPU that keeps up with a late CPU would gain nothing by drawing less.
        let gpu_load = gpu.div_duration_f32(budget.max(cpu));
        // Only detail costs the CPU anything, so it can take that step and hold it, and no other.
        let most = [2.0, 1.0].get(self.step).copied().unwrap_or(0.0);
        self.observe_load(gpu_load.max(cpu.div_duration_f32(budget).min(most)))
    }

    fn observe_load(&mut self, load: f32) -> Quality {
        let spare = if self.jagged { JAGGED_LOADS[1] } else { SPARE };
        let most = if self.step == STEPS.len() - 1 { JAGGED_LOADS[0] } else { 1.0 };
        self.late = if load > most { self.late + 1 } else { 0 };
        self.early = if load < spare { self.early.saturating_add(1) } else { 0 };
        self.since_rise = self.since_rise.map(|frames| frames + 1);
        if self.since_rise.take_if(|frames| *frames >= LEAST_WAIT).is_some() {
            self.reversals = 0;
        }
        if self.late >= LATE_FRAMES {
            self.jagged = self.step == STEPS.len() - 1;
            self.step = (self.step + if load > 2.0 { 2 } else { 1 }).min(STEPS.len() - 1);
            self.reversals = (self.reversals + u32::from(self.since_rise.take().is_some())).min(6);
            self.late = 0;
        } else if self.early >= LEAST_WAIT << self.reversals && self.step > 0 {
            self.step -= usize::from(!std::mem::take(&mut self.jagged));
            (self.early, self.since_rise) = (0, Some(0));
        }
        self.quality()
    }

    /// Goes straight to the last step, where many late frames would lead.
    pub fn expect_late_frames(&mut self) -> Quality {
        self.step = STEPS.len() - 1;
        self.quality()
    }

    fn quality(&self) -> Quality {
        let (coarseness, fine_shadows, resolution) = STEPS[self.step];
        Quality {
            tolerance: Quality::default().tolerance * coarseness,
            fine_shadows,
            resolution,
            smooth_edges: !self.jagged,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality after each of `frames` frames, whose load follows from the quality before.
    fn run(
        adaptive: &mut AdaptiveQuality,
        frames: usize,
        load: impl Fn(Quality) -> f32,
    ) -> Vec<Quality> {
        let budget = Duration::from_millis(10);
        let mut quality = adaptive.observe(budget, budget);
        let mut next = |_| {
            quality = adaptive.observe(budget.mul_f32(load(quality)), budget);
            quality
        };
        (0..frames).map(&mut next).collect()
    }

    #[test]
    fn detail_gives_way_then_shadows_then_resolution_and_all_come_back() {
        let mut adaptive = AdaptiveQuality::default();
        let falling = run(&mut adaptive, 40, |_| 1.5);
        let first = |gone: fn(&Quality) -> bool| falling.iter().position(gone).unwrap();
        assert!(first(|it| it.tolerance > 0.3) < first(|it| !it.fine_shadows));
        assert!(first(|it| !it.fine_shadows) < first(|it| it.resolution < 1.0));
        assert_eq!(falling[39].resolution, 0.5);
        assert_eq!(run(&mut adaptive, 200, |_| 0.2)[199], Quality::default());
    }

    #[test]
    fn multisampling_goes_last_and_only_when_frames_are_very_late() {
        let mut adaptive = AdaptiveQuality::default();
        assert!(run(&mut adaptive, 100, |_| 2.0).iter().all(|it| it.smooth_edges));
        let slow = run(&mut adaptive, 200, |it| if it.smooth_edges { 3.0 } else { 1.5 });
        assert!(slow[5..].iter().all(|it| !it.smooth_edges && it.resolution == 0.5));
        assert_eq!(run(&mut adaptive, 300, |_| 0.2)[299], Quality::default());
    }

    #[test]
    fn expecting_late_frames_starts_where_they_would_end_and_is_not_for_good() {
        let mut adaptive = AdaptiveQuality::default();
        let settled = run(&mut AdaptiveQuality::default(), 40, |_| 1.5)[39];
        assert_eq!(adaptive.expect_late_frames(), settled);
        assert_eq!(run(&mut adaptive, 200, |_| 0.2)[199], Quality::default());
    }

    #[test]
    fn a_late_cpu_costs_detail_and_only_a_later_gpu_costs_more() {
        let mut adaptive = AdaptiveQuality::default();
        let mut settle = |cpu, gpu| {
            let [cpu, gpu, budget] = [cpu, gpu, 10].map(Duration::from_millis);
            let seen: Vec<_> = (0..400).map(|_| adaptive.observe_each(cpu, gpu, budget)).collect();
            assert!(seen[300..].iter().all(|it| *it == seen[399]), "it has not settled");
            seen[399]
        };
        let best = Quality::default();
        let coarse = Quality { tolerance: 2.0 * best.tolerance, ..best };
        assert_eq!(settle(9, 9), best);
        assert_eq!(settle(50, 2), coarse);
        assert_eq!(settle(50, 40), coarse);
        assert_eq!(settle(12, 20).resolution, 0.5);
        assert_eq!(settle(50, 2), coarse);
        assert_eq!(settle(2, 2), best);
    }

    #[test]
    fn a_single_hitch_changes_nothing() {
        let mut adaptive = AdaptiveQuality::default();
        assert_eq!(run(&mut adaptive, 1, |_| 30.0), [Quality::default()]);
        assert_eq!(run(&mut adaptive, 5, |_| 0.9), [Quality::default(); 5]);
    }

    #[test]
    fn a_step_that_never_fits_is_tried_ever_more_rarely() {
        let load = |quality: Quality| if quality.fine_shadows { 1.2 } else { 0.5 };
        let seen = run(&mut AdaptiveQuality::default(), 4000, load);
        assert!(seen[2000..].iter().filter(|quality| quality.fine_shadows).count() <= 6);
    }
}
