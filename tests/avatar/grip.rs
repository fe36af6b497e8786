//! Between a controller's grip and the wrist that holds it.

use lissom::avatar::{Pose, Side, grip_from_wrist, wrist_from_grip};
use lissom::glam::{Quat, Vec3};

#[test]
fn an_upright_handle_is_held_as_in_a_handshake() {
    let upright = Pose::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::NEG_Z, Vec3::Y));
    for side in Side::BOTH {
        let wrist = wrist_from_grip(side, upright);
        let outwards = Vec3::X * side.sign();
        assert!((wrist.orientation * Vec3::Y).dot(outwards) > 0.999, "the back of the hand");
        assert!((wrist.orientation * -outwards).y > 0.8, "the thumb");
        assert!(wrist.forward().z < -0.8, "the fingers");
        assert!(wrist.position.z > 0.05 && wrist.position.dot(outwards) > 0.0, "the wrist");
    }
}

#[test]
fn each_conversion_undoes_the_other() {
    let grip =
        Pose::new(Vec3::new(0.3, 1.2, -0.4), Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 0.5)));
    for side in Side::BOTH {
        let back = grip_from_wrist(side, wrist_from_grip(side, grip));
        assert!(back.position.distance(grip.position) < 1e-6);
        assert!(back.orientation.abs_diff_eq(grip.orientation, 1e-6));
    }
}
