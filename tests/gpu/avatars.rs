//! People, as the renderer draws them.

use crate::{classroom, stage::Stage};
use lissom::avatar::{Hand, Pose, Presence, Side};
use lissom::document::PersonId;
use lissom::glam::{Quat, UVec2, Vec3};
use lissom::scene::{Guest, KnobState, Scene, color_of_seat};

/// Someone with their eyes at `head`, and their hands before them.
fn guest(seat: u32, head: Pose, is_me: bool) -> Guest<'static> {
    let hands = Side::BOTH.map(|side| {
        let wrist =
            Pose::new(Vec3::new(0.15 * side.sign(), -0.2, -0.35), Quat::from_rotation_x(0.6));
        Some(Hand::at(head * wrist).curls([seat as f32 / 30.0; 5]))
    });
    let presence = Presence::new(head, hands);
    let mut guest = Guest::new(PersonId(1 + seat), "Name", color_of_seat(seat), presence);
    guest.is_me = is_me;
    guest
}

fn show(stage: &mut Stage, guests: impl Iterator<Item = Guest<'static>>) {
    let mut scene = Scene::new();
    scene.seat(guests, 0.0);
    stage.show(&scene, &[]);
}

#[test]
fn i_see_my_arms_and_nothing_of_my_head() {
    let mut stage = Stage::new();
    stage.size = UVec2::splat(256);
    stage.camera = stage.camera.eye(Vec3::Y * 1.6).fov(110.0);
    let (eyes, me) = (stage.eye().pair(), guest(0, stage.eye().pose, true));
    show(&mut stage, [me].into_iter());
    let shot = stage.shoot_from(&eyes, "avatar-my-own");
    assert!(shot.light().all(|(pixel, light)| pixel.y > 128.0 || light == 0.0));
    for hand in me.presence.hands.map(Option::unwrap) {
        assert!(shot.green(hand.wrist.point(Vec3::NEG_Z * 0.05)) > 100, "a white glove");
    }
    let is_sleeve =
        |&x: &u32| matches!(shot.pixel(x, 230), [red, _, blue] if blue > red.saturating_add(40));
    assert!((0..128).filter(is_sleeve).count() > 10 && (128..256).filter(is_sleeve).count() > 10);
}

#[test]
fn a_class_of_thirty_is_a_few_dozen_draws() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 2.3, 0.3), Vec3::new(0.0, 1.4, -5.0));
    (stage.size, stage.camera.fov) = (UVec2::new(1280, 720), 60.0);
    let seated = |seat| {
        let (row, column) = ((seat / 6) as f32, (seat % 6) as f32);
        let eyes = Vec3::new(0.95 * column - 2.6 + 0.45 * (row % 2.0), 1.6, -3.0 - 1.1 * row);
        guest(seat, Pose::new(eyes, Quat::from_rotation_y(3.0)), false)
    };
    show(&mut stage, (0..30).map(seated));
    stage.shoot("avatar-class");
    let cost = stage.statistics;
    println!("{} draws of {} triangles", cost.draws, cost.triangles);
    assert_eq!(cost.visible, stage.list.items.len());
    assert!(cost.draws < 60 && cost.triangles < 30 * 4000, "{cost:?}");
}

#[test]
fn the_gallery_and_a_class_fit_a_quests_frame_from_the_front_and_the_back() {
    let gallery = include_str!("../../assets/lessons/gallery.toml");
    let mut scene = Scene::at(&lissom::files::parse(gallery, "gallery", ".").unwrap(), 0.0);
    let mut stage = Stage::new();
    stage.size = classroom::QUEST;
    for (place, eyes) in classroom::views() {
        scene.seat(classroom::students(eyes), 1.0);
        scene.draw(&[], &mut stage.list);
        scene.draw_grips(eyes[0].pose.position, |_| KnobState::Free, &mut stage.list);
        stage.shoot_from(&eyes, &format!("a class from {place}"));
        let cost = stage.statistics;
        assert!((20_000..=150_000).contains(&cost.triangles) && cost.draws <= 100, "{cost:?}");
    }
}
