//! The curve at a distance to the left of a profile, which is the inside of a revolved shell.
//!
//! Each span is moved along its normals, and an arc goes round each corner that turns right. What
//! then lies across the axis, or nearer than the distance to any part of the profile, is trimmed
//! away. So the curve has no loop where the profile bends more tightly than the distance.
//!
//! Trimming samples each span and bisects between the samples, so it can miss a stretch that is
//! under an eighth of a span. Its time goes with the square of the number of spans.

use super::span::{Span, knot, turn};
use glam::{Vec2, Vec4Swizzles};

/// The most radians that a span should turn by, for one cubic to follow its offset.
pub(super) const MOST_TURN: f32 = 0.4;
/// A smaller turn, in radians, is no corner.
const LEAST_TURN: f32 = 1e-3;
const SAMPLES: u8 = 8;
const BISECTIONS: u8 = 18;
/// Ends that are nearer than this part of the distance are taken to meet.
const NEAR: f32 = 0.05;

/// The separate runs of the curve, in order. `rounding` is the error of a point, in metres.
pub(super) fn runs(profile: &[Span], distance: f32, rounding: f32) -> Vec<Vec<Span>> {
    let offset = Offset { distance, slack: 1e-4 * distance + rounding };
    let mut runs = offset.joined(&offset.trimmed(profile));
    for run in &mut runs {
        let last = run.len() - 1;
        for (span, end) in [(0, 0), (last, 1)] {
            let radius = &mut run[span].knots[end].x;
            *radius = if *radius < 100.0 * offset.slack { 0.0 } else { *radius };
        }
    }
    runs
}

/// What a stretch of the curve keeps its distance from.
#[derive(Clone, Copy)]
enum Guide<'a> {
    Span(&'a Span),
    /// A corner, or part of one, at which the heading turns by an angle.
    Corner {
        point: Vec2,
        heading: Vec2,
        angle: f32,
    },
}

/// None stands for a corner that turns left, where the curves beside two spans cross.
fn guides(profile: &[Span]) -> Vec<Option<Guide<'_>>> {
    let mut guides = Vec::new();
    let corner = |guides: &mut Vec<Option<Guide>>, point: Vec2, from: Vec2, to: Vec2| {
        let whole = turn(from, to);
        if whole > LEAST_TURN {
            guides.push(None);
        } else if whole < -LEAST_TURN {
            let count = (-whole / MOST_TURN).ceil();
            let angle = whole / count;
            guides.extend((0..count as u8).map(|index| {
                let heading = Vec2::from_angle(angle * f32::from(index)).rotate(from);
                Some(Guide::Corner { point, heading, angle })
            }));
        }
    };
    // At a pole the profile meets its mirror image, and is level halfway through that corner.
    let mut heading = (profile[0].start().x == 0.0).then_some(Vec2::X);
    for span in profile {
        corner(&mut guides, span.start(), heading.unwrap_or(span.heading(0.0)), span.heading(0.0));
        guides.push(Some(Guide::Span(span)));
        heading = Some(span.heading(1.0));
    }
    if let Some(last) = profile.last().filter(|last| last.end().x == 0.0) {
        corner(&mut guides, last.end(), last.heading(1.0), Vec2::NEG_X);
    }
    guides
}

struct Offset {
    distance: f32,
    /// How much too near the profile a point may be.
    slack: f32,
}

impl Offset {
    /// The point beside a guide, and the heading there.
    fn beside(&self, guide: &Guide, t: f32) -> (Vec2, Vec2) {
        let (point, heading) = match *guide {
            Guide::Span(span) => (span.at(t).0, span.heading(t)),
            Guide::Corner { point, heading, angle } => {
                (point, Vec2::from_angle(angle * t).rotate(heading))
            }
        };
        (point + heading.perp() * self.distance, heading)
    }

    /// It keeps pace with its guide, so that the faces on the two sides of a thin wall are parallel.
    fn span(&self, guide: &Guide, from: f32, to: f32) -> Span {
        let ends = [from, to].map(|t| self.beside(guide, t));
        let paces = match guide {
            Guide::Span(span) => {
                let part = span.part(from, to);
                part.knots.map(|it| (it.zw().length() / part.chord().length()).min(3.0))
            }
            Guide::Corner { .. } => [1.0; 2],
        };
        let length = ends[0].0.distance(ends[1].0);
        let knots = [0, 1].map(|end| knot(ends[end].0, ends[end].1 * (paces[end] * length)));
        Span { knots, along: [0.0; 2] }
    }

    /// What is left of the curve, in runs that may be empty.
    fn trimmed(&self, profile: &[Span]) -> Vec<Vec<Span>> {
        let discs: Vec<_> = profile.iter().map(|span| (span, span.disc())).collect();
        let (mut runs, mut run, mut near) = (Vec::new(), Vec::new(), Vec::<&Span>::new());
        for guide in guides(profile) {
            let Some(guide) = guide else {
                runs.push(std::mem::take(&mut run));
                continue;
            };
            let (center, radius) = match guide {
                Guide::Span(span) => span.disc(),
                Guide::Corner { point, .. } => (point, 0.0),
            };
            let reach = radius + 2.0 * self.distance;
            near.clear();
            near.extend(
                discs
                    .iter()
                    .filter(|(_, (at, own))| at.distance(center) < reach + own)
                    .map(|it| it.0),
            );
            let is_clear = |t: f32| {
                let (point, least) = (self.beside(&guide, t).0, self.distance - self.slack);
                point.x >= -self.slack && !near.iter().any(|span| span.is_within(least, point))
            };
            let mut start = is_clear(0.0).then_some(0.0);
            if start.is_none() {
                runs.push(std::mem::take(&mut run));
            }
            for sample in 0..SAMPLES {
                let [before, t] = [sample, sample + 1].map(|it| f32::from(it) / f32::from(SAMPLES));
                match (start, is_clear(t)) {
                    (None, true) => start = Some(bisect(t, before, is_clear)),
                    (Some(from), false) => {
                        run.push(self.span(&guide, from, bisect(before, t, is_clear)));
                        runs.push(std::mem::take(&mut run));
                        start = None;
                    }
                    _ => {}
                }
            }
            run.extend(start.map(|from| self.span(&guide, from, 1.0)));
        }
        runs.push(run);
        runs
    }

    /// Joins each run to the last that starts where it ends. Any in between make a ring-shaped
    /// hollow of their own, which one outline cannot have.
    fn joined(&self, trimmed: &[Vec<Span>]) -> Vec<Vec<Span>> {
        let meets = |a: Vec2, b: Vec2| a.distance(b) < NEAR * self.distance;
        let trimmed: Vec<_> = trimmed.iter().filter(|run| !run.is_empty()).collect();
        let (mut runs, mut run, mut rest) = (Vec::new(), Vec::<Span>::new(), &trimmed[..]);
        while !rest.is_empty() {
            let continues =
                |next: &&Vec<Span>| run.last().is_some_and(|it| meets(it.end(), next[0].start()));
            let next = rest.iter().rposition(continues).unwrap_or_else(|| {
                runs.push(std::mem::take(&mut run));
                0
            });
            for &(mut span) in rest[next] {
                let start = run.last().map_or(span.start(), Span::end);
                span.knots[0] = knot(start, span.knots[0].zw());
                // A sliver, or a span that the last has overshot, is left out.
                if span.chord().dot(span.heading(1.0)) > 10.0 * self.slack {
                    run.push(span);
                }
            }
            rest = &rest[next + 1..];
        }
        runs.push(run);
        runs.retain(|run| !run.is_empty());
        runs
    }
}

/// The last value on the way from `good` to `bad` that passes the test.
fn bisect(mut good: f32, mut bad: f32, test: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..BISECTIONS {
        let middle = good.midpoint(bad);
        *if test(middle) { &mut good } else { &mut bad } = middle;
    }
    good
}
