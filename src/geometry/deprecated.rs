//! Helpers that are public only because a release had them.

use super::{Form, vector};
use glam::{Quat, Vec3, Vec4};

/// The unit vector perpendicular to the unit `direction` that lies nearest to `hint`.
///
/// A hint that is zero or along the direction gives way to the world axis furthest from it.
#[deprecated(note = "an internal helper; use glam's `Vec3::reject_from` and `normalize_or`")]
pub fn across(direction: Vec3, hint: Vec3) -> Vec3 {
    vector::perpendicular(direction, hint)
}

/// The shortest rotation between two unit vectors, or a half turn about `flip` if they are opposite.
#[deprecated(note = "an internal helper; use glam's `Quat::from_rotation_arc`")]
pub fn swing(from: Vec3, to: Vec3, flip: Vec3) -> Quat {
    vector::shortest_arc(from, to, flip)
}

impl Form {
    #[doc(hidden)]
    #[deprecated(note = "use `parameter_rows`")]
    pub fn records(&self) -> &[Vec4] {
        self.parameter_rows()
    }
}
