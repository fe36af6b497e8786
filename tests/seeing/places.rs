//! The teacher's place is at the front.

use crate::class::{BOARD, Class, desk, headset};
use lissom::glam::Vec3;
use lissom::interact::seat_pose;
use lissom::session::{MemoryRoom, Role};

fn students(count: usize) -> Class {
    let mut class = Class::new(BOARD, 0);
    for seat in 0..count {
        class.join(Role::Student).input = [headset(1.6), desk()][seat % 2].clone();
    }
    class.run(3);
    class
}

#[track_caller]
fn assert_places(class: &Class, places: &[u32]) {
    for (member, &place) in class.members.iter().zip(places) {
        let feet = member.head().position.with_y(0.0);
        assert!(feet.distance(seat_pose(place).position) < 1e-4, "{feet} is not place {place}");
    }
}

#[test]
fn a_teacher_who_comes_late_changes_places_with_the_first_student() {
    let mut class = students(4);
    assert_places(&class, &[0, 1, 2, 3]);
    class.join(Role::Teacher).input = desk();
    class.run(3);
    assert_places(&class, &[4, 1, 2, 3, 0]);
    assert_eq!(class.members[4].client.link().seat(), 4);
    assert!(class.members[0].client.overview().notices[0].contains("changed places"));

    // The student stays until someone else needs that place.
    class.members.pop().unwrap().client.link_mut().close().unwrap();
    class.run(3);
    assert_places(&class, &[4, 1, 2, 3]);
    class.join(Role::Student).input = desk();
    class.run(3);
    assert_places(&class, &[0, 1, 2, 3, 4]);
}

#[test]
fn a_student_who_becomes_a_teacher_goes_to_the_front() {
    let mut class = students(4);
    for (seat, places) in [(3, [3, 1, 2, 0]), (1, [3, 1, 2, 0])] {
        class.members[seat].client.link_mut().present_code(MemoryRoom::code(Role::Teacher));
        class.run(25);
        assert_eq!(class.members[seat].client.link().role(), Role::Teacher);
        assert_places(&class, &places);
    }
}

#[test]
fn a_student_who_has_walked_away_from_the_front_is_left_there() {
    let mut class = students(1);
    let input = class.members[0].input.as_mut().unwrap();
    input.headset.as_mut().unwrap().head.as_mut().unwrap().position.x = 2.0;
    class.run(1);
    class.join(Role::Teacher).input = desk();
    class.run(3);
    assert_eq!(class.members[0].head().position, Vec3::new(2.0, 1.6, 0.0));
}

#[test]
fn making_room_for_a_teacher_keeps_the_view_of_someone_who_follows_the_lesson() {
    let mut class = Class::new("[[step]]\ntitle = 'A'\nview = { eye = [1, 2, -1] }", 0);
    class.join(Role::Student).input = desk();
    class.run(3);
    let eye = class.members[0].eye();
    class.join(Role::Teacher);
    for _ in 0..3 {
        class.run(1);
        assert!(class.members[0].eye().position.distance(eye.position) < 1e-4);
    }
    assert_places(&class, &[1, 0]);
}
