//! Cubify.
//!
//! The box is a superellipsoid, the points whose p-norm is 1 in units of its half sides. A true
//! box would crease the shape between its vertices, which shows as a ragged edge.

use super::radial::{self, NEAREST};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, PerAxis, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};

parameters! {
    /// Draws every point straight towards the surface of a box with rounded edges.
    pub struct Cubify {
        /// The box's middle.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// The lengths of its sides, in metres.
        size: PerAxis = PerAxis(Vec3::ONE), within 1e-4..=1e6, start |shape| shape.size(1.0);
        /// How round its edges are. At 1 it is an ellipsoid.
        roundness: f32 = 0.15, within 0.02..=1.0;
        /// The part of the way that points go.
        amount: f32 = 0.8, within 0.0..=1.0;
    }
}

/// How many times further from the centre an offset reaches than the box does, and its gradient.
///
/// The rows are (centre, amount) and (the reciprocals of the half sides, p).
fn norm(rows: &[Vec4], offset: Vec3) -> (f32, Vec3) {
    let (scaled, p) = (offset * rows[1].truncate(), rows[1].w);
    // Dividing by the greatest keeps the powers from overflowing.
    let greatest = scaled.abs().max_element().max(NEAREST);
    let parts = (scaled.abs() / greatest).max(Vec3::splat(1e-9));
    let powers = parts.powf(p - 1.0);
    let sum = powers.dot(parts).max(1.0);
    let root = sum.powf(p.recip());
    (greatest * root, powers.copysign(scaled) * rows[1].truncate() * (root / sum))
}

impl Deform for Cubify {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let (half, p) = (self.size.0 / 2.0, 2.0 / self.roundness);
        rows.extend([self.center.extend(self.amount), half.recip().extend(p)]);
        let distance = radial::clearance(rest, self.center, Vec3::ONE);
        let pull = self.amount * half.max_element() / distance;
        let effect = Effect::of_curvature((2.0 + 1.5 * p) * pull / distance);
        Some(Effect { gain: 1.0 - self.amount + pull, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (offset, amount) = (at.position - rows[0].truncate(), rows[0].w);
        let (norm, gradient) = norm(rows, offset);
        let pull = amount / norm;
        Moved {
            position: at.position + offset * (pull - amount),
            jacobian: Mat3::IDENTITY * (1.0 - amount + pull)
                - outer(offset * pull, gradient / norm),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let center = rows[0].truncate();
        let offsets @ Bounds { min, max } = from.moved(-center, -center);
        let factors = [min.max(-max).max(Vec3::ZERO), max.max(-min)]
            .map(|offset| Vec3::splat(norm(rows, offset).0.recip()));
        radial::drawn(offsets, factors, rows[1].truncate().recip(), rows[0].w).moved(center, center)
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        let Self { center, size: PerAxis(size), amount, .. } = *self;
        let side = |axis: usize, param| {
            Handle::number(param, size[axis], center, Vec3::AXES[axis] / 2.0).tethered(center)
        };
        vec![
            Handle::point("center", center),
            side(0, "size.x"),
            side(1, "size.y"),
            side(2, "size.z"),
            radial::amount_handle(amount, center, size.y / 2.0),
        ]
    }
}
