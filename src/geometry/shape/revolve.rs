//! A profile turned about an axis.

use super::{Generated, Packed, Profile, ShapeKind, Surface, knots};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::unit_or;
use crate::geometry::{Axis, Bounds, Handle, Track, Vertex};
use crate::parameter::{Value, parameters};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// A smooth profile turned about an axis. It faces outward where the height rises.
    pub struct Revolve {
        /// The axis that the heights are measured along.
        axis: Axis = Axis::Y;
        /// Whether flat discs close its ends.
        caps: bool = false;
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

impl Packed for Revolve {
    /// The rows are (spans, whether rings snap, axis) and the profile's knots.
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        let start = rows.len();
        rows.push(Vec4::ZERO);
        let spline = knots::pack(self.profile.points(), false, rows);
        let snaps = self.along.is_none();
        rows[start] = Vec4::new(spline.spans as f32, snaps.into(), self.axis.number(), 0.0);

        let (radius, basis) = (spline.max.x, self.axis.basis());
        let corners =
            [Vec3::new(-radius, spline.min.y, -radius), Vec3::new(radius, spline.max.y, radius)];
        let (first, last) = (rows[start + 1], rows[rows.len() - 1]);
        let has_poles = first.x == 0.0 && last.x == 0.0;
        let sealed = self.caps || has_poles;
        let multiple = if snaps { spline.spans } else { 1 };
        let girth = Girth::Revolved {
            has_poles: has_poles && !self.caps,
            least: spline.spans.min(4) as u16,
            chord_error: knots::outline_error(&rows[start + 1..]),
        };
        let along = LodRequirement {
            chord_error: spline.chord_error,
            ..LodRequirement::straight(spline.length, self.along)
        }
        .in_segments(multiple);
        let requirements = [
            LodRequirement::circle(radius, self.around),
            along,
            LodRequirement::straight(radius, None),
        ];
        Surface {
            kind: ShapeKind::Revolve,
            bounds: Bounds::of(corners.map(|corner| basis * corner)),
            open: !sealed || last.y <= first.y,
            lacks_frames: false,
            color_rows: 0,
            tessellation: Some(Tessellation {
                girth,
                layout: if self.caps { Layout::Capped } else { Layout::Sheet },
                requirements,
            }),
        }
    }
}

pub(super) fn vertex(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, spans) = (GridVertex::read(given), rows[0].x as u32);
    let t = if rows[0].y != 0.0 { grid.snapped(spans) } else { grid.v * rows[0].x };
    let (point, slope) = knots::at(&rows[1..], spans, t);
    turn(&grid, Axis::numbered(rows[0].z).basis(), GridVertex::fraction(t, spans), point, slope)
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
