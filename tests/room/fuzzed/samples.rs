//! One of each small message with its bytes, and descriptions that use most keys.

use lissom::avatar::{Hand, Pose, Presence};
use lissom::document::{AssetHash, Document, Edit, Id, Object, PersonId, Settings, Step, View};
use lissom::glam::{Quat, Vec3};
use lissom::net::wire::Message;
use lissom::parameter::Value;
use lissom::room::{Act, Class, Showing};
use lissom::room::{
    Downlink, Drag, JoinRequest, Member, Motion, Notification, Packed, Request, Stamp,
};
use lissom::room::{Epoch, Farewell, Grant, Lock, Order, Rejection, Role, Rules};
use lissom::room::{GestureKind, SharedGesture, Signal, ToAuthority, ToReplica, Uplink};
use std::time::Duration;

/// The first four make a scene.
pub const OBJECTS: [&str; 17] = [
    r#"{"name":"tap","sphere":{"radius":0.1},"position":[1,1,0],"scale":[1,2,1],"movable":true}"#,
    r#"{"name":"hose","tube":{"bezier":["tap",[0,1,0],[0,2,0],{"follow":"tap","offset":[0,1,0]}]}}"#,
    r##"{"parent":"hose","box":{"size":[1,2,3]},"color":"#f80","rotation":[0,90,0],"show":["uv"]}"##,
    r#"{"ribbon":{"polyline":[[0,0,0],[1,0,0]],"width":0.1},"drawn_by":"1","unlit":true}"#,
    r#"{"tube":{"through":[[0,0,0],[1,0,0]],"start_direction":{"follow":"tap","offset":[0,1,0]}}}"#,
    r#"{"name":"arm","limb":{"target":"tap","pole":[0,1,0]},"parent":"hose"}"#,
    r#"{"name":"tap","label":{"text":"a\nb","size":0.1},"animate":[{"parameter":"size"}]}"#,
    r#"{"revolve":{"radii":[1,2],"heights":[0,1]},"sliders":[{"parameter":"angle","range":[0,9]}],
        "deform":[{"bend":{"angle":60}},{"curve":{"through":["tap",[0,1,0]],"range":[0,1]}}]}"#,
    r##"{"torus":{},"deform":[{"displace":{"amount":0.1,"pattern":{"octaves":3}}},{"twist":{}}],
        "paint":{"ramp":["#000","#fff"],"pattern":{"frequency":[6,4],"curl":{"strength":0.3}}}}"##,
    r#"{"name":"score","value":{"Ada":[1,2.5,"x"]},"owner":"2"}"#,
    r#"{"choice":{"options":["a","b"]},"movable":true,"sliders":["unlit"],"edit":"anyone"}"#,
    r#"{"name":"task","tube":{"through":[[0,0,0],"tap"]},"each":"person","handles":true}"#,
    r#"{"parent":"task","toggle":{},"steps":[1,2]}"#,
    r#"{"sphere":{},"each":"group","steps":[2]}"#,
    r#"{"poll":{"question":"Why?","options":["a","b"]}}"#,
    r#"{"box":{},"copy":{"of":"task","owners":["2","3"]}}"#,
    r#"{"box":{},"parent":"task (2)"}"#,
];

pub fn object(index: usize) -> Object {
    serde_json::from_str(OBJECTS[index]).expect(OBJECTS[index])
}

pub fn scene() -> Document {
    Document::new(Settings::default(), (0..4).map(object)).unwrap()
}

/// The same in two steps, with two exercises and a poll.
pub fn lesson() -> Document {
    let settings = Settings::default().step(vec![Step::default(); 2]).group_size(2);
    Document::new(settings, [0, 11, 12, 13, 14, 1].map(object)).unwrap()
}

/// Reads bytes in hexadecimal, and text that follows a `'`.
pub fn bytes(written: &str) -> Vec<u8> {
    let read = |word: &str| match word.strip_prefix('\'') {
        Some(text) => text.as_bytes().to_vec(),
        None => vec![u8::from_str_radix(word, 16).unwrap()],
    };
    written.split_whitespace().flat_map(read).collect()
}

/// The bytes were worked out from postcard's specification and `docs/protocol.md`.
pub fn messages() -> Vec<(Message, &'static str)> {
    let (person, epoch, one) = (PersonId(7), Epoch(300), Value::Number(1.0));
    let (id, param) = (Id { creator: person, serial: 2 }, "a.b");
    let lock = || Lock::new(id, param);
    let request = |request| Message::ToAuthority(ToAuthority::Request(request));
    let order = |order| request(Request::Order(order));
    let notification = |notification| Message::ToReplica(ToReplica::Notification(notification));
    let refused = |reason| notification(Notification::Rejected(1, reason));
    let edit = |under, edit: Edit| {
        Message::ToAuthority(ToAuthority::Edit { serial: 9, under, edit: edit.into() })
    };
    let edited = |by, edit: Edit| Message::ToReplica(ToReplica::Edited { by, edit: edit.into() });
    let set = |value| Edit::Set { id, param: param.into(), value };
    let assign = |data| Edit::Assign { id, param: param.into(), data };
    let (kind, [point, velocity, direction]) = (GestureKind::Release, Vec3::AXES);
    let gesture = SharedGesture { kind, id, is_left: true, point, velocity, direction };

    let mut frozen = Rules::default();
    frozen.frozen = true;
    let member = Member { id: person, name: "Zoë".into(), seat: 4, role: Role::Teacher };
    let head = Pose::new(Vec3::new(1.0, 1.6, 0.0), Quat::IDENTITY);
    let hand = Hand::at(Pose::new(Vec3::new(1.2, 1.2, -0.3), Quat::IDENTITY))
        .curls([1.0, 0.0, 1.0, 1.0, 1.0])
        .pointing_at(Some(Vec3::new(1.0, 1.6, -2.0)));
    let body = Packed::new(&Presence::new(head, [None, Some(hand)]));
    let (stamp, drags) = (Stamp::of(65.794), vec![Drag { epoch, values: vec![("x".into(), one)] }]);
    let (ping, time) = (Duration::new(1, 2), Duration::new(3, 4));
    let uplink = Uplink { sequence: 5, ping: Some(ping), stamp, body, drags: Vec::new() };
    let motion = Motion { seat: 4, stamp, body: Packed::default(), drags };
    let neighbour =
        Motion { seat: 5, stamp: Stamp::of(65.791), body: Packed::default(), drags: Vec::new() };
    let (position, orientation) = (Vec3::X, Quat::IDENTITY);
    let (act, views) =
        (|act| request(Request::Act(act)), [View::Normals, View::Uv].into_iter().collect());
    let (leader, showing) = (Some(person), Showing::WorkOf("A".into()));
    let class = Class { step: 3, leader, showing, views, messages_off: true, hands: vec![person] };
    vec![
        (Message::Alive, "00"),
        (
            Message::Join(JoinRequest { key: 128, name: "A".into(), seat: Some(4) }),
            "01 80 01 01 'A 01 04",
        ),
        (request(Request::Lock(lock())), "02 00 07 02 03 'a.b"),
        (request(Request::Lock(Lock::named("turn"))), "02 00 00 ff ff ff ff 0f 04 'turn"),
        (request(Request::Release(epoch)), "02 01 ac 02"),
        (order(Order::Freeze(true)), "02 02 00 01"),
        (order(Order::TakeBack(lock())), "02 02 01 07 02 03 'a.b"),
        (
            order(Order::Gather { position, orientation }),
            "02 02 02  00 00 80 3f 00 00 00 00 00 00 00 00
                       00 00 00 00 00 00 00 00 00 00 00 00 00 00 80 3f",
        ),
        (order(Order::Reset), "02 02 03"),
        (order(Order::ClearStrokes("A".into())), "02 02 04 01 'A"),
        (order(Order::Remove(person)), "02 02 05 07"),
        (order(Order::CloseDoor(true)), "02 02 06 01"),
        (order(Order::Step(300)), "02 02 07 ac 02"),
        (order(Order::NextStep), "02 02 08"),
        (order(Order::PreviousStep), "02 02 09"),
        (order(Order::Lead(true)), "02 02 0a 01"),
        (order(Order::Show(Showing::All)), "02 02 0b 02"),
        (order(Order::Views(views)), "02 02 0c 12"),
        (order(Order::Messages(false)), "02 02 0d 00"),
        (order(Order::LowerHand(person)), "02 02 0e 07"),
        (order(Order::Group("A".into(), 2)), "02 02 0f 01 'A 02"),
        (order(Order::Rename(person, "A".into())), "02 02 10 07 01 'A"),
        (act(Act::Hand(true)), "02 06 00 01"),
        (act(Act::Say("hi".into())), "02 06 01 02 'hi"),
        (act(Act::Answer { poll: id, option: 1 }), "02 06 02 07 02 01"),
        (act(Act::HandIn { step: 3, done: true }), "02 06 03 03 01"),
        (notification(Notification::Class(class)), "04 0d 03 01 07 01 01 'A 12 01 01 07"),
        (notification(Notification::Said(person, "hi".into())), "04 0e 07 02 'hi"),
        (
            notification(Notification::Answers([("q".into(), "a".into())].into())),
            "04 0f 01 01 'q 01 'a",
        ),
        (refused(Rejection::HandedIn), "04 03 01 07"),
        (request(Request::AckScene), "02 03"),
        (request(Request::Goodbye), "02 04"),
        (
            request(Request::Signal(Signal::Message("a".into(), "[1]".into()))),
            "02 05 00 01 'a 03 '[1]",
        ),
        (
            notification(Notification::Signal(person, Signal::Gesture(gesture))),
            "04 0c 07 01 04 07 02 01  00 00 80 3f 00 00 00 00 00 00 00 00
             00 00 00 00 00 00 80 3f 00 00 00 00  00 00 00 00 00 00 00 00 00 00 80 3f",
        ),
        (refused(Rejection::Protected), "04 03 01 06"),
        (edit(None, assign(Some("b".into()))), "03 09 00 06 07 02 03 'a.b 01 03 '\"b\""),
        (edit(None, assign(None)), "03 09 00 06 07 02 03 'a.b 00"),
        (edit(None, Edit::Remove { id }), "03 09 00 02 07 02"),
        (edit(Some(epoch), set(one)), "03 09 01 ac 02 03 07 02 03 'a.b 00 00 00 80 3f"),
        (
            edit(None, Edit::Extend { id, points: vec![Vec3::Y] }),
            "03 09 00 04 07 02 01  00 00 00 00 00 00 80 3f 00 00 00 00",
        ),
        (
            notification(Notification::Held(Grant { epoch, lock: lock(), holder: person })),
            "04 00 ac 02 07 02 03 'a.b 07",
        ),
        (notification(Notification::Freed(epoch)), "04 01 ac 02"),
        (
            notification(Notification::Refused(lock(), Rejection::Held(person))),
            "04 02 07 02 03 'a.b 00 07",
        ),
        (refused(Rejection::Frozen), "04 03 01 01"),
        (refused(Rejection::Gone), "04 03 01 02"),
        (refused(Rejection::LockLost), "04 03 01 03"),
        (refused(Rejection::Invalid("no".into())), "04 03 01 05 02 'no"),
        (notification(Notification::Notice(Rejection::NotTeacher)), "04 04 04"),
        (notification(Notification::Joined(member)), "04 05 07 04 'Zoë 04 01"),
        (notification(Notification::Left(person)), "04 06 07"),
        (notification(Notification::Rules(frozen)), "04 07 01 00"),
        (
            notification(Notification::Gather(position, orientation)),
            "04 08  00 00 80 3f 00 00 00 00 00 00 00 00
                    00 00 00 00 00 00 00 00 00 00 00 00 00 00 80 3f",
        ),
        (notification(Notification::Saving(Some("no".into()))), "04 09 01 02 'no"),
        (notification(Notification::Farewell(Farewell::Removed)), "04 0a 00"),
        (notification(Notification::Farewell(Farewell::DoorClosed)), "04 0a 01"),
        (notification(Notification::Farewell(Farewell::Full)), "04 0a 02"),
        (notification(Notification::Farewell(Farewell::HostLeft)), "04 0a 03"),
        (notification(Notification::Farewell(Farewell::Replaced)), "04 0a 04"),
        (notification(Notification::Lapsed(epoch)), "04 0b ac 02"),
        (edited(Some((person, 9)), set(Value::Whole(3))), "05 01 07 09 03 07 02 03 'a.b 01 03"),
        (
            edited(None, set(Value::Vector(Vec3::Z))),
            "05 00 03 07 02 03 'a.b 02  00 00 00 00 00 00 00 00 00 00 80 3f",
        ),
        (edited(None, set(Value::Flag(true))), "05 00 03 07 02 03 'a.b 03 01"),
        (edited(None, set(Value::Choice(2))), "05 00 03 07 02 03 'a.b 04 02"),
        (
            Message::Uplink(uplink),
            "06 05 01 01 02 02 01
             1c 19 7d 48 83 00 c0 01 02 04 08 4a 60 41 6c 80 00 01 02 80 00 20 83 07 80 02 00 8e ff
             00",
        ),
        (
            Message::Downlink(Downlink::Motions(vec![motion, neighbour])),
            "07 00 02 c0 04 84 04 01 ac 02 01 01 'x 00 00 00 80 3f 00 05",
        ),
        (Message::Downlink(Downlink::Pong { ping, time }), "07 01 01 02 03 04"),
        (Message::Want(vec![AssetHash([b'h'; 32])]), "0a 01 'hhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh"),
    ]
}
