//! Locks as their holders see them: what excludes what, leases, and feedback.

use crate::scene::{at, drag, handle, hose, set, x_of};
use crate::sim::{Conditions, Room};
use lissom::document::Id;
use lissom::parameter::{Parameters, Value};
use lissom::room::{Event, Hold, Lock, Rejection, limits};

#[test]
fn locks_exclude_each_other_exactly_when_they_overlap() {
    let part = Lock::new(hose(), "tube.bezier.1.x");
    let cases = [
        (handle(1), handle(2), true),
        (Lock::named("row.1"), Lock::named("row.10"), true),
        (Lock::whole(hose()), Lock::whole(Id::in_scene(1)), true),
        (Lock::named("turn"), Lock::named("turnip"), true),
        (Lock::named("turn"), Lock::named("turn"), false),
        (Lock::named("board"), Lock::named("board.e4"), false),
        (handle(1), Lock::whole(hose()), false),
        (Lock::whole(hose()), handle(1), false),
        (handle(1), part, false),
    ];
    for (first, second, both) in cases {
        let mut room = Room::of(2);
        room[0].request(&first);
        room.step();
        room[1].request(&second);
        room.run(0.2);
        assert_eq!((room[0].has(&first), room[1].has(&second)), (true, both), "{second:?}");
    }
}

#[test]
fn a_grant_takes_one_round_trip() {
    let (mut room, knob) = (Room::of(1), handle(1));
    (room.conditions, room.frame) = (Conditions::new(50, 0, 0.0), limits::TICK / 32);
    room[0].request(&knob);
    let took = room.wait_until(|room| room[0].has(&knob));
    assert!((0.1..0.102).contains(&took), "{took}");
}

#[test]
fn a_holder_who_keeps_still_keeps_the_lock_on_a_lossy_network() {
    let (mut room, knob) = (Room::of(2), handle(1));
    room.conditions = Conditions::LOSSY;
    room[0].request(&knob);
    room.run(30.0);
    assert_eq!(room.events(0), [Event::Granted(knob.clone())]);
    assert_eq!(room[1].hold(&knob), Hold::Theirs(room.id(0)));
}

/// The first of two people holds a lock, and has been hung for this long.
fn hung_holding(lock: &Lock, seconds: f64) -> Room {
    let mut room = Room::of(2);
    match lock.is_named() {
        true => room[0].request(lock),
        false => drag(&mut room[0], lock, 0.3),
    }
    room.run(0.5);
    assert_eq!(room.events(0), [Event::Granted(lock.clone())]);
    room.guests[0].hung = true;
    room.run(seconds);
    room
}

/// What the one who was hung is told on waking.
fn wake(room: &mut Room) -> Vec<Event> {
    room.guests[0].hung = false;
    room.run(1.0);
    room.events(0)
}

#[test]
fn a_lease_outlasts_a_short_hang_and_not_a_long_one() {
    for (seconds, kept) in [(2.8, true), (3.2, false)] {
        let (mut room, knob) = (hung_holding(&handle(1), seconds), handle(1));
        assert_eq!(room[1].hold(&knob), if kept { Hold::Theirs(room.id(0)) } else { Hold::Free });
        assert_eq!(x_of(room[1].document(), &knob), 0.3);
        assert_eq!(wake(&mut room), Vec::from_iter((!kept).then(|| Event::Granted(knob.clone()))));
        assert!(room[0].has(&knob));
        assert_eq!(x_of(room[0].document(), &knob), 0.3);

        let turn = Lock::named("turn");
        let mut room = hung_holding(&turn, seconds);
        assert_eq!(wake(&mut room), Vec::from_iter((!kept).then(|| Event::Lost(turn.clone()))));
        assert_eq!(room[0].has(&turn), kept);
    }
}

#[test]
fn a_grant_that_is_read_after_a_long_frame_is_renewed_in_that_frame() {
    let (mut room, turn) = (Room::of(1), Lock::named("turn"));
    room.conditions = Conditions::new(50, 0, 0.0);
    room[0].request(&turn);
    room.step();
    for _ in 0..3 {
        room.guests[0].hung = true;
        room.run(2.5);
        room.guests[0].hung = false;
        // One step begins the frame, and the next sends what it had to say.
        room.step();
        room.step();
    }
    assert_eq!(wake(&mut room), [Event::Granted(turn)]);
}

#[test]
fn a_drag_goes_on_after_a_long_hang_with_the_value_that_had_not_been_sent() {
    let (mut room, knob) = (hung_holding(&handle(1), 5.0), handle(1));
    assert!(room[0].drag(&knob, &knob.param, at(0.6)));
    assert_eq!(wake(&mut room), [Event::Granted(knob.clone())]);
    assert_eq!(room[1].hold(&knob), Hold::Theirs(room.id(0)));
    assert!(room.replicas().all(|replica| x_of(replica.document(), &knob) == 0.6));
}

#[test]
fn a_handle_that_was_taken_during_a_hang_stays_with_its_new_holder() {
    let (mut room, knob) = (hung_holding(&handle(1), 3.2), handle(1));
    drag(&mut room[1], &knob, 0.9);
    room.run(0.5);
    let reason = Rejection::Held(room.id(1));
    assert_eq!(wake(&mut room), [Event::Refused { lock: knob.clone(), reason }]);
    assert!(room.replicas().all(|replica| x_of(replica.document(), &knob) == 0.9));
}

#[test]
fn a_drag_shows_at_once_and_never_flickers_when_it_is_released() {
    let (mut room, knob) = (Room::of(2), handle(1));
    room.conditions = Conditions::new(200, 0, 0.0);
    drag(&mut room[0], &knob, 0.5);
    assert_eq!((room[0].hold(&knob), x_of(room[0].document(), &knob)), (Hold::Asking, 0.5));
    assert_eq!(x_of(room[0].predicted(), &knob), 0.0, "it is not yet an edit");
    for step in 0..60 {
        if step == 30 {
            room[0].release(&knob);
        }
        room.step();
        assert_eq!(x_of(room[0].document(), &knob), 0.5);
        assert!(step < 30 || x_of(room[1].document(), &knob) == 0.5);
    }
}

/// What a guest shows of a handle in each of the next frames.
fn watch(room: &mut Room, guest: usize, lock: &Lock, frames: usize) -> Vec<f32> {
    let frame = |_| {
        room.step();
        x_of(room[guest].document(), lock)
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_refused_drag_eases_back_whether_or_not_it_was_let_go() {
    for let_go in [false, true] {
        let (mut room, knob) = (Room::of(2), handle(1));
        room.frame = limits::TICK / 3;
        room[0].request(&knob);
        room.step();
        drag(&mut room[1], &knob, 1.0);
        if let_go {
            room[1].release(&knob);
        }
        let shown = watch(&mut room, 1, &knob, 40);
        assert_eq!((shown[0], shown[39]), (1.0, 0.0));
        assert!(shown.is_sorted_by(|a, b| (0.0..0.12).contains(&(a - b))), "{shown:?}");
        let told: Vec<_> = room.events(1).iter().filter_map(Event::message).collect();
        assert_eq!(told, ["someone else is holding that"]);
    }
}

#[test]
fn a_watcher_sees_a_steady_drag_move_steadily_to_its_end() {
    let (mut room, knob) = (Room::of(2), handle(1));
    room.frame = limits::TICK / 3;
    room.run(1.0);
    let mut shown = Vec::new();
    for frame in 0..=90 {
        drag(&mut room[0], &knob, frame as f32 / 90.0);
        shown.extend(watch(&mut room, 1, &knob, 1));
    }
    assert!(shown[30..].is_sorted_by(|a, b| (0.008..0.014).contains(&(b - a))), "{shown:?}");
    room[0].release(&knob);
    shown.extend(watch(&mut room, 1, &knob, 40));
    assert!(shown[30..].is_sorted_by(|a, b| (0.0..0.02).contains(&(b - a))), "{shown:?}");
    assert_eq!(shown.last(), Some(&1.0));
}

#[test]
fn a_whole_object_lock_carries_several_values_and_turns_the_short_way() {
    let (mut room, whole) = (Room::of(2), Lock::whole(hose()));
    let [position, rotation] = ["position", "rotation"].map(|name| Lock::new(hose(), name));
    room.frame = limits::TICK / 3;
    room[0].request(&whole);
    assert!(room[0].drag(&whole, &position.param, at(2.0)));
    for (step, yaw) in [170.0; 30].into_iter().chain([-170.0; 30]).enumerate() {
        let angles = Value::Vector(lissom::glam::Vec3::Y * yaw);
        assert!(room[0].drag(&whole, &rotation.param, angles));
        room.step();
        let seen = room[1].document().get(hose()).unwrap().transform;
        let forward = seen.orientation() * lissom::glam::Vec3::Z;
        assert!(step < 20 || (forward.z < -0.98 && seen.position.x == 2.0), "{seen:?}");
    }
}

#[test]
fn a_drag_stays_within_its_lock_and_its_limits() {
    let (mut room, radius) = (Room::of(1), Lock::new(hose(), "tube.radius"));
    let replica = &mut room[0];
    assert!(!replica.drag(&radius, &radius.param, Value::Number(0.5)), "it has not asked");
    replica.request(&radius);
    assert!(!replica.drag(&radius, &handle(1).param, at(1.0)));
    assert!(!replica.drag(&radius, &radius.param, Value::Number(f32::NAN)));
    assert!(!replica.drag(&radius, &radius.param, Value::Flag(true)));
    assert!(replica.drag(&radius, &radius.param, Value::Number(-1.0)));
    let shown = replica.document().get(hose()).unwrap().get(&radius.param).unwrap();
    assert_eq!(shown.value, Value::Number(0.0));
}

#[test]
fn quick_clicks_leave_nothing_held() {
    let (mut room, knob) = (Room::of(2), handle(1));
    room.conditions = Conditions::new(60, 60, 0.0);
    for click in 0..20 {
        drag(&mut room[0], &knob, click as f32);
        room.run(0.02 * f64::from(click % 5));
        room[0].release(&knob);
    }
    room.run(1.0);
    assert_eq!(room.authority.grants().count(), 0);
    assert_eq!(x_of(room[1].document(), &knob), 19.0);
}

#[test]
fn an_edit_under_a_named_lock_is_made_only_while_that_is_held() {
    for (cut_off_for, reconnects, made) in
        [(1.0, false, true), (3.5, false, false), (1.0, true, false)]
    {
        let (mut room, turn, edit) = (Room::of(2), Lock::named("turn"), set(&handle(1), 1.0));
        room[0].request(&turn);
        room.run(0.5);
        room.guests[0].cut_off = true;
        room[0].submit_under(&turn, edit.clone());
        if reconnects {
            room.drop_out(0);
        }
        room.run(cut_off_for);
        room.guests[0].cut_off = false;
        room.converge();
        assert_eq!(x_of(room[1].document(), &handle(1)) == 1.0, made);
        let rejected = Event::Rejected { edit, reason: Rejection::LockLost };
        assert_eq!(room.events(0).contains(&rejected), !made);
    }
}

#[test]
fn leaving_keeps_the_drag_and_frees_the_lock_at_once() {
    let (mut room, knob) = (Room::of(2), handle(1));
    drag(&mut room[0], &knob, 0.2);
    room.run(0.3);
    drag(&mut room[0], &knob, 0.6);
    room[0].leave();
    room.run(0.4);
    assert_eq!((room[1].hold(&knob), room[1].others().count()), (Hold::Free, 0));
    assert_eq!(x_of(room[1].document(), &knob), 0.6);
}
