//! One span of an [outline](super::outline), while that is being put together.

use super::knots;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// A cubic between two [`knots`], and the texture coordinate at each.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub knots: [Vec4; 2],
    pub along: [f32; 2],
}

pub(super) fn knot(value: Vec2, slope: Vec2) -> Vec4 {
    Vec4::new(value.x, value.y, slope.x, slope.y)
}

impl Span {
    pub fn line(from: Vec2, to: Vec2) -> Self {
        Self { knots: [from, to].map(|end| knot(end, to - from)), along: [0.0; 2] }
    }

    pub fn start(&self) -> Vec2 {
        self.knots[0].xy()
    }

    pub fn end(&self) -> Vec2 {
        self.knots[1].xy()
    }

    pub fn chord(&self) -> Vec2 {
        self.end() - self.start()
    }

    /// Its position and its slope, from 0 to 1.
    pub fn at(&self, t: f32) -> (Vec2, Vec2) {
        knots::at(&self.knots, 1, t)
    }

    /// Its unit tangent. Where it stands still, that is along its chord.
    pub fn heading(&self, t: f32) -> Vec2 {
        self.at(t).1.normalize_or(self.chord().normalize_or(Vec2::Y))
    }

    pub fn part(&self, from: f32, to: f32) -> Self {
        let knots =
            [from, to].map(|t| self.at(t)).map(|(value, slope)| knot(value, slope * (to - from)));
        Self { knots, along: [from, to].map(|t| self.along[0] * (1.0 - t) + self.along[1] * t) }
    }

    pub fn reversed(&self) -> Self {
        let [from, to] = self.knots.map(|it| knot(it.xy(), -it.zw()));
        Self { knots: [to, from], along: [self.along[1], self.along[0]] }
    }

    /// The radians by which its Bézier control polygon turns left at its two inner points.
    pub fn turns(&self) -> [f32; 2] {
        let [from, to] = self.knots.map(Vec4::zw);
        let middle = self.chord() * 3.0 - from - to;
        [turn(from, middle), turn(middle, to)]
    }

    /// The centre and the radius of a disc that holds its Bézier control points, and so all of it.
    pub fn disc(&self) -> (Vec2, f32) {
        let ([from, to], half) = (self.knots.map(|it| it.zw() / 3.0), self.chord() / 2.0);
        let squares = [half, from - half, half - to].map(Vec2::length_squared);
        (self.start() + half, squares.into_iter().fold(0.0, f32::max).sqrt())
    }

    /// Whether it comes nearer to a point than a distance.
    ///
    /// It takes Gauss-Newton steps from the nearest point of the chord, so it may wrongly say no if
    /// the span turns much.
    pub fn is_within(&self, distance: f32, point: Vec2) -> bool {
        let (center, radius) = self.disc();
        if point.distance(center) >= radius + distance {
            return false;
        }
        let step = |from: Vec2, by: Vec2| (point - from).dot(by) / by.length_squared().max(1e-30);
        let (mut t, mut least) = (step(self.start(), self.chord()), f32::INFINITY);
        for _ in 0..3 {
            t = t.clamp(0.0, 1.0);
            let (value, slope) = self.at(t);
            (t, least) = (t + step(value, slope), least.min(value.distance(point)));
        }
        least < distance
    }
}

/// The radians to the left from one direction to another.
pub(super) fn turn(from: Vec2, to: Vec2) -> f32 {
    from.perp_dot(to).atan2(from.dot(to))
}
