//! What the deformers that act between two heights share: the twin of `span.glsl`.

use super::Moved;
use crate::geometry::{Bounds, Handle};
use glam::{Mat3, Vec3, Vec4};

/// Two heights, which are packed as the first half of a row.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub bottom: f32,
    pub height: f32,
}

impl Span {
    /// The span between two limits in either order, unless they are the same.
    pub fn new(first: f32, second: f32) -> Option<Self> {
        let height = (second - first).abs();
        (height >= 1e-6).then_some(Self { bottom: first.min(second), height })
    }

    pub fn row(self, first: f32, second: f32) -> Vec4 {
        Vec4::new(self.bottom, self.height, first, second)
    }

    pub fn read(row: Vec4) -> Self {
        Self { bottom: row.x, height: row.y }
    }

    /// The fraction of the span that is below `y`, and its derivative. The limits count as inside.
    pub fn locate(self, y: f32) -> (f32, f32) {
        let fraction = (y - self.bottom) / self.height;
        let inside = (-1e-6..=1.0 + 1e-6).contains(&fraction);
        (fraction.clamp(0.0, 1.0), if inside { 1.0 / self.height } else { 0.0 })
    }

    /// The fractions at the foot of a box, at its point nearest the span's middle, and at its head.
    pub fn fractions(self, bounds: Bounds) -> [f32; 3] {
        let [low, high] = [bounds.min.y, bounds.max.y].map(|y| self.locate(y).0);
        [low, 0.5_f32.max(low).min(high), high]
    }

    /// The curvature of the creases at its limits, if they cut the shape and it `moves` by so much.
    pub fn creases(self, rest: Bounds, moves: f32) -> f32 {
        let margin = self.height * 1e-3;
        let cuts = |y: f32| rest.min.y + margin < y && y < rest.max.y - margin;
        let creased = cuts(self.bottom) || cuts(self.bottom + self.height);
        if creased { 40.0 * moves.abs() / self.height.powi(2) } else { 0.0 }
    }
}

/// How far a box reaches from the y axis.
pub(super) fn radial_extent(bounds: Bounds) -> f32 {
    bounds.max.max(-bounds.min).with_y(0.0).length()
}

/// Scales a point away from the y axis, by a factor that changes with height at `slope`.
pub(super) fn widen(point: Vec3, factor: f32, slope: f32) -> Moved {
    let rising = Vec3::new(point.x * slope, 1.0, point.z * slope);
    Moved {
        position: point * Vec3::new(factor, 1.0, factor),
        jacobian: Mat3::from_cols(Vec3::X * factor, rising, Vec3::Z * factor),
    }
}

/// A box around one that is widened by any factor between the least and the greatest of these.
pub(super) fn widened(bounds: Bounds, [a, b, c]: [f32; 3]) -> Bounds {
    let [least, most] = [a.min(b).min(c), a.max(b).max(c)].map(|by| Vec3::new(by, 1.0, by));
    bounds.scaled(least, most)
}

/// The distance from the y axis at which a handle is clear of the shape.
pub(super) fn clear(rest: Bounds) -> f32 {
    (radial_extent(rest) * 1.1).max(rest.size().y / 10.0).max(1e-3)
}

/// A handle on the deformer's `main` parameter, then two that slide its limits along the shape.
pub(super) fn handles(main: Handle, bottom: f32, top: f32, rest: Bounds) -> Vec<Handle> {
    let side = Vec3::NEG_X * clear(rest);
    let limit = |param, y: f32| Handle::number(param, y, side, Vec3::Y).tethered(Vec3::Y * y);
    vec![main, limit("bottom", bottom), limit("top", top)]
}
