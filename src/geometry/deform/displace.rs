//! Moves a surface by a pattern.

use super::{Deform, Effect, Moved};
use crate::geometry::pattern::{self, Coordinates, Pattern};
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec2, Vec3, Vec4};

parameters! {
    /// Moves a surface along its normal by the height of a pattern.
    ///
    /// The new normal is exact on a plane, and first-order on a curved surface.
    pub struct Displace {
        /// In metres, where the pattern is 1.
        amount: f32 = 0.2, within -1.0..=1.0, start |shape| shape.size(0.05);
        /// The pattern, which is sampled on the shape as it was before the stack.
        pattern: Pattern = Pattern::default(), start |_| Pattern::default().frequency(4.0);
    }
}

impl Deform for Displace {
    const IS_SIMPLE: bool = false;

    fn pack(&self, rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        // Around a pole a unit of u has next to no length, and only uv patterns change across it.
        let on_uv = self.pattern.at == Coordinates::Uv;
        rows.push(Vec4::new(self.amount, if on_uv { 1e-12 } else { 1e-30 }, 0.0, 0.0));
        self.pattern.pack(time, rows);

        let unit = if on_uv { rest.size().max_element().max(1e-6) } else { 1.0 };
        let frequency = self.pattern.finest_frequency().max_element() / unit;
        let weight =
            self.pattern.layer.persistence.max(0.25).powi(self.pattern.layer.octaves as i32 - 1);
        let effect = Effect::of_curvature(40.0 * self.amount * weight * frequency * frequency);
        Some(Effect { animated: self.pattern.animated(), ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, rest: &Vertex) -> Moved {
        let (amount, least_area, pattern) = (rows[0].x, rows[0].y, &rows[1..]);
        let sample = pattern::sample(pattern, pattern::point(pattern, at.uv, rest.position), 0.0);
        let by_u = sample.slope().dot(pattern::point(pattern, Vec2::X, rest.du));
        let by_v = sample.slope().dot(pattern::point(pattern, Vec2::Y, rest.dv));
        let area = at.du.cross(at.dv).dot(at.normal);
        let gradient = match area.abs() > least_area {
            true => (at.dv * by_u - at.du * by_v).cross(at.normal) / area,
            false => Vec3::ZERO,
        };
        Moved {
            position: at.position + at.normal * (amount * sample.height()),
            jacobian: Mat3::IDENTITY + outer(at.normal * amount, gradient),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        from.grown(rows[0].x.abs())
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let top = rest.center().with_y(rest.max.y);
        vec![Handle::number("amount", self.amount, top, Vec3::Y).tethered(top)]
    }
}
