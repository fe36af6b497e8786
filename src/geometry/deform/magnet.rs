//! The magnet.

use super::{Deform, Effect, Moved};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};

parameters! {
    /// Pulls what is near a point towards it, or pushes it away.
    pub struct Magnet {
        /// The point.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// The distance at which the pull has died away, in metres.
        radius: f32 = 0.5, within 1e-4..=1e6, start |shape| shape.size(0.5);
        /// The part of the way that the nearest points go. A negative strength pushes.
        strength: f32 = 0.8, within -1.0..=1.0;
    }
}

impl Deform for Magnet {
    fn pack(&self, _rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        rows.extend([self.center.extend(self.radius.recip()), Vec4::X * self.strength]);
        Some(Effect::of_curvature(8.0 * self.strength / self.radius))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (offset, strength) = (at.position - rows[0].truncate(), rows[1].x);
        let scaled = offset * rows[0].w;
        let near = (1.0 - scaled.length_squared()).max(0.0);
        let pull = strength * near * near;
        Moved {
            position: at.position - offset * pull,
            jacobian: Mat3::IDENTITY * (1.0 - pull)
                + outer(scaled * (4.0 * strength * near), scaled),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let (center, strength) = (rows[0].truncate(), rows[1].x);
        let offsets = from.moved(-center, -center);
        let factor = |distance: f32| {
            1.0 - strength * (1.0 - (distance * rows[0].w).powi(2)).max(0.0).powi(2)
        };
        let [near, far] = offsets.distances().map(|distance| Vec3::splat(factor(distance)));
        // No point moves by more than 0.287 of the radius, nor to beyond it.
        let limit = offsets.grown(0.29 * strength.abs() / rows[0].w);
        offsets.scaled(near, far).overlap(limit).moved(center, center).grown(1e-6 * center.length())
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        let Self { center, radius, strength } = *self;
        let above = center + Vec3::Y * (radius * 0.6);
        vec![
            Handle::point("center", center),
            Handle::number("radius", radius, center, Vec3::X).tethered(center),
            Handle::number("strength", strength, above, Vec3::Y * (radius * -0.3)).tethered(center),
        ]
    }
}
