//! Smooth paths as cubic Bézier segments.

use super::{Path, PathKind, Point};
use glam::{Vec3, Vec3A};

impl Path {
    /// Visits the control points of each segment of a `bezier` or `through` path.
    pub(in crate::geometry) fn cubics(&self, visit: impl FnMut([Vec3; 4])) {
        if self.kind == PathKind::Bezier { self.given(visit) } else { self.interpolating(visit) }
    }

    fn given(&self, mut visit: impl FnMut([Vec3; 4])) {
        let count = self.points.len();
        let at = |index: usize| self.points[index % count].at;
        let wraps = self.closed && count.is_multiple_of(3);
        let segments = if wraps { count / 3 } else { count.saturating_sub(1) / 3 };
        (0..segments).for_each(|segment| visit([0, 1, 2, 3].map(|index| at(segment * 3 + index))));
        if self.closed && !wraps && segments > 0 {
            // One more segment carries on from the last handle and runs into the first.
            let (end, start) = (at(segments * 3), at(0));
            let handle = |steer: Vec3| steer.normalize_or_zero() * (end.distance(start) / 3.0);
            visit([
                end,
                end + handle(end - at(segments * 3 - 1)),
                start - handle(at(1) - start),
                start,
            ]);
        }
    }

    fn interpolating(&self, mut visit: impl FnMut([Vec3; 4])) {
        let count = self.knots();
        let segments = if self.closed { count } else { count.saturating_sub(1) };
        (0..segments).for_each(|index| visit(self.interpolated(index, count)));
    }

    /// How many points a `through` path passes, if a loop's repeated first is left out.
    pub(in crate::geometry) fn knots(&self) -> usize {
        match &self.points[..] {
            [first, .., last] if self.closed && first.at.distance(last.at) < 1e-6 => {
                self.points.len() - 1
            }
            points => points.len(),
        }
    }

    /// One segment of a `through` path with `count` [knots](Self::knots).
    ///
    /// Centripetal Catmull-Rom: knots are spaced by the root of the distance, so no segment loops,
    /// or strays from its chord by more than a quarter of the chord's length.
    #[inline(always)]
    pub(in crate::geometry) fn interpolated(&self, index: usize, count: usize) -> [Vec3; 4] {
        let at = |index: usize| {
            Vec3A::from(self.points[if index < count { index } else { index % count }].at)
        };
        let (from, to) = (at(index), at(index + 1));
        let chord = to - from;
        let steered = |direction: &Option<Point>| {
            let direction = direction.as_ref().and_then(|point| point.at.try_normalize());
            direction.map_or(chord, |direction| Vec3A::from(direction) * chord.length())
        };
        let leaving = match index == 0 && !self.closed {
            true => steered(&self.start_direction),
            false => velocity(chord, from - at(index.checked_sub(1).unwrap_or(count - 1))),
        };
        let arriving = match index + 2 == count && !self.closed {
            true => steered(&self.end_direction),
            false => velocity(chord, at(index + 2) - to),
        };
        [from, from + leaving / 3.0, to - arriving / 3.0, to].map(Vec3::from)
    }
}

/// The velocity at the end of `chord` where it meets `neighbour`. A repeated point is a corner.
#[inline(always)]
fn velocity(chord: Vec3A, neighbour: Vec3A) -> Vec3A {
    let (own, other) = (chord.length().sqrt(), neighbour.length().sqrt());
    if other < 1e-3 {
        return chord;
    }
    (chord * other + neighbour * (own * own / other)) / (own + other)
}
