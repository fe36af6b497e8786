//! Smooth paths as cubic Bézier segments.

use super::{Path, PathKind, Point};
use glam::{Vec3, Vec3A};

/// Says where a point lies on its path, given whether it is a direction.
pub(crate) trait Place: Fn(&Point, bool) -> Vec3 + Copy {}

impl<F: Fn(&Point, bool) -> Vec3 + Copy> Place for F {}

#[inline(always)]
fn as_written(point: &Point, _is_direction: bool) -> Vec3 {
    point.at
}

impl Path {
    /// Visits the control points of each segment of a `bezier` or `through` path.
    pub(crate) fn cubics(&self, mut visit: impl FnMut([Vec3; 4])) {
        if self.kind == PathKind::Bezier {
            return (0..self.given_count()).for_each(|index| visit(self.given(index, as_written)));
        }
        let count = self.knots();
        (0..self.spans(count)).for_each(|index| visit(self.interpolated(index, count)));
    }

    /// The point at parameter `t`, which runs from 0 to 1 with an equal share for each segment.
    /// Beyond that it stays at the end of an open path, and goes round a closed one.
    pub(crate) fn point_at(&self, t: f64, place: impl Place) -> Vec3 {
        let count =
            if self.kind == PathKind::Through { self.knots_by(place) } else { self.points.len() };
        let segments = match self.kind {
            PathKind::Bezier => self.given_count(),
            _ => self.spans(count),
        };
        if segments == 0 {
            return self.points.first().map_or(Vec3::NAN, |only| place(only, false));
        }
        let t = if self.closed { t.rem_euclid(1.0) } else { t.clamp(0.0, 1.0) } * segments as f64;
        let index = (t as usize).min(segments - 1);
        let t = (t - index as f64) as f32;
        let [a, b, c, d] = match self.kind {
            PathKind::Bezier => self.given(index, place),
            PathKind::Through => self.interpolated_by(index, count, place),
            PathKind::Polyline => {
                let [from, to] =
                    [index, index + 1].map(|at| place(&self.points[at % count], false));
                return from.lerp(to, t);
            }
        };
        let s = 1.0 - t;
        s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
    }

    fn given_count(&self) -> usize {
        let count = self.points.len();
        if self.closed && count >= 3 { count.div_ceil(3) } else { count.saturating_sub(1) / 3 }
    }

    /// One segment of a `bezier` path.
    #[inline(always)]
    fn given(&self, segment: usize, place: impl Place) -> [Vec3; 4] {
        let (count, first) = (self.points.len(), segment * 3);
        let at = |index: usize| place(&self.points[index % count], false);
        if first + 3 < count || count.is_multiple_of(3) {
            return [0, 1, 2, 3].map(|index| at(first + index));
        }
        // One more segment carries on from the last handle and runs into the first.
        let (end, start) = (at(first), at(0));
        let handle = |steer: Vec3| steer.normalize_or_zero() * (end.distance(start) / 3.0);
        [end, end + handle(end - at(first - 1)), start - handle(at(1) - start), start]
    }

    /// How many segments join this many points.
    fn spans(&self, count: usize) -> usize {
        if self.closed { count } else { count.saturating_sub(1) }
    }

    /// How many points a `through` path passes, if a loop's repeated first is left out.
    pub(in crate::geometry) fn knots(&self) -> usize {
        self.knots_by(as_written)
    }

    fn knots_by(&self, place: impl Place) -> usize {
        match &self.points[..] {
            [first, .., last]
                if self.closed && place(first, false).distance(place(last, false)) < 1e-6 =>
            {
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
        self.interpolated_by(index, count, as_written)
    }

    #[inline(always)]
    fn interpolated_by(&self, index: usize, count: usize, place: impl Place) -> [Vec3; 4] {
        let at = |index: usize| {
            Vec3A::from(place(
                &self.points[if index < count { index } else { index % count }],
                false,
            ))
        };
        let (from, to) = (at(index), at(index + 1));
        let chord = to - from;
        let steered = |direction: &Option<Point>| {
            let direction = direction.as_ref().and_then(|point| place(point, true).try_normalize());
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
pub(in crate::geometry) fn velocity(chord: Vec3A, neighbour: Vec3A) -> Vec3A {
    let (own, other) = (chord.length().sqrt(), neighbour.length().sqrt());
    if other < 1e-3 {
        return chord;
    }
    (chord * other + neighbour * (own * own / other)) / (own + other)
}
