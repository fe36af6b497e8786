//! Who fades, how, and what is left of them.

use crate::class::{BOARD, CURVE, Class, MIDDLE, desk};
use lissom::avatar::Pose;
use lissom::glam::{Quat, Vec2, Vec3};
use lissom::interact::{Command, Pointer};

const IN_THE_WAY: Vec3 = Vec3::new(0.0, 0.0, -0.8);
const ASIDE: Vec3 = Vec3::new(2.0, 0.0, -1.0);
const BEHIND_THE_BOARD: Vec3 = Vec3::new(0.0, 0.0, -2.4);

/// The teacher looks from the origin, and one student stands somewhere.
fn watching(scene: &str, feet: Vec3) -> Class {
    let mut class = Class::new(scene, 2);
    class.members[0].input = desk();
    stand(&mut class, feet);
    class.run(30);
    class
}

fn stand(class: &mut Class, feet: Vec3) {
    class.members[1].feet = Some(Pose::new(feet, Quat::IDENTITY));
}

/// That of the student's head, in the teacher's view.
fn opacity(class: &Class) -> f32 {
    let head = class.members[0].client.link().others().next().unwrap().presence.unwrap().head;
    class.members[0].items_near(head.position, 0.15).map(|it| it.tint.w).fold(0.0, f32::max)
}

#[test]
fn only_someone_in_front_of_the_lesson_fades_wherever_that_is() {
    let elsewhere = BOARD.replace("[0, 1.4, -1.5]", "[4, 1.4, -2]");
    let label = "[[object]]\nlabel = { text = 'A slide', size = 0.2 }\nposition = [0, 1.4, -1.5]";
    let keys = "size = 0.2, markup = true, width = 3, anchor = 'top_left', facing = 'fixed'";
    let anchored = label.replace("size = 0.2", keys).replace("0, 1.4", "1, 1.8");
    let ground = "[[object]]\nbox = { size = [20, 0.02, 20] }";
    for (scene, feet, expected) in [
        (BOARD, IN_THE_WAY, 0.0),
        (BOARD, ASIDE, 1.0),
        (BOARD, BEHIND_THE_BOARD, 1.0),
        (&elsewhere, IN_THE_WAY, 1.0),
        (&elsewhere, ASIDE, 0.0),
        (label, IN_THE_WAY, 0.0),
        (&anchored, IN_THE_WAY, 1.0),
        (&anchored, ASIDE, 0.0),
        (ground, IN_THE_WAY, 1.0),
        ("", IN_THE_WAY, 1.0),
    ] {
        assert_eq!(opacity(&watching(scene, feet)), expected, "at {feet} with {scene}");
    }
}

#[test]
fn a_fade_is_gradual_and_takes_the_tag_the_ray_and_every_shadow_along() {
    let mut class = watching(BOARD, ASIDE);
    class.members[1].target = Some(ASIDE + Vec3::new(1.0, 1.0, -2.0));
    class.run(30);
    assert_eq!(class.members[0].list().lines.len(), 1);
    for (end, items) in [(0.0, 1..2), (1.0, 30..60)] {
        class.members[0].client.command(Command::TogglePeople);
        let mut last = 1.0 - end;
        for _ in 0..30 {
            class.run(1);
            let (now, [teacher, student]) = (opacity(&class), &class.members[..]) else { panic!() };
            assert!((now - last).abs() < 0.35 && (now - end).abs() <= (last - end).abs());
            assert!(teacher.list().items[1..].iter().all(|item| item.tint.w <= now));
            assert!(teacher.tags_of(student).all(|tag| (tag.color.w, tag.plate.w) == (now, now)));
            assert!(teacher.list().lines.iter().all(|ray| ray.color.w <= now));
            last = now;
        }
        assert!(last == end && items.contains(&class.members[0].list().items.len()));
        assert_eq!(class.members[0].client.overview().hides_people, end == 0.0);
    }
}

#[test]
fn someone_who_sways_at_the_edge_of_the_board_does_not_flicker() {
    let mut class = watching(BOARD, IN_THE_WAY);
    for frame in 0..100 {
        stand(&mut class, IN_THE_WAY.with_x(0.7 + 0.2 * (0.4 * frame as f32).sin()));
        class.run(1);
        assert_eq!(opacity(&class), 0.0);
    }
    stand(&mut class, IN_THE_WAY.with_x(1.1));
    class.run(30);
    assert_eq!(opacity(&class), 1.0);
}

#[test]
fn someone_faded_or_hidden_leaves_a_small_hand_and_their_name_at_their_handle() {
    for (feet, hides) in [(IN_THE_WAY, false), (ASIDE, true)] {
        let mut class = watching(&format!("{BOARD}{CURVE}"), feet);
        if hides {
            class.members[0].client.command(Command::TogglePeople);
        }
        let handle = class.members[1].hold(2);
        class.run(20);
        let [teacher, student] = &class.members[..] else { panic!() };
        let eye = teacher.head().position;
        let is_there = |place: Vec3| (place - eye).angle_between(handle - eye) < 0.2;
        let tags: Vec<_> = teacher.tags_of(student).collect();
        assert!(tags.len() == 1 && is_there(tags[0].world_from_text.translation.into()));
        let color = lissom::scene::color_of_seat(1).linear();
        let hand = teacher.list().items.iter().filter(|it| it.glow == 0.35 * color);
        assert_eq!(hand.filter(|it| is_there(it.world_from_object.translation.into())).count(), 6);

        let lock = student.client.link().holders().next().unwrap().0.clone();
        class.members[1].client.link_mut().release(&lock);
        class.members[1].target = None;
        class.run(20);
        assert_eq!(class.members[0].tags_of(&class.members[1]).count(), 0);
    }
}

#[test]
fn nothing_shows_of_work_on_a_copy_or_in_a_step_that_the_viewer_is_not_shown() {
    for hidden in ["each = 'person'", "steps = [2]\n[[step]]\ntitle = 'A'\n[[step]]\ntitle = 'B'"] {
        let mut class = watching(&format!("{BOARD}{CURVE}{hidden}"), IN_THE_WAY);
        let counts = |class: &Class| {
            let list = class.members[0].list();
            (list.items.len(), list.texts.len(), list.lines.len())
        };
        let before = counts(&class);
        class.members[1].hold(2);
        for _ in 0..30 {
            class.run(1);
            assert_eq!(counts(&class), before, "{hidden}");
        }
        assert_eq!(class.members[0].client.link().holders().count(), 1);
    }
}

#[test]
fn a_few_students_can_point_things_out_but_a_crowd_cannot() {
    let mut class = Class::new(BOARD, 12);
    class.members[11].input = desk();
    let names_at_the_board = |class: &mut Class, pointing: usize| {
        class.members[1..=pointing].iter_mut().for_each(|it| it.target = Some(MIDDLE));
        class.run(25);
        let list = class.members[11].list();
        let near = |place: Vec3| place.distance(MIDDLE) < 1.0;
        let names = list.texts.iter().filter(|it| near(it.world_from_text.translation.into()));
        names.count() + list.lines.len()
    };
    assert_eq!(names_at_the_board(&mut class, 3), 3, "each has a ray or else a name");
    assert_eq!(names_at_the_board(&mut class, 10), 0);
}

#[test]
fn a_frame_with_faded_people_marks_and_a_pointer_allocates_nothing() {
    let mut class = Class::new(&format!("{BOARD}{CURVE}"), 12);
    class.members[0].target = Some(MIDDLE);
    class.members[1].hold(1);
    class.members[11].input = desk();
    class.run(30);
    let (now, viewer) = (class.room.now(), &mut class.members[11]);
    let mut frame = || _ = viewer.client.step(now, viewer.input.as_ref().unwrap());
    (0..3).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
}

#[test]
fn a_pointer_stops_at_a_label_and_beside_a_curve_that_it_misses() {
    let label = "[[object]]\nlabel = { text = 'A slide', size = 0.2 }\nposition = [0, 1.6, -1.5]";
    for (scene, depth) in [(label, 1.5), (CURVE, 1.45), ("", 5.0)] {
        let mut class = watching(scene, ASIDE);
        let desk = class.members[0].input.as_mut().unwrap().desk.as_mut().unwrap();
        (desk.pointer, desk.pointing) = (vec![Pointer::new(Some(Vec2::ZERO), false)], true);
        class.run(10);
        let teacher = class.members[1].client.link().others().next().unwrap().presence.unwrap();
        let spot = teacher.hands[1].unwrap().pointing_at.unwrap();
        assert!(spot.distance(Vec3::new(0.0, 1.6, -depth)) < 0.02, "{spot} with {scene}");
    }
}

#[test]
fn an_arm_that_is_in_the_way_is_lowered_while_its_owner_stays() {
    let feet = Vec3::new(1.0, 0.0, -0.9);
    let mut class = watching(BOARD, feet);
    class.members[1].feet = Some(Pose::new(feet, Quat::from_rotation_y(1.0)));
    class.members[1].target = Some(MIDDLE.with_x(-0.8));
    class.run(30);
    let student = class.members[0].client.link().others().next().unwrap().presence.unwrap();
    let wrist = student.hands[1].unwrap().wrist.position;
    assert_eq!((opacity(&class), class.members[0].items_near(wrist, 0.1).count()), (1.0, 0));
    let parts = |class: &Class| class.members[0].items_near(feet + Vec3::Y, 0.8).count();
    let lowered = parts(&class);
    class.members[1].feet = Some(Pose::new(feet, Quat::from_rotation_y(-1.5)));
    class.members[1].target = None;
    class.run(30);
    assert_eq!(lowered, parts(&class), "they still have two arms");
}
