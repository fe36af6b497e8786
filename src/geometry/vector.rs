//! Vector constructions that stay finite where the textbook forms divide by zero.

use glam::{Mat3, Quat, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

/// The unit vector perpendicular to the unit `direction` that lies nearest to `hint`.
///
/// A hint that is zero or along the direction gives way to the world axis furthest from it.
#[inline]
pub(crate) fn perpendicular(direction: Vec3, hint: Vec3) -> Vec3 {
    let rest = hint.reject_from_normalized(direction);
    // Any shorter, and its square would have too few digits to normalise it by.
    if rest.length() > (1e-4 * hint.length()).max(1e-18) {
        return rest.normalize();
    }
    Vec3::AXES[direction.abs().min_position()].reject_from_normalized(direction).normalize()
}

/// The shortest rotation between two unit vectors, or a half turn about `flip` if they are opposite.
pub(crate) fn shortest_arc(from: Vec3, to: Vec3, flip: Vec3) -> Quat {
    let (axis, cosine) = (from.cross(to), from.dot(to));
    if cosine < 0.0 && axis.length() < 1e-4 {
        return Quat::from_vec4(flip.extend(0.0));
    }
    // Half the squared sum is 1 + cosine, without the cancellation near a half turn.
    Quat::from_vec4(axis.extend((from + to).length_squared() / 2.0)).normalize()
}

/// The unit vector along `vector`, however long or short, or `fallback` if it has no direction.
#[inline]
pub(crate) fn direction_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    // Below about 1e-19, the square has too few digits in single precision.
    if vector.length_squared().is_normal() {
        return vector.normalize();
    }
    vector.as_dvec3().try_normalize().map_or(fallback, |unit| unit.as_vec3())
}

/// The rotation of a quaternion of any length, or none if it is zero or not finite.
#[inline]
pub(crate) fn unit_rotation(parts: Vec4) -> Quat {
    if parts.length_squared().is_normal() {
        return Quat::from_vec4(parts.normalize());
    }
    parts.as_dvec4().try_normalize().map_or(Quat::IDENTITY, |unit| Quat::from_vec4(unit.as_vec4()))
}

/// The unit vector along `vector`, or `fallback` if it is shorter than 1e-6 or overflows.
pub(super) fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    let square = vector.length_squared();
    if square > 1e-12 && square < 1e36 { vector / square.sqrt() } else { fallback }
}

/// The matrix that sends v to `direction` × (`gradient` · v).
pub(super) fn outer(direction: Vec3, gradient: Vec3) -> Mat3 {
    Mat3::from_cols(direction * gradient.x, direction * gradient.y, direction * gradient.z)
}

/// The matrix that carries normals: the inverse transpose times the determinant.
#[inline]
pub(super) fn cofactors(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3) -> Mat3 {
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}

/// sin(x) / x by its Taylor series, within 3e-9 before rounding for |x| up to π/4.
pub(super) fn small_sinc(x: f32) -> f32 {
    let s = x * x;
    1.0 + s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362_880.0))))
}

/// The cosine and sine of a number of turns, exact at each quarter.
///
/// It reduces the angle to within π/4 of a quarter and sums Taylor series, which are within 3e-8
/// before rounding. The shader uses the same, because Vulkan allows its own sine to be 5e-4 off.
pub(super) fn circle(turns: f32) -> Vec2 {
    let quarters = (turns * 4.0 + 0.5).floor();
    let x = (turns - quarters / 4.0).clamp(-0.125, 0.125) * TAU;
    let s = x * x;
    let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40_320.0))));
    let near = Vec2::new(cosine, x * small_sinc(x));
    let quadrant = quarters - 4.0 * (quarters / 4.0).floor();
    let turned = if quadrant == 1.0 || quadrant == 3.0 { near.perp() } else { near };
    if quadrant >= 2.0 { -turned } else { turned }
}
