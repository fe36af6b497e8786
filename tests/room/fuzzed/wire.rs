//! Any bytes, read as a connection's frames and given to a replica as if its host had sent them.

use super::samples::{self, OBJECTS};
use lissom::document::{Assets, Id};
use lissom::net::wire::{Decoder, Message, decode, encode};
use lissom::parameter::{Parameters, Value};
use lissom::room::{Authority, Lock, Output, Replica, Role, limits::TICK};
use lissom::room::{Downlink, JoinRequest, Uplink};
use std::time::Duration;

/// The input is frames, each after two bytes of length; or else the JSON of one object, which a
/// fuzzer can change without having to mend a length.
pub fn check(input: &[u8]) {
    let (mut replica, mut decoder) = (welcomed(), Decoder::new(Role::Teacher));
    let mut now = Duration::ZERO;
    for frame in frames(input) {
        _ = (decode::<Uplink>(&frame), decode::<Downlink>(&frame));
        let from_student = Decoder::new(Role::Student).push(&frame);
        assert!(!matches!(from_student, Ok(Some(Message::Assets(_)))));
        let Ok(message) = decoder.push(&frame) else { return };
        let Some(message) = message else { continue };
        check_round_trip(&message);
        match message {
            Message::ToReplica(message) => replica.handle(now, message),
            Message::Downlink(downlink) => replica.handle_datagram(now, downlink),
            _ => {}
        }
        now += TICK;
        replica.advance(now);
        check_shown(&mut replica);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let framed = |message: Message| -> Vec<u8> {
        let with_length =
            |frame: Vec<u8>| [&(frame.len() as u16).to_be_bytes(), &frame[..]].concat();
        message.frames().flat_map(with_length).collect()
    };
    let small = samples::messages().into_iter().map(|(message, _)| message);
    let asset = (lissom::document::AssetHash(blake3::hash(b"abc").into()), (*b"abc").into());
    let messages = small.chain([Message::Assets(vec![asset])]).chain(greeting(&newcomer()));
    let mut seeds: Vec<_> = messages.map(framed).collect();
    seeds.push(greeting(&newcomer()).into_iter().flat_map(framed).collect());
    seeds.extend(OBJECTS.map(Vec::from));
    seeds
}

fn frames(mut input: &[u8]) -> Vec<Vec<u8>> {
    if input.starts_with(b"{") {
        return vec![[samples::bytes("05 00 00 07 02"), encode(&input)].concat()];
    }
    let mut frames = Vec::new();
    while let Some((length, rest)) = input.split_first_chunk() {
        let (frame, rest) = rest.split_at(rest.len().min(u16::from_be_bytes(*length).into()));
        frames.push(frame.to_vec());
        input = rest;
    }
    frames
}

fn newcomer() -> Replica {
    Replica::new(7, "A")
}

/// What a real authority sends as someone joins, and another then drags.
fn greeting(replica: &Replica) -> Vec<Message> {
    use lissom::room::{Drag, Request, ToAuthority};
    let (mut authority, now) = (Authority::new(samples::scene(), Assets::new(), 0), Duration::ZERO);
    let other = JoinRequest { key: 8, name: "B".into(), seat: None };
    let me = authority.join(now, replica.join_request(), Role::Student).unwrap();
    let other = authority.join(now, &other, Role::Student).unwrap();
    authority.handle(now, other, ToAuthority::Request(Request::Lock(Lock::whole(Id::in_scene(2)))));
    let values = vec![("rotation".into(), Value::Vector([0.0, 170.0, 0.0].into()))];
    let drags = vec![Drag { epoch: lissom::room::Epoch(1), values }];
    authority.handle_datagram(now, other, Uplink { drags, ..Uplink::default() });
    authority.tick(now);
    let to_me = |output| match output {
        Output::All(message) => Some(Message::ToReplica(message)),
        Output::One(to, message) => (to == me).then_some(Message::ToReplica(message)),
        Output::Datagram(to, downlink) => (to == me).then_some(Message::Downlink(downlink)),
        _ => unreachable!(),
    };
    std::iter::from_fn(|| authority.poll()).filter_map(to_me).collect()
}

/// Someone in a room, with a drag and an edit that have yet to be answered.
fn welcomed() -> Replica {
    thread_local!(static GREETING: Vec<Message> = greeting(&newcomer()));
    let (mut replica, radius) = (newcomer(), Lock::new(Id::in_scene(0), "sphere.radius"));
    for message in GREETING.with(Vec::clone) {
        match message {
            Message::Downlink(downlink) => replica.handle_datagram(Duration::ZERO, downlink),
            Message::ToReplica(message) => replica.handle(Duration::ZERO, message),
            _ => {}
        }
    }
    replica.request(&radius);
    assert!(replica.drag(&radius, &radius.param, Value::Number(0.5)));
    replica.submit(lissom::document::Edit::Extend {
        id: Id::in_scene(3),
        points: vec![[1.0; 3].into()],
    });
    replica
}

/// An authority passes on what it has read, so what is valid must mean the same the second time.
fn check_round_trip(message: &Message) {
    use lissom::document::Edit;
    use lissom::room::{ToAuthority, ToReplica};
    let mut decoder = Decoder::new(Role::Teacher);
    let again = message.clone().frames().try_fold(None, |_, frame| decoder.push(&frame));
    if let Message::ToAuthority(ToAuthority::Edit { edit, .. })
    | Message::ToReplica(ToReplica::Edited { edit, .. }) = message
    {
        match &**edit {
            Edit::Add { object, .. } | Edit::Replace { object, .. }
                if object.validate().is_err() =>
            {
                return;
            }
            Edit::Settings(settings) if settings.validate().is_err() => return,
            _ => {}
        }
    }
    let again = again.unwrap().unwrap();
    // A NaN differs from itself, but prints the same.
    assert!(again == *message || format!("{again:?}") == format!("{message:?}"), "{again:#?}");
}

/// Whatever a host says, what reaches the screen is valid and its text is plain.
fn check_shown(replica: &mut Replica) {
    replica.document().objects().for_each(|(_, object)| object.validate().unwrap());
    assert!(replica.time().is_finite());
    let told: Vec<_> = replica.events().iter().filter_map(|event| event.message()).collect();
    let people = || replica.others().chain([replica.me()]);
    let mut texts = people().map(|person| person.name).chain(told.iter().map(String::as_str));
    assert!(!texts.any(|text| text.contains(char::is_control)));
    for body in people().filter_map(|person| person.presence) {
        let mut poses = body.hands.iter().flatten().map(|hand| hand.wrist).chain([body.head]);
        assert!(poses.all(|pose| pose.position.is_finite() && pose.orientation.is_normalized()));
    }
}
