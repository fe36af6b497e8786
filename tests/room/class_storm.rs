//! Whole exercises at random, on the network of `storm.rs`, among students who try each other's copies.
//!
//! `LISSOM_ROOMS=1000` runs that many, and `LISSOM_FIRST_ROOM=N` starts from that seed.

use crate::scene::{POLL, at, lesson, x_of};
use crate::sim::{Conditions, Room};
use crate::storm::{SAVE_LAG, STEPS, run_rooms};
use lissom::document::{Document, Shape};
use lissom::room::{Act, Event, Hold, Lock, Order, Replica, Role, Showing};
use std::collections::{BTreeSet, VecDeque};

#[test]
fn every_class_converges_with_each_copy_in_its_owners_hands() {
    run_rooms(&["grant", "refusal", "hand-in", "answer", "restart"], teach);
}

fn teach(seed: u64) -> Vec<&'static str> {
    let mut room = Room::empty(seed, lesson(), Conditions::LOSSY);
    room.invite(Role::Teacher);
    for _ in 0..room.rng.usize(2..=5) {
        let guest = room.invite(Role::Student);
        // They all want one name, so who is who rests on their keys.
        room[guest] = Replica::new(room.rng.u128(..), "Ada");
    }
    let (mut saves, mut happened) = (VecDeque::new(), Vec::new());
    let mut grabs = vec![None; room.guests.len()];
    for _ in 0..STEPS {
        saves.push_back((room.authority.document().clone(), room.authority.register()));
        saves.drain(..saves.len().saturating_sub(SAVE_LAG));
        if room.rng.usize(..450) == 0 {
            // The register is written first, so it is never the older of the two.
            let scene = room.rng.usize(..saves.len());
            let register = saves[room.rng.usize(scene..saves.len())].1.clone();
            room.restart(&saves[scene].0, register);
            saves.clear();
            happened.push("restart");
        }
        for (guest, grab) in grabs.iter_mut().enumerate() {
            if room.rng.usize(..600) == 0 {
                room.drop_out(guest);
            } else if guest == 0 {
                present(&mut room);
            } else if room[guest].me().id.0 != 0 {
                work(&mut room, guest, grab);
            }
        }
        room.step();
        for event in (0..grabs.len()).flat_map(|guest| room.events(guest)) {
            happened.extend(matches!(event, Event::Granted(_)).then_some("grant"));
            happened.extend(matches!(event, Event::Refused { .. }).then_some("refusal"));
        }
    }
    for (guest, grab) in grabs.iter().enumerate() {
        grab.iter().for_each(|lock| room[guest].release(lock));
    }
    room.converge();
    room[0].teach(Order::Step(2));
    for _ in 0..2 {
        room.run(2.0);
        room.wait_until(|room| room.authority.grants().count() == 0);
        room.converge();
    }
    check(&room, &mut happened);
    happened
}

fn present(room: &mut Room) {
    if room.rng.usize(..45) == 0 {
        let (flag, name) = (room.rng.bool(), format!("Ada {}", room.rng.u32(2..5)));
        let orders = [
            Order::Step(2),
            Order::Step(2),
            Order::NextStep,
            Order::PreviousStep,
            Order::Lead(flag),
            Order::Messages(flag),
            Order::Show(if flag { Showing::All } else { Showing::WorkOf(name.clone()) }),
            Order::Group(name, room.rng.u32(1..4)),
        ];
        let order = room.rng.choice(orders).unwrap();
        room[0].teach(order);
    }
}

/// Each drags to an x that is their own number.
fn work(room: &mut Room, guest: usize, grab: &mut Option<Lock>) {
    let (replica, rng) = (&mut room.guests[guest].replica, &mut room.rng);
    match grab {
        Some(lock)
            if rng.usize(..30) == 0 || !matches!(replica.hold(lock), Hold::Asking | Hold::Mine) =>
        {
            replica.release(lock);
            *grab = None;
        }
        Some(lock) => _ = replica.drag(lock, &lock.param, at(guest as f32)),
        None => {
            *grab = rng.choice(curves(replica.predicted())).inspect(|lock| replica.request(lock))
        }
    }
    if rng.usize(..40) == 0 {
        let (flag, step) = (rng.bool(), replica.class().class.step);
        let answer = Act::Answer { poll: POLL, option: flag.into() };
        let acts =
            [Act::Hand(flag), Act::Say("hi".into()), answer, Act::HandIn { step, done: flag }];
        replica.act(rng.choice(acts).unwrap());
    }
}

/// A handle of the original and of each copy.
fn curves(scene: &Document) -> Vec<Lock> {
    let curves = scene.objects().filter(|(_, object)| object.handles);
    curves.map(|(id, _)| Lock::new(id, "tube.bezier.1")).collect()
}

fn check(room: &Room, happened: &mut Vec<&'static str>) {
    let (scene, register) = (room.authority.document(), room.authority.register());
    let mut owned = BTreeSet::new();
    for copy in scene.objects().filter_map(|(_, object)| object.copy.as_ref()) {
        assert!(
            copy.owners.iter().all(|owner| owned.insert((&copy.of, owner))),
            "{copy:?} is a second"
        );
        happened.extend(copy.handed_in.then_some("hand-in"));
    }
    for lock in curves(scene) {
        let copy = scene.get(lock.id).unwrap().copy.as_ref();
        let owner =
            room.replicas().position(|it| copy.is_some_and(|copy| copy.owners[0] == it.me().name));
        let x = x_of(scene, &lock);
        assert!(x == 0.0 || Some(x as usize) == owner, "guest {x} has changed {copy:?}");
    }
    assert_eq!(curves(scene).len(), room.guests.len(), "the original, and one for each student");

    let Shape::Poll(poll) = &scene.get(POLL).unwrap().shape else { panic!("it is the poll") };
    let mut counts = [0, 0];
    for replica in room.replicas().skip(1) {
        let answers =
            &register.students.iter().find(|it| it.name == replica.me().name).unwrap().answers;
        assert_eq!(*answers, replica.class().answers);
        answers.values().for_each(|answer| counts[usize::from(answer == "No")] += 1);
    }
    assert!(poll.votes == counts || poll.votes.is_empty() && counts == [0, 0], "{poll:?}");
    happened.extend((counts != [0, 0]).then_some("answer"));
}
