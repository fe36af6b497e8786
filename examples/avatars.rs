//! Poses a few people by hand, and draws them: the picture in `docs/avatars.md`.
//!
//!     cargo run --example avatars -- docs/pictures/avatars.png

use anyhow::Context;
use lissom::avatar::{Hand, Pose, Presence};
use lissom::document::{Camera, PersonId};
use lissom::glam::{EulerRot, Quat, UVec2, Vec3};
use lissom::render::{self, Eye};
use lissom::scene::{DrawList, Guest, Scene, color_of_seat};

/// A place, and degrees of yaw, pitch and roll.
fn pose(position: [f32; 3], degrees: [f32; 3]) -> Pose {
    let [yaw, pitch, roll] = degrees.map(f32::to_radians);
    Pose::new(position.into(), Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
}

fn hand(position: [f32; 3], degrees: [f32; 3], curls: [f32; 5]) -> Option<Hand> {
    Some(Hand::at(pose(position, degrees)).curls(curls))
}

/// Someone standing at `place`, with their head and hands given from there.
fn person(place: Pose, head: Pose, hands: [Option<Hand>; 2]) -> Presence {
    let moved = |hand: Hand| {
        let target = hand.pointing_at.map(|target| place.point(target));
        Hand::at(place * hand.wrist).curls(hand.curls).pointing_at(target)
    };
    let hands = hands.map(|hand| hand.map(moved));
    Presence::new(place * head, hands).eye_height(head.position.y)
}

fn people() -> [(&'static str, Presence); 4] {
    let waving = hand([0.3, 1.52, -0.17], [-10.0, 80.0, 0.0], [0.05; 5]);
    let holding = [
        hand([-0.2, 1.2, -0.27], [-15.0, 15.0, 80.0], [0.75, 0.85, 0.95, 0.95, 0.95]),
        hand([0.22, 1.33, -0.3], [20.0, 25.0, -70.0], [0.5, 0.45, 0.35, 0.3, 0.25]),
    ];
    let pointing = hand([0.16, 1.27, -0.36], [4.0, -22.0, -40.0], [0.7, 0.0, 0.9, 0.9, 0.9])
        .map(|hand| hand.pointing_at(Some(Vec3::new(0.09, 1.05, -0.92))));
    let at = |x, z, yaw| pose([x, 0.0, z], [yaw, 0.0, 0.0]);
    let head = |height, degrees| pose([0.0, height, 0.0], degrees);
    [
        ("Waving", person(at(-0.9, 0.0, 190.0), head(1.62, [0.0, 0.0, -8.0]), [None, waving])),
        ("Holding", person(at(-0.2, 0.25, 178.0), head(1.5, [0.0, -12.0, 0.0]), holding)),
        ("At a desk", person(at(0.45, -0.5, 175.0), head(1.6, [0.0; 3]), [None, None])),
        ("Pointing", person(at(1.05, 0.1, 145.0), head(1.66, [0.0, -8.0, 0.0]), [None, pointing])),
    ]
}

fn main() -> anyhow::Result<()> {
    let path = std::env::args_os().nth(1).context("usage: avatars OUT.png")?;
    let guests = (0..).zip(people()).map(|(seat, (name, presence))| {
        Guest::new(PersonId(1 + seat), name, color_of_seat(seat), presence)
    });
    let (mut scene, mut list) = (Scene::new(), DrawList::default());
    scene.seat(guests, 0.0);
    scene.draw(&[], &mut list);

    let size = UVec2::new(1200, 600);
    let camera = Camera::default().eye(Vec3::new(0.0, 1.55, 2.9)).look_at(Vec3::Y * 1.32);
    let picture = render::picture(&list, &[Eye::of(&camera.fov(29.0), size)], size)?;
    Ok(lissom::files::write_png(&picture, path)?)
}
