//! Uniform Catmull-Rom splines through pairs of numbers: the twin of `knots.glsl`.
//!
//! Each knot has a row (value, slope). The parameter counts spans, from 0 at the first knot. A span is
//! the cubic Hermite interpolant of its two rows, with central differences for slopes and one-sided
//! ones at open ends. Its extremes are exact: they are at the roots of its quadratic derivative.

use glam::{Vec2, Vec4, Vec4Swizzles};

/// What a spline's values stay within, and how finely it must be tessellated.
pub(super) struct Measures {
    pub min: Vec2,
    pub max: Vec2,
    /// With n chords, it is about this over n² from the true curve.
    pub chord_error: f32,
    /// The length of the lines between its knots.
    pub length: f32,
    pub spans: u32,
}

/// Appends at least two rows. A closed spline ends on a copy of its first knot.
pub(super) fn pack(
    values: impl Iterator<Item = Vec2>,
    closed: bool,
    rows: &mut Vec<Vec4>,
) -> Measures {
    let start = rows.len();
    rows.extend(values.map(|value| value.extend(0.0).extend(0.0)));
    while rows.len() < start + 2 {
        rows.push(rows.get(start).copied().unwrap_or_default());
    }
    if closed {
        rows.push(rows[start]);
    }
    let knots = &mut rows[start..];
    let spans = knots.len() - 1;
    for index in 0..=spans {
        let slope = match (index == 0 || index == spans, closed) {
            (false, _) => (knots[index + 1] - knots[index - 1]) / 2.0,
            (true, true) => (knots[1] - knots[spans - 1]) / 2.0,
            (true, false) => knots[index.max(1)] - knots[index.max(1) - 1],
        };
        (knots[index].z, knots[index].w) = (slope.x, slope.y);
    }
    measure(knots)
}

pub(super) fn measure(knots: &[Vec4]) -> Measures {
    let (first, spans) = (knots[0].xy(), knots.len() as u32 - 1);
    let mut measures = Measures { min: first, max: first, chord_error: 0.0, length: 0.0, spans };
    for span in knots.windows(2) {
        // The slope within the span is a·t² + b·t + c.
        let (rise, c, end) = ((span[1] - span[0]).xy(), span[0].zw(), span[1].zw());
        let (a, b) = ((c + end) * 3.0 - rise * 6.0, rise * 6.0 - c * 4.0 - end * 2.0);
        let q = -(b + (b * b - a * c * 4.0).max(Vec2::ZERO).sqrt().copysign(b)) / 2.0;
        for t in [q.x / a.x, c.x / q.x, q.y / a.y, c.y / q.y, 1.0] {
            if (0.0..=1.0).contains(&t) {
                let value = at(span, 1, t).0;
                (measures.min, measures.max) = (measures.min.min(value), measures.max.max(value));
            }
        }
        let bend = b.length().max((a * 2.0 + b).length());
        measures.chord_error = measures.chord_error.max(bend * (spans as f32).powi(2) / 8.0);
        measures.length += rise.length();
    }
    measures
}

/// The chord error of a spline that is an outline. To slide along one moves only its texture, so
/// that counts for a quarter.
pub(super) fn outline_error(knots: &[Vec4]) -> f32 {
    let stray = |by: Vec2, along: Vec2| {
        along.try_normalize().map_or(by.length(), |it| by.perp_dot(it).abs().max(by.length() / 4.0))
    };
    let bend = |[from, to]: &[Vec4; 2]| {
        let rise = (to - from).xy();
        let [start, end] = [from.zw(), to.zw()].map(|slope| slope - rise);
        // The second derivative, a sixth of the way from each end.
        stray(3.0 * start + end, from.zw() + rise).max(stray(start + 3.0 * end, to.zw() + rise))
    };
    knots.array_windows().map(bend).fold(0.0, f32::max) * (knots.len() as f32 - 1.0).powi(2) / 8.0
}

/// The value at t, exact at the knots, and its derivative by the fraction of the whole spline.
pub(super) fn at(knots: &[Vec4], spans: u32, t: f32) -> (Vec2, Vec2) {
    let span = (t as u32).min(spans - 1);
    let (from, to, t) = (knots[span as usize], knots[span as usize + 1], t - span as f32);
    let (m, ease) = (1.0 - t, t * t * (3.0 - 2.0 * t));
    let value = from.xy() * (1.0 - ease) + to.xy() * ease + (from.zw() * m - to.zw() * t) * (m * t);
    let slope = (to - from).xy() * (6.0 * m * t)
        + from.zw() * (m * (1.0 - 3.0 * t))
        + to.zw() * (t * (3.0 * t - 2.0));
    (value, slope * spans as f32)
}
