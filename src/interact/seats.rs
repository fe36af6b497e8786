//! Where each newcomer stands.

use crate::avatar::Pose;
use glam::{Quat, Vec3};

/// From the first seat to the point that all seats face.
pub(super) const FOCUS_DISTANCE: f32 = 2.0;
const ROW_GAP: f32 = 0.8;
const SHOULDER_ROOM: f32 = 0.8;
const HALF_ARC: f32 = 0.9;

/// A place on the floor. Seat 0 is the origin, facing −Z; the rest fill arcs that face the scene.
pub fn seat_pose(seat: u32) -> Pose {
    let mut place = seat;
    for row in 0u32.. {
        let radius = FOCUS_DISTANCE + ROW_GAP * row as f32;
        // Odd rows look through the gaps of the row in front.
        let stagger = row % 2;
        let count = 2 * (HALF_ARC * radius / SHOULDER_ROOM) as u32 + 1 + stagger;
        if place < count {
            let side = if place % 2 == 1 { 1.0 } else { -1.0 };
            let steps = (place + 1 - stagger) / 2;
            let along = side * (steps as f32 + 0.5 * stagger as f32) * SHOULDER_ROOM;
            let turn = Quat::from_rotation_y(along / radius);
            return Pose::new(turn * Vec3::Z * radius - Vec3::Z * FOCUS_DISTANCE, turn);
        }
        place -= count;
    }
    unreachable!("every row has seats")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_stands_at_the_origin_and_the_rest_apart_facing_the_scene() {
        assert_eq!(seat_pose(0).position, Vec3::ZERO);
        assert_eq!(seat_pose(0).forward(), Vec3::NEG_Z);
        let seats: Vec<_> = (0..200).map(seat_pose).collect();
        for (index, seat) in seats.iter().enumerate() {
            let towards_scene = (Vec3::NEG_Z * FOCUS_DISTANCE - seat.position).normalize();
            assert!(seat.forward().dot(towards_scene) > 0.999);
            assert!(
                seats[..index].iter().all(|other| other.position.distance(seat.position) > 0.75)
            );
        }
    }
}
