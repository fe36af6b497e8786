//! Where each newcomer stands.

use crate::avatar::{Pose, Proportions};
use crate::session::{Link, Role};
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

/// The number of this person's place, for [`seat_pose`]. It is their seat, but teachers have the
/// first places, and change with any students who sit there. Everyone works out the same.
pub fn place_of(link: &Link) -> u32 {
    place_among(link.seat(), || teachers_seats(link)) as u32
}

/// Whether anyone in the room is meant to stand in a place.
pub(super) fn is_taken(place: u32, link: &Link) -> bool {
    // Changing places twice undoes it.
    let seat = place_among(place as usize, || teachers_seats(link));
    link.members().any(|member| usize::from(member.seat) == seat)
}

fn teachers_seats(link: &Link) -> impl Iterator<Item = usize> {
    link.members().filter(|member| member.role == Role::Teacher).map(|member| member.seat.into())
}

/// With `n` teachers, those whose seats are not among the first `n` change, in order, with those
/// of the first `n` seats that are not a teacher's.
fn place_among<I: Iterator<Item = usize>>(seat: usize, teachers: impl Fn() -> I) -> usize {
    let (count, teaches) = (teachers().count(), |seat| teachers().any(|own| own == seat));
    let mut front = (0..count).filter(|&seat| !teaches(seat));
    let rank = |seat| teachers().filter(|other| (count..seat).contains(other)).count();
    let changed = match (seat < count, teaches(seat)) {
        (false, true) => front.nth(rank(seat)),
        (true, false) => {
            let turn = front.position(|other| other == seat);
            teachers().find(|&other| other >= count && Some(rank(other)) == turn)
        }
        _ => None,
    };
    changed.unwrap_or(seat)
}

/// The head of someone who stands at a seat.
pub(super) fn standing_at(seat: u32) -> Pose {
    let floor = seat_pose(seat);
    Pose { position: floor.position.with_y(Proportions::USUAL_EYE_HEIGHT), ..floor }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_teachers_have_the_first_places_and_only_those_who_sat_there_move() {
        for chosen in 0..1_u32 << 7 {
            let teachers = || (0..7).rev().filter(move |seat| chosen >> seat & 1 == 1);
            for seat in 0..9 {
                let (place, teaches) = (place_among(seat, teachers), chosen >> seat & 1 == 1);
                assert_eq!(place < teachers().count(), teaches, "{chosen:b} {seat}");
                assert_eq!(place_among(place, teachers), seat, "so no two share a place");
                assert_eq!(place == seat, (seat < teachers().count()) == teaches);
            }
        }
    }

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
