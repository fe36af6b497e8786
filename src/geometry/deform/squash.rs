//! Squash and stretch.

use super::span::{self, Span};
use super::{Deform, Effect, Moved};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Vec3, Vec4};

parameters! {
    /// Shortens the part between two heights and fattens it, or lengthens it and thins it.
    ///
    /// The area of the middle section changes by 1 / `factor`.
    pub struct Squash {
        /// The new length, as a multiple of the old. Below 1 squashes, and above 1 stretches.
        factor: f32 = 0.6, within 0.01..=100.0;
        /// At 1 the ends keep their width. At 0 every section changes alike, which keeps the volume.
        roundness: f32 = 1.0, within 0.0..=1.0;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0, start |shape| shape.height();
    }
}

/// The factor for widths at a fraction of the span, and its derivative.
fn width(rows: &[Vec4], f: f32) -> (f32, f32) {
    let (ends, arch) = (rows[1].x, rows[1].y);
    (ends + arch * 4.0 * f * (1.0 - f), arch * (4.0 - 8.0 * f))
}

impl Deform for Squash {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let (span, middle) = (Span::new(self.bottom, self.top)?, self.factor.sqrt().recip());
        let (arch, lift) = ((middle - 1.0) * self.roundness, (self.factor - 1.0) * span.height);
        rows.extend([span.row(lift, 0.0), Vec4::new(middle - arch, arch, 0.0, 0.0)]);
        let swell = 4.0 * arch.abs() * span::radial_extent(rest);
        let smooth = (4.0 * arch.abs() + 2.0 * swell / span.height) / span.height;
        let effect = Effect::of_curvature(smooth + span.creases(rest, swell + lift.abs() / 4.0));
        Some(Effect { gain: self.factor.max(middle), ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (fraction, slope) = Span::read(rows[0]).locate(at.position.y);
        let (factor, rise) = width(rows, fraction);
        let mut moved = span::widen(at.position, factor, rise * slope);
        moved.position.y += rows[0].z * fraction;
        moved.jacobian.y_axis.y += rows[0].z * slope;
        moved
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let fractions = Span::read(rows[0]).fractions(from);
        let wide = span::widened(from, fractions.map(|f| width(rows, f).0));
        let [low, _, high] = fractions.map(|f| Vec3::Y * (rows[0].z * f));
        Bounds::of([wide.min + low, wide.max + high])
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let height = (self.top - self.bottom).abs().max(1e-3);
        let foot = Vec3::Y * (self.bottom.min(self.top) + height / 20.0);
        let factor = Handle::number("factor", self.factor, foot, Vec3::Y * height);
        span::handles(factor, self.bottom, self.top, rest)
    }
}
