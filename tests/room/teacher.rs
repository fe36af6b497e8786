//! The teacher's powers, and that they are the teacher's alone.

use crate::direct::Direct;
use crate::scene::{add, ball, drag, handle, hose, scene, set, stroke, strokes, x_of};
use crate::sim::{Conditions, Room};
use lissom::avatar::Pose;
use lissom::document::{Document, Edit, Id, Settings};
use lissom::glam::{Quat, Vec3};
use lissom::room::{Event, Farewell, Hold, Lock, Order, Rejection, Role};
use lissom::room::{Notification, Request, ToAuthority};

const TEACHER: usize = 2;

fn class() -> Room {
    let mut room = Room::of(2);
    room.admit(Role::Teacher);
    room
}

fn order(room: &mut Room, order: Order) {
    room[TEACHER].teach(order);
    room.run(0.5);
}

#[test]
fn the_authority_refuses_every_order_from_a_student() {
    let mut room = Direct::new();
    let [student, other] = [Role::Student; 2].map(|role| room.join(role));
    let drawn = stroke("2", [Vec3::ZERO, Vec3::X]);
    room.edit(other, None, add(Id { creator: other, serial: 0 }, drawn)).unwrap();
    room.request(other, &handle(1)).unwrap();
    let before = format!("{:?}", room.authority);
    let orders = [
        Order::Freeze(true),
        Order::TakeBack(handle(1)),
        Order::Gather { position: Vec3::ONE, orientation: Quat::IDENTITY },
        Order::Reset,
        Order::ClearStrokes("2".into()),
        Order::Remove(other),
        Order::CloseDoor(true),
    ];
    let orders = orders.map(|order| ToAuthority::Request(Request::Order(order)));
    for message in orders.into_iter().chain([ToAuthority::Switch(Document::default())]) {
        assert_eq!(room.say(student, message), [Notification::Notice(Rejection::NotTeacher)]);
    }
    assert_eq!(format!("{:?}", room.authority), before);
}

#[test]
fn a_freeze_stops_each_kind_of_edit_by_students_only() {
    let mut room = Direct::new();
    let [student, teacher] = [Role::Student, Role::Teacher].map(|role| room.join(role));
    let edits = [
        set(&handle(1), 1.0),
        add(Id { creator: student, serial: 0 }, ball(1.0)),
        Edit::Replace { id: Id::in_scene(1), object: ball(1.0).into() },
        Edit::Extend { id: hose(), points: vec![Vec3::X; 3] },
        Edit::Remove { id: Id::in_scene(2) },
        Edit::Settings(Settings::default().into()),
    ];
    room.order(teacher, Order::Freeze(true));
    for edit in edits.clone() {
        assert_eq!(room.edit(student, None, edit), Err(Rejection::Frozen));
    }
    assert_eq!(room.request(student, &handle(1)), Err(Rejection::Frozen));
    room.request(teacher, &handle(2)).unwrap();
    room.edit(teacher, None, set(&handle(3), 1.0)).unwrap();

    room.order(teacher, Order::TakeBack(handle(2)));
    room.order(teacher, Order::Freeze(false));
    edits.into_iter().for_each(|edit| room.edit(student, None, edit).unwrap());
}

#[test]
fn a_freeze_ends_students_drags_where_they_are_and_holds_for_latecomers() {
    let (mut room, own, theirs) = (class(), handle(1), handle(2));
    drag(&mut room[TEACHER], &own, 0.1);
    drag(&mut room[0], &theirs, 0.5);
    room.run(0.5);
    order(&mut room, Order::Freeze(true));
    assert!(room.events(0).contains(&Event::Lost(theirs.clone())));
    assert!(room[TEACHER].has(&own));
    assert!(room.replicas().all(|replica| x_of(replica.document(), &theirs) == 0.5));
    let late = room.admit(Role::Student);
    assert!(room[late].rules().frozen);
}

#[test]
fn a_teacher_brings_the_freeze_back_after_a_restart() {
    let mut room = class();
    order(&mut room, Order::Freeze(true));
    room.restart(&scene(), Default::default());
    room.run(6.0);
    room[0].submit(set(&handle(1), 1.0));
    room.converge();
    assert_eq!(*room[0].document(), scene());
}

#[test]
fn a_handle_that_is_taken_back_can_be_grabbed_by_the_teacher_at_once() {
    let (mut room, knob) = (class(), handle(1));
    room[0].request(&Lock::whole(hose()));
    room[1].request(&Lock::whole(Id::in_scene(1)));
    room.run(0.5);
    room[TEACHER].teach(Order::TakeBack(knob.clone()));
    room[TEACHER].request(&knob);
    room.run(0.5);
    assert_eq!(room[0].hold(&knob), Hold::Theirs(room.id(TEACHER)));
    assert!(room.events(0).contains(&Event::Lost(Lock::whole(hose()))));
    assert!(room[1].has(&Lock::whole(Id::in_scene(1))));
}

#[test]
fn everyone_else_is_gathered_but_only_to_a_real_place() {
    let (mut room, orientation) = (class(), Quat::IDENTITY);
    order(&mut room, Order::Gather { position: Vec3::NAN, orientation });
    order(&mut room, Order::Gather { position: Vec3::ONE, orientation });
    for student in [0, 1] {
        assert_eq!(room.events(student), [Event::Gather(Pose::new(Vec3::ONE, orientation))]);
    }
    assert_eq!(room.events(TEACHER), [Event::Notice("that viewpoint is not a finite pose".into())]);
}

#[test]
fn a_reset_undoes_everything_even_what_is_on_its_way() {
    let (mut room, knob) = (class(), handle(1));
    room.conditions = Conditions::new(100, 0, 0.0);
    drag(&mut room[0], &knob, 0.5);
    room[1].submit(Edit::Remove { id: Id::in_scene(1) });
    room.run(0.5);
    room[TEACHER].teach(Order::Reset);
    room.step();
    room[1].submit(set(&handle(2), 1.0));
    room[1].request(&handle(3));
    room.run(1.0);
    assert!(room.replicas().all(|r| *r.document() == scene() && r.holders().count() == 0));
    assert!(room.events(0).ends_with(&[Event::Lost(knob), Event::SceneReplaced]));

    room[1].submit(set(&handle(2), 2.0));
    room.converge();
    assert_eq!(x_of(room[0].document(), &handle(2)), 2.0);
}

#[test]
fn a_switch_reaches_someone_who_was_away_and_is_what_a_reset_returns_to() {
    let (mut room, next) = (class(), Document::new(Settings::default(), [ball(9.0)]).unwrap());
    room.guests[0].cut_off = true;
    room[0].submit(Edit::Remove { id: hose() });
    room[TEACHER].switch(next.clone());
    room.run(5.0);
    room.guests[0].cut_off = false;
    room.converge();
    assert_eq!(*room[0].document(), next, "the hose's id now means the ball, which must stay");

    room[0].submit(Edit::Remove { id: Id::in_scene(0) });
    room.converge();
    order(&mut room, Order::Reset);
    assert_eq!(*room[1].document(), next);
}

#[test]
fn only_one_persons_strokes_are_cleared_even_after_they_have_left() {
    let mut room = class();
    for (guest, y) in [(0, 1.0), (1, 2.0), (0, 3.0)] {
        let drawn = stroke(room[guest].me().name, [Vec3::ZERO, Vec3::Y * y]);
        let id = room[guest].new_id();
        room[guest].submit(add(id, drawn));
    }
    room[0].leave();
    room.run(0.5);
    order(&mut room, Order::ClearStrokes("guest 0".into()));
    assert_eq!(strokes(room[1].document()), [[Vec3::ZERO, Vec3::Y * 2.0]]);
    assert_eq!(room[1].document().len(), scene().len() + 1);
}

#[test]
fn someone_who_is_removed_loses_their_locks_and_cannot_come_back() {
    let (mut room, knob) = (class(), handle(1));
    room[0].request(&knob);
    room.run(0.5);
    let (student, teacher) = (room.id(0), room.id(TEACHER));
    order(&mut room, Order::Remove(student));
    order(&mut room, Order::Remove(teacher));
    assert_eq!(room.guests[0].sent_away.take(), Some(Farewell::Removed));
    room.run(1.0);
    assert_eq!(room.guests[0].sent_away, Some(Farewell::Removed));
    assert_eq!(room[1].hold(&knob), Hold::Free);
    assert_eq!(room[1].others().map(|person| person.id).collect::<Vec<_>>(), [teacher]);
}

#[test]
fn a_closed_door_stops_only_new_students() {
    let mut room = class();
    order(&mut room, Order::CloseDoor(true));
    let newcomer = room.invite(Role::Student);
    room.guests[0].cut_off = true;
    room.run(12.0);
    assert_eq!(room.guests[newcomer].sent_away.take(), Some(Farewell::DoorClosed));
    room.guests[0].cut_off = false;
    room.admit(Role::Teacher);
    room.wait_until(|room| room[0].is_connected());

    order(&mut room, Order::CloseDoor(false));
    room.admit(Role::Student);
}

#[test]
fn only_teachers_hear_that_saving_fails() {
    let mut room = class();
    room.authority.report_saving(Some("the disk is full".into()));
    let late = room.admit(Role::Teacher);
    room.run(0.2);
    let failed = vec![Event::SaveFailed("the disk is full".into())];
    assert_eq!(
        [0, TEACHER, late].map(|guest| room.events(guest)),
        [vec![], failed.clone(), failed]
    );
}
