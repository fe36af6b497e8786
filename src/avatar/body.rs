//! An upper body from a head and two wrists.

use super::{Arm, Pose, Presence, Proportions, Side, Skeleton};
use glam::{Quat, Vec3};

/// Follows one person from frame to frame, and fills in what a headset cannot see of them.
#[derive(Clone, Debug, Default)]
pub struct Body {
    measured: Option<Proportions>,
    facing: Option<Quat>,
}

impl Body {
    /// A body that takes its size from [`Presence::eye_height`].
    pub fn new() -> Self {
        Self::default()
    }

    /// A body of a known size.
    pub fn measured(proportions: Proportions) -> Self {
        Self { measured: Some(proportions), ..Self::default() }
    }

    /// The joints now, `elapsed` seconds after the last call.
    pub fn solve(&mut self, presence: &Presence, elapsed: f32) -> Skeleton {
        let proportions =
            self.measured.unwrap_or_else(|| Proportions::from_eye_height(presence.eye_height));
        let (head, scale) = (presence.head, proportions.scale());
        let right = head.orientation * Vec3::X;
        let looking = Quat::from_rotation_y((-right.z).atan2(right.x));
        let facing = self.facing.unwrap_or(looking).slerp(looking, 1.0 - (-elapsed / 0.3).exp());
        self.facing = Some(facing);

        let neck = head.point(Vec3::new(0.0, -0.085, 0.1) * scale);
        let chest = Pose::new(neck - Vec3::Y * 0.13 * scale, facing);
        let arms = Side::BOTH.map(|side| {
            let shoulder = chest.point(Vec3::X * side.sign() * proportions.shoulder_width() / 2.0);
            let hanging = Pose::new(shoulder - Vec3::Y, facing * Quat::from_rotation_x(-1.5));
            let wrist = presence.hands[side as usize].map_or(hanging, |hand| hand.wrist);
            let hint = facing * Vec3::new(0.6 * side.sign(), -1.0, 0.6);
            let reach = proportions.arm().reach(shoulder, wrist.position, hint);
            Arm { shoulder, elbow: reach.joint, wrist: Pose::new(reach.end, wrist.orientation) }
        });
        let hips = chest.point(Vec3::NEG_Y * 0.48 * scale);
        Skeleton { proportions, head, neck, chest, hips, arms }
    }
}
