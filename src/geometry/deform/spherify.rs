//! Spherify.

use super::{Deform, Effect, Moved};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};

parameters! {
    /// Draws every point straight towards the surface of a sphere.
    pub struct Spherify {
        /// The sphere's middle.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6, start |shape| shape.size(0.5);
        /// The part of the way that points go.
        amount: f32 = 1.0, within 0.0..=1.0;
    }
}

/// A point this near the centre has no direction to go in, so it moves less.
const NEAREST: f32 = 1e-6;

impl Deform for Spherify {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        rows.extend([self.center.extend(self.radius), Vec4::X * self.amount]);
        // The surface is taken to be where the box's nearest side is, but not very near.
        let inset = (self.center - rest.min).min(rest.max - self.center).min_element().abs();
        let distance = inset.max(rest.size().length() / 10.0).max(NEAREST);
        Some(Effect::of_curvature(2.0 * self.amount * self.radius / (distance * distance)))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (offset, amount) = (at.position - rows[0].truncate(), rows[1].x);
        let distance = offset.length().max(NEAREST);
        let (outward, pull) = (offset / distance, amount * rows[0].w / distance);
        Moved {
            position: at.position + offset * (pull - amount),
            jacobian: Mat3::IDENTITY * (1.0 - amount + pull) - outer(outward * pull, outward),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let (center, radius, amount) = (rows[0].truncate(), rows[0].w, rows[1].x);
        let offsets = from.moved(-center, -center);
        let [near, far] =
            offsets.distances().map(|distance| Vec3::splat(radius / distance.max(NEAREST)));
        let sphere = offsets.scaled(near, far).overlap(Bounds::of([Vec3::ZERO]).grown(radius));
        Bounds::of([offsets.min.lerp(sphere.min, amount), offsets.max.lerp(sphere.max, amount)])
            .moved(center, center)
            .grown(1e-6 * offsets.distances()[1])
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        // The amount slides over the top of the sphere, from one side to the other.
        let reach = self.radius.max(1e-3);
        let start = self.center + Vec3::new(-0.5, 1.3, 0.0) * reach;
        vec![
            Handle::point("center", self.center),
            Handle::number("radius", self.radius, self.center, Vec3::X).tethered(self.center),
            Handle::number("amount", self.amount, start, Vec3::X * reach).tethered(start),
        ]
    }
}
