//! Between a controller's grip pose and the wrist that holds it.

use super::{Pose, Side};
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;

/// The middle of a closed fist, from the wrist of an adult: along the hand and out of the palm.
const FIST: Vec3 = Vec3::new(0.0, -0.03, -0.075);

/// A handle lies slantwise in the palm, with its thumb end this much nearer to the fingertips.
const SLANT: f32 = 25f32.to_radians();

/// The wrist of the hand that holds a controller.
///
/// `grip` is OpenXR's grip pose: −Z runs through the fist from the little finger to the thumb, and
/// +X is out of the left palm or into the right one. The result is as [`super::Hand::wrist`] has it.
pub fn wrist_from_grip(side: Side, grip: Pose) -> Pose {
    grip * grip_in_hand(side).inverse()
}

/// The grip pose of a controller held by this wrist. It undoes [`wrist_from_grip`].
pub fn grip_from_wrist(side: Side, wrist: Pose) -> Pose {
    wrist * grip_in_hand(side)
}

fn grip_in_hand(side: Side) -> Pose {
    let thumb_up = Quat::from_rotation_z(side.sign() * FRAC_PI_2);
    Pose::new(FIST, thumb_up * Quat::from_rotation_x(FRAC_PI_2 - SLANT))
}
