//! The limited bend.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::{circle, small_sinc};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};
use std::f32::consts::{FRAC_PI_4, TAU};

parameters! {
    /// Bends the part between two heights into a circular arc, leaning +Y towards +X.
    ///
    /// What is below stays put, and what is above moves rigidly.
    pub struct Bend {
        /// In degrees.
        angle: f32 = 60.0, as Angle;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

/// Works from the arc's chord, because its radius loses all precision as the angle nears zero.
fn bend(row: Vec4, point: Vec3) -> Moved {
    let (span, turns) = (Span::read(row), row.z);
    let (fraction, slope) = span.locate(point.y);
    let arc = (point.y - span.bottom).clamp(0.0, span.height);
    let (half, half_angle) = (circle(turns * fraction / 2.0), turns * fraction * (TAU / 2.0));
    let sinc =
        if half_angle.abs() < FRAC_PI_4 { small_sinc(half_angle) } else { half.y / half_angle };
    let (cos, sin) = (1.0 - 2.0 * half.y * half.y, 2.0 * half.x * half.y);
    let (side, tangent) = (Vec3::new(cos, -sin, 0.0), Vec3::new(sin, cos, 0.0));
    let center = Vec3::new(arc * sinc * half.y, span.bottom + arc * sinc * half.x, point.z);
    Moved {
        position: center + side * point.x + tangent * (point.y - span.bottom - arc),
        jacobian: Mat3::from_cols(side, tangent * (1.0 - turns * TAU * slope * point.x), Vec3::Z),
    }
}

impl Deform for Bend {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let span = Span::new(self.bottom, self.top)?;
        rows.push(span.row(self.angle / 360.0, 0.0));
        let curvature = self.angle.to_radians().abs() / span.height;
        Some(Effect::of_curvature(curvature * (1.0 + curvature * span::radial_extent(rest))))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        bend(rows[0], at.position)
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        // Each level of the box stays straight, so its two sides are followed in three chords.
        let (span, low, high) = (Span::read(rows[0]), from.min.y, from.max.y);
        let [start, end] = [span.bottom, span.bottom + span.height].map(|y| y.max(low).min(high));
        let chord = (end - start) / 3.0;
        let levels = [low, start, start + chord, end - chord, end, high];
        let sides = levels.into_iter().flat_map(|y| [from.min.with_y(y), from.max.with_y(y)]);
        let hull = Bounds::of(sides.map(|point| bend(rows[0], point).position));

        let curvature = (rows[0].z * TAU / span.height).abs();
        let stretch = 1.0 + curvature * from.max.x.max(-from.min.x);
        let sag = (chord * chord * curvature / 8.0).min(2.0 / curvature) * stretch;
        hull.moved(Vec3::new(-sag, -sag, 0.0), Vec3::new(sag, sag, 0.0))
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        // It moves as fast as the tip does at small angles, a little above the shape.
        let (height, top) = ((self.top - self.bottom).abs().max(1e-3), self.top.max(self.bottom));
        let (origin, step) =
            (Vec3::Y * (top + height / 10.0), Vec3::X * (height / 2.0).to_radians());
        let row = Vec4::new(top - height, height, self.angle / 360.0, 0.0);
        let tip = bend(row, Vec3::Y * top).position;
        let angle = Handle::number("angle", self.angle, origin, step).tethered(tip);
        span::handles(angle, self.bottom, self.top, rest)
    }
}
