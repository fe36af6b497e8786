//! Faults that other shared-scene systems have shipped.

use crate::direct::Direct;
use crate::scene::{at, body, drag, handle, hose, scene, set, stroke, x_of};
use crate::sim::{Conditions, Room};
use lissom::document::{Document, Edit, Object, Settings};
use lissom::glam::Vec3;
use lissom::room::Request;
use lissom::room::{Event, Hold, Rejection, Role, limits::LEASE};

#[test]
fn thirty_ask_in_one_tick_and_the_winner_goes_silent() {
    let (mut room, knob) = (Room::of(30), handle(1));
    (0..30).for_each(|guest| room[guest].request(&knob));
    room.run(0.1);
    let winner = (0..30).find(|&guest| room[guest].has(&knob)).unwrap();
    let refusal = Event::Refused { lock: knob.clone(), reason: Rejection::Held(room.id(winner)) };
    for guest in 0..30 {
        let answer = if guest == winner { Event::Granted(knob.clone()) } else { refusal.clone() };
        assert_eq!(room.events(guest), [answer]);
    }

    room.guests[winner].hung = true;
    let other = (winner + 1) % 30;
    let took = room.wait_until(|room| room[other].hold(&knob) == Hold::Free);
    assert!((took - 3.0).abs() < 0.15, "it was free after {took} s");
    assert_eq!(room.authority.grants().count(), 0, "nobody was queued");
}

#[test]
fn a_move_and_a_release_in_one_tick_end_at_the_move() {
    for seed in 0..20 {
        let (mut room, knob) = (Room::of(2), handle(1));
        (room.conditions, room.rng) = (Conditions::LOSSY, fastrand::Rng::with_seed(seed));
        // Half let go before their grant has come.
        for step in 0..if seed % 2 == 0 { 60 } else { 1 } {
            drag(&mut room[0], &knob, step as f32 / 100.0);
            room.step();
        }
        drag(&mut room[0], &knob, 1.0);
        room[0].release(&knob);
        room.converge();
        room.run(1.0);
        assert!(room.replicas().all(|replica| x_of(replica.document(), &knob) == 1.0), "{seed}");
    }
}

#[test]
fn a_drag_that_arrives_after_its_final_value_is_dropped() {
    let (mut room, knob) = (Direct::new(), handle(1));
    let [holder, _watcher] = [Role::Student; 2].map(|role| room.join(role));
    let epoch = room.request(holder, &knob).unwrap();
    assert!(room.drag(holder, epoch, at(0.2)));
    room.edit(holder, Some(epoch), set(&knob, 1.0)).unwrap();
    assert!(!room.drag(holder, epoch, at(0.5)));
    room.authority.disconnect(room.now, holder);
    assert_eq!(x_of(room.authority.document(), &knob), 1.0);
}

#[test]
fn the_old_holders_drag_is_dropped_after_the_next_grant() {
    let (mut room, knob) = (Direct::new(), handle(1));
    let [old, new] = [Role::Student; 2].map(|role| room.join(role));
    let first = room.request(old, &knob).unwrap();
    room.now += LEASE;
    room.relayed();
    let second = room.request(new, &knob).unwrap();
    assert!(!room.drag(old, first, at(9.0)));
    assert!(room.drag(new, second, at(1.0)));
    assert_eq!(room.edit(old, Some(first), set(&knob, 9.0)), Err(Rejection::LockLost));
    room.edit(new, Some(second), set(&knob, 1.0)).unwrap();
    room.ask(new, Request::Release(second));

    // Nor does winning the lock again revive it.
    room.request(old, &knob).unwrap();
    assert!(!room.drag(old, first, at(9.0)));
    assert_eq!(room.edit(old, Some(first), set(&knob, 9.0)), Err(Rejection::LockLost));
    room.authority.close();
    assert_eq!(x_of(room.authority.document(), &knob), 1.0);
}

#[test]
fn a_handle_stays_where_its_holder_disconnected_and_can_be_grabbed() {
    let (mut room, knob) = (Room::of(2), handle(1));
    drag(&mut room[0], &knob, 0.7);
    room.run(0.5);
    room.guests[0].cut_off = true;
    for _ in 0..120 {
        room.step();
        assert_eq!(x_of(room[1].document(), &knob), 0.7);
    }
    assert_eq!(x_of(room.authority.document(), &knob), 0.7);
    room[1].request(&knob);
    room.wait_until(|room| room[1].has(&knob));
}

#[test]
fn a_late_joiner_has_positions_and_holders_in_the_first_frame() {
    let (mut room, held, moved) = (Room::of(2), handle(1), handle(2));
    room.guests[0].body = Some(body(2.0));
    drag(&mut room[0], &held, 0.4);
    drag(&mut room[1], &moved, 0.9);
    room[1].release(&moved);
    room.run(0.5);

    let late = room.admit(Role::Student);
    let (shown, holder) = (room[late].document(), room.id(0));
    assert_eq!([x_of(shown, &held), x_of(shown, &moved)], [0.4, 0.9]);
    assert_eq!(room[late].holders().collect::<Vec<_>>(), [(&held, holder)]);
    let person = room[late].others().find(|person| person.id == holder).unwrap();
    assert!((person.presence.unwrap().head.position.x - 2.0).abs() < 1e-3);
}

#[test]
fn joining_500_ribbons_of_200_points_completes_while_the_others_go_on() {
    let ribbon = |y| stroke("Ada", (0..200).map(|x| Vec3::new(x as f32, y as f32, 0.25)));
    let first = Object::clone(scene().get(hose()).unwrap());
    let large = Document::new(Settings::default(), [first].into_iter().chain((0..500).map(ribbon)));
    let mut room = Room::empty(1, large.unwrap(), Conditions::new(20, 10, 0.05));
    let [mover, watcher] = [Role::Student; 2].map(|role| room.admit(role));
    room.guests[mover].body = Some(body(0.0));

    let late = room.invite(Role::Student);
    room.run(0.5);
    room[mover].submit(set(&handle(1), 0.5));
    let took = 0.5 + room.wait_until(|room| room[late].is_connected());
    let rate = room[watcher].others().next().unwrap().updates as f64 / took;
    assert!(took > 1.5 && rate > 24.0, "{rate} updates a second for {took} s");
    room.converge();
    assert_eq!((room[late].document().len(), x_of(room[late].document(), &handle(1))), (501, 0.5));
}

#[test]
fn a_delete_that_crosses_a_grab_leaves_nothing() {
    for delete_first in [true, false] {
        let (mut room, knob) = (Room::of(3), handle(1));
        room.conditions = Conditions::new(100, 0, 0.0);
        for deletes in [delete_first, !delete_first] {
            match deletes {
                true => room[0].submit(Edit::Remove { id: hose() }),
                false => drag(&mut room[1], &knob, 0.5),
            }
            room.step();
        }
        room.run(0.5);
        assert!(room.replicas().all(|replica| replica.document().get(hose()).is_none()));
        assert!(room.replicas().all(|replica| replica.hold(&knob) == Hold::Free));
        let expected = match delete_first {
            true => vec![Event::Refused { lock: knob, reason: Rejection::Gone }],
            false => vec![Event::Granted(knob.clone()), Event::Lost(knob)],
        };
        assert_eq!(room.events(1), expected);
    }
}

#[test]
fn someone_who_drops_and_is_back_in_a_second_is_one_avatar_and_the_same_person() {
    let mut room = Room::of(2);
    room.guests[0].body = Some(body(1.0));
    room.run(0.5);
    let identity = |me: lissom::room::Person| (me.id, me.name.to_owned(), me.seat);
    let before = identity(room[0].me());

    room.drop_out(0);
    for step in 0..60 {
        room.guests[0].cut_off = step < 30;
        room.step();
        let seen: Vec<_> = room[1].others().collect();
        assert!(matches!(seen[..], [only] if only.presence.is_some() && identity(only) == before));
    }
    assert_eq!(room.events(0), [Event::ConnectionLost, Event::ConnectionBack]);
    assert_eq!(identity(room[0].me()), before);
}

#[test]
fn letting_go_in_a_gap_longer_than_the_lease_counts_unless_someone_else_has_taken_the_handle() {
    // The longer gap also breaks the connection.
    for (gap, taken) in [(3.5, false), (3.5, true), (6.0, false), (6.0, true)] {
        let (mut room, knob) = (Room::of(2), handle(1));
        drag(&mut room[0], &knob, 0.3);
        room.run(0.5);
        room.guests[0].cut_off = true;
        room.run(0.1);
        drag(&mut room[0], &knob, 0.8);
        room[0].release(&knob);
        room.run(gap - 0.4);
        assert_eq!(room.authority.grants().count(), 0, "the lease has run out");
        if taken {
            drag(&mut room[1], &knob, 0.5);
        }
        room.run(0.3);
        room.guests[0].cut_off = false;
        room.run(5.0);
        room[1].release(&knob);
        room.converge();
        assert_eq!(x_of(room.authority.document(), &knob), if taken { 0.5 } else { 0.8 }, "{gap}");
        let refused = room.events(0).iter().any(|it| matches!(it, Event::Rejected { .. }));
        assert_eq!(refused, taken, "{gap}");
    }
}
