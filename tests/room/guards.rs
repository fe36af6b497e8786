//! Bad input and the stated limits. Each limit is tried on both of its sides.

use crate::direct::Direct;
use crate::scene::{add, at, ball, body, handle, hose, scene, set, stroke, x_of};
use crate::sim::Room;
use lissom::document::{Asset, AssetHash, Document, Edit, Id, Object, PersonId, Settings, Shape};
use lissom::geometry::{Path, Tube};
use lissom::glam::Vec3;
use lissom::parameter::Value;
use lissom::room::{Event, Farewell, Lock, Output, Rejection, Role, limits};
use lissom::room::{Notification, Packed, Request, ToAuthority, ToReplica, Uplink};

#[track_caller]
fn complains<T: std::fmt::Debug>(result: Result<T, Rejection>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn two_students() -> (Direct, PersonId, PersonId) {
    let mut room = Direct::new();
    let [first, second] = [Role::Student; 2].map(|role| room.join(role));
    (room, first, second)
}

#[test]
fn numbers_that_are_not_finite_go_nowhere() {
    let ((mut room, student, _), knob) = (two_students(), handle(1));
    let epoch = room.request(student, &knob).unwrap();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(!room.drag(student, epoch, at(bad)));
        let edits = [
            set(&handle(2), bad),
            add(Id { creator: student, serial: 0 }, ball(bad)),
            Edit::Extend { id: hose(), points: vec![Vec3::splat(bad); 3] },
        ];
        for edit in edits {
            complains(room.edit(student, None, edit), "must be a number");
        }
        assert_eq!(Packed::new(&body(bad)).unpack(None), None);
    }
    assert!(room.drag(student, epoch, at(1.0)));
    assert_eq!(*room.authority.document(), scene());
}

#[test]
fn nobody_changes_what_another_holds_or_uses_their_grant() {
    let ((mut room, holder, other), knob) = (two_students(), handle(1));
    let epoch = room.request(holder, &knob).unwrap();
    let own = room.request(other, &handle(2)).unwrap();
    let edits = [
        set(&knob, 1.0),
        Edit::Set { id: hose(), param: "tube.bezier.1.x".into(), value: Value::Number(1.0) },
        Edit::Replace { id: hose(), object: ball(1.0).into() },
        Edit::Extend { id: hose(), points: vec![Vec3::X; 3] },
    ];
    for edit in edits {
        assert_eq!(room.edit(other, None, edit.clone()), Err(Rejection::Held(holder)));
        assert_eq!(room.edit(other, Some(own), edit.clone()), Err(Rejection::Held(holder)));
        assert_eq!(room.edit(other, Some(epoch), edit), Err(Rejection::LockLost));
    }
    for alias in ["tube.bezier.01", "tube.bezier.+1", "tube..bezier.1", ".tube.bezier.1"] {
        complains(room.edit(other, None, set(&Lock::new(hose(), alias), 1.0)), "does not exist");
    }
    assert!(!room.drag(other, epoch, at(1.0)));
    assert_eq!(room.ask(other, Request::Release(epoch)), []);
    assert_eq!(room.ask(holder, Request::Lock(knob)), []);
    assert_eq!(room.authority.grants().count(), 2);
}

#[test]
fn an_edit_that_comes_twice_is_made_once() {
    let (mut room, student, _) = two_students();
    let edit = Edit::Extend { id: hose(), points: vec![Vec3::X; 3] };
    for _ in 0..2 {
        room.say(student, ToAuthority::Edit { serial: 1, under: None, edit: edit.clone().into() });
    }
    assert_eq!(room.authority.revision(), 1);
}

#[test]
fn someone_who_is_not_in_the_room_is_not_heard() {
    let (mut room, gone, _) = two_students();
    room.authority.disconnect(room.now, gone);
    room.outputs();
    for person in [gone, PersonId(999)] {
        assert_eq!(room.ask(person, Request::Lock(handle(1))), []);
        room.say(
            person,
            ToAuthority::Edit { serial: 1, under: None, edit: set(&handle(1), 1.0).into() },
        );
        let ping = Uplink { ping: Some(room.now), ..Uplink::default() };
        room.authority.handle_datagram(room.now, person, ping);
        assert_eq!(room.outputs(), []);
    }
    assert_eq!(x_of(room.authority.document(), &handle(1)), 0.0);
}

#[test]
fn an_id_that_another_has_yet_to_use_cannot_be_taken_but_an_erased_one_comes_back() {
    let (mut room, first, second) = two_students();
    let id = Id { creator: first, serial: 0 };
    complains(room.edit(second, None, add(id, ball(1.0))), "another person's");
    room.edit(first, None, add(id, ball(1.0))).unwrap();
    room.edit(second, None, Edit::Remove { id }).unwrap();
    room.edit(second, None, add(id, ball(1.0))).unwrap();
    assert!(room.edit(second, None, add(Lock::named("").id, ball(1.0))).is_err());
}

#[test]
fn objects_name_files_only_by_a_hash_that_the_room_has() {
    let (mut room, hash) = (Direct::new(), AssetHash([7; 32]));
    let teacher = room.join(Role::Teacher);
    let model = |asset| Object::from(Shape::Model(asset));
    let id = Id { creator: teacher, serial: 0 };
    complains(room.edit(teacher, None, add(id, model("../pipe.glb".into()))), "never by path");
    complains(room.edit(teacher, None, add(id, model(Asset::Hash(hash)))), "lacks that model");
    let next = Document::new(Settings::default(), [model(Asset::Hash(hash))]).unwrap();
    assert!(matches!(room.say(teacher, ToAuthority::Switch(next))[..], [Notification::Notice(_)]));
    room.authority.add_asset(hash, [1].into());
    room.edit(teacher, None, add(id, model(Asset::Hash(hash)))).unwrap();
}

#[test]
fn names_are_one_short_line_and_unique() {
    let (mut room, long) = (Direct::new(), "é".repeat(500));
    let cases = [
        ("Zoë \"𝄞\" <b>\\", "Zoë \"𝄞\" <b>\\".to_owned()),
        (" Ada\n", "Ada".into()),
        ("Ada", "Ada 2".into()),
        ("\u{1b}[2JBo\r\u{202e}b\0", "[2JBo  b".into()),
        ("\n", "Guest 5".into()),
        (&long, "é".repeat(limits::NAME)),
        (&long, "é".repeat(limits::NAME - 5) + " 2"),
    ];
    for (key, (typed, expected)) in (1..).zip(cases) {
        room.join_request(key, typed, Role::Student).unwrap();
        let Output::All(ToReplica::Notification(Notification::Joined(member))) =
            room.outputs().remove(0)
        else {
            panic!("nobody was told of {typed:?}");
        };
        assert_eq!(member.name, expected);
    }
}

#[test]
fn a_complaint_that_quotes_a_long_name_is_short() {
    let (mut room, student, _) = two_students();
    let orphan = ball(1.0).parent("x".repeat(1 << 20));
    let refused = room.edit(student, None, add(Id { creator: student, serial: 0 }, orphan));
    assert!(matches!(&refused, Err(Rejection::Invalid(text)) if text.len() <= 400));
}

#[test]
fn a_full_room_turns_newcomers_away_until_someone_goes() {
    let mut room = Direct::new();
    let people: Vec<_> = (0..limits::PEOPLE).map(|_| room.join(Role::Student)).collect();
    assert_eq!(room.join_request(9999, "late", Role::Student), Err(Farewell::Full));
    assert_eq!(room.join_request(1, "back", Role::Student), Ok(people[0]));
    room.authority.disconnect(room.now, people[7]);
    room.join_request(9999, "late", Role::Student).unwrap();
}

#[test]
fn a_seat_is_kept_for_a_while_after_a_drop_and_not_after_a_goodbye() {
    let seat_of_next = |room: &mut Direct| {
        room.outputs();
        room.join_request(99, "next", Role::Student).unwrap();
        match room.outputs().remove(0) {
            Output::All(ToReplica::Notification(Notification::Joined(member))) => member.seat,
            other => panic!("{other:?}"),
        }
    };
    let (mut dropped, first, _) = two_students();
    let mut left = dropped.clone();
    left.ask(first, Request::Goodbye);
    assert_eq!(seat_of_next(&mut left), 0);
    dropped.authority.disconnect(dropped.now, first);
    assert_eq!(seat_of_next(&mut dropped.clone()), 2);
    dropped.now += limits::SEAT_KEPT;
    assert_eq!(seat_of_next(&mut dropped), 0);
}

#[test]
fn locks_are_limited_in_number_and_in_the_length_of_their_names() {
    let (mut room, student, _) = two_students();
    let named = |length| Lock::named(&"x".repeat(length));
    assert_eq!(room.ask(student, Request::Lock(named(limits::PARAM + 1))), []);
    for shorter in 0..limits::LOCKS_EACH {
        room.request(student, &named(limits::PARAM - shorter)).unwrap();
    }
    complains(room.request(student, &handle(1)), "16 locks already");

    let mut room = Room::of(1);
    room[0].request(&named(limits::PARAM + 1));
    (1..=limits::LOCKS_EACH + 1).for_each(|length| room[0].request(&named(length)));
    room.run(4.0);
    let refused = room.events(0).into_iter().filter(|e| matches!(e, Event::Refused { .. }));
    assert_eq!((refused.count(), room.authority.grants().count()), (2, limits::LOCKS_EACH));
}

#[test]
fn drags_that_do_not_fit_a_datagram_arrive_when_they_are_released() {
    let (mut room, points) = (Room::of(2), (0..40).map(|y| Vec3::Y * y as f32));
    let object = Object::from(Tube::along(Path::through(points)));
    let wholes = [(); 2].map(|()| Lock::whole(room[0].new_id()));
    let point = |whole: &Lock, index| Lock::new(whole.id, format!("tube.through.{index}"));
    for whole in &wholes {
        room[0].submit(add(whole.id, object.clone()));
        room[0].request(whole);
        let moves = |index: &_| room[0].drag(whole, &point(whole, *index).param, at(1.0));
        assert_eq!((0..40).filter(moves).count(), limits::VALUES_EACH);
    }
    room.run(4.0);
    assert!(wholes.iter().all(|whole| room[0].has(whole)));
    assert_eq!(x_of(room[1].document(), &point(&wholes[0], 0)), 1.0);
    wholes.iter().for_each(|whole| room[0].release(whole));
    room.converge();
    assert_eq!(x_of(room[1].document(), &point(&wholes[1], limits::VALUES_EACH - 1)), 1.0);
}

#[test]
fn drawing_is_limited_for_each_edit_each_student_and_the_room() {
    let mut room = Direct::new();
    let long = std::sync::Arc::new(stroke("Ada", vec![Vec3::X; Path::MOST_POINTS]));
    let draws = |room: &mut Direct, creator| {
        let id = Id { creator, serial: room.count };
        room.edit(creator, None, Edit::Add { id, object: long.clone() }).map(|()| id)
    };
    let students = [Role::Student; 5].map(|role| room.join(role));
    let too_long = Edit::Extend { id: hose(), points: vec![Vec3::X; 25_002] };
    complains(room.edit(students[0], None, too_long), "use at most 100000");

    // A million parameters are just under 25 strokes of 10,000 points.
    let mut last = hose();
    for student in &students[..4] {
        (0..24).for_each(|_| last = draws(&mut room, *student).unwrap());
        complains(draws(&mut room, *student), "as much as one person may");
    }
    (0..3).for_each(|_| _ = draws(&mut room, students[4]).unwrap());
    complains(draws(&mut room, students[4]), "the room holds as much as it can");
    let teacher = room.join(Role::Teacher);
    draws(&mut room, teacher).unwrap();

    room.edit(students[3], None, Edit::Replace { id: last, object: long.clone() }).unwrap();
    room.edit(students[3], None, Edit::Remove { id: last }).unwrap();
    draws(&mut room, students[3]).unwrap();
}

#[test]
fn edits_wait_for_a_lost_room_only_up_to_their_limit() {
    let mut room = Room::of(1);
    room.drop_out(0);
    (0..=limits::UNANSWERED_EDITS).for_each(|x| room[0].submit(set(&handle(1), x as f32)));
    let told: Vec<_> = room[0].events().iter().filter_map(Event::message).collect();
    assert!(told.len() == 2 && told[1].starts_with("too many edits are waiting"), "{told:?}");
    room.converge();
    assert_eq!(x_of(room.authority.document(), &handle(1)), limits::UNANSWERED_EDITS as f32 - 1.0);
}
