//! Limits a deformer to a region with a soft edge: the twin of `mask.glsl`.

use super::stack::{AFFINE_ROWS, pack_affine, read_affine};
use crate::geometry::{Bounds, Handle, PerAxis, Transform};
use crate::parameter::{Extent, parameters, variants};
use glam::{Affine3A, Mat3, Vec3, Vec4};

parameters! {
    /// Everything inside a box.
    pub struct BoxMask {
        /// Its middle.
        center: Vec3 = Vec3::ZERO;
        /// The lengths of its sides.
        size: PerAxis = PerAxis(Vec3::ONE), within 0.0..=1e6;
        /// Degrees about x, y and z, composed as Y·X·Z.
        rotation: Vec3 = Vec3::ZERO, as Rotation;
        /// The distance outside it over which the deformer fades away.
        softness: f32 = 0.1, within 0.0..=1e6;
    }
}

parameters! {
    /// Everything inside a sphere.
    pub struct SphereMask {
        /// Its middle.
        center: Vec3 = Vec3::ZERO;
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6;
        /// The distance outside it over which the deformer fades away.
        softness: f32 = 0.1, within 0.0..=1e6;
    }
}

parameters! {
    /// A smooth rise from one point to another.
    pub struct GradientMask {
        /// Where the deformer has no effect yet.
        from: Vec3 = Vec3::ZERO;
        /// Where it reaches its whole effect.
        to: Vec3 = Vec3::Y;
    }
}

variants! {
    /// The shape of a mask.
    pub enum Region {
        /// Inside a box.
        Box(BoxMask) = "box",
        /// Inside a sphere.
        Sphere(SphereMask) = "sphere",
        /// Past a plane.
        Gradient(GradientMask) = "gradient",
    }
}

impl Default for Region {
    fn default() -> Self {
        Self::Sphere(SphereMask::default())
    }
}

parameters! {
    /// Limits a deformer to a region. It looks at points as the steps before have left them.
    pub struct Mask {
        /// Whether the deformer acts outside the region instead.
        invert: bool = false;
        /// The part of the deformer's effect that is kept where it acts fully.
        strength: f32 = 1.0, within 0.0..=1.0;
    }
    inline {
        /// The region.
        region: Region;
    }
}

macro_rules! into_mask {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Mask {
            fn from(region: $type) -> Self {
                Self { region: Region::$variant(region), ..Self::default() }
            }
        }
    )*};
}

into_mask!(Box(BoxMask), Sphere(SphereMask), Gradient(GradientMask));

impl BoxMask {
    fn object_from_box(&self) -> Affine3A {
        Transform::default().position(self.center).rotation(self.rotation).matrix()
    }
}

/// Start values, each of which covers the upper part of a shape.
impl Mask {
    pub(super) fn sphere_on(shape: Extent) -> Self {
        let (center, radius, softness) = (shape.top(), shape.size(0.5), shape.size(0.25));
        SphereMask { center, radius, softness }.into()
    }

    pub(super) fn box_on(shape: Extent) -> Self {
        let region = BoxMask::default().center(shape.top()).size(shape.size(1.0));
        region.softness(shape.size(0.25)).into()
    }

    pub(super) fn gradient_up(shape: Extent) -> Self {
        GradientMask { from: shape.top() - Vec3::Y * shape.size(1.0), to: shape.top() }.into()
    }
}

impl Mask {
    /// Appends its rows, and returns the largest second derivative of its weight.
    ///
    /// A box and a sphere are both rounded boxes. The rows are the map into it, (half its size, its rounding),
    /// and (1 / softness, the weight inside, the weight far outside, whether it is a gradient).
    pub(super) fn pack(&self, rows: &mut Vec<Vec4>) -> f32 {
        let (inward, shape, softness) = match &self.region {
            Region::Box(region) => (
                region.object_from_box().inverse(),
                (region.size.0 / 2.0).extend(0.0),
                region.softness,
            ),
            Region::Sphere(region) => (
                Affine3A::from_translation(-region.center),
                Vec4::W * region.radius,
                region.softness,
            ),
            // The map keeps only the distance behind `to`.
            Region::Gradient(GradientMask { from, to }) => {
                let back = (from - to).normalize_or(Vec3::NEG_Y);
                let flatten = Mat3::from_cols(back, Vec3::ZERO, Vec3::ZERO).transpose();
                (
                    Affine3A::from_mat3_translation(flatten, flatten * -to),
                    Vec4::ZERO,
                    from.distance(*to),
                )
            }
        };
        let (inside, outside) =
            if self.invert { (0.0, self.strength) } else { (self.strength, 0.0) };
        let (steepness, one_sided) =
            (1.0 / softness.max(1e-6), matches!(self.region, Region::Gradient(_)));
        pack_affine(&inward, rows);
        rows.extend([shape, Vec4::new(steepness, inside, outside, one_sided.into())]);
        6.0 * self.strength * steepness * steepness
    }

    pub(super) fn handles(&self) -> Vec<Handle> {
        let handles = match &self.region {
            Region::Box(region) => {
                let side = |(axis, param): (usize, &str)| {
                    Handle::number(param, region.size.0[axis], Vec3::ZERO, Vec3::AXES[axis] / 2.0)
                        .tethered(Vec3::ZERO)
                        .transformed(&region.object_from_box())
                };
                let sides = ["size.x", "size.y", "size.z"].into_iter().enumerate().map(side);
                sides.chain([Handle::point("center", region.center)]).collect()
            }
            Region::Sphere(SphereMask { center, radius, .. }) => vec![
                Handle::point("center", *center),
                Handle::number("radius", *radius, *center, Vec3::X).tethered(*center),
            ],
            Region::Gradient(GradientMask { from, to }) => {
                vec![Handle::point("from", *from), Handle::point("to", *to).tethered(*from)]
            }
        };
        handles.into_iter().map(|handle| handle.inside(self.region.key())).collect()
    }
}

/// How far outside the region a point is, and the gradient of that.
fn distance(rows: &[Vec4], point: Vec3) -> (f32, Vec3) {
    let (inward, half) = (read_affine(rows), rows[AFFINE_ROWS].truncate());
    let local = inward.transform_point3(point);
    let beyond = if rows[AFFINE_ROWS + 1].w != 0.0 {
        local.max(Vec3::ZERO)
    } else {
        local - local.max(-half).min(half)
    };
    let length = beyond.length();
    (length - rows[AFFINE_ROWS].w, inward.matrix3.transpose() * (beyond / length.max(1e-30)))
}

/// The weight at a distance outside the region, and its derivative.
fn fade(rows: &[Vec4], distance: f32) -> (f32, f32) {
    let [steepness, inside, outside, _] = rows[AFFINE_ROWS + 1].to_array();
    let part = (distance * steepness).clamp(0.0, 1.0);
    let ease = part * part * (3.0 - 2.0 * part);
    (
        inside * (1.0 - ease) + outside * ease,
        (outside - inside) * 6.0 * part * (1.0 - part) * steepness,
    )
}

/// The weight of the packed mask at a point, and its gradient.
pub(super) fn weight(rows: &[Vec4], point: Vec3) -> (f32, Vec3) {
    let (distance, direction) = distance(rows, point);
    let (weight, slope) = fade(rows, distance);
    (weight, direction * slope)
}

/// The two weights that those within a box lie between.
pub(super) fn weights(rows: &[Vec4], bounds: Bounds) -> [f32; 2] {
    let middle = distance(rows, bounds.center()).0;
    let reach = bounds.size().length() / 2.0 + 1e-5 * (middle.abs() + bounds.distances()[1]);
    [middle - reach, middle + reach].map(|distance| fade(rows, distance).0)
}
