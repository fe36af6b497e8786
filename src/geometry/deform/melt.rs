//! Melt.
//!
//! The shape sinks, and what would pass below its foot is flattened and spread instead. How deep a
//! point would have sunk is a hyperbola, which rounds off max(depth, 0), so nothing is creased.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::interface::shared;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Vec3, Vec4};

parameters! {
    /// Melts a shape from below, so that it sinks into a puddle.
    pub struct Melt {
        /// The part of the height that has melted.
        amount: f32 = 0.4, within 0.0..=1.0;
        /// How much of its width the foot has gained when all has melted.
        spread: f32 = 2.0, within 0.0..=100.0;
        /// The height that the puddle lies at.
        bottom: f32 = 0.0;
        /// The height up to which it can melt.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

shared! {
    pub(super) fn declare as MELT;
    /// How far the top of what has melted is rounded off, as a part of its height.
    const SOFTNESS: f32 = 0.25;
}

/// The part of its height that what has melted loses.
const FLATTENING: f32 = 0.88;

/// How molten a fraction of the span is, from 1 at the foot towards 0, and its derivative.
///
/// The rows are (the span, 1 / amount, how far it sinks) and (the foot's gain in width).
fn molten(rows: &[Vec4], fraction: f32) -> (f32, f32) {
    let above = fraction * rows[0].z - 1.0;
    let root = (above * above + SOFTNESS * SOFTNESS).sqrt();
    let molten = (root - above) / ((1.0 + SOFTNESS * SOFTNESS).sqrt() + 1.0);
    (molten, -molten * rows[0].z / root)
}

/// The factor for widths. It is level at the foot, which gives the puddle a rounded rim.
fn width(rows: &[Vec4], molten: f32) -> f32 {
    1.0 + rows[1].x * molten * molten * (3.0 - 2.0 * molten)
}

impl Deform for Melt {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let span = Span::new(self.bottom, self.top).filter(|_| self.amount >= 1e-3)?;
        let (melted, gain) = (self.amount * span.height, self.amount * self.spread);
        rows.extend([span.row(self.amount.recip(), FLATTENING * melted), Vec4::X * gain]);
        let smooth = (2.0 + gain * (1.5 + 6.0 * span::radial_extent(rest) / melted)) / melted;
        let effect = Effect::of_curvature(smooth + span.creases(rest, melted / 4.0));
        Some(Effect { gain: 1.0 + gain, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (fraction, slope) = Span::read(rows[0]).locate(at.position.y);
        let (molten, rate) = molten(rows, fraction);
        let rise = rows[1].x * 6.0 * molten * (1.0 - molten);
        let mut moved = span::widen(at.position, width(rows, molten), rise * rate * slope);
        moved.position.y -= rows[0].w * (1.0 - molten);
        moved.jacobian.y_axis.y += rows[0].w * rate * slope;
        moved
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let molten = Span::read(rows[0]).fractions(from).map(|part| molten(rows, part).0);
        let wide = span::widened(from, molten.map(|it| width(rows, it)));
        let [low, _, high] = molten.map(|it| Vec3::Y * (rows[0].w * (1.0 - it)));
        Bounds::of([wide.min - low, wide.max - high]).grown(1e-6 * rows[0].y)
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let (foot, height) = (Vec3::Y * self.bottom.min(self.top), (self.top - self.bottom).abs());
        let (head, side) = (foot + Vec3::Y * (1.1 * height), Vec3::X * span::clear(rest));
        let sinking = Vec3::NEG_Y * (FLATTENING * height.max(1e-3));
        let amount = Handle::number("amount", self.amount, head, sinking);
        let spread =
            Handle::number("spread", self.spread, foot + side, side * self.amount.max(0.1));
        let mut handles = span::handles(amount, self.bottom, self.top, rest);
        handles.push(spread.tethered(foot));
        handles
    }
}
