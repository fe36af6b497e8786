//! A steadied view of what the wearer of a headset sees.

use crate::avatar::Pose;
use glam::{Quat, Vec3};

/// Follows a head by exponential smoothing, with no roll.
#[derive(Default)]
pub(super) struct SmoothedCamera(Option<Pose>);

impl SmoothedCamera {
    /// The seconds in which it closes most of the way.
    const LAG: f32 = 0.3;
    /// A step longer than this, in metres, is a teleport, and is followed at once.
    const JUMP: f32 = 1.0;

    /// The camera after `seconds` more of following. It stays put while the head is lost.
    pub fn follow(&mut self, head: Option<Pose>, seconds: f32) -> Option<Pose> {
        if let Some(head) = head {
            let near = self.0.filter(|last| last.position.distance(head.position) < Self::JUMP);
            let closed = 1.0 - (-seconds / Self::LAG).exp();
            self.0 = Some(without_roll(
                near.map_or(head, |last| last.towards(without_roll(head), closed)),
            ));
        }
        self.0
    }
}

fn without_roll(pose: Pose) -> Pose {
    let (forward, up) = (pose.forward(), pose.orientation * Vec3::Y);
    // Looking straight down, it is the top of the head that says which way the person faces.
    let facing = forward - up * forward.y.powi(3);
    let yaw = Quat::from_rotation_y(f32::atan2(-facing.x, -facing.z));
    Pose::new(pose.position, yaw * Quat::from_rotation_x(forward.y.clamp(-1.0, 1.0).asin()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steadied_view_is_level_and_damps_a_shake_but_follows_a_turn() {
        let head = |yaw: f32| {
            Some(Pose::new(Vec3::Y, Quat::from_rotation_y(yaw) * Quat::from_rotation_z(0.4)))
        };
        let mut smoothed = SmoothedCamera::default();
        smoothed.follow(head(0.0), 0.0);
        for frame in 0..60 {
            let shake = 0.1 * (frame as f32 * std::f32::consts::FRAC_PI_2).cos();
            let camera = smoothed.follow(head(shake), 1.0 / 30.0).unwrap();
            assert!(camera.orientation.angle_between(Quat::IDENTITY) < 0.02);
        }
        let turned = (0..60).map(|_| smoothed.follow(head(1.0), 1.0 / 30.0)).last().flatten();
        assert!(turned.unwrap().orientation.angle_between(Quat::from_rotation_y(1.0)) < 0.01);
        assert_eq!(smoothed.follow(None, 1.0), turned);
    }

    #[test]
    fn looking_straight_down_keeps_the_way_that_one_faces() {
        let down = Quat::from_rotation_y(2.0) * Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        assert!(without_roll(Pose::new(Vec3::ZERO, down)).orientation.angle_between(down) < 2e-3);
    }
}
