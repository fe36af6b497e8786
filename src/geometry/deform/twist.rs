//! The twist.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::circle;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Affine3A, Mat3, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// Wrings the part between two heights about the y axis. What is above turns rigidly.
    pub struct Twist {
        /// In degrees, anticlockwise from above.
        angle: f32 = 90.0, as Angle;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

/// About the y axis.
pub(super) fn rotation(turns: f32) -> Mat3 {
    let [cos, sin] = circle(turns).to_array();
    Mat3::from_cols(Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos))
}

/// A box around one that is turned about the y axis by anything between two numbers of turns.
pub(super) fn turned(from: Bounds, first: f32, last: f32) -> Bounds {
    let turned = |turns| from.transformed(&Affine3A::from_mat3(rotation(turns)));
    let hull = turned(first).union(turned(first.midpoint(last))).union(turned(last));
    let radial_extent = span::radial_extent(from);
    let sag = radial_extent * (((last - first) * TAU / 2.0).powi(2) / 8.0).min(2.0);
    let (min, max) = (
        Vec3::new(-radial_extent, from.min.y, -radial_extent),
        Vec3::new(radial_extent, from.max.y, radial_extent),
    );
    hull.grown(sag).overlap(Bounds { min, max })
}

impl Deform for Twist {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let span = Span::new(self.bottom, self.top)?;
        rows.push(span.row(self.angle / 360.0, 0.0));
        let (angle, radial_extent) = (self.angle.to_radians().abs(), span::radial_extent(rest));
        let rate = angle / span.height;
        Some(Effect::of_curvature(
            rate * (2.0 + rate * radial_extent) + span.creases(rest, angle * radial_extent),
        ))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (fraction, slope) = Span::read(rows[0]).locate(at.position.y);
        let mut jacobian = rotation(rows[0].z * fraction);
        let position = jacobian * at.position;
        jacobian.y_axis += Vec3::Y.cross(position) * (rows[0].z * TAU * slope);
        Moved { position, jacobian }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let [first, _, last] = Span::read(rows[0]).fractions(from).map(|part| part * rows[0].z);
        turned(from, first, last)
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        // It slides along the tangent of the circle that the top turns on.
        let (clear, top) = (span::clear(rest), Vec3::Y * self.top.max(self.bottom));
        let (origin, step) = (top + Vec3::Z * clear, Vec3::X * clear.to_radians());
        let angle = Handle::number("angle", self.angle, origin, step).tethered(origin);
        span::handles(angle, self.bottom, self.top, rest)
    }
}
