//! The flare.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Vec3, Vec4};

parameters! {
    /// Widens a shape ever faster between two heights, as the bell of a trumpet does.
    pub struct Flare {
        /// The width at the top, as a multiple of what it was.
        factor: f32 = 2.0, within 0.0..=100.0;
        /// The width changes as this power of the height. The higher it is, the later the flare.
        power: f32 = 3.0, within 1.0..=16.0;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

/// The factor for widths at a fraction of the span, and its derivative.
fn width(row: Vec4, fraction: f32) -> (f32, f32) {
    let (gain, power) = (row.z, row.w);
    let rise = gain * fraction.max(1e-9).powf(power - 1.0);
    (1.0 + rise * fraction, rise * power)
}

impl Deform for Flare {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let (span, gain) = (Span::new(self.bottom, self.top)?, self.factor - 1.0);
        rows.push(span.row(gain, self.power));
        let (steepest, reach) = (gain.abs() * self.power, span::radial_extent(rest));
        let smooth = steepest * (1.0 + (self.power - 1.0) * reach / span.height) / span.height;
        let effect = Effect::of_curvature(smooth + span.creases(rest, steepest * reach));
        Some(Effect { gain: self.factor, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (fraction, slope) = Span::read(rows[0]).locate(at.position.y);
        let (factor, rise) = width(rows[0], fraction);
        span::widen(at.position, factor, rise * slope)
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        span::widened(from, Span::read(rows[0]).fractions(from).map(|part| width(rows[0], part).0))
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let top = Vec3::Y * self.top.max(self.bottom);
        let factor = Handle::number("factor", self.factor, top, Vec3::X * span::clear(rest));
        span::handles(factor.tethered(top), self.bottom, self.top, rest)
    }
}
