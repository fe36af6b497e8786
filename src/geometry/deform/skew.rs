//! The skew.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};

parameters! {
    /// Leans the part between two heights towards +X, keeping each section level.
    pub struct Skew {
        /// How far the top moves, in metres.
        amount: f32 = 0.5;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

impl Deform for Skew {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let span = Span::new(self.bottom, self.top)?;
        rows.push(span.row(self.amount, 0.0));
        Some(Effect::of_curvature(span.creases(rest, self.amount)))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (fraction, slope) = Span::read(rows[0]).locate(at.position.y);
        Moved {
            position: at.position + Vec3::X * (rows[0].z * fraction),
            jacobian: Mat3::from_cols(Vec3::X, Vec3::new(rows[0].z * slope, 1.0, 0.0), Vec3::Z),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let [low, _, high] = Span::read(rows[0]).fractions(from).map(|f| Vec3::X * (rows[0].z * f));
        from.moved(low.min(high), low.max(high))
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let above = self.top.max(self.bottom) + (self.top - self.bottom).abs() / 20.0;
        let amount = Handle::number("amount", self.amount, Vec3::Y * above, Vec3::X);
        span::handles(amount, self.bottom, self.top, rest)
    }
}
