//! The examples, played as their users would.
#![allow(dead_code, reason = "each example has a `main`")]

#[path = "../../examples/game.rs"]
mod game;
#[path = "../../examples/sculpt.rs"]
mod sculpt;
#[path = "../../examples/streamlines.rs"]
mod streamlines;
#[path = "../../examples/throw.rs"]
mod throw;
#[path = "../../examples/walker.rs"]
mod walker;

use crate::assert_near;
use lissom::app::Actor;
use lissom::interact::Command;
use lissom::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;

fn scores(person: &mut Actor) -> Vec<(String, u32)> {
    person.tick().value::<BTreeMap<_, _>>("Scores").unwrap().into_iter().collect()
}

#[test]
fn the_game_keeps_the_score_of_people_who_run_none_of_it() {
    let mut room = game::app().simulate().unwrap();
    room.set_latency(Duration::from_millis(30));
    room.join("Ben").click("mole");
    assert_eq!(scores(&mut room.host()), [], "the round has not begun");
    room.person("Ben").click("Start").click("mole").click("mole");
    room.host().wear_headset().click("mole");
    let expected = [("Ben".into(), 2), ("Host".into(), 1)];
    assert_eq!(scores(&mut room.person("Ben")), expected);
    assert_eq!(scores(&mut room.join("Cy")), expected, "someone who comes late");
    assert_eq!(room.mistakes(), [""; 0]);

    assert!(!room.person("Cy").tick().remove("Scores"));
    room.run(20.0);
    assert_eq!(room.person("Cy").click("mole").tick().value("Seconds"), Some(0));
    assert_eq!(scores(&mut room.host()), expected, "the round is over");
    assert_eq!(scores(room.person("Cy").choose("Pace", "Fast").click("Start")), []);
    let place = room.host().tick().get::<Vec3>("mole", "position");
    room.run(1.1);
    assert_ne!(room.host().tick().get("mole", "position"), place);
}

#[test]
fn each_stroke_of_the_sculpting_tool_is_shared_and_is_one_step_to_undo() {
    let mut room = sculpt::app().unwrap().simulate().unwrap();
    let far_corner = |person: &mut Actor| person.scene().solids()[0].mesh.bounds().max;
    let (round, top) = (far_corner(&mut room.join("Ben")), vec3(0.0, 1.65, -0.8));
    assert_near(round, [0.2, 1.65, -0.6], 1e-3);

    room.host().wear_headset().reach(top).press().sweep_to(top + Vec3::Y * 0.15, 0.2);
    room.step();
    assert_near(far_corner(&mut room.host()), [0.2, 1.8, -0.6], 2e-3);
    assert_eq!(far_corner(&mut room.person("Ben")), round, "a stroke is shared when it ends");
    room.set_latency(Duration::from_millis(50));
    room.host().input().headset.as_mut().unwrap().hands[1].as_mut().unwrap().trigger = 0.0;
    for _ in 0..30 {
        room.step();
        assert_eq!(room.person("Ben").scene().solids().len(), 1, "it never blinks");
    }
    let side = vec3(0.2, 1.45, -0.8);
    room.host().reach(side).press().sweep_to(side + Vec3::X * 0.1, 0.2).release();
    room.run(0.2);
    assert_near(far_corner(&mut room.person("Ben")), [0.3, 1.8, -0.6], 2e-3);

    for (command, expected) in [
        (Command::Undo, [0.2, 1.8, -0.6]),
        (Command::Undo, [0.2, 1.65, -0.6]),
        (Command::Redo, [0.2, 1.8, -0.6]),
    ] {
        room.host().command(command);
        room.run(0.2);
        assert_near(far_corner(&mut room.person("Ben")), expected, 2e-3);
        assert_near(far_corner(&mut room.host()), expected, 2e-3);
    }
    assert_eq!(room.mistakes(), [""; 0]);
}

#[test]
fn a_ball_that_is_thrown_by_hand_or_flicked_by_mouse_scores_only_if_it_hits() {
    let mut room = throw::app().simulate().unwrap();
    let rack = room.host().tick().get::<Vec3>("green", "position").unwrap();
    room.join("Ben").wear_headset();
    for (velocity, hits) in
        [(vec3(0.0, 2.2, -7.0), 1), (vec3(3.0, 2.2, -7.0), 1), (vec3(0.0, 0.5, -2.0), 1)]
    {
        room.person("Ben").reach("green").press().sweep_to(rack + velocity * 0.1, 0.1).release();
        assert!(room.host().tick().get::<Vec3>("green", "position").unwrap().z < rack.z - 0.2);
        room.run(1.5);
        assert_eq!(room.person("Ben").tick().value("Hits"), Some(hits), "{velocity}");
        assert_eq!(room.person("Ben").tick().get("green", "position"), Some(rack));
    }
    room.host().point_at("green").press().sweep_to(rack + Vec3::Y * 0.3, 0.1).release();
    room.run(1.5);
    assert_eq!(room.host().tick().value("Hits"), Some(2));
    assert_eq!(room.mistakes(), [""; 0]);
}

#[test]
fn the_walker_follows_its_ball_on_feet_that_do_not_slide() {
    let mut room = walker::app().simulate().unwrap();
    let goal = vec3(-1.0, 0.07, -3.0);
    room.join("Ben").wear_headset().reach("ball").press().sweep_to(goal, 0.3).release();
    let place =
        |person: &mut Actor, name: &str| person.tick().get::<Vec3>(name, "position").unwrap();
    let feet =
        |person: &mut Actor| [0, 1, 2, 3, 4, 5].map(|leg| place(person, &format!("foot {leg}")));
    let (mut before, mut lifted) = (feet(&mut room.host()), 0);
    for _ in 0..400 {
        room.step();
        let now = feet(&mut room.host());
        let planted = now.iter().zip(before).filter(|(now, before)| *now == before && now.y == 0.0);
        assert!(planted.count() >= 3, "{now:?}");
        let body = place(&mut room.host(), "walker");
        assert!(now.iter().all(|foot| foot.distance(body) < 0.16 + 0.22 + 0.32), "out of reach");
        (before, lifted) = (now, lifted + usize::from(now.iter().any(|foot| foot.y > 0.05)));
    }
    assert!(lifted > 30 && before.iter().all(|foot| foot.y == 0.0));
    assert_near(place(&mut room.person("Ben"), "walker"), goal.with_y(0.24), 0.46);
    assert_eq!(room.mistakes(), [""; 0]);
}

#[test]
fn the_streamline_under_the_pointer_is_picked() {
    let mut room = streamlines::app().simulate().unwrap();
    let mut host = room.host();
    host.point_at([0.1, 1.6, -2.0]);
    let over = host.tick().pointers()[0].over.expect("the tangle is dense").entity;
    let mut shapes = host.scene().world().query::<(lissom::hecs::Entity, &Shape)>();
    let tubes = shapes.iter().filter_map(|(entity, shape)| match shape {
        Shape::Tube(tube) => Some((entity, tube.clone())),
        _ => None,
    });
    let (thick, thin): (Vec<_>, Vec<_>) = tubes.partition(|(_, tube)| tube.radius > 0.005);
    assert_eq!((thick.len(), thin.len(), thick[0].0), (1, 4999, over));
    assert!(thin.iter().filter(|(_, tube)| tube.colors[0] != tube.colors[11]).count() > 4500);
    drop(shapes);
    assert!(host.tick().get::<String>("readout", "text").unwrap().starts_with("Line "));
    assert_eq!(room.mistakes(), [""; 0]);
}
