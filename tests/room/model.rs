//! A model checker over the real authority.
//!
//! The network is as bad as can be: in every state, any message that anyone could ever have sent
//! may arrive, under any epoch granted so far. That takes in every loss, reordering and duplication
//! of what well-behaved people send. A crash is a silence, a lost connection or a second join.
//!
//! `LISSOM_LARGE_MODEL=1` explores a third person.

use crate::direct::Direct;
use crate::observed::Observed;
use crate::scene::{at, handle, hose};
use lissom::document::{Edit, PersonId};
use lissom::parameter::Value;
use lissom::room::{Downlink, Drag, Notification, Request, ToAuthority, ToReplica, Uplink};
use lissom::room::{Epoch, Grant, Lock, Order, Output, Role, limits::LEASE};
use stateright::{Checker, HasDiscoveries, Model, Property};
use std::collections::{BTreeMap, BTreeSet};

const ONE_HOLDER: &str = "two people never hold locks that overlap";
const ONE_EDITOR: &str = "an edit is accepted only under the grant that stands";
const NO_ORPHAN: &str = "no lock stays with someone who is gone or silent";

#[derive(Clone)]
struct Locking {
    people: u32,
    locks: Vec<Lock>,
    grants: u64,
    /// False gives each message its sender's present epoch, which is what an authority amounts to
    /// if it asks only who holds the lock.
    epochs_checked: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Request(PersonId, Lock),
    Drag(PersonId, Epoch),
    /// A second copy of the datagram that came last.
    Echo(PersonId, Epoch),
    Set(PersonId, Option<Epoch>, Lock),
    Release(PersonId, Epoch),
    Disconnect(PersonId),
    Join(PersonId),
    TakeBack,
    WaitHalfALease,
}

/// What an onlooker makes of the authority's announcements.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
struct Seen {
    grants: BTreeMap<Epoch, Standing>,
    latest: Epoch,
    gone: BTreeSet<PersonId>,
    wrong_edit: bool,
}

#[derive(Clone, Debug, Hash, PartialEq)]
struct Standing {
    grant: Grant,
    /// In half leases.
    silence: u32,
    dragged: bool,
    finished: bool,
}

type State = Observed<Seen>;

/// Each value tells the epoch that its sender meant, or 0 for none.
fn signed(epoch: Option<Epoch>) -> Value {
    at(epoch.map_or(0.0, |epoch| epoch.0 as f32))
}

const TEACHER: PersonId = PersonId(1);

impl Locking {
    fn small() -> Self {
        let locks = vec![handle(1), handle(2), Lock::whole(hose())];
        Self { people: 2, locks, grants: 3, epochs_checked: true }
    }

    fn deliver(&self, State { room, seen }: &mut State, action: &Action) {
        let on_wire = |from: PersonId, epoch: Epoch| {
            let own = seen.grants.values().rfind(|standing| standing.grant.holder == from);
            own.filter(|_| !self.epochs_checked).map_or(epoch, |standing| standing.grant.epoch)
        };
        room.count += 1;
        let (now, count) = (room.now, room.count);
        let mut request =
            |from, request| room.authority.handle(now, from, ToAuthority::Request(request));
        match *action {
            Action::Request(from, ref lock) => request(from, Request::Lock(lock.clone())),
            Action::Release(from, epoch) => request(from, Request::Release(on_wire(from, epoch))),
            Action::TakeBack => request(TEACHER, Request::Order(Order::TakeBack(handle(1)))),
            Action::Drag(from, epoch) | Action::Echo(from, epoch) => {
                let whole = seen.grants.get(&epoch).is_some_and(|s| s.grant.lock.param.is_whole());
                let inner = if whole { handle(1).param } else { "".into() };
                let values = vec![(inner, signed(Some(epoch)))];
                let drags = vec![Drag { epoch: on_wire(from, epoch), values }];
                let empty = Uplink { sequence: count, ..Uplink::default() };
                if matches!(action, Action::Echo(..)) {
                    room.authority.handle_datagram(now, from, empty.clone());
                }
                room.authority.handle_datagram(now, from, Uplink { drags, ..empty });
            }
            Action::Set(from, under, ref lock) => {
                let edit =
                    Edit::Set { id: lock.id, param: lock.param.clone(), value: signed(under) };
                let (serial, under) = (count.into(), under.map(|epoch| on_wire(from, epoch)));
                room.authority.handle(
                    now,
                    from,
                    ToAuthority::Edit { serial, under, edit: edit.into() },
                );
            }
            Action::Disconnect(person) => room.authority.disconnect(now, person),
            Action::Join(person) => join(room, person),
            Action::WaitHalfALease => room.now += LEASE / 2,
        }
        room.authority.tick(room.now);
    }
}

fn join(room: &mut Direct, person: PersonId) {
    let role = if person == TEACHER { Role::Teacher } else { Role::Student };
    assert_eq!(room.join_request(person.0.into(), &person.0.to_string(), role), Ok(person));
}

impl Seen {
    fn note_action(&mut self, action: &Action) {
        match *action {
            Action::WaitHalfALease => self.grants.values_mut().for_each(|held| held.silence += 1),
            Action::Disconnect(person) => _ = self.gone.insert(person),
            Action::Join(person) => _ = self.gone.remove(&person),
            Action::Drag(from, epoch) | Action::Set(from, Some(epoch), _) => {
                let Some(own) = self.grants.get_mut(&epoch).filter(|s| s.grant.holder == from)
                else {
                    return;
                };
                own.silence = 0;
                match action {
                    Action::Set(.., lock) => own.finished |= own.grant.lock.overlaps(lock),
                    _ => own.dragged = true,
                }
                own.dragged &= !own.finished;
            }
            _ => {}
        }
    }

    fn note_output(&mut self, action: &Action, output: Output) {
        match output {
            Output::All(ToReplica::Notification(Notification::Held(grant))) => {
                self.latest = grant.epoch;
                let standing = Standing { grant, silence: 0, dragged: false, finished: false };
                self.grants.insert(self.latest, standing);
            }
            Output::All(ToReplica::Notification(Notification::Freed(epoch))) => {
                _ = self.grants.remove(&epoch)
            }
            Output::All(ToReplica::Edited { by, edit }) => {
                let Edit::Set { id, param, value } = edit.into_edit() else { return };
                let (under, changed) = (self.signer(value), Lock::new(id, param));
                let author = by.map(|(author, _)| author).or(under.map(|s| s.grant.holder));
                let mut rivals = self.grants.values().filter(|s| Some(s.grant.holder) != author);
                let in_order = match under {
                    // With no author it is a last drag, which must not undo a final value.
                    Some(own) => Some(own.grant.holder) == author && (by.is_some() || own.dragged),
                    None => value == signed(None),
                };
                self.wrong_edit |= !in_order || rivals.any(|s| s.grant.lock.overlaps(&changed));
            }
            Output::Datagram(_, Downlink::Motions(motions)) => {
                for drag in motions.iter().flat_map(|motion| &motion.drags) {
                    let own = self.signer(drag.values[0].1).filter(|own| own.dragged);
                    let sent = own.map(|own| Action::Drag(own.grant.holder, own.grant.epoch));
                    self.wrong_edit |= sent.as_ref() != Some(action);
                }
            }
            _ => {}
        }
    }

    /// The grant that a value was sent under, if that still stands.
    fn signer(&self, value: Value) -> Option<&Standing> {
        self.grants.values().find(|standing| signed(Some(standing.grant.epoch)) == value)
    }

    fn any_pair(&self, chosen: impl Fn(&Grant, &Grant) -> bool) -> bool {
        self.grants.values().any(|a| self.grants.values().any(|b| chosen(&a.grant, &b.grant)))
    }
}

impl Model for Locking {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let mut room = Direct::new();
        (1..=self.people).for_each(|person| join(&mut room, PersonId(person)));
        room.outputs();
        vec![State { room, seen: Seen::default() }]
    }

    fn actions(&self, State { seen, .. }: &State, actions: &mut Vec<Action>) {
        if seen.wrong_edit {
            return;
        }
        actions.extend([Action::WaitHalfALease, Action::TakeBack]);
        let points = || self.locks.iter().filter(|lock| !lock.param.is_whole()).cloned();
        for from in (1..=self.people).map(PersonId) {
            actions.extend([Action::Disconnect(from), Action::Join(from)]);
            actions.extend(self.locks.iter().map(|lock| Action::Request(from, lock.clone())));
            actions.extend(points().map(|lock| Action::Set(from, None, lock)));
            for epoch in (1..=seen.latest.0).map(Epoch) {
                actions
                    .extend([Action::Drag, Action::Echo, Action::Release].map(|a| a(from, epoch)));
                actions.extend(points().map(|lock| Action::Set(from, Some(epoch), lock)));
            }
        }
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        self.deliver(&mut state, &action);
        state.seen.note_action(&action);
        let outputs = state.room.outputs();
        outputs.into_iter().for_each(|output| state.seen.note_output(&action, output));
        assert!(state.room.authority.grants().eq(state.seen.grants.values().map(|s| &s.grant)));
        Some(state)
    }

    fn within_boundary(&self, state: &State) -> bool {
        state.seen.latest.0 <= self.grants
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always(ONE_HOLDER, |_, State { seen, .. }| {
                !seen.any_pair(|a, b| a.holder != b.holder && a.lock.overlaps(&b.lock))
            }),
            Property::always(ONE_EDITOR, |_, State { seen, .. }| !seen.wrong_edit),
            Property::always(NO_ORPHAN, |_, State { seen, .. }| {
                seen.grants.values().all(|s| s.silence < 2 && !seen.gone.contains(&s.grant.holder))
            }),
            Property::sometimes("the last grant is dragged", |model: &Self, State { seen, .. }| {
                seen.grants.get(&Epoch(model.grants)).is_some_and(|standing| standing.dragged)
            }),
        ]
    }
}

#[test]
fn locks_are_safe_in_every_order_of_messages_and_crashes() {
    let mut model = Locking::small();
    if std::env::var_os("LISSOM_LARGE_MODEL").is_some() {
        model.people = 3;
    }
    let checker = model.checker().spawn_bfs().join();
    checker.assert_properties();
    println!("{} states, {} transitions", checker.unique_state_count(), checker.state_count());
}

#[test]
fn without_the_epoch_check_an_old_edit_is_accepted() {
    let model = Locking { epochs_checked: false, locks: vec![handle(1)], ..Locking::small() };
    let first = HasDiscoveries::AnyOf([ONE_EDITOR].into());
    let checker = model.checker().finish_when(first).spawn_bfs().join();
    let (first, second, knob) = (PersonId(1), PersonId(2), || handle(1));
    let story = vec![
        Action::Request(first, knob()),
        Action::WaitHalfALease,
        Action::WaitHalfALease,
        Action::Request(second, knob()),
        Action::Set(second, Some(Epoch(2)), knob()),
        Action::Release(second, Epoch(2)),
        Action::Request(first, knob()),
        Action::Drag(first, Epoch(1)),
    ];
    // The checker must find a story by itself, and agree that this is one too.
    checker.assert_discovery(ONE_EDITOR, story);
}
