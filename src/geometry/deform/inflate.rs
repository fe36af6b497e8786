//! Inflate.

use super::radial::{self, NEAREST};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};

parameters! {
    /// Blows a ball of air into a shape at one point, and may thicken it all over.
    ///
    /// The air pushes everything aside without squeezing it, so a solid that holds the point gains
    /// the volume of the ball.
    pub struct Inflate {
        /// Where the air goes in.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// The radius of the ball of air, in metres.
        radius: f32 = 0.4, within 0.0..=1e6, start |shape| shape.size(0.3);
        /// How far the surface first moves along its normal, in metres. It parts at sharp edges.
        thickness: f32 = 0.0, within -1e3..=1e3;
    }
}

/// What multiplies an offset of this length from the centre.
fn factor(radius: f32, distance: f32) -> f32 {
    (1.0 + (radius / distance.max(NEAREST)).powi(3)).cbrt()
}

impl Deform for Inflate {
    const IS_SIMPLE: bool = false;

    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        rows.extend([self.center.extend(self.radius), Vec4::X * self.thickness]);
        let distance = radial::clearance(rest, self.center, Vec3::ONE);
        let factor = factor(self.radius, distance);
        // A rod is thickened by a greater part of its width than of its length.
        let width = rest.size().min_element().max(rest.size().length() / 10.0).max(NEAREST);
        let gain = factor * (1.0 + 2.0 * self.thickness.max(0.0) / width);
        Some(Effect { gain, ..Effect::of_curvature(6.0 * (factor - 1.0) / distance) })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let thickened = at.position + at.normal * rows[1].x;
        let offset = thickened - rows[0].truncate();
        let distance = offset.length().max(NEAREST);
        let (outward, factor) = (offset / distance, factor(rows[0].w, distance));
        let flattening = factor - 1.0 / (factor * factor);
        Moved {
            position: thickened + offset * (factor - 1.0),
            jacobian: Mat3::IDENTITY * factor - outer(outward * flattening, outward),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let (center, radius) = (rows[0].truncate(), rows[0].w);
        let rounding = 1e-6 * center.length();
        let offsets = from.grown(rows[1].x.abs() + rounding).moved(-center, -center);
        let [near, far] = offsets.distances().map(|it| Vec3::splat(factor(radius, it)));
        offsets.scaled(near, far).overlap(offsets.grown(radius)).moved(center, center)
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let Self { center, radius, thickness } = *self;
        // It is at a corner, as the centre may be at the top of a flat shape.
        let corner = rest.max.with_z(rest.center().z) + Vec3::Y * (radius / 4.0);
        vec![
            Handle::point("center", center),
            Handle::number("radius", radius, center, Vec3::X).tethered(center),
            Handle::number("thickness", thickness, corner, Vec3::Y).tethered(corner),
        ]
    }
}
