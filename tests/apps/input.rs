//! Pointers, keys, gestures and the room's events, as a system hears them.

use crate::{AHEAD, Log, assert_near, ball};
use lissom::avatar::Side;
use lissom::interact::{Command, Pointer, Tool};
use lissom::net::{Event, Lock, Order, Rejection};
use lissom::prelude::*;
use std::time::Duration;

#[test]
fn a_mouse_and_a_hand_are_the_same_pointer_in_room_space_wherever_the_person_stands() {
    for in_headset in [false, true] {
        let mut room = App::new().with(ball("ball", AHEAD)).simulate().unwrap();
        let mut host = room.host();
        if in_headset {
            host.wear_headset();
        }
        host.tick().move_to([2.0, 0.0, -1.0], AHEAD);
        host.command(Command::Select(None)).point_at("ball");
        let &[pointer] = host.tick().pointers() else { panic!("there is not one pointer") };
        let (over, ray) = (pointer.over.unwrap(), pointer.ray);
        assert_eq!((Some(over.entity), pointer.side), (host.scene().named("ball"), Side::Right));
        assert!(ray.origin.x > 1.7 && (over.point.distance(AHEAD) - 0.1).abs() < 2e-3, "{over:?}");
        assert_near(ray.at(over.distance + 0.1), AHEAD, 2e-3);

        host.reach(AHEAD + Vec3::X * 0.1).press().sweep_to(AHEAD + vec3(0.1, 0.0, -0.5), 0.5);
        room.step();
        let pointer = room.host().tick().pointers()[0];
        assert_near(pointer.tip, AHEAD + vec3(0.1, 0.0, -0.5), 5e-3);
        assert_near(pointer.velocity, [0.0, 0.0, -1.0], 0.01);
        assert!(pointer.over.is_none() && pointer.trigger.held);
    }
}

#[test]
fn every_button_is_pressed_once_held_and_released_once() {
    let (log, note) = Log::of(|tick| {
        let states = tick.pointers().iter().flat_map(|it| {
            [it.trigger, it.squeeze, it.primary, it.secondary, it.stick_button]
                .into_iter()
                .enumerate()
        });
        let states = states.chain([(5, tick.key('f')), (6, tick.key(KeyCode::Enter))]);
        let edges = states.filter(|(_, it)| it.pressed || it.released);
        edges.map(|(number, it)| (number, it.pressed, it.held, it.released)).collect::<Vec<_>>()
    });
    let mut room = App::new().system(note).simulate().unwrap();
    room.host().wear_headset().point_at(AHEAD);
    for number in 0..7 {
        for down in [true, false] {
            let mut host = room.host();
            let hand = host.input().headset.as_mut().unwrap().hands[1].as_mut().unwrap();
            match number {
                0 => hand.trigger = down.into(),
                1 => hand.squeeze = down.into(),
                2 => hand.undo = down,
                3 => hand.redo = down,
                4 => hand.stick_down = down,
                5 => _ = host.key('F', down),
                _ => _ = host.key(KeyCode::Enter, down),
            }
            room.run(0.1);
        }
        assert_eq!(log.take(), [(number, true, true, false), (number, false, false, true)]);
    }

    room.host().press().input().headset.as_mut().unwrap().hands[1] = None;
    room.run(0.1);
    assert_eq!(log.take().last(), Some(&(0, false, false, true)), "a hand that is lost lets go");
    assert_eq!(room.host().tick().pointers(), []);
}

#[test]
fn a_click_or_a_tap_within_one_frame_is_not_lost() {
    let mut room = App::new().with(ball("ball", AHEAD)).simulate().unwrap();
    let mut host = room.host();
    let desk = host.point_at("ball").input().desk.as_mut().unwrap();
    // As a finger does it, which is nowhere once it has lifted.
    let at = desk.pointer[0].at;
    desk.pointer = vec![Pointer::new(at, true), Pointer::new(at, false), Pointer::default()];
    desk.tapped.set('g', true);
    room.step();
    let mut host = room.host();
    let tick = host.tick();
    for state in [tick.pointers()[0].trigger, tick.key('g')] {
        assert!(state.pressed && state.released && !state.held);
    }
    assert!(tick.clicked("ball"));
}

#[test]
fn objects_labels_and_spawned_things_are_hovered_grabbed_and_clicked() {
    let label = || Object::label("Read me");
    let facing =
        Object::from(Label::default().text("Me too").facing(lissom::document::Facing::Viewer));
    for (in_headset, name) in [false, true]
        .into_iter()
        .flat_map(|it| ["ball", "sign", "tag", "own"].map(|name| (it, name)))
    {
        let (log, note) = Log::of_gestures();
        let app = App::new().with(ball("ball", AHEAD)).system(note);
        let app = app.with(label().name("sign").position([0.6, 1.5, -1.0]));
        let app = app
            .with(facing.clone().name("tag").position([0.0, 2.0, -1.0]).rotation([0.0, 90.0, 0.0]));
        let mut room = app.simulate().unwrap();
        let mut host = room.host();
        host.tick().scene.spawn(ball("own", vec3(-0.6, 1.5, -1.0)));
        if in_headset {
            host.wear_headset();
        }
        host.point_at([0.0, 5.0, -1.0]).click(name).press().point_at([0.0, 5.0, -1.0]).release();
        let kinds = ["Hover", "Grab", "Click", "Release", "Grab", "Unhover", "Release"];
        assert_eq!(log.words(), kinds.map(|kind| format!("{kind} {name}")));
    }
}

#[test]
fn a_host_hears_who_threw_what_and_how_fast_and_finds_it_free() {
    let (log, note) = Log::of(|tick| {
        let about = |it: &lissom::interact::Gesture| {
            (it.clone(), tick.name_of(it.who).unwrap(), tick.room.holders().count())
        };
        tick.gestures().iter().map(about).collect::<Vec<_>>()
    });
    let mut room =
        App::new().with(ball("ball", AHEAD).movable(true)).host_system(note).simulate().unwrap();
    room.set_latency(Duration::from_millis(50));
    let (mut ben, end) = (room.join("Ben"), AHEAD + vec3(0.0, 0.4, -0.6));
    ben.wear_headset().use_hand(Side::Left).reach("ball").press().sweep_to(end, 0.2).release();
    let heard = log.take();
    let [(grab, ..), (release, name, holders)] = &heard[..] else { panic!("{heard:?}") };
    assert!((grab.kind, release.kind) == (GestureKind::Grab, GestureKind::Release));
    assert_eq!((&**name, release.side, *holders), ("Ben", Side::Left, 0));
    assert_near(release.point, end, 1e-3);
    assert_near(release.velocity, [0.0, 2.0, -3.0], 0.01);

    room.person("Ben").press().release();
    assert!(log.take()[1].0.kind == GestureKind::Click, "one that was not moved is clicked");
    room.person("Ben").command(Command::Tool(Tool::Ribbon)).press().release();
    room.host().command(Order::Freeze(true));
    room.person("Ben").command(Command::Tool(Tool::Grab)).press().release();
    assert_eq!(log.take().len(), 0, "drawing is no click, and nor is a frozen student's");
}

#[test]
fn a_movable_label_or_panel_can_be_carried() {
    for object in [Object::label("Sign").name("it"), widget::panel("it")] {
        let mut room = App::new().with(object.position(AHEAD).movable(true)).simulate().unwrap();
        room.join("Ben")
            .wear_headset()
            .reach("it")
            .press()
            .sweep_to(AHEAD + Vec3::X, 0.1)
            .release();
        assert_near(room.host().tick().get("it", "position").unwrap(), AHEAD + Vec3::X, 1e-3);
    }
}

#[test]
fn every_system_hears_joins_leaves_and_the_answers_to_locks_and_edits() {
    let events = |tick: &mut Tick| tick.events().to_vec();
    let ((first, one), (second, other)) = (Log::of(events), Log::of(events));
    let mut room =
        App::new().with(ball("ball", AHEAD)).system(one).system(other).simulate().unwrap();
    let id = room.host().tick().room.document().named("ball").unwrap();
    let (radius, position) = (Lock::new(id, "sphere.radius"), Lock::new(id, "position"));
    let mut ben = room.join("Ben");
    let (person, name) = (ben.tick().room.me(), "Ben".to_owned());
    ben.tick().room.request(&radius);
    room.run(0.1);
    let mut host = room.host();
    let mut tick = host.tick();
    [&position, &radius].into_iter().for_each(|lock| tick.room.request(lock));
    assert!(tick.set("ball", "radius", 0.2) && tick.set("ball", "scale", 2.0));
    room.run(0.1);
    room.person("Ben").leave();

    let heard = first.take();
    assert_eq!(heard, second.take());
    let [joined, granted, refused, rejected, accepted, left] = &heard[..] else {
        panic!("{heard:?}")
    };
    assert_eq!(*joined, Event::Joined { person, name: name.clone() });
    assert_eq!(*granted, Event::Granted(position));
    assert_eq!(*refused, Event::Refused { lock: radius, reason: Rejection::Held(person) });
    assert!(matches!(rejected, Event::Rejected { reason: Rejection::Held(_), .. }));
    assert!(matches!(accepted, Event::Accepted(edit) if edit.param().as_str() == "scale"));
    assert_eq!(*left, Event::Left { person, name });
}

#[test]
fn a_grab_ends_although_its_person_leaves_or_is_frozen_or_its_object_goes() {
    let endings: [fn(&mut lissom::app::Simulation); 3] = [
        |room| room.person("Ben").leave(),
        |room| _ = room.host().command(Order::Freeze(true)),
        |room| assert!(room.host().tick().remove("ball")),
    ];
    for end in endings {
        let (log, note) = Log::of_gestures();
        let mut room =
            App::new().with(ball("ball", AHEAD).movable(true)).system(note).simulate().unwrap();
        room.join("Ben").point_at("ball").press();
        end(&mut room);
        room.run(0.2);
        assert_eq!(log.words(), ["Grab ball", "Release ball"]);
    }
}
