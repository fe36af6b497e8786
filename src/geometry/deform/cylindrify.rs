//! Cylindrify.

use super::radial::{self, NEAREST};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};

parameters! {
    /// Draws every point towards an upright cylinder, and keeps its height.
    pub struct Cylindrify {
        /// A point on the cylinder's axis.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6, start |shape| shape.size(0.25);
        /// The part of the way that points go.
        amount: f32 = 0.8, within 0.0..=1.0;
    }
}

const LEVEL: Vec3 = Vec3::new(1.0, 0.0, 1.0);

impl Deform for Cylindrify {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        rows.extend([self.center.extend(self.radius), Vec4::X * self.amount]);
        let distance = radial::clearance(rest, self.center, LEVEL);
        let pull = self.amount * self.radius / distance;
        Some(Effect {
            gain: 1.0 - self.amount + pull,
            ..Effect::of_curvature(2.0 * pull / distance)
        })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (offset, amount) = ((at.position - rows[0].truncate()) * LEVEL, rows[1].x);
        let distance = offset.length().max(NEAREST);
        let (outward, pull) = (offset / distance, amount * rows[0].w / distance);
        let widened = Mat3::from_diagonal(1.0 + LEVEL * (pull - amount));
        Moved {
            position: at.position + offset * (pull - amount),
            jacobian: widened - outer(outward * pull, outward),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let (center, radius, amount) = (rows[0].truncate() * LEVEL, rows[0].w, rows[1].x);
        let offsets = from.moved(-center, -center).scaled(LEVEL, LEVEL);
        let factors = offsets.distances().map(|it| Vec3::splat(radius / it.max(NEAREST)));
        radial::drawn(offsets, factors, LEVEL * radius, amount)
            .moved(center.with_y(from.min.y), center.with_y(from.max.y))
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        vec![
            Handle::point("center", self.center),
            Handle::number("radius", self.radius, self.center, Vec3::X).tethered(self.center),
            radial::amount_handle(self.amount, self.center, self.radius),
        ]
    }
}
