//! Axis-aligned boxes.

use crate::parameter::Extent;
use glam::{Affine3A, BVec3, Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that holds the points.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The same box, or the origin alone in place of an empty one.
    pub(super) fn or_origin(self) -> Self {
        if self.is_empty() { Self::of([Vec3::ZERO]) } else { self }
    }

    /// The same box, for start values to suit.
    pub(crate) fn extent(self) -> Extent {
        let Self { min, max } = self.or_origin();
        Extent { min, max }
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with every face moved outward by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The part that both hold. Where they only nearly touch, it is the gap between them.
    pub(super) fn overlap(self, other: Self) -> Self {
        Self::of([self.min.max(other.min), self.max.min(other.max)])
    }

    /// The box with its corners moved by two vectors.
    pub(super) fn moved(self, min_by: Vec3, max_by: Vec3) -> Self {
        Self { min: self.min + min_by, max: self.max + max_by }
    }

    /// The box that holds this one scaled about the origin by any factors between two.
    pub(super) fn scaled(self, first: Vec3, second: Vec3) -> Self {
        Self::of([self.min * first, self.max * first, self.min * second, self.max * second])
    }

    /// The least and the greatest distance of its points from the origin.
    pub(super) fn distances(self) -> [f32; 2] {
        [self.min.max(-self.max).max(Vec3::ZERO).length(), self.max.max(-self.min).length()]
    }

    /// How many lengths of `direction` a ray travels to reach it: zero if it starts inside.
    pub fn raycast(self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) = (self.min[axis] - origin[axis], self.max[axis] - origin[axis]);
            let step = direction[axis];
            if step != 0.0 {
                let (first, last) = if step > 0.0 { (low, high) } else { (high, low) };
                (enter, leave) = (enter.max(first / step), leave.min(last / step));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        // The margin keeps rounding from missing a flat box.
        (enter.is_finite() && enter <= leave * (1.0 + 1e-5)).then_some(enter)
    }

    /// The middle, or the origin if it is empty.
    pub fn center(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// The lengths of its sides.
    #[inline]
    pub fn size(self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// The eight corners.
    pub fn corners(self) -> [Vec3; 8] {
        let high = |corner: usize| BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        std::array::from_fn(|corner| Vec3::select(high(corner), self.max, self.min))
    }

    /// The smallest box that holds this one after a transform.
    #[inline]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        Corners::of(self, transform).into()
    }
}

/// A box in vector registers. Loading [`Bounds`] into them just after it is stored stalls a processor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corners {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Corners {
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub fn is_finite(self) -> bool {
        (self.min + self.max).abs().cmplt(Vec3A::INFINITY).all()
    }

    /// Around a box after a transform. Those of an empty box are not finite.
    #[inline(always)]
    pub fn of(bounds: Bounds, transform: &Affine3A) -> Self {
        Self::from(bounds).transformed(transform)
    }

    #[cfg(feature = "scene")]
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        let Self { min, max } = self;
        let center = transform.transform_point3a(min.midpoint(max));
        let reach = transform.matrix3.abs() * ((max - min) * 0.5);
        Self { min: center - reach, max: center + reach }
    }
}

impl From<Bounds> for Corners {
    #[inline]
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl From<Corners> for Bounds {
    #[inline]
    fn from(Corners { min, max }: Corners) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}
