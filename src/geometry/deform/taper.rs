//! The taper.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Vec3, Vec4};

parameters! {
    /// Narrows or widens a shape steadily between two heights. What is above keeps the last width.
    pub struct Taper {
        /// The width at the top, as a multiple of what it was.
        factor: f32 = 0.5, within 0.0..=100.0;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

impl Deform for Taper {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let (span, gain) = (Span::new(self.bottom, self.top)?, self.factor - 1.0);
        rows.push(span.row(gain, 0.0));
        let creases = span.creases(rest, gain * span::radial_extent(rest));
        Some(Effect {
            gain: self.factor,
            ..Effect::of_curvature(gain.abs() / span.height + creases)
        })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (fraction, slope) = Span::read(rows[0]).locate(at.position.y);
        span::widen(at.position, 1.0 + rows[0].z * fraction, rows[0].z * slope)
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        span::widened(from, Span::read(rows[0]).fractions(from).map(|part| 1.0 + rows[0].z * part))
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let top = Vec3::Y * self.top.max(self.bottom);
        let factor = Handle::number("factor", self.factor, top, Vec3::X * span::clear(rest));
        span::handles(factor.tethered(top), self.bottom, self.top, rest)
    }
}
