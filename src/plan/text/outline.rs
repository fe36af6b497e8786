//! Flattens an outline into straight pieces, and finds its inside by the nonzero winding rule.

use super::field::LARGEST;
use glam::Vec2;
use skrifa::outline::pen::PathElement;

/// Outlines are flattened into straight pieces no longer than this, in texels.
const PIECE: f32 = 1.5;

/// A line as a cubic Bézier curve.
pub(super) fn straight(from: Vec2, to: Vec2) -> [Vec2; 4] {
    [from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to]
}

/// A quadratic Bézier curve as a cubic one.
pub(super) fn quadratic(from: Vec2, control: Vec2, to: Vec2) -> [Vec2; 4] {
    [from, from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]
}

/// The outline has y up, and its pieces have y down.
pub(super) fn flatten(outline: &[PathElement]) -> Vec<[Vec2; 2]> {
    let (mut pieces, mut start, mut pen) = (Vec::new(), Vec2::ZERO, Vec2::ZERO);
    let point = |x: f32, y: f32| Vec2::new(x, -y);
    for element in outline {
        let [a, b, c, end] = match *element {
            PathElement::MoveTo { x, y } => {
                (start, pen) = (point(x, y), point(x, y));
                continue;
            }
            PathElement::LineTo { x, y } => straight(pen, point(x, y)),
            PathElement::Close => straight(pen, start),
            PathElement::QuadTo { cx0, cy0, x, y } => quadratic(pen, point(cx0, cy0), point(x, y)),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                [pen, point(cx0, cy0), point(cx1, cy1), point(x, y)]
            }
        };
        let length = a.distance(b) + b.distance(c) + c.distance(end);
        let steps = (length / PIECE).ceil().min(LARGEST) as u32;
        for step in 1..=steps {
            let (t, s) = (step as f32 / steps as f32, (steps - step) as f32 / steps as f32);
            let next = s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * end);
            pieces.extend((next != pen).then_some([pen, next]));
            pen = next;
        }
    }
    pieces
}

/// Where the outline crosses a row, and whether it runs down or up there.
pub(super) fn crossings(pieces: &[[Vec2; 2]], y: f32) -> impl Iterator<Item = (f32, i32)> {
    let crossing = pieces.iter().filter(move |[a, b]| (a.y <= y) != (b.y <= y));
    crossing
        .map(move |[a, b]| (a.lerp(*b, (y - a.y) / (b.y - a.y)).x, if a.y < b.y { 1 } else { -1 }))
}

pub(super) fn is_inside(crossings: impl Iterator<Item = (f32, i32)>, x: f32) -> bool {
    crossings.filter(|&(at, _)| at < x).map(|(_, turn)| turn).sum::<i32>() != 0
}

/// Where strokes overlap, an outline runs through the ink, and would leave a pale seam.
pub(super) fn is_edge(pieces: &[[Vec2; 2]], &[a, b]: &[Vec2; 2]) -> bool {
    let (middle, aside) = (a.midpoint(b), (b - a).perp().normalize_or_zero() * 0.02);
    ![middle + aside, middle - aside].iter().all(|at| is_inside(crossings(pieces, at.y), at.x))
}
