//! Any bytes, read as what a teacher and three students say to an authority.
//!
//! A replica watches over the real wire format, and must agree with the authority throughout.

use super::samples::{self, OBJECTS};
use lissom::document::{Assets, Document, Edit, Id, Object, PersonId};
use lissom::glam::{Quat, Vec3};
use lissom::net::wire::{Decoder, Message, decode, encode};
use lissom::parameter::{Param, Parameters, Value};
use lissom::room::{Act, Class, GestureKind, Notification, SharedGesture, Showing, Signal};
use lissom::room::{Authority, Epoch, Grant, Lock, Order, Output, Replica, Role, limits};
use lissom::room::{Drag, JoinRequest, Request, Stamp, ToAuthority, ToReplica, Uplink};
use std::{sync::Arc, sync::LazyLock, time::Duration};

const TEACHER: PersonId = PersonId(1);
const WATCHER: PersonId = PersonId(9);
static SCENE: LazyLock<Document> = LazyLock::new(samples::scene);
static LESSON: LazyLock<Document> = LazyLock::new(samples::lesson);
static KINDS: LazyLock<[Arc<Object>; OBJECTS.len()]> =
    LazyLock::new(|| std::array::from_fn(|index| samples::object(index).into()));

pub fn check(input: &[u8]) {
    let scene = if input.len().is_multiple_of(2) { &SCENE } else { &LESSON };
    let (authority, watcher) =
        (Authority::new(Document::clone(scene), Assets::new(), 0), watcher());
    let mut room = Room { authority, watcher, now: Duration::ZERO, count: 0, input: Input(input) };
    (1..=4).for_each(|person| room.join(PersonId(person), person.to_string()));
    room.watch_afresh();
    while !room.input.0.is_empty() {
        let from = PersonId(1 + room.input.below(4) as u32);
        let (held, rules): (Vec<_>, _) =
            (room.authority.grants().cloned().collect(), room.watcher.rules());
        let (before, class) =
            (room.authority.document().clone(), room.watcher.class().class.clone());
        let name = room.watcher.others().find(|it| it.id == from).map(|it| it.name.to_owned());
        let is_message = room.act(from);
        for output in room.pass_on() {
            check_allowed(&output, from, &held, rules.frozen);
        }
        assert!(from == TEACHER || room.watcher.rules() == rules);
        if is_message && from != TEACHER {
            let now = &room.watcher.class().class;
            assert_eq!(*now, Class { hands: now.hands.clone(), ..class });
            let [before, after] =
                [&before, room.authority.document()].map(|it| others_work(it, name.as_deref()));
            assert_eq!(before, after, "{name:?} has changed what is not theirs");
        }
        room.check_agreement();
    }
    room.now += limits::LEASE;
    room.authority.tick(room.now);
    assert_eq!(room.authority.grants().count(), 0, "a lease did not end");
    room.watch_afresh();
}

/// Every part of an original, or of a copy that is not this student's.
fn others_work(scene: &Document, student: Option<&str>) -> Vec<Arc<Object>> {
    let is_others = |object: &&Arc<Object>| {
        let mut lineage = std::iter::successors(Some(*object), |it| {
            scene.get(scene.named(it.parent.as_deref()?)?)
        });
        lineage.find(|it| it.each.is_some() || it.copy.is_some()).is_some_and(|head| {
            !head.copy.iter().flat_map(|copy| &copy.owners).any(|owner| Some(&**owner) == student)
        })
    };
    scene.objects().map(|(_, object)| object).filter(is_others).cloned().collect()
}

fn watcher() -> Replica {
    Replica::new(WATCHER.0.into(), "watcher")
}

fn role(person: PersonId) -> Role {
    if person == TEACHER { Role::Teacher } else { Role::Student }
}

fn check_allowed(message: &ToReplica, from: PersonId, held: &[Grant], frozen: bool) {
    match message {
        ToReplica::Scene(_) => assert_eq!(from, TEACHER),
        ToReplica::Edited { by: Some((author, _)), edit } => {
            assert!(*author == from && (from == TEACHER || !frozen));
            let changed = edit.id().filter(|_| !matches!(**edit, Edit::Remove { .. }));
            let changed = changed.map(|id| Lock::new(id, edit.param()));
            let mut rivals = held.iter().filter(|grant| grant.holder != from);
            assert!(changed.is_none_or(|lock| !rivals.any(|grant| grant.lock.overlaps(&lock))));
        }
        ToReplica::Notification(Notification::Signal(sender, signal)) => {
            assert_eq!(*sender, from);
            if let Signal::Gesture(gesture) = signal {
                assert!(gesture.point.is_finite() && gesture.velocity.is_finite());
                assert!(from == TEACHER || !frozen || gesture.kind == GestureKind::Release);
            }
        }
        ToReplica::Notification(Notification::Said(sender, text)) => {
            assert!(
                *sender == from && text.chars().count() <= 200 && !text.contains(char::is_control)
            );
        }
        _ => {}
    }
}

struct Room<'a> {
    authority: Authority,
    watcher: Replica,
    now: Duration,
    count: u32,
    input: Input<'a>,
}

impl Room<'_> {
    fn join(&mut self, person: PersonId, name: String) {
        let request = JoinRequest { key: person.0.into(), name, seat: Some(self.count as u8) };
        _ = self.authority.join(self.now, &request, role(person));
    }

    /// Whatever has been done to the scene, someone can still join it.
    fn watch_afresh(&mut self) {
        self.watcher = watcher();
        self.authority.join(self.now, self.watcher.join_request(), Role::Teacher).unwrap();
        self.pass_on();
        self.check_agreement();
    }

    fn pass_on(&mut self) -> Vec<ToReplica> {
        let mut heard = Vec::new();
        while let Some(output) = self.authority.poll() {
            match output {
                Output::All(message) | Output::One(WATCHER, message) => {
                    let mut decoder = Decoder::new(Role::Teacher);
                    let frames = Message::ToReplica(message.clone()).frames();
                    let read = frames.map(|frame| decoder.push(&frame).unwrap()).last();
                    let Some(Some(Message::ToReplica(read))) = read else { panic!("{read:?}") };
                    self.watcher.handle(self.now, read);
                    heard.push(message);
                }
                Output::Datagram(WATCHER, downlink) => {
                    let bytes = encode(&downlink);
                    assert!(bytes.len() <= limits::DATAGRAM);
                    self.watcher.handle_datagram(self.now, decode(&bytes).unwrap());
                }
                _ => {}
            }
        }
        heard
    }

    fn check_agreement(&mut self) {
        let Self { authority, watcher, .. } = self;
        watcher.advance(self.now);
        assert!(watcher.is_connected());
        assert_eq!(watcher.confirmed(), authority.document());
        assert_eq!(watcher.document().len(), authority.document().len());
        assert!(watcher.holders().eq(authority.grants().map(|grant| (&grant.lock, grant.holder))));
        for Grant { lock, holder, .. } in authority.grants() {
            assert!(watcher.others().any(|person| person.id == *holder));
            assert!(lock.is_named() || authority.document().get(lock.id).is_some());
            assert!(authority.grants().all(|g| g.holder == *holder || !g.lock.overlaps(lock)));
        }
    }

    /// Says whether it was a message from that person, and not something that befell the room.
    fn act(&mut self, from: PersonId) -> bool {
        self.count += 1;
        let request = |request| Message::ToAuthority(ToAuthority::Request(request));
        let message = match self.input.below(23) {
            0 => {
                let name = self.input.text();
                self.join(from, name);
                return false;
            }
            1 => {
                self.authority.disconnect(self.now, from);
                return false;
            }
            2 => {
                self.now += limits::TICK * self.input.below(128) as u32;
                self.authority.tick(self.now);
                return false;
            }
            3 => match Decoder::new(role(from)).push(self.input.bytes()) {
                Ok(Some(message)) => message,
                _ => return false,
            },
            4 => {
                request(if self.input.below(4) == 0 { Request::Goodbye } else { Request::AckScene })
            }
            5 => request(Request::Order(self.order())),
            6 => request(Request::Release(self.epoch())),
            7 | 8 => request(Request::Lock(self.target().0)),
            9 | 10 => Message::Uplink(self.uplink()),
            11 => Message::ToAuthority(ToAuthority::Switch(self.scene())),
            12 => {
                let written = self.scene();
                _ = self.authority.revise(written);
                return false;
            }
            20..=22 => request(Request::Act(self.class_act())),
            13 | 14 => request(Request::Signal(self.signal())),
            _ => {
                let under = (self.input.below(4) == 0).then(|| self.epoch());
                let (serial, edit) = (self.count.into(), self.edit(from));
                Message::ToAuthority(ToAuthority::Edit { serial, under, edit: edit.into() })
            }
        };
        match message {
            Message::ToAuthority(message) => self.authority.handle(self.now, from, message),
            Message::Uplink(uplink) => self.authority.handle_datagram(self.now, from, uplink),
            _ => {}
        }
        true
    }

    fn class_act(&mut self) -> Act {
        let flag = self.input.below(2) == 0;
        match self.input.below(4) {
            0 => Act::Hand(flag),
            1 => Act::Say(self.input.text()),
            2 => Act::Answer { poll: self.id(), option: self.input.below(3) as u8 },
            _ => Act::HandIn { step: self.input.below(4) as u32, done: flag },
        }
    }

    /// Mostly a part of the first one.
    fn scene(&mut self) -> Document {
        let left_out = self.input.below(256) | self.input.below(256) << 8;
        if left_out % 5 == 4 {
            return LESSON.clone();
        }
        let kept = (0..KINDS.len()).filter(|index| (left_out >> index & 1 == 0) == (*index < 4));
        let objects = kept.map(|index| Object::clone(&KINDS[index]));
        Document::new(Default::default(), objects).unwrap_or_else(|_| SCENE.clone())
    }

    /// Mostly one that stands.
    fn epoch(&mut self) -> Epoch {
        let index = self.input.below(4);
        self.authority.grants().nth(index).map_or(Epoch(index as u64), |grant| grant.epoch)
    }

    /// Mostly an object that is there.
    fn id(&mut self) -> Id {
        let found = self.authority.document().objects().nth(self.input.below(16));
        let other = || [Id::in_scene(0), Id::in_scene(9), Lock::named("").id][self.input.below(3)];
        found.map(|(id, _)| id).unwrap_or_else(other)
    }

    fn target(&mut self) -> (Lock, Value) {
        let id = self.id();
        let (param, value) = self.parameter(id);
        (Lock::new(id, param), value)
    }

    /// Mostly a parameter that is there, and a value of its type.
    fn parameter(&mut self, id: Id) -> (Param, Value) {
        let entries = self.authority.document().get(id).map(|object| object.entries());
        let (input, entries) = (&mut self.input, entries.unwrap_or_default());
        let (param, value) = match (input.below(8), entries.get(input.below(entries.len()))) {
            (2.., Some(entry)) => (entry.param.clone(), entry.value),
            (1, _) => (input.text().into(), Value::Number(0.0)),
            _ => (Param::whole(), Value::Vector(Vec3::ZERO)),
        };
        let value = match value {
            Value::Number(_) => Value::Number(input.number()),
            Value::Whole(_) => Value::Whole(input.number() as u32),
            Value::Vector(_) => Value::Vector(input.point()),
            Value::Flag(flag) => Value::Flag(!flag),
            _ => Value::Choice(input.below(256) as u8),
        };
        (param, value)
    }

    fn edit(&mut self, from: PersonId) -> Edit {
        let (id, object) = (self.id(), KINDS[self.input.below(KINDS.len())].clone());
        match self.input.below(8) {
            0 => Edit::Add { id, object },
            1 => Edit::Add { id: Id { creator: from, serial: self.count }, object },
            2 => Edit::Replace { id, object },
            3 => Edit::Remove { id },
            4 => Edit::Extend {
                id,
                points: (0..self.input.below(4)).map(|_| self.input.point()).collect(),
            },
            5 => {
                let names = [
                    "value",
                    "choice.value",
                    "choice.options",
                    "owner",
                    "opacity",
                    "deform",
                    "copy",
                    "copy.owners",
                    "each",
                    "steps",
                ];
                let (param, value) = self.parameter(id);
                let param = names.get(self.input.below(12)).map_or(param, |name| (*name).into());
                let data = [value.into(), self.input.text().into(), [self.input.text()].into()];
                Edit::Assign { id, param, data: data.into_iter().nth(self.input.below(4)) }
            }
            _ => {
                let (param, value) = self.parameter(id);
                Edit::Set { id, param, value }
            }
        }
    }

    fn signal(&mut self) -> Signal {
        use GestureKind::{Click, Grab, Hover, Release};
        let Some(&kind) = [Hover, Grab, Click, Release].get(self.input.below(6)) else {
            return Signal::Message(self.input.text().into(), self.input.text().into());
        };
        let (id, [point, velocity, direction]) = (self.id(), [(); 3].map(|()| self.input.point()));
        Signal::Gesture(SharedGesture { kind, id, is_left: false, point, velocity, direction })
    }

    fn uplink(&mut self) -> Uplink {
        let mut drags = Vec::new();
        for _ in 0..self.input.below(3) {
            let epoch = self.epoch();
            let grant = self.authority.grants().find(|grant| grant.epoch == epoch);
            let lock = grant.map_or(Lock::named(""), |grant| grant.lock.clone());
            let values = (0..self.input.below(3)).map(|_| match self.parameter(lock.id) {
                (param, value) if lock.param.is_whole() => (param, value),
                (_, value) => (Param::whole(), value),
            });
            drags.push(Drag { epoch, values: values.collect() });
        }
        let stamp = Stamp::of(self.now.as_secs_f64() + f64::from(self.input.number()));
        let body = decode(&encode(&self.input.bytes())).unwrap_or_default();
        Uplink { sequence: self.count, ping: Some(self.now), stamp, body, drags }
    }

    fn order(&mut self) -> Order {
        let (person, flag) = (PersonId(self.input.below(10) as u32), self.input.below(2) == 0);
        match self.input.below(17) {
            6 => Order::Step(self.input.number() as u32),
            7 => Order::NextStep,
            8 => Order::PreviousStep,
            9 => Order::Lead(flag),
            10 => {
                Order::Show(if flag { Showing::All } else { Showing::WorkOf(person.0.to_string()) })
            }
            11 => Order::Views(decode(&[self.input.below(256) as u8]).unwrap()),
            12 => Order::Messages(flag),
            13 => Order::LowerHand(person),
            14 => Order::Group(person.0.to_string(), self.input.number() as u32),
            15 => Order::Rename(person, self.input.below(6).to_string()),
            0 => Order::Freeze(flag),
            1 => Order::TakeBack(self.target().0),
            2 => Order::Gather { position: self.input.point(), orientation: Quat::IDENTITY },
            3 => Order::Reset,
            4 => Order::ClearStrokes(self.input.below(4).to_string()),
            5 => Order::Remove(person),
            _ => Order::CloseDoor(flag),
        }
    }
}

/// Gives zeros once it has run out.
struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn below(&mut self, end: usize) -> usize {
        self.0.split_off_first().map_or(0, |byte| usize::from(*byte) % end.max(1))
    }

    /// Mostly a few.
    fn bytes(&mut self) -> &'a [u8] {
        let length = match self.below(256) {
            short @ ..224 => short % 8,
            _ => self.below(256),
        };
        self.0.split_off(..length.min(self.0.len())).unwrap_or_default()
    }

    fn text(&mut self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }

    fn number(&mut self) -> f32 {
        let edges = [0.0, 1.0, -1.0, 0.5, 2.0, 90.0, 1e-6, 1e6, -1e6, f32::MAX, f32::NAN];
        let any = |input: &mut Self| f32::from_le_bytes([(); 4].map(|()| input.below(256) as u8));
        edges[..].get(self.below(edges.len() + 1)).copied().unwrap_or_else(|| any(self))
    }

    fn point(&mut self) -> Vec3 {
        [(); 3].map(|()| self.number()).into()
    }
}

/// Each sample message, as a frame from the teacher.
pub fn seeds() -> Vec<Vec<u8>> {
    let frames = samples::messages().into_iter().flat_map(|(message, _)| message.frames());
    frames.map(|frame| [&[0, 3, 255, frame.len() as u8], &frame[..]].concat()).collect()
}
