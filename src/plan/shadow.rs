//! Fits the sun's one shadow map around whatever casts shadows near the viewer.

use crate::geometry::Bounds;
use crate::geometry::vector::perpendicular;
use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3Swizzles};

/// Shadows reach at least this far from the viewer, in metres.
const REACH: f32 = 8.0;
/// The map is this much wider than it need be, as shadows fade out over its rim.
const MARGIN: f32 = 1.1;

/// The space that the shadow casters take up, as the sun sees it: +Z points at the sun.
#[derive(Default)]
pub(super) struct Casters {
    sun_from_world: Affine3A,
    viewer: Vec3,
    bounds: Bounds,
    nearest: f32,
}

impl Casters {
    pub fn new(to_sun: Vec3, viewer: Vec3) -> Self {
        let z = to_sun.normalize_or(Vec3::Y);
        let x = perpendicular(z, Vec3::X);
        let matrix3 = Mat3A::from_cols(x.into(), z.cross(x).into(), z.into()).transpose();
        let sun_from_world = Affine3A { matrix3, ..Affine3A::IDENTITY };
        Self { sun_from_world, viewer, bounds: Bounds::EMPTY, nearest: f32::INFINITY }
    }

    pub fn add(&mut self, bounds: Bounds, distance: f32) {
        self.bounds = self.bounds.union(bounds.transformed(&self.sun_from_world));
        self.nearest = self.nearest.min(distance);
    }

    /// A square of `texels` each way. Its width comes in steps, and stays at `last_width` while that
    /// will do, and it moves by whole texels: so the edges of still shadows do not crawl.
    pub fn fit(&self, texels: u32, last_width: f32) -> Option<ShadowFit> {
        let viewer = self.sun_from_world.transform_point3(self.viewer).xy();
        let reach = REACH + 2.0 * self.nearest;
        let low = self.bounds.min.xy().max(viewer - reach);
        let high = self.bounds.max.xy().min(viewer + reach);
        if self.bounds.is_empty() || low.cmpgt(high).any() {
            return None;
        }
        // With few casters, a finer map would only make their shadows hard.
        let needed = ((high - low).max_element() * MARGIN).max(4.0);
        let width = match (needed..2.0 * needed).contains(&last_width) {
            true => last_width,
            false => ((needed.log2() * 3.0).ceil() / 3.0).exp2(),
        };
        let texel = width / texels as f32;
        let middle = (low.midpoint(high) / texel).round() * texel;
        let depth = self.bounds.size().z * 1.02 + 0.1;
        let origin = middle.extend(self.bounds.center().z - depth / 2.0);
        let scale = Mat4::from_scale(Vec3::new(2.0 / width, 2.0 / width, 1.0 / depth));
        let shadow_from_world =
            scale * Mat4::from_translation(-origin) * Mat4::from(self.sun_from_world);
        Some(ShadowFit { shadow_from_world, width, texel, bias: texel / depth + 2.0 / 65536.0 })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct ShadowFit {
    pub shadow_from_world: Mat4,
    /// Of the whole map and of one texel, in metres.
    pub width: f32,
    pub texel: f32,
    /// How much nearer the sun a surface is taken to be, in the map's depth.
    pub bias: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_still_point_keeps_its_place_in_its_texel_while_another_caster_moves() {
        let place = |shift: f32, last_width| {
            let mut casters = Casters::new(Vec3::new(-0.5, 0.85, 0.55), Vec3::Y);
            casters.add(Bounds::of([Vec3::ZERO, Vec3::new(5.0 + shift, 1.0, -2.0)]), 1.0);
            let fit = casters.fit(2048, last_width).unwrap();
            (fit.shadow_from_world.transform_point3(Vec3::X).xy() * 1024.0, fit.width)
        };
        let (start, width) = place(0.0, 0.0);
        for step in 1..50 {
            let moved = place(-0.0137 * step as f32, width).0 - start;
            assert!(moved.abs_diff_eq(moved.round(), 1e-2), "{moved}");
        }
    }
}
