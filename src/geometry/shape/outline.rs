//! A plane curve that may have corners: the twin of `outline.glsl`.
//!
//! It is the profile of a sweep, or of a revolved surface with steps or a thickness. Every span gets
//! the same number of faces, and each corner one more, a *crease*, which has no area and parts the
//! normals.
//!
//! The rows are (spans, creases), then three for each span: its two [knots](super::knots), and
//! (the creases before it, the texture coordinate at its start, and that at its end).

use super::knots::{self, Measures};
use super::span::{Span, knot};
use crate::geometry::interface::shared;
use crate::geometry::path::centripetal_velocity;
use crate::geometry::tessellation::{GridVertex, LodRequirement};
use glam::{Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

shared! {
    pub(crate) fn declare;
    const SPAN_ROWS: usize = 3;
}

/// The most spans that an outline is split into.
pub(super) const MOST_SPANS: usize = 1024;

/// Whether a point repeats another, and so makes a corner.
pub(super) fn repeats(a: Vec2, b: Vec2) -> bool {
    a.distance_squared(b) <= 1e-12
}

/// How the points of an outline are joined.
#[derive(Clone, Copy)]
pub(super) struct OutlineOptions {
    /// Whether only a repeated point is a corner. Otherwise all are.
    pub smooth: bool,
    /// A loop is a centripetal spline, as a `through` path is, with its texture spread by distance.
    /// An open outline is a uniform one, as [`knots`] are, and each point has an equal share.
    pub closed: bool,
}

impl OutlineOptions {
    /// Appends an outline of at least one span. A loop must run clockwise.
    pub fn pack(self, points: impl Iterator<Item = Vec2>, rows: &mut Vec<Vec4>) {
        let start = rows.len();
        let listed = self.list(points, rows);
        let (header, count) = (rows.len(), rows.len() - start);
        rows.push(Vec4::ZERO);
        let spans = if self.closed { count } else { (count - 1).max(1) };
        let mut creases = 0.0;
        for index in 0..spans {
            let [before, from, to, after] =
                [count - 1, 0, 1, 2].map(|step| rows[start + (index + step) % count]);
            let is_corner = |point: Vec4| !self.smooth || point.z != point.w;
            let chord = (to - from).xy();
            let slope = |point: Vec4, is_end: bool, neighbour: Vec4| match self.closed {
                _ if is_corner(point) || is_end && !self.closed => chord,
                true => {
                    let [own, other] =
                        [chord, neighbour.xy()].map(|it| Vec3A::from(it.extend(0.0)));
                    centripetal_velocity(own, other).xy()
                }
                false => chord.midpoint(neighbour.xy()),
            };
            let (leaving, arriving) =
                (slope(from, index == 0, from - before), slope(to, index + 1 == spans, after - to));
            let span = [knot(from.xy(), leaving), knot(to.xy(), arriving)];
            creases += f32::from(index > 0 && is_corner(from));
            let shares = Vec2::new(from.w, to.z) / (listed.max(2) - 1) as f32;
            let pieces = if self.closed { pieces(&span).min(MOST_SPANS / spans).max(1) } else { 1 };
            for piece in 0..pieces {
                let [from, to] = [piece, piece + 1].map(|end| {
                    let (value, slope) = knots::at(&span, 1, end as f32 / pieces as f32);
                    knot(value, slope / pieces as f32)
                });
                rows.extend([from, to, Vec4::new(creases, shares.x, shares.y, 0.0)]);
            }
        }
        rows[header] = Vec4::new(((rows.len() - header) / SPAN_ROWS) as f32, creases, 0.0, 0.0);
        if self.closed {
            spread_by_distance(rows[header + 1..].as_chunks_mut().0);
        }
        rows.drain(start..header);
    }

    /// Appends each distinct point, with the numbers of its first and last repeats, and says how
    /// many were listed. As with a path, a loop may end on its first point with no corner there.
    fn list(self, points: impl Iterator<Item = Vec2>, rows: &mut Vec<Vec4>) -> usize {
        let (start, mut listed) = (rows.len(), 0);
        for point in points {
            match rows[start..].last_mut() {
                Some(last) if repeats(last.xy(), point) => last.w = listed as f32,
                _ => rows.push(knot(point, Vec2::splat(listed as f32))),
            }
            listed += 1;
        }
        match rows[start..] {
            [] => rows.push(Vec4::ZERO),
            [first, .., last] if self.closed && repeats(first.xy(), last.xy()) => {
                rows[start].w += last.w - last.z;
                rows.pop();
            }
            _ => {}
        }
        listed
    }
}

/// Appends an outline of these spans, with a crease wherever two do not meet smoothly.
pub(super) fn pack_spans(spans: &[Span], rows: &mut Vec<Vec4>) {
    /// The cosine of 1°.
    const SMOOTH: f32 = 0.99985;
    let (header, mut creases) = (rows.len(), 0.0);
    rows.push(Vec4::ZERO);
    for (index, span @ Span { knots: [from, to], along: [start, end] }) in spans.iter().enumerate()
    {
        creases += f32::from(spans[..index].last().is_some_and(|before| {
            before.end() != span.start() || before.heading(1.0).dot(span.heading(0.0)) < SMOOTH
        }));
        rows.extend([*from, *to, Vec4::new(creases, *start, *end, 0.0)]);
    }
    rows[header] = Vec4::new(spans.len() as f32, creases, 0.0, 0.0);
}

/// Gives each span of the outline that starts the rows the whole width of the texture.
pub(super) fn repeat_texture(rows: &mut [Vec4]) {
    let spans = Outline::read(rows).spans as usize;
    for [.., share] in &mut rows[1..].as_chunks_mut::<SPAN_ROWS>().0[..spans] {
        (share.y, share.z) = (0.0, 1.0);
    }
}

/// How many pieces keep a span of a loop near enough to their chords for [`caps`](super::caps) to
/// be laid out on those. A hollow matters more, as it may reach across a triangle.
fn pieces(&knots: &[Vec4; 2]) -> usize {
    let pieces = |degrees: f32| if degrees > 0.0 { degrees / 15.0 } else { degrees / -30.0 };
    let [first, second] = Span { knots, along: [0.0; 2] }.turns().map(f32::to_degrees).map(pieces);
    (first + second - 0.01).ceil() as usize
}

fn spread_by_distance(spans: &mut [[Vec4; SPAN_ROWS]]) {
    let length = |[from, to, _]: &[Vec4; SPAN_ROWS]| from.xy().distance(to.xy());
    let (whole, mut distance) = (spans.iter().map(length).sum::<f32>().max(1e-30), 0.0);
    for span in spans {
        span[2].y = distance / whole;
        distance += length(span);
        span[2].z = distance / whole;
    }
}

/// Reads a packed outline.
#[derive(Clone, Copy)]
pub(super) struct Outline<'a> {
    pub spans: u32,
    pub creases: u32,
    rows: &'a [Vec4],
}

/// A point of an outline.
pub(super) struct OutlinePoint {
    pub position: Vec2,
    /// The texture coordinate, and the derivative of the position by it.
    pub along: f32,
    pub slope: Vec2,
}

impl<'a> Outline<'a> {
    pub fn read(rows: &'a [Vec4]) -> Self {
        Self { spans: rows[0].x as u32, creases: rows[0].y as u32, rows: &rows[1..] }
    }

    pub fn span(&self, index: u32) -> &'a [Vec4] {
        &self.rows[SPAN_ROWS * index as usize..][..SPAN_ROWS]
    }

    pub fn unpacked(&self) -> impl Iterator<Item = Span> {
        let spans = self.rows.as_chunks::<SPAN_ROWS>().0[..self.spans as usize].iter();
        spans.map(|&[from, to, share]| Span { knots: [from, to], along: [share.y, share.z] })
    }

    /// The corners of a rectangle around it, and what its faces must follow.
    pub fn measure(&self, fixed: Option<u32>) -> ([Vec2; 2], LodRequirement) {
        let each = (0..self.spans).map(|index| knots::measure(&self.span(index)[..2]));
        let worst = each.reduce(|a, b| Measures {
            min: a.min.min(b.min),
            max: a.max.max(b.max),
            chord_error: a.chord_error.max(b.chord_error),
            length: a.length.max(b.length),
            spans: 1,
        });
        let Some(Measures { min, max, chord_error, length, .. }) = worst else {
            return ([Vec2::ZERO; 2], LodRequirement::UNUSED);
        };
        let (spans, fixed) = (self.spans as f32, fixed.map(|it| it.max(self.spans + self.creases)));
        let straight = LodRequirement::straight(length * spans, fixed).in_segments(self.spans);
        ([min, max], LodRequirement { chord_error: chord_error * spans * spans, ..straight })
    }

    /// How many of so many faces each span has. With too few for all the corners, it is zero.
    pub fn faces_in_each(&self, faces: u32) -> u32 {
        faces.saturating_sub(self.creases) / self.spans
    }

    /// How many faces come before a span, when each has so many.
    pub fn first_face(&self, span: u32, each: u32) -> u32 {
        span * each + self.span(span)[2].x as u32
    }

    /// The point that has `index` of so many faces before it. Spare faces gather at the end, and
    /// with too few, points are skipped evenly.
    pub fn point(&self, index: u32, faces: u32) -> OutlinePoint {
        let each = self.faces_in_each(faces);
        let (mut span, mut high) = (0, self.spans);
        let part = if each == 0 {
            let knot = index * self.spans / faces.max(1);
            span = knot.min(self.spans - 1);
            (knot - span) as f32
        } else {
            let first = |span: u32| self.first_face(span, each);
            while high - span > 1 {
                let middle = (span + high) / 2;
                *if first(middle) <= index { &mut span } else { &mut high } = middle;
            }
            GridVertex::fraction((index - first(span)) as f32, each)
        };
        let rows = self.span(span);
        let ((position, slope), [_, from, to, _]) = (knots::at(rows, 1, part), rows[2].to_array());
        let along = from * (1.0 - part) + to * part;
        OutlinePoint { position, along, slope: slope / (to - from).max(1e-7) }
    }
}
