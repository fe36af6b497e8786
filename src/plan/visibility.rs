//! Culls once for both eyes, and chooses how finely each shape is tessellated.

use super::frustum::Frustum;
use super::material::FrameFeatures;
use crate::geometry::Corners;
use crate::scene::{Audience, Item, Style};
use glam::{Quat, Vec3};

/// Nothing is tessellated more finely than it would be at this distance, in metres.
const NEAREST: f32 = 0.15;

/// How one frame looks at a draw list.
pub(super) struct Viewer<'a> {
    pub frustum: &'a Frustum,
    pub features: FrameFeatures,
    /// In pixels.
    pub tolerance: f32,
    pub onlooker: bool,
    /// A unit vector.
    pub to_sun: Vec3,
    /// The orientation of the only eye, unless there are two.
    pub screen: Option<Quat>,
}

/// How far away something is, and whether it is in view or casts a shadow.
#[derive(Clone, Copy)]
pub(super) struct Visibility {
    pub distance: f32,
    pub seen: bool,
    /// Whether it has a shadow, which the shadow map is fitted to even when it is out of view, so
    /// that shadows hold still as the head turns.
    pub has_shadow: bool,
    /// Whether that shadow may be in view.
    pub casts: bool,
}

impl Visibility {
    #[inline]
    pub fn is_drawn(self) -> bool {
        self.seen || self.casts
    }
}

impl Viewer<'_> {
    /// In metres.
    #[inline]
    pub fn tolerance_at(&self, distance: f32) -> f32 {
        self.tolerance * self.frustum.pixel_angle * distance.max(NEAREST)
    }

    /// None if it is out of view and has no shadow.
    #[inline(always)]
    pub fn visibility(&self, item: &Item, bounds: Corners) -> Option<Visibility> {
        if !(bounds.min + bounds.max).is_finite() {
            return None;
        }
        let distance = self.frustum.distance(bounds);
        let seen = (self.onlooker || item.audience == Audience::Everyone)
            && self.frustum.sees(bounds)
            && (item.style == Style::Wireframe
                || !self.frustum.misses_all_samples(bounds, distance));
        let solid = !matches!(item.style, Style::Wireframe | Style::Ghost);
        let has_shadow = self.features.shadows != 0 && item.casts_shadow && solid;
        let casts = has_shadow && (seen || self.frustum.sees_swept(bounds, -self.to_sun));
        (seen || has_shadow).then_some(Visibility { distance, seen, has_shadow, casts })
    }
}
