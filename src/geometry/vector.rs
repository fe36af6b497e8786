//! Vector constructions that stay finite where the textbook forms divide by zero.

use glam::{Quat, Vec3};

/// The unit vector perpendicular to the unit `direction` that lies nearest to `hint`.
///
/// A hint that is zero or along the direction gives way to the world axis furthest from it.
pub fn across(direction: Vec3, hint: Vec3) -> Vec3 {
    let rest = hint.reject_from_normalized(direction);
    if rest.length() > 1e-4 * hint.length() {
        return rest.normalize();
    }
    Vec3::AXES[direction.abs().min_position()].reject_from_normalized(direction).normalize()
}

/// The shortest rotation between two unit vectors, or a half turn about `flip` if they are opposite.
pub fn swing(from: Vec3, to: Vec3, flip: Vec3) -> Quat {
    let (axis, cosine) = (from.cross(to), from.dot(to));
    if cosine < 0.0 && axis.length() < 1e-4 {
        return Quat::from_vec4(flip.extend(0.0));
    }
    // Half the squared sum is 1 + cosine, without the cancellation near a half turn.
    Quat::from_vec4(axis.extend((from + to).length_squared() / 2.0)).normalize()
}
