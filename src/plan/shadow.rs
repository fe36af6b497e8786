//! Fits the sun's one shadow map around whatever casts shadows near the viewer.

use crate::geometry::vector::perpendicular;
use crate::geometry::{Bounds, Corners};
use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec3Swizzles};

/// Shadows reach at least this far from the viewer, in metres.
const REACH: f32 = 8.0;
/// The map follows the viewer in strides of this many metres, so that it can be kept between them.
const STRIDE: f32 = 1.0;
/// The map is this much wider than it need be, as shadows fade out over its rim.
const MARGIN: f32 = 1.1;
/// How many texels the triangles of a caster may stray from it.
const TOLERANCE: f32 = 0.6;

/// The sun's own space, in which +Z points at it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sun {
    /// A unit vector.
    pub direction: Vec3,
    sun_from_world: Affine3A,
}

impl Sun {
    pub fn new(to_sun: Vec3) -> Self {
        let z = to_sun.normalize_or(Vec3::Y);
        let x = perpendicular(z, Vec3::X);
        let matrix3 = Mat3A::from_cols(x.into(), z.cross(x).into(), z.into()).transpose();
        Self { direction: z, sun_from_world: Affine3A { matrix3, ..Affine3A::IDENTITY } }
    }

    #[inline(always)]
    fn around(&self, bounds: Corners) -> Corners {
        bounds.transformed(&self.sun_from_world)
    }

    /// A square of `texels` each way. Its width comes in steps, and stays at `last_width` while that
    /// will do, and it moves by whole texels: so the edges of still shadows do not crawl.
    pub fn fit(
        &self,
        casters: &Casters,
        viewer: Vec3,
        texels: u32,
        last_width: f32,
    ) -> Option<ShadowFit> {
        let Casters { bounds, nearest, .. } = *casters;
        let viewer = (self.sun_from_world.transform_point3(viewer).xy() / STRIDE).round() * STRIDE;
        let reach = REACH + STRIDE * (0.5 + 2.0 * (nearest / STRIDE).round());
        let (low, high) =
            (bounds.min.xy().max(viewer - reach), bounds.max.xy().min(viewer + reach));
        if bounds.is_empty() || low.cmpgt(high).any() {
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
        let depth = bounds.size().z * 1.02 + 0.1;
        let origin = middle.extend(bounds.center().z - depth / 2.0);
        let scale = Mat4::from_scale(Vec3::new(2.0 / width, 2.0 / width, 1.0 / depth));
        let shadow_from_world =
            scale * Mat4::from_translation(-origin) * Mat4::from(self.sun_from_world);
        let (bias, corners) =
            (texel / depth + 2.0 / 65536.0, [-0.5, 0.5].map(|it| middle + it * width));
        Some(ShadowFit { shadow_from_world, width, texel, bias, sun: *self, corners })
    }
}

/// Some things that cast shadows.
#[derive(Clone, Copy)]
pub(super) struct Casters {
    /// In the sun's space.
    bounds: Bounds,
    /// How far the viewer is from the nearest.
    nearest: f32,
    /// Their version, and the way to the sun, when they were measured.
    basis: Option<(u64, Vec3)>,
}

impl Default for Casters {
    fn default() -> Self {
        Self { bounds: Bounds::EMPTY, nearest: f32::INFINITY, basis: None }
    }
}

impl Casters {
    /// Measures their boxes again, unless they and the sun are as they were.
    pub fn update(
        &mut self,
        nearest: f32,
        (version, sun): (u64, &Sun),
        all: impl Iterator<Item = Corners>,
    ) {
        let basis = Some((version, sun.direction));
        if nearest == f32::INFINITY {
            *self = Self::default();
        } else if basis != self.basis {
            let boxes = all.filter(|it| it.is_finite()).map(|it| sun.around(it));
            self.bounds = boxes.fold(Bounds::EMPTY.into(), Corners::union).into();
            self.basis = basis;
        }
        self.nearest = nearest;
    }

    pub fn union(self, other: &Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            nearest: self.nearest.min(other.nearest),
            basis: None,
        }
    }

    pub fn touch(&self, fit: &ShadowFit) -> bool {
        fit.overlaps(self.bounds.into())
    }

    pub fn lie_within(&self, ShadowFit { corners: [low, high], .. }: &ShadowFit) -> bool {
        (self.bounds.min.xy().cmpge(*low) & self.bounds.max.xy().cmple(*high)).all()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ShadowFit {
    pub shadow_from_world: Mat4,
    /// Of the whole map and of one texel, in metres.
    pub width: f32,
    pub texel: f32,
    /// How much nearer the sun a surface is taken to be, in the map's depth.
    pub bias: f32,
    sun: Sun,
    /// In the sun's space.
    corners: [Vec2; 2],
}

impl ShadowFit {
    /// How far a caster's triangles may stray, in metres. It does not depend on the viewer.
    #[inline(always)]
    pub fn tolerance(&self) -> f32 {
        TOLERANCE * self.texel
    }

    /// Whether some of a box in the world may be on the map.
    #[inline(always)]
    pub fn holds_some_of(&self, bounds: Corners) -> bool {
        self.overlaps(self.sun.around(bounds))
    }

    #[inline(always)]
    fn overlaps(&self, Corners { min, max }: Corners) -> bool {
        (max.xy().cmpge(self.corners[0]) & min.xy().cmple(self.corners[1])).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_still_point_keeps_its_place_in_its_texel_while_another_caster_moves() {
        let place = |shift: f32, last_width| {
            let (mut casters, sun) = (Casters::default(), Sun::new(Vec3::new(-0.5, 0.85, 0.55)));
            let bounds = Bounds::of([Vec3::ZERO, Vec3::new(5.0 + shift, 1.0, -2.0)]);
            casters.update(1.0, (1, &sun), [bounds.into()].into_iter());
            let fit = sun.fit(&casters, Vec3::Y, 2048, last_width).unwrap();
            (fit.shadow_from_world.transform_point3(Vec3::X).xy() * 1024.0, fit.width)
        };
        let (start, width) = place(0.0, 0.0);
        for step in 1..50 {
            let moved = place(-0.0137 * step as f32, width).0 - start;
            assert!(moved.abs_diff_eq(moved.round(), 1e-2), "{moved}");
        }
    }
}
