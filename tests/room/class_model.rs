//! A model checker over the real authority, for an exercise.
//!
//! The students all ask for one name. In every state any of them may come, leave, grab or set any
//! copy, or hand in, the teacher may change step or move someone, and the room may restart.
//!
//! `LISSOM_LARGE_MODEL=1` explores a third student.

use crate::direct::Direct;
use crate::observed::Observed;
use crate::scene::{at, lesson};
use lissom::document::{Edit, Object, PersonId};
use lissom::parameter::{Parameters, Value};
use lissom::room::{Act, Lock, Order, Register, Request, Role, ToAuthority};
use stateright::{Checker, HasDiscoveries, Model, Property};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const OWN_WORK: &str = "a copy is changed or held only by its owners, and not once it is handed in";
const SAME_NAME: &str = "a name that owns a copy stays with one key";
const TEACHER: PersonId = PersonId(1);

#[derive(Clone)]
struct Exercise {
    students: u32,
    /// 2 has a copy for each person, and 3 for each group.
    step: u32,
    /// False loses the register at each restart, which leaves only names to go by.
    keeps_register: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Join(u32),
    Leave(u32),
    Grab(u32, String),
    Set(u32, String),
    HandIn(u32, bool),
    Teach(Order),
    Restart,
}

type State = Observed<Seen>;

/// All that the authority's decisions depend on.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
struct Seen {
    here: BTreeSet<u32>,
    step: u32,
    /// By name: the owners, and whether it is handed in.
    copies: BTreeMap<String, (Vec<String>, bool)>,
    holders: BTreeMap<String, u32>,
    /// By name: the hash of the key, and the group.
    register: BTreeMap<String, (String, Option<u32>)>,
    /// The key that first had each name that owns a copy.
    bearers: BTreeMap<String, u32>,
    names: BTreeMap<u32, String>,
    is_wrong_change: bool,
    is_wrong_name: bool,
}

impl Seen {
    fn may_change(&self, key: u32, copy: &str) -> bool {
        let name = self.names.get(&key).filter(|_| self.here.contains(&key));
        self.copies
            .get(copy)
            .is_some_and(|(owners, is_in)| !is_in && name.is_some_and(|it| owners.contains(it)))
    }

    fn look_at(&mut self, room: &mut Direct) {
        use lissom::room::{Notification, Output, ToReplica};
        for output in room.outputs() {
            if let Output::All(ToReplica::Notification(Notification::Joined(member))) = output {
                self.names.insert(member.id.0, member.name);
            }
        }
        self.names.retain(|key, _| self.here.contains(key));
        let (scene, register) = (room.authority.document(), room.authority.register());
        let copy = |it: &Object| {
            Some((it.name.clone()?, it.copy.clone().map(|it| (it.owners, it.handed_in))?))
        };
        self.copies = scene.objects().filter_map(|(_, object)| copy(object)).collect();
        let name = |lock: &Lock| scene.get(lock.id).unwrap().name.clone().unwrap();
        self.holders =
            room.authority.holders().map(|(lock, holder)| (name(lock), holder.0)).collect();
        self.register =
            register.students.into_iter().map(|it| (it.name, (it.key, it.group))).collect();
        self.step = register.step;
        let owns = |name: &String| self.copies.values().any(|(owners, _)| owners.contains(name));
        self.bearers.retain(|name, _| owns(name));
        for (key, name) in self.names.iter().filter(|(_, name)| owns(name)) {
            self.is_wrong_name |= self.bearers.entry(name.clone()).or_insert(*key) != key;
        }
        self.is_wrong_change |= self.holders.iter().any(|(copy, key)| !self.may_change(*key, copy));
    }
}

impl Model for Exercise {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let mut room = Direct::of(lesson());
        room.join(Role::Teacher);
        room.order(TEACHER, Order::Step(self.step));
        vec![State { room, seen: Seen::default() }]
    }

    fn actions(&self, State { seen, .. }: &State, actions: &mut Vec<Action>) {
        if seen.is_wrong_change || seen.is_wrong_name {
            return;
        }
        actions.extend([
            Action::Restart,
            Action::Teach(Order::Step(1)),
            Action::Teach(Order::Step(self.step)),
        ]);
        actions.extend(
            [1, 2]
                .map(|group| Action::Teach(Order::Group("Ada".into(), group)))
                .into_iter()
                .filter(|_| self.step == 3),
        );
        let original = if self.step == 2 { "curve" } else { "brick" };
        for key in 2..2 + self.students {
            actions.extend([
                Action::Join(key),
                Action::Leave(key),
                Action::HandIn(key, true),
                Action::HandIn(key, false),
            ]);
            for name in seen.copies.keys().cloned().chain([original.into()]) {
                actions.extend([Action::Grab(key, name.clone()), Action::Set(key, name)]);
            }
        }
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        let State { room, seen } = &mut state;
        let ask = |room: &mut Direct, key, request| {
            // An act's allowance is not what is checked here, and no lease ends without a tick.
            room.now += Duration::from_secs(1);
            room.authority.handle(room.now, PersonId(key), ToAuthority::Request(request));
        };
        match action {
            Action::Join(key) => {
                room.join_request(key.into(), "Ada", Role::Student).unwrap();
                seen.here.insert(key);
            }
            Action::Leave(key) => {
                ask(room, key, Request::Goodbye);
                seen.here.remove(&key);
            }
            Action::Grab(key, name) => {
                let lock = Lock::whole(room.object(&name).0);
                ask(room, key, Request::Lock(lock));
            }
            Action::Set(key, name) => {
                room.count += 1;
                let (id, param, value) =
                    (room.object(&name).0, "position".into(), at(room.count as f32));
                let edit = Edit::Set { id, param, value }.into();
                let message = ToAuthority::Edit { serial: room.count.into(), under: None, edit };
                room.authority.handle(room.now, PersonId(key), message);
                let now: Value = room.object(&name).1.get(&"position".into()).unwrap().value;
                seen.is_wrong_change |= now == value && !seen.may_change(key, &name);
            }
            Action::HandIn(key, done) => {
                ask(room, key, Request::Act(Act::HandIn { step: self.step, done }))
            }
            Action::Teach(order) => ask(room, TEACHER.0, Request::Order(order)),
            Action::Restart => {
                room.restart();
                if !self.keeps_register {
                    room.authority
                        .resume_class(Register { step: seen.step, ..Register::default() }, 0);
                }
                room.join_request(1, "1", Role::Teacher).unwrap();
                seen.here.clear();
            }
        }
        seen.look_at(room);
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always(OWN_WORK, |_, State { seen, .. }| !seen.is_wrong_change),
            Property::always(SAME_NAME, |_, State { seen, .. }| !seen.is_wrong_name),
            Property::always("nobody has two copies", |_, State { seen, .. }| {
                let owners: Vec<_> = seen.copies.values().flat_map(|(owners, _)| owners).collect();
                owners.len() == BTreeSet::from_iter(&owners).len()
            }),
            Property::sometimes(
                "one copy is held, and another handed in",
                |_, State { seen, .. }| {
                    !seen.holders.is_empty() && seen.copies.values().any(|(_, is_in)| *is_in)
                },
            ),
        ]
    }
}

#[test]
fn work_stays_its_owners_in_every_order_of_messages_and_restarts() {
    let students = if std::env::var_os("LISSOM_LARGE_MODEL").is_some() { 3 } else { 2 };
    for step in [2, 3] {
        let checker =
            Exercise { students, step, keeps_register: true }.checker().spawn_bfs().join();
        checker.assert_properties();
        println!("step {step}: {} states", checker.unique_state_count());
    }
}

#[test]
fn without_the_register_a_stranger_takes_a_name_and_its_work() {
    let model = Exercise { students: 2, step: 2, keeps_register: false };
    let checker =
        model.checker().finish_when(HasDiscoveries::AnyOf([SAME_NAME].into())).spawn_bfs().join();
    checker.assert_discovery(SAME_NAME, vec![Action::Join(2), Action::Restart, Action::Join(3)]);
}
