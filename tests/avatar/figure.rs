//! What a scene lists for a person.

use lissom::avatar::{Hand, Pose, Presence};
use lissom::document::{Color, PersonId};
use lissom::glam::{Quat, Vec3};
use lissom::scene::{Audience, DrawList, Guest, Item, Scene, color_of_seat};
use std::collections::HashSet;

const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const WRIST: Vec3 = Vec3::new(0.25, 1.25, -0.3);

fn guest(hand: Hand) -> Guest<'static> {
    let head = Pose::new(EYES, Quat::IDENTITY);
    let presence = Presence::new(head, [None, Some(hand)]);
    Guest::new(PersonId(1), "Name", Color::hex(0xff0000), presence)
}

fn hand(curls: [f32; 5]) -> Hand {
    Hand::at(Pose::new(WRIST, Quat::IDENTITY)).curls(curls)
}

fn drawn_in(scene: &mut Scene, guests: &[Guest<'_>], elapsed: f32) -> DrawList {
    let mut list = DrawList::default();
    scene.seat(guests.iter().copied(), elapsed);
    scene.draw(&[], &mut list);
    list
}

fn drawn(guest: Guest<'_>) -> DrawList {
    drawn_in(&mut Scene::new(), &[guest], 0.0)
}

fn surface(item: &Item) -> Vec<Vec3> {
    let mesh = item.form.mesh_on(item.form.grid(0.01).unwrap());
    mesh.vertices.iter().map(|at| item.world_from_object.transform_point3(at.position)).collect()
}

fn middle(item: &Item) -> Vec3 {
    item.form.bounds().transformed(&item.world_from_object).center()
}

fn furthest_ahead(list: &DrawList) -> Vec3 {
    list.items.iter().flat_map(surface).min_by(|a, b| a.z.total_cmp(&b.z)).unwrap()
}

#[test]
fn each_finger_follows_its_own_curl() {
    let fist = drawn(guest(hand([1.0; 5])));
    assert!(furthest_ahead(&fist).z > WRIST.z - 0.115);
    let tips = [1, 2, 3, 4].map(|finger| {
        let curls = std::array::from_fn(|other| f32::from(other != finger));
        furthest_ahead(&drawn(guest(hand(curls)))) - WRIST
    });
    assert!(tips.iter().all(|tip| tip.z < -0.135 && tip.y.abs() < 0.01), "{tips:?}");
    assert!(tips.is_sorted_by(|a, b| a.x + 0.015 < b.x), "from the index outwards: {tips:?}");

    let thumbs_up = drawn(guest(hand([0.0, 1.0, 1.0, 1.0, 1.0])));
    let pairs = fist.items.iter().zip(&thumbs_up.items).map(|(a, b)| middle(b) - middle(a));
    let moved: Vec<Vec3> = pairs.filter(|by| by.length() > 1e-4).collect();
    assert!(moved.len() == 1 && moved[0].x < -0.015, "{moved:?}");
}

#[test]
fn a_hand_is_drawn_where_it_is_even_a_little_out_of_reach() {
    let [near, far] = [-0.3, -0.8].map(|z| {
        let wrist = Pose::new(WRIST.with_z(z), Quat::IDENTITY);
        furthest_ahead(&drawn(guest(Hand::at(wrist)))) - wrist.position
    });
    assert!(near.distance(far) < 1e-3, "{near} and {far}");
}

#[test]
fn only_my_own_head_and_tag_are_kept_from_me() {
    let other = drawn(guest(hand([0.0; 5])));
    assert!(other.items.iter().all(|item| item.audience == Audience::Everyone));
    assert_eq!(other.texts[0].audience, Audience::Everyone);

    let mut me = guest(hand([0.0; 5]));
    me.is_me = true;
    let me = drawn(me);
    assert_eq!(me.texts[0].audience, Audience::Onlookers);
    for item in &me.items {
        let is_head = middle(item).y > EYES.y - 0.17;
        assert_eq!(item.audience == Audience::Onlookers, is_head, "at {}", middle(item));
    }
}

#[test]
fn a_pointer_reaches_its_target_and_the_eyes_turn_to_it() {
    let face = |list: &DrawList| -> Vec3 {
        let lit = list.items.iter().filter(|item| item.glow != Vec3::ZERO).map(middle);
        lit.filter(|at| at.distance(EYES) < 0.1).map(|at| at - EYES).sum()
    };
    let idle = drawn(guest(hand([0.0; 5])));
    assert!(idle.lines.is_empty() && face(&idle).x.abs() < 1e-3);

    let target = Vec3::new(2.0, 1.6, -3.0);
    let pointing = drawn(guest(hand([0.0; 5]).pointing_at(Some(target))));
    let [from, to] = pointing.lines[0].ends;
    assert!(from.distance(WRIST) < 0.2 && to == target);
    assert!(furthest_ahead(&pointing).distance(target) < 0.03);
    assert!(face(&pointing).x > 0.03);
}

#[test]
fn a_person_can_be_renamed_recoloured_and_removed() {
    let (mut scene, first) = (Scene::new(), guest(hand([0.0; 5])));
    let second = Guest::new(PersonId(2), first.name, first.color, first.presence);
    let both = drawn_in(&mut scene, &[first, second], 0.01);
    let changed = Guest::new(first.id, "Other", Color::hex(0x00ff00), first.presence);
    let one = drawn_in(&mut scene, &[changed], 0.01);
    assert_eq!((both.items.len(), both.texts.len()), (2 * one.items.len(), 2));
    assert_eq!(&*one.texts[0].text, "Other");
    let wears = |color| one.items.iter().any(|item| item.tint.truncate() == color);
    assert!(wears(Vec3::Y) && !wears(Vec3::X));
    assert!(drawn_in(&mut scene, &[], 0.01).items.is_empty());
}

#[test]
fn nothing_that_is_not_finite_is_listed() {
    let mut scene = Scene::new();
    for odd in [f32::NAN, f32::INFINITY, -1e30, 0.0] {
        let wrist = Pose::new(Vec3::splat(odd), Quat::from_array([odd; 4]));
        let pointing_at = Some(Vec3::splat(odd));
        for hand in [Hand::at(wrist).curls([odd; 5]), hand([odd; 5]).pointing_at(pointing_at)] {
            let list = drawn_in(&mut scene, &[guest(hand)], odd);
            assert!(list.items.iter().all(|item| item.world_from_object.is_finite()), "{odd}");
            assert!(list.lines.iter().flat_map(|line| line.ends).all(Vec3::is_finite), "{odd}");
        }
    }
}

#[test]
fn no_two_seats_of_a_class_share_a_colour() {
    assert_eq!((0..36).map(color_of_seat).collect::<HashSet<_>>().len(), 36);
}
