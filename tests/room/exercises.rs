//! Copies of exercises: who gets one, who may change it, and handing it in.

use crate::direct::Direct;
use crate::scene::{LESSON, add, at, ball, handle_of, parse, set, x_of};
use lissom::document::{CopyOf, Each, Edit, Editors, Id, Object, PersonId};
use lissom::parameter::{Data, Value};
use lissom::room::{
    Act, Downlink, Lock, Notification, Order, Output, Rejection, Request, Role, Showing,
};

fn owners(room: &Direct, name: &str) -> Vec<String> {
    room.object(name).1.copy.unwrap().owners
}

fn hand_in(step: u32, done: bool) -> Act {
    Act::HandIn { step, done }
}

#[test]
fn each_student_gets_one_copy_as_the_file_has_it_when_its_step_comes() {
    let (mut room, teacher, _) = Direct::class::<2>(1);
    assert_eq!(room.authority.document().len(), 6);
    let original = Lock::new(room.object("curve").0, "tube.bezier.1");
    room.edit(teacher, None, set(&original, 9.0)).unwrap();
    for order in [Order::NextStep, Order::PreviousStep, Order::NextStep] {
        room.order(teacher, order);
    }
    room.join_request(77, "Late", Role::Student).unwrap();
    let scene = room.authority.document();
    assert_eq!(scene.len(), 6 + 3 * 3);
    for name in ["2", "3", "Late"] {
        let (curve, ball) =
            (room.object(&format!("curve ({name})")).1, room.object(&format!("ball ({name})")).1);
        assert_eq!(curve.followed().collect::<Vec<_>>(), [ball.name.as_deref().unwrap()]);
        assert_eq!(
            (curve.parent.as_deref(), ball.parent, curve.each),
            (Some("table"), curve.name.clone(), None)
        );
        assert_eq!(
            (curve.copy.unwrap().owners, x_of(scene, &handle_of(scene, name))),
            (vec![name.to_owned()], 0.0)
        );
    }
}

#[test]
fn no_message_of_a_student_reaches_an_original_or_anothers_copy() {
    let (room, teacher, [ada, ben]) = Direct::class(2);
    let assign =
        |id, param: &str, data: Data| Edit::Assign { id, param: param.into(), data: Some(data) };
    let new = |object: Object| add(Id { creator: ben, serial: 0 }, object);
    for name in ["curve", "ball", "curve (2)", "ball (2)"] {
        let (id, object) = room.object(name);
        let edits = [
            Edit::Set { id, param: "position".into(), value: at(1.0) },
            assign(id, "opacity", 0.5.into()),
            Edit::Replace { id, object: object.handles(false).into() },
            Edit::Remove { id },
            new(ball(0.1).parent(name)),
        ];
        for edit in edits {
            assert_eq!(
                room.clone().edit(ben, None, edit.clone()),
                Err(Rejection::Protected),
                "{edit:?}"
            );
            assert_eq!(room.clone().edit(teacher, None, edit), Ok(()));
        }
        assert_eq!(room.clone().request(ben, &Lock::whole(id)), Err(Rejection::Protected));
        assert_eq!(room.clone().request(ada, &Lock::whole(id)).is_ok(), name.ends_with("(2)"));
    }

    let ((own, head), (table, _)) = (room.object("curve (3)"), room.object("table"));
    let forged = CopyOf::default().of("curve").owners(vec!["2".to_owned()]);
    let mut settings = Clone::clone(&**room.authority.document().settings());
    settings.step.pop();
    let round_about = [
        Edit::Remove { id: table },
        Edit::Set { id: table, param: "position".into(), value: at(9.0) },
        assign(table, "steps", [1].into()),
        assign(table, "movable", true.into()),
        assign(table, "drawn_by", "3".into()),
        Edit::Settings(settings.into()),
        new(ball(0.1).copy(forged.clone())),
        new(ball(0.1).each(Each::Person)),
        assign(own, "copy.owners", ["2"].into()),
        Edit::Set { id: own, param: "copy.handed_in".into(), value: Value::Flag(true) },
        Edit::Replace { id: own, object: head.clone().copy(forged).into() },
        Edit::Replace { id: own, object: head.parent("curve (2)").into() },
        Edit::Remove { id: own },
        Edit::Remove { id: room.object("curve part 2 (3)").0 },
    ];
    for edit in round_about {
        assert!(room.clone().edit(ben, None, edit.clone()).is_err(), "{edit:?}");
    }
    let (mut room, shared) = (room, Id { creator: ada, serial: 0 });
    assert_eq!(room.edit(ben, None, new(ball(0.1).parent("ball (3)"))), Ok(()));
    room.edit(ada, None, add(shared, ball(0.1))).unwrap();
    let taken = Edit::Replace { id: shared, object: ball(0.1).parent("ball (3)").into() };
    assert_eq!(room.edit(ben, None, taken), Err(Rejection::Protected));
}

#[test]
fn a_student_cannot_take_away_what_a_protected_object_reads() {
    let (mut room, teacher, [ada]) = Direct::class(2);
    let score = Object::label("{=x}")
        .parent("curve (2)")
        .fields([("x", "'ball (2)'.x")])
        .edit(Editors::Teacher);
    room.edit(teacher, None, add(Id { creator: teacher, serial: 0 }, score)).unwrap();
    let id = room.object("ball (2)").0;
    assert_eq!(room.edit(ada, None, Edit::Remove { id }), Err(Rejection::Protected));
    assert_eq!(
        room.edit(ada, None, Edit::Set { id, param: "position".into(), value: at(1.0) }),
        Ok(())
    );
}

#[test]
fn an_exercise_with_no_name_keeps_its_copies_when_others_come_and_go() {
    let file = |objects: &[&str]| parse(&format!("object = [{}]", objects.join(",")));
    let [tube, sphere] = ["{ tube = {}, each = 'person' }", "{ sphere = {}, each = 'person' }"];
    let mut room = Direct::of(file(&[tube]));
    room.join(Role::Student);
    let mut copies_after =
        |objects: &[&str]| {
            room.authority.revise(file(objects)).unwrap();
            room.authority.tick(room.now);
            let objects = room.authority.document().objects();
            Vec::from_iter(objects.filter_map(|(_, it)| {
                Some(format!("{}: {}", it.copy.as_ref()?.of, it.shape.key()))
            }))
        };
    assert_eq!(copies_after(&[sphere, tube]), ["exercise 1: tube", "exercise 2: sphere"]);
    assert_eq!(copies_after(&[sphere]), ["removed exercise 1: tube", "exercise 1: sphere"]);
}

#[test]
fn handing_in_keeps_what_is_being_dragged_and_then_allows_no_change() {
    let (mut room, teacher, [ada]) = Direct::class(2);
    let lock = handle_of(room.authority.document(), "2");
    let epoch = room.request(ada, &lock).unwrap();
    room.drag(ada, epoch, at(4.0));
    assert_eq!(room.act(ada, hand_in(1, true)).unwrap(), "you have nothing to hand in here");
    room.now += std::time::Duration::from_secs(2);
    assert_eq!(room.act(ada, hand_in(2, true)), None);
    assert_eq!((x_of(room.authority.document(), &lock), room.authority.grants().count()), (4.0, 0));
    assert_eq!(room.authority.register().students[0].handed_in["curve"], 2);
    assert_eq!(room.edit(ada, None, set(&lock, 5.0)), Err(Rejection::HandedIn));
    assert_eq!(room.request(ada, &lock), Err(Rejection::HandedIn));

    room.order(teacher, Order::Freeze(true));
    assert!(room.act(ada, hand_in(2, false)).unwrap().contains("frozen"));
    room.order(teacher, Order::Freeze(false));
    assert_eq!(room.act(ada, hand_in(2, false)), None);
    assert_eq!(room.edit(ada, None, set(&lock, 5.0)), Ok(()));
    assert!(room.authority.register().students[0].handed_in.is_empty());
}

#[test]
fn a_name_with_work_is_kept_for_its_key_after_a_goodbye_and_a_restart() {
    let (mut room, _, [ada]) = Direct::class(2);
    room.edit(ada, None, set(&handle_of(room.authority.document(), "2"), 4.0)).unwrap();
    room.ask(ada, Request::Goodbye);
    room.restart();
    let stranger = room.join_request(900, "2", Role::Student).unwrap();
    room.outputs();
    let lock = handle_of(room.authority.document(), "2");
    assert_eq!(room.request(stranger, &lock), Err(Rejection::Protected));
    assert_eq!(owners(&room, "curve (2 2)"), ["2 2"]);

    // Each is who they were, whatever name they now ask for and whoever comes first.
    room.restart();
    let [stranger, ada] = [900, 2].map(|key| room.join_request(key, "2", Role::Student).unwrap());
    room.outputs();
    assert_eq!(room.request(stranger, &lock), Err(Rejection::Protected));
    assert!(room.request(ada, &lock).is_ok());
    assert_eq!(
        (x_of(room.authority.document(), &lock), room.authority.document().len()),
        (4.0, 12)
    );
}

#[test]
fn the_teacher_lets_someone_on_another_device_carry_on_as_themselves() {
    let (mut room, teacher, [ada, ben]) = Direct::class(2);
    let laptop = room.join_request(900, "2", Role::Student).unwrap();
    let is_refused =
        |said: Vec<Notification>| said.iter().any(|it| matches!(it, Notification::Notice(_)));
    assert!(
        is_refused(room.order(teacher, Order::Rename(laptop, "2".into()))),
        "she is still here"
    );
    room.authority.disconnect(room.now, ada);
    assert!(is_refused(room.order(ben, Order::Rename(ben, "2".into()))));
    assert!(!is_refused(room.order(teacher, Order::Rename(laptop, "2".into()))));
    assert_eq!(
        (room.authority.register().students.len(), room.authority.document().len()),
        (2, 12)
    );
    room.restart();
    let lock = handle_of(room.authority.document(), "2");
    let [old, laptop] = [2, 900].map(|key| room.join_request(key, "2", Role::Student).unwrap());
    room.outputs();
    assert_eq!(
        (room.request(old, &lock).is_ok(), room.request(laptop, &lock).is_ok()),
        (false, true)
    );
}

#[test]
fn groups_fill_in_order_and_the_teacher_moves_people_between_them() {
    let (mut room, teacher, [ada, ben, cat]) = Direct::class(3);
    assert_eq!(
        [1, 2].map(|n| owners(&room, &format!("brick (group {n})"))),
        [vec!["2", "3"], vec!["4"]]
    );
    let first = Lock::whole(room.object("brick (group 1)").0);
    assert_eq!(room.request(cat, &first), Err(Rejection::Protected));
    room.request(ben, &first).unwrap();
    assert_eq!(room.request(ada, &first), Err(Rejection::Held(ben)));

    room.order(teacher, Order::Group("3".into(), 3));
    assert_eq!([1, 3].map(|n| owners(&room, &format!("brick (group {n})"))), [["2"], ["3"]]);
    assert!(room.request(ada, &first).is_ok(), "his lock went with him");
    room.act(ada, hand_in(3, true));
    room.join_request(77, "Late", Role::Student).unwrap();
    assert_eq!(owners(&room, "brick (group 2)"), ["4", "Late"], "not the group that has finished");
    room.order(teacher, Order::Group("4".into(), 1));
    for order in [Order::Step(1), Order::Group("4".into(), 3), Order::Step(3)] {
        room.order(teacher, order);
    }
    assert_eq!(owners(&room, "brick (group 2)"), ["4", "Late"], "neither move took her work away");
    room.act(cat, hand_in(3, true));
    let handed_in = room.authority.register().students.into_iter().map(|it| it.handed_in.len());
    assert_eq!(handed_in.collect::<Vec<_>>(), [1, 0, 1, 1]);
}

#[test]
fn a_drag_goes_only_to_those_who_see_its_copy() {
    let (mut room, teacher, [ada, ben]) = Direct::class(2);
    let epoch = room.request(ada, &handle_of(room.authority.document(), "2")).unwrap();
    let mut receivers = |showing| {
        room.order(teacher, Order::Show(showing));
        room.count += 1;
        room.send_drag(ada, room.count, epoch, at(1.0));
        room.authority.tick(room.now);
        let with_drag = |output| match output {
            Output::Datagram(to, Downlink::Motions(all))
                if all.iter().any(|it| !it.drags.is_empty()) =>
            {
                Some(to)
            }
            _ => None,
        };
        room.outputs().into_iter().filter_map(with_drag).collect::<Vec<PersonId>>()
    };
    assert_eq!(receivers(Showing::Own), [teacher]);
    assert_eq!(receivers(Showing::WorkOf("2".into())), [teacher, ben]);
    assert_eq!(receivers(Showing::WorkOf("3".into())), [teacher]);
    assert_eq!(receivers(Showing::All), [teacher, ben]);
}

#[test]
fn a_copy_that_the_teacher_removes_is_handed_out_afresh_from_the_edited_file() {
    let (mut room, teacher, [ada, _]) = Direct::class(2);
    room.edit(ada, None, set(&handle_of(room.authority.document(), "2"), 4.0)).unwrap();
    room.authority
        .revise(parse(&LESSON.replace("[0, 1, 0]", "[7, 1, 0]").replace("curve", "arc")))
        .unwrap();
    room.authority.tick(room.now);
    assert_eq!(room.object("curve (2)").1.copy.unwrap().of, "arc", "it is still that exercise");
    assert_eq!(room.authority.document().len(), 12);

    room.outputs();
    room.edit(teacher, None, Edit::Remove { id: room.object("curve (3)").0 }).unwrap();
    room.authority.tick(room.now);
    let (scene, fresh) =
        (room.authority.document(), Lock::new(room.object("arc (3)").0, "tube.bezier.1"));
    assert_eq!(
        (x_of(scene, &fresh), x_of(scene, &handle_of(scene, "2")), scene.len()),
        (7.0, 4.0, 12)
    );
}

#[test]
fn a_name_that_is_taken_or_a_room_that_is_full_costs_nobody_their_work() {
    let (mut room, teacher, [ada]) = Direct::class(1);
    room.edit(ada, None, add(Id { creator: ada, serial: 0 }, ball(0.1).name("ball (2)"))).unwrap();
    room.order(teacher, Order::NextStep);
    assert_eq!(owners(&room, "curve (2, 2)"), ["2"]);

    let full = format!("{}{}", LESSON.trim_end().trim_end_matches(']'), "{},".repeat(50_000) + "]");
    room.authority.revise(parse(&full)).unwrap();
    room.outputs();
    room.join_request(77, "Late", Role::Student).unwrap();
    let said = format!(
        "{:?}",
        room.outputs().iter().find(|it| matches!(it, Output::One(to, _) if *to == teacher))
    );
    assert!(said.contains("there is no copy for 1 of the class, such as Late"), "{said}");
}
