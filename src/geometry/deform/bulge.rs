//! The bulge.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Vec3, Vec4};

parameters! {
    /// Swells or pinches a shape between two heights, and meets the rest of it smoothly.
    pub struct Bulge {
        /// How much of its width the middle gains. A negative amount pinches it.
        amount: f32 = 0.5, within -1.0..=100.0;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

impl Deform for Bulge {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let span = Span::new(self.bottom, self.top)?;
        rows.push(span.row(self.amount, 0.0));
        let rate = self.amount / span.height;
        let effect =
            Effect::of_curvature(rate * (3.0 + 32.0 * span::radial_extent(rest) / span.height));
        Some(Effect { gain: 1.0 + self.amount, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let ((f, slope), amount) = (Span::read(rows[0]).locate(at.position.y), rows[0].z);
        let (arch, rise) = (4.0 * f * (1.0 - f), (4.0 - 8.0 * f) * slope);
        span::widen(at.position, 1.0 + amount * arch * arch, 2.0 * amount * arch * rise)
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let factor = |f: f32| 1.0 + rows[0].z * (4.0 * f * (1.0 - f)).powi(2);
        span::widened(from, Span::read(rows[0]).fractions(from).map(factor))
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let (middle, step) =
            (Vec3::Y * self.bottom.midpoint(self.top), Vec3::X * span::clear(rest));
        let amount = Handle::number("amount", self.amount, middle + step, step).tethered(middle);
        span::handles(amount, self.bottom, self.top, rest)
    }
}
