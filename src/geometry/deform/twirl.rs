//! The twirl.

use super::twist::{rotation, turned};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// Turns what is near an upright line about it, and less with distance, as a whirlpool does.
    pub struct Twirl {
        /// A point on that line.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// At the line, in degrees, anticlockwise from above.
        angle: f32 = 90.0, as Angle;
        /// The distance at which the turn has died away, in metres.
        radius: f32 = 0.5, within 1e-4..=1e6, start |shape| shape.size(0.5);
    }
}

impl Deform for Twirl {
    fn pack(&self, _rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        rows.extend([self.center.extend(self.radius.recip()), Vec4::X * (self.angle / 360.0)]);
        let angle = self.angle.to_radians().abs();
        Some(Effect::of_curvature(angle * (8.0 + 1.5 * angle) / self.radius))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (offset, turns) = ((at.position - rows[0].truncate()).with_y(0.0), rows[1].x);
        let scaled = offset * rows[0].w;
        let near = (1.0 - scaled.length_squared()).max(0.0);
        let turn = rotation(turns * near * near);
        let sideways = Vec3::Y.cross(turn * scaled) * (4.0 * TAU * turns * near);
        Moved {
            position: at.position + (turn * offset - offset),
            jacobian: turn - outer(sideways, scaled),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let center = rows[0].truncate().with_y(0.0);
        let offsets = from.moved(-center, -center);
        let level = Bounds { min: offsets.min.with_y(0.0), max: offsets.max.with_y(0.0) };
        let turns =
            |distance: f32| rows[1].x * (1.0 - (distance * rows[0].w).powi(2)).max(0.0).powi(2);
        let [near, far] = level.distances().map(turns);
        // Only what is within the radius moves, and it stays within it.
        let reach = Vec3::new(1.0, 0.0, 1.0) / rows[0].w;
        let disc = Bounds::of([(-reach).with_y(from.min.y), reach.with_y(from.max.y)]);
        let rounding =
            1e-6 * (center.length() + level.distances()[1] * (1.0 + 20.0 * rows[1].x.abs()));
        turned(offsets, near, far)
            .overlap(offsets.union(disc))
            .moved(center, center)
            .grown(rounding)
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        let Self { center, angle, radius } = *self;
        // It slides along the tangent of a circle that is half as wide.
        let (origin, step) =
            (center + Vec3::Z * (radius / 2.0), Vec3::X * radius.to_radians() / 2.0);
        vec![
            Handle::point("center", center),
            Handle::number("angle", angle, origin, step).tethered(origin),
            Handle::number("radius", radius, center, Vec3::X).tethered(center),
        ]
    }
}
