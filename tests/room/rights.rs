//! `edit` and `owner` hold at the authority, against a student whose program does not keep to them.

use crate::direct::Direct;
use lissom::document::{Document, Edit, Editors, Id, Interface, Object, Settings, widget};
use lissom::geometry::Sphere;
use lissom::glam::Vec3;
use lissom::parameter::{Data, Value};
use lissom::room::{Drag, GestureKind, Lock, Notification, Rejection, Request, Role};
use lissom::room::{SharedGesture, Signal, Uplink, limits};

const FIXED: u32 = 0;
const OWNED: u32 = 1;
const SLIDER: u32 = 2;
const PLAIN: u32 = 3;
const BUTTON: u32 = 4;

/// Its first person is called `1`.
fn room() -> Direct {
    let ball = || Object::from(Sphere::default());
    let objects = [
        ball().edit(Editors::Teacher),
        ball().owner("1"),
        widget::slider("Speed", 0.0..=1.0, 0.0).movable(true),
        ball().edit(Editors::Anyone),
        widget::button("Next").edit(Editors::Teacher),
    ];
    let scene = Document::new(Settings::default(), objects).unwrap();
    Direct::of(scene)
}

fn assign(index: u32, param: &str, data: impl Into<Data>) -> Edit {
    Edit::Assign { id: Id::in_scene(index), param: param.into(), data: Some(data.into()) }
}

#[test]
fn no_kind_of_edit_or_lock_reaches_what_is_not_a_students() {
    for index in [FIXED, OWNED, SLIDER] {
        let (mut room, id) = (room(), Id::in_scene(index));
        let [owner, other, teacher] =
            [Role::Student, Role::Student, Role::Teacher].map(|it| room.join(it));
        let edits = [
            Edit::Set { id, param: "handles".into(), value: Value::Flag(true) },
            assign(index, "opacity", 0.5),
            Edit::Replace { id, object: Object::default().into() },
            Edit::Remove { id },
        ];
        for edit in edits {
            assert_eq!(room.edit(other, None, edit.clone()), Err(Rejection::Protected));
            assert_eq!(room.clone().edit(owner, None, edit.clone()).is_ok(), index == OWNED);
            assert_eq!(room.clone().edit(teacher, None, edit), Ok(()));
        }
        assert_eq!(room.request(other, &Lock::new(id, "handles")), Err(Rejection::Protected));
        assert_eq!(room.request(other, &Lock::whole(id)).is_ok(), index == SLIDER);
    }
}

#[test]
fn carrying_a_widget_drags_only_its_place_and_its_value() {
    for (param, value, is_passed_on) in [
        ("position", Value::Vector(Vec3::X), true),
        ("slider.value", Value::Number(0.5), true),
        ("slider.range.1", Value::Number(9.0), false),
    ] {
        let mut room = room();
        let [student, _] = [Role::Student; 2].map(|role| room.join(role));
        let epoch = room.request(student, &Lock::whole(Id::in_scene(SLIDER))).unwrap();
        let drags = vec![Drag { epoch, values: vec![(param.into(), value)] }];
        room.authority.handle_datagram(room.now, student, Uplink { drags, ..Uplink::default() });
        assert_eq!(!room.relayed().is_empty(), is_passed_on);
        room.authority.disconnect(room.now, student);
        assert_eq!(room.authority.revision() > 0, is_passed_on);
    }
}

#[test]
fn a_student_shuts_nobody_out_of_what_is_everyones() {
    let (mut room, id) = (room(), Id::in_scene(PLAIN));
    let student = room.join(Role::Student);
    let without_panel = Settings::default().interface(Interface::default().panel(false));
    for edit in [
        assign(PLAIN, "owner", "1"),
        assign(PLAIN, "edit", "teacher"),
        Edit::Set { id, param: "edit".into(), value: Value::Choice(1) },
        Edit::Replace { id, object: Object::default().owner("1").into() },
        Edit::Settings(without_panel.into()),
    ] {
        assert_eq!(room.edit(student, None, edit), Err(Rejection::NotTeacher));
    }
    assert_eq!(room.edit(student, None, assign(OWNED, "owner", "Ben")), Ok(()));
}

#[test]
fn a_student_takes_over_no_object_and_no_panel_and_unmakes_no_value() {
    let objects = [
        widget::panel("Menu"),
        widget::text("Rules").parent("Menu"),
        widget::toggle("Mute", false).private(true),
        Object::value("score", 0),
        Object::from(Sphere::default()),
    ];
    let scene = Document::new(Settings::default(), objects).unwrap();
    let mut room = Direct::of(scene);
    let (student, row) = (room.join(Role::Student), widget::text("Mine").parent("Menu"));
    for edit in [
        Edit::Add { id: Id { creator: student, serial: 0 }, object: row.clone().into() },
        Edit::Replace { id: Id::in_scene(4), object: row.into() },
        Edit::Replace { id: Id::in_scene(4), object: Object::value("kept", 0).into() },
        assign(1, "label.text", "No rules"),
        assign(2, "toggle.value", true),
    ] {
        assert_eq!(room.edit(student, None, edit), Err(Rejection::Protected));
    }
    let unmake = Edit::Assign { id: Id::in_scene(3), param: "value".into(), data: None };
    assert!(room.edit(student, None, unmake).unwrap_err().to_string().contains("not nothing"));
}

#[test]
fn protecting_an_object_ends_a_students_hold_on_it() {
    let mut room = room();
    let [student, teacher] = [Role::Student, Role::Teacher].map(|role| room.join(role));
    room.request(student, &Lock::new(Id::in_scene(PLAIN), "position")).unwrap();
    room.edit(teacher, None, assign(PLAIN, "owner", "1")).unwrap();
    assert_eq!(room.authority.holders().count(), 1);
    room.edit(teacher, None, assign(PLAIN, "edit", "teacher")).unwrap();
    assert_eq!(room.authority.holders().count(), 0);
}

#[test]
fn a_flood_of_messages_is_cut_off() {
    let mut room = room();
    let student = room.join(Role::Student);
    let message = Request::Signal(Signal::Message("a".into(), "1".into()));
    let said = (0..1000).flat_map(|_| room.ask(student, message.clone()));
    assert_eq!(
        said.filter(|it| matches!(it, Notification::Signal(..))).count(),
        2 * limits::MESSAGES_A_SECOND
    );
}

#[test]
fn an_assignment_names_no_file_and_is_charged_as_its_object_grows() {
    let mut room = room();
    let student = room.join(Role::Student);
    let refusal = room.edit(student, None, assign(PLAIN, "texture", "/etc/passwd")).unwrap_err();
    assert!(refusal.to_string().contains("holds a name or a file"), "{refusal}");

    let text = "x".repeat(limits::MESSAGE - 2);
    let stored = (0..1000).take_while(|&serial| {
        let id = Id { creator: student, serial };
        let add = Edit::Add { id, object: Object::value(&serial.to_string(), "").into() };
        let fill = Edit::Assign { id, param: "value".into(), data: Some(text.as_str().into()) };
        room.edit(student, None, add).and_then(|()| room.edit(student, None, fill)).is_ok()
    });
    let most = limits::PARAMETERS_EACH / (limits::MESSAGE / 4);
    assert!((most - 5..=most).contains(&stored.count()));
}

#[test]
fn a_lock_on_nothing_is_refused() {
    let mut room = room();
    let student = room.join(Role::Student);
    for name in ["radius", "sphere.radus", "deform.0"] {
        let refusal = room.request(student, &Lock::new(Id::in_scene(PLAIN), name)).unwrap_err();
        assert_eq!(refusal.to_string(), format!("`{name}` does not exist"));
    }
}

#[test]
fn only_gestures_that_could_have_been_made_are_passed_on() {
    let mut room = room();
    let student = room.join(Role::Student);
    let (kind, id, zero) = (GestureKind::Click, Id::in_scene(FIXED), Vec3::ZERO);
    let click =
        SharedGesture { kind, id, is_left: false, point: zero, velocity: zero, direction: zero };
    for (gesture, is_passed_on) in [
        (click, true),
        (SharedGesture { id: Id::in_scene(BUTTON), ..click }, false),
        (SharedGesture { id: Id::in_scene(99), ..click }, false),
        (SharedGesture { kind: GestureKind::Hover, ..click }, false),
        (SharedGesture { velocity: Vec3::NAN, ..click }, false),
    ] {
        let said = room.ask(student, Request::Signal(Signal::Gesture(gesture)));
        assert_eq!(matches!(said[..], [Notification::Signal(..)]), is_passed_on, "{gesture:?}");
    }
}
