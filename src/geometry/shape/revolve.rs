//! A profile turned about an axis.

use super::outline::{Outline, OutlineOptions, repeats};
use super::{Generated, Packed, Profile, ShapeKind, Surface, knots, shell};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::unit_or;
use crate::geometry::{Axis, Bounds, Handle, Track, Vertex};
use crate::parameter::{Value, parameters};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// A profile turned about an axis.
    ///
    /// A closed solid faces outward. Any other surface faces outward where the height rises.
    pub struct Revolve {
        /// The axis that the heights are measured along.
        axis: Axis = Axis::Y;
        /// Whether flat discs close its ends.
        caps: bool = false;
        /// That of a wall on the side towards the axis, in metres. It makes a closed shell.
        thickness: Option<f32> = None, within 0.0..=1e6, start shell::start;
        /// Whether a spline joins its points, with a corner only at one that is written twice.
        smooth: bool = true;
        /// The number of faces around it. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=512, start |_| 16;
        /// The number of faces along the profile. By default it suits the size on screen.
        along: Option<u32> = None, within 1..=2048, start |_| 16;
    }
    inline {
        /// Its radii and heights.
        profile: Profile;
    }
}

impl Revolve {
    /// A surface through these radii, each at its height.
    pub fn new(radii: &[f32], heights: &[f32]) -> Self {
        Self { profile: Profile::new(radii, Some(heights)), ..Self::default() }
    }

    /// A surface through these radii, at heights evenly spaced from −1 to 1.
    pub fn from_radii(radii: &[f32]) -> Self {
        Self { profile: Profile::new(radii, None), ..Self::default() }
    }
}

impl Generated for Revolve {
    fn handles(&self) -> Vec<Handle> {
        let basis = self.axis.basis();
        let track = Track::Plane(Affine3A::from_mat3(basis));
        let handle = |(index, point): (usize, Vec2)| {
            Handle::on(format!("profile.{index}"), track, Value::Vector(point.extend(0.0)))
                .tethered(basis.y_axis * point.y)
        };
        self.profile.points().enumerate().map(handle).collect()
    }
}

impl Revolve {
    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.profile.points().zip(self.profile.points().skip(1))
    }

    /// A multiple of the volume that its points enclose. It is negative if they face inward.
    fn volume(&self) -> f32 {
        self.edges().map(|(a, b)| (a.x * a.x + a.x * b.x + b.x * b.x) * (b.y - a.y)).sum()
    }

    fn has_corners(&self) -> bool {
        let repeated = || self.edges().map(|(a, b)| repeats(a, b));
        (!self.smooth || repeated().any(|it| it)) && !repeated().all(|it| it)
    }
}

impl Packed for Revolve {
    /// The rows are (spans, whether rings snap, axis, whether the profile is reversed), and the
    /// profile's knots or, if it has corners or a thickness, its outline. With a thickness, the
    /// spans are those up to the end of the outside.
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        // Points that were computed may miss the axis, or each other, by rounding.
        let snapped = |it: Vec2| if repeats(it, it.with_x(0.0)) { it.with_x(0.0) } else { it };
        let [first, last] =
            [false, true].map(|end| snapped(self.profile.ordered(end).next().unwrap_or_default()));
        // A profile that ends where it began leaves no opening for a cap.
        let (is_loop, has_poles) = (repeats(first, last), first.x == 0.0 && last.x == 0.0);
        let thickness = self.thickness.filter(|&thickness| thickness > 0.0 && !is_loop);
        let (is_shell, is_closed) = (thickness.is_some(), self.caps || is_loop || has_poles);
        let is_capped = self.caps && !is_loop && !is_shell;
        let volume = if is_closed || is_shell { self.volume() } else { 0.0 };
        let (start, reversed, snaps) = (rows.len(), volume < 0.0, self.along.is_none());
        let points = self.profile.ordered(reversed).map(snapped);
        let points =
            points.map(|point| if is_loop && repeats(point, first) { first } else { point });
        rows.push(Vec4::new(0.0, snaps.into(), self.axis.number(), reversed.into()));

        let (kind, [min, max], along, girth, corners) = if is_shell || self.has_corners() {
            OutlineOptions { smooth: self.smooth, closed: false }.pack(points, rows);
            let mut faces = self.along;
            if let Some(thickness) = thickness {
                let outside = shell::thicken(start + 1, thickness, self.caps, rows);
                let Outline { spans, creases, .. } = Outline::read(&rows[start + 1..]);
                rows[start].x = outside.end as f32;
                // The count that was asked for is that of the outside.
                let each = faces.map(|faces| faces.div_ceil(outside.len() as u32));
                faces = each.map(|each| each.saturating_mul(spans).saturating_add(creases));
            }
            let outline = Outline::read(&rows[start + 1..]);
            let (extent, along) = outline.measure(faces);
            (ShapeKind::SteppedRevolve, extent, along, Girth::Circle, outline.creases as u16)
        } else {
            let spline = knots::pack(points, false, rows);
            rows[start].x = spline.spans as f32;
            let girth = Girth::Revolved {
                has_poles: has_poles && !is_capped,
                least: spline.spans.min(4) as u16,
                chord_error: knots::outline_error(&rows[start + 1..]),
            };
            let along = LodRequirement {
                chord_error: spline.chord_error,
                ..LodRequirement::straight(spline.length, self.along)
            }
            .in_segments(if snaps { spline.spans } else { 1 });
            (ShapeKind::Revolve, [spline.min, spline.max], along, girth, 0)
        };
        let (radius, basis) = (max.x, self.axis.basis());
        let extremes = [Vec3::new(-radius, min.y, -radius), Vec3::new(radius, max.y, radius)];
        let requirements = [
            LodRequirement::circle(radius, self.around),
            along,
            LodRequirement::straight(radius, None),
        ];
        let layout = if is_capped { Layout::Capped } else { Layout::Sheet };
        Surface {
            kind,
            bounds: Bounds::of(extremes.map(|corner| basis * corner)),
            open: volume == 0.0 && !is_shell,
            is_shell,
            tessellation: Some(Tessellation {
                corners,
                ..Tessellation::new(layout, requirements, girth)
            }),
            ..Surface::default()
        }
    }
}

pub(super) fn vertex(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, spans) = (GridVertex::read(given), rows[0].x as u32);
    let t = if rows[0].y != 0.0 { grid.snapped(spans) } else { grid.v * rows[0].x };
    let (point, slope) = knots::at(&rows[1..], spans, t);
    turn_as_listed(&grid, rows[0], GridVertex::fraction(t, spans), point, slope)
}

pub(super) fn stepped(rows: &[Vec4], given: &Vertex) -> Vertex {
    let grid = GridVertex::read(given);
    let point = Outline::read(&rows[1..]).point(grid.ring, grid.rings);
    turn_as_listed(&grid, rows[0], point.along, point.position, point.slope)
}

/// How many of so many faces along a shell come before its last rim and its inside.
pub(super) fn outer_faces(rows: &[Vec4], faces: u32) -> u32 {
    let outline = Outline::read(&rows[1..]);
    let each = outline.faces_in_each(faces);
    outline.first_face(rows[0].x as u32 - 1, each) + each
}

/// A profile that was reversed to face outward keeps its texture the way round that it was listed.
fn turn_as_listed(grid: &GridVertex, head: Vec4, v: f32, point: Vec2, slope: Vec2) -> Vertex {
    let mut vertex = turn(grid, Axis::numbered(head.z).basis(), v, point, slope);
    if head.w != 0.0 && grid.cap == 0.0 {
        (vertex.uv.y, vertex.dv) = (1.0 - v, -vertex.dv);
    }
    vertex
}

/// Turns a `point` (radius, height) of a profile, whose derivative by `v` is `slope`.
pub(super) fn turn(grid: &GridVertex, basis: Mat3, v: f32, point: Vec2, slope: Vec2) -> Vertex {
    let Mat3 { x_axis: x, y_axis: axis, z_axis: z } = basis;
    let (Vec2 { x: cos, y: sin }, radius) = (grid.around, point.x.max(0.0));
    let outward = x * sin + z * cos;
    let position = outward * (radius * grid.rim) + axis * point.y;
    if grid.cap != 0.0 {
        return grid.cap_vertex(position, basis, radius);
    }
    Vertex {
        position,
        normal: unit_or(outward * slope.y - axis * slope.x, outward),
        uv: Vec2::new(grid.u, v),
        du: (x * cos - z * sin) * (TAU * radius.max(POLE)),
        dv: outward * slope.x + axis * slope.y,
        color: GridVertex::WHITE,
    }
}
