//! Carrying on after a lost connection, and after the authority has restarted from its save.

use crate::scene::{add, ball, drag, handle, scene, set, stroke, strokes, x_of};
use crate::sim::Room;
use lissom::document::{Document, Edit, Id, Object};
use lissom::glam::Vec3;
use lissom::room::{Event, Hold, Lock, Rejection};

/// Guest 0 acts, and the authority does as they say, but its answer never arrives.
fn unanswered(room: &mut Room, edits: impl IntoIterator<Item = Edit>) {
    edits.into_iter().for_each(|edit| room[0].submit(edit));
    room.step();
    room.drop_out(0);
    assert!(!room[0].is_settled() && room[0].predicted() == room.authority.document());
}

fn objects(document: &Document) -> Vec<Object> {
    document.objects().map(|(_, object)| Object::clone(object)).collect()
}

/// Whatever became of the answers, each edit must be made exactly once.
#[track_caller]
fn is_made_once(prepare: impl Fn(&mut Room) -> Vec<Edit>) {
    for fate in ["reconnected", "saved", "not saved"] {
        let mut room = Room::of(2);
        let edits = prepare(&mut room);
        room.converge();
        let before = room.authority.document().clone();
        unanswered(&mut room, edits);
        let after = room.authority.document().clone();
        match fate {
            "saved" => room.restart(&after, Default::default()),
            "not saved" => room.restart(&before, Default::default()),
            _ => {}
        }
        room.converge();
        assert!(
            objects(room[1].document()) == objects(&after),
            "{fate}: {:#?}",
            room[1].document()
        );
    }
}

#[test]
fn a_new_stroke_is_made_once() {
    is_made_once(|room| {
        let id = room[0].new_id();
        let more = Edit::Extend { id, points: vec![Vec3::Y] };
        vec![add(id, stroke("Ada", [Vec3::ZERO, Vec3::X])), more]
    });
}

#[test]
fn a_stroke_is_moved_and_lengthened_once() {
    is_made_once(|room| {
        let id = room[0].new_id();
        room[0].submit(add(id, stroke("Ada", [Vec3::ZERO, Vec3::X])));
        vec![set(&Lock::new(id, "position"), 1.0), Edit::Extend { id, points: vec![Vec3::Y] }]
    });
}

#[test]
fn copies_of_an_object_are_each_made_once() {
    is_made_once(|room| [(); 2].map(|()| add(room[0].new_id(), ball(0.2))).into());
}

#[test]
fn a_new_object_that_was_moved_is_made_once() {
    is_made_once(|room| {
        let id = room[0].new_id();
        vec![add(id, ball(5.0)), set(&Lock::new(id, "position"), 1.0)]
    });
}

#[test]
fn a_removal_does_not_take_the_next_object_too() {
    is_made_once(|_| vec![Edit::Remove { id: Id::in_scene(1) }]);
}

#[test]
fn a_removal_does_not_take_a_copy_too() {
    is_made_once(|room| {
        let id = room[0].new_id();
        room[0].submit(add(id, ball(0.1)));
        vec![Edit::Remove { id: Id::in_scene(1) }]
    });
}

#[test]
fn edits_made_while_away_find_their_renumbered_objects() {
    let (mut room, last) = (Room::of(2), Lock::new(Id::in_scene(3), "position"));
    room.guests[0].cut_off = true;
    room[0].submit(set(&last, 1.0));
    room[0].submit(set(&Lock::new(Id::in_scene(1), "position"), 2.0));
    room[1].submit(Edit::Remove { id: Id::in_scene(1) });
    room.run(0.2);
    room.restart(&room.authority.document().clone(), Default::default());
    room.guests[0].cut_off = false;
    room.converge();
    let mut moved = ball(0.3);
    moved.transform.position.x = 1.0;
    assert_eq!(objects(room[1].document())[1..], [ball(0.2), moved]);
    let gone = |event: &Event| matches!(event, Event::Rejected { reason: Rejection::Gone, .. });
    assert!(room.events(0).iter().any(gone));
}

#[test]
fn people_keep_their_ids_names_and_seats_across_a_restart() {
    let mut room = Room::of(4);
    let register = |room: &Room| -> Vec<_> {
        room.replicas().map(|r| (r.me().id, r.me().name.to_owned(), r.me().seat)).collect()
    };
    let before = register(&room);
    room.restart(&scene(), Default::default());
    (0..4).rev().for_each(|guest| {
        room.drop_out(guest);
        room.run(0.2);
    });
    room.converge();
    assert_eq!(register(&room), before);
    assert!(room.replicas().all(|replica| (replica.time() - room.time()).abs() < 0.05));
}

#[test]
fn a_drag_goes_on_through_a_reconnection_unless_someone_took_the_handle() {
    for taken in [false, true] {
        let (mut room, knob) = (Room::of(2), handle(1));
        drag(&mut room[0], &knob, 0.3);
        room.run(0.5);
        room.guests[0].cut_off = true;
        room.run(5.0);
        drag(&mut room[0], &knob, 0.8);
        if taken {
            room[1].request(&knob);
        }
        room.run(0.2);
        room.guests[0].cut_off = false;
        room.run(5.0);
        let (hold, x) = if taken { (Hold::Theirs(room.id(1)), 0.3) } else { (Hold::Mine, 0.8) };
        assert_eq!(room[0].hold(&knob), hold);
        assert!(room.replicas().all(|replica| x_of(replica.document(), &knob) == x));
    }
}

#[test]
fn what_is_drawn_while_away_can_be_saved_and_arrives_later() {
    let (mut room, points) = (Room::of(2), [Vec3::ZERO, Vec3::X]);
    room.guests[0].cut_off = true;
    room.run(15.0);
    assert_eq!(room[1].others().count(), 0);
    let id = room[0].new_id();
    room[0].submit(add(id, stroke("Ada", points)));
    assert_eq!(strokes(room[0].predicted()), [points]);
    room.guests[0].cut_off = false;
    room.converge();
    assert_eq!(strokes(room[1].document()), [points]);
}
