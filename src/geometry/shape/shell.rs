//! Turns the outline of a revolved surface into that of a wall with a thickness.
//!
//! The new outline runs along the old one, across the last rim, back along the [`offset`] and across
//! the first rim. Between two points on the axis it needs no span, as a crease there has no area.

use super::offset::{self, MOST_TURN};
use super::outline::{self, MOST_SPANS, Outline};
use super::span::Span;
use crate::parameter::Extent;
use glam::{Vec2, Vec4};
use std::ops::Range;

/// The texture that a cap takes, where the outside takes 1.
const CAP: f32 = 0.25;
/// The same for half of the first rim. As a power of two, it gives both halves the very same normal.
const HALF_RIM: f32 = 1.0 / 64.0;

/// A thickness that shows, and that a nozzle can print when the shape is the size of a hand.
pub(super) fn start(shape: Extent) -> f32 {
    shape.size(0.015).max(0.001)
}

/// Replaces the outline at the end of the rows. It must have the axis on its left.
///
/// It returns the numbers of the spans of the outside.
pub(super) fn thicken(
    outline_at: usize,
    thickness: f32,
    caps: bool,
    rows: &mut Vec<Vec4>,
) -> Range<usize> {
    let mut spans = outside(&Outline::read(&rows[outline_at..]), caps);
    let ends = spans.iter().flat_map(|span| [span.start(), span.end()]);
    let rounding = 4.0 * f32::EPSILON * ends.map(|it| it.abs().max_element()).fold(0.0, f32::max);
    // The two sides of a thinner wall would be rounded into one.
    let runs = offset::runs(&spans, thickness.max(200.0 * rounding), rounding);

    let (first, last) = (spans[0], spans[spans.len() - 1]);
    let mut back = rims_and_inside(last.end(), &runs, first.start());
    let mut end = last.along[1] + 1.0;
    // The two ends of an outline have no crease between them, so they must meet on a flat.
    let halves = back.pop_if(|_| first.start().x > 0.0).map(|rim| {
        end -= 2.0 * HALF_RIM;
        [(0.0, end), (0.5, -HALF_RIM)]
            .map(|(t, v)| Span { along: [v, v + HALF_RIM], ..rim.part(t, t + 0.5) })
    });
    spread(&mut back, last.along[1], end);
    let start = usize::from(halves.is_some());
    let outside = start..start + spans.len();
    spans.extend(back);
    if let Some([before, after]) = halves {
        spans.insert(0, after);
        spans.push(before);
    }
    rows.truncate(outline_at);
    outline::pack_spans(&spans, rows);
    outside
}

/// The outline and any caps, in spans that turn little.
fn outside(outline: &Outline<'_>, caps: bool) -> Vec<Span> {
    let halvings = (MOST_SPANS / outline.spans as usize).max(1).ilog2();
    let mut spans = Vec::new();
    outline.unpacked().for_each(|span| halve(span, halvings, &mut spans));
    let (first, last) = (spans[0].start(), spans[spans.len() - 1].end());
    if caps && first.x > 0.0 {
        spans.insert(0, Span { along: [-CAP, 0.0], ..Span::line(first.with_x(0.0), first) });
    }
    if caps && last.x > 0.0 {
        spans.push(Span { along: [1.0, 1.0 + CAP], ..Span::line(last, last.with_x(0.0)) });
    }
    spans
}

fn halve(span: Span, most: u32, spans: &mut Vec<Span>) {
    if most > 0 && span.turns().map(f32::abs).iter().sum::<f32>() > MOST_TURN {
        halve(span.part(0.0, 0.5), most - 1, spans);
        halve(span.part(0.5, 1.0), most - 1, spans);
    } else {
        spans.push(span);
    }
}

/// From the profile's last point to its first.
///
/// Where the wall fills an opening, its rim is level, unless that would cut the hollow.
fn rims_and_inside(last: Vec2, runs: &[Vec<Span>], first: Vec2) -> Vec<Span> {
    let top = runs.last().map_or(Vec2::NEG_INFINITY, |run| run[run.len() - 1].end());
    let bottom = runs.first().map_or(Vec2::INFINITY.with_x(0.0), |run| run[0].start());
    let (mut spans, mut at) = (Vec::new(), last);
    let line = |from: Vec2, to: Vec2| (from.x > 0.0 || to.x > 0.0).then(|| Span::line(from, to));
    if top.x <= 0.0 && top.y < last.y {
        at = last.with_x(0.0);
        spans.extend(line(last, at));
    }
    for run in runs.iter().rev() {
        spans.extend(line(at, run[run.len() - 1].end()));
        spans.extend(run.iter().rev().map(Span::reversed));
        at = run[0].start();
    }
    let is_filled = bottom.x <= 0.0 && bottom.y > first.y;
    spans.extend(line(if is_filled { first.with_x(0.0) } else { at }, first));
    spans
}

/// Shares out the texture between two coordinates, by length.
fn spread(spans: &mut [Span], mut from: f32, to: f32) {
    let whole = spans.iter().map(|span| span.chord().length()).sum::<f32>();
    let rate = (to - from) / whole.max(1e-30);
    for span in spans {
        span.along = [from, from + span.chord().length() * rate];
        from = span.along[1];
    }
}
