//! The state machine that decides a room's locks and edits.

mod attendance;
mod backups;
mod edits;
mod exercises;
mod groups;
mod orders;
mod presenting;
mod relay;
mod reloading;
mod roster;
mod signals;

pub use backups::Backup;
#[cfg(any(feature = "core", feature = "net"))]
pub(crate) use reloading::Plan;

use super::message::{
    Downlink, JoinRequest, Notification, Request, ToAuthority, ToReplica, Uplink, Welcome,
};
use super::{
    Act, Class, Epoch, Farewell, Grant, Lock, Rejection, Role, Rules, locks::Locks, weight::Ledger,
};
use crate::document::{AssetHash, Assets, Baseline, Document, Exercise, PersonId};
use crate::parameter::{Param, Value};
use relay::{Audiences, Relay};
use reloading::Reloading;
use roster::Roster;
use std::collections::{BTreeMap, VecDeque};
use std::{sync::Arc, time::Duration};

/// Something for an authority's driver to send.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Output {
    /// Reliably, to one person. If it [is a farewell](ToReplica::is_farewell), close their connection.
    One(PersonId, ToReplica),
    /// Reliably, to everyone who has joined. A farewell closes every connection.
    All(ToReplica),
    /// As a datagram.
    Datagram(PersonId, Downlink),
}

/// The true state of a room. The [module](crate::room) has an example.
///
/// `now` is the room's clock, which must never go back. After every call, send what
/// [`Self::poll`] gives; and call [`Self::tick`] every [`super::limits::TICK`].
#[derive(Clone, Debug)]
pub struct Authority {
    run: u64,
    scene: u64,
    document: Document,
    reloading: Reloading,
    scene_is_save: bool,
    backups: Vec<Backup>,
    assets: Assets,
    revision: u64,
    rules: Rules,
    class: Class,
    attendance: attendance::Attendance,
    /// As they were when copies were last handed out.
    exercises: Vec<Exercise>,
    /// Whether some student may lack a copy of an exercise.
    copies_are_due: bool,
    locks: Locks,
    /// Where each grant's values are being dragged. None once its holder has sent a final one.
    dragged: BTreeMap<Epoch, Option<Vec<(Param, Value)>>>,
    ledger: Ledger,
    roster: Roster,
    relay: Relay,
    save_failure: Option<String>,
    outputs: VecDeque<Output>,
}

impl Authority {
    /// An empty room around a scene. `run` must differ each time that the same room is started.
    pub fn new(document: Document, assets: Assets, run: u64) -> Self {
        Self {
            run,
            scene: 0,
            exercises: document.exercises(),
            reloading: Reloading::new(Baseline::new(document.clone())),
            scene_is_save: false,
            backups: Vec::new(),
            document,
            assets,
            revision: 0,
            rules: Rules::default(),
            class: Class::default(),
            attendance: Default::default(),
            copies_are_due: false,
            locks: Locks::default(),
            dragged: BTreeMap::new(),
            ledger: Ledger::default(),
            roster: Roster::default(),
            relay: Relay::default(),
            save_failure: None,
            outputs: VecDeque::new(),
        }
    }

    /// Makes [`super::Order::Reset`] go back to this scene instead of the one it started with.
    #[doc(hidden)]
    pub fn resets_to(&mut self, original: Document) {
        self.reloading.baseline = Baseline::resumed(original, &self.document);
    }

    /// The scene, with every finished edit.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Rises whenever the scene changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The models and images that edits may use.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Lets edits use a model or image. The caller has checked its hash.
    pub fn add_asset(&mut self, hash: AssetHash, bytes: Arc<[u8]>) {
        self.assets.insert(hash, bytes);
    }

    /// Everything that is held.
    #[doc(hidden)]
    pub fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.locks.grants()
    }

    /// Every lock that is held, with its holder.
    pub fn holders(&self) -> impl Iterator<Item = (&Lock, PersonId)> {
        self.grants().map(|grant| (&grant.lock, grant.holder))
    }

    /// The next thing to send.
    pub fn poll(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// Lets someone in, in the role that the driver vouches for. If they are here already, this connection replaces
    /// the old one, from which nothing more may be passed on.
    pub fn join(
        &mut self,
        now: Duration,
        request: &JoinRequest,
        role: Role,
    ) -> Result<PersonId, Farewell> {
        let member = self.admit(now, request, role)?;
        let me = member.id;
        self.take_locks(|grant| grant.holder == me);
        self.relay.seat(me, member.seat, role);
        let answers = self.attendance.register.answers_of(&member.name);
        self.announce(Notification::Joined(member));
        self.copies_are_due |= role == Role::Student;
        self.hand_out_copies();
        let welcome = Welcome {
            me,
            run: self.run,
            scene: self.scene,
            time: now,
            answered: self.roster.present(me).map_or(0, |record| record.answered),
            rules: self.rules,
            members: self.roster.members().cloned().collect(),
            grants: self.locks.grants().cloned().collect(),
            motions: self.relay.latest(now),
            class: self.class.clone(),
            answers,
        };
        let welcome = ToReplica::Welcome(Box::new(welcome), self.document.clone());
        self.outputs.push_back(Output::One(me, welcome));
        if role == Role::Teacher && self.save_failure.is_some() {
            self.tell(me, Notification::Saving(self.save_failure.clone()));
        }
        Ok(me)
    }

    /// Notes that someone's connection has ended. What they dragged stays where it was.
    pub fn disconnect(&mut self, now: Duration, person: PersonId) {
        if self.roster.mark_away(now, person) {
            self.take_locks(|grant| grant.holder == person);
            self.relay.unseat(person);
            self.withdraw(person);
            self.attendance.revision += 1;
            self.announce(Notification::Left(person));
        }
    }

    /// Decides a reliable message from the person whom [`Self::join`] named.
    pub fn handle(&mut self, now: Duration, from: PersonId, message: ToAuthority) {
        let Some(record) = self.roster.present(from) else { return };
        let (member, stale) = (record.member.clone(), record.scenes_unseen > 0);
        let role = member.role;
        match message {
            ToAuthority::Request(Request::AckScene) => {
                record.scenes_unseen = record.scenes_unseen.saturating_sub(1);
            }
            ToAuthority::Request(Request::Goodbye) => {
                self.disconnect(now, from);
                self.roster.forget(from);
            }
            // Their ids are those of a scene that has gone, as the sender is about to learn.
            ToAuthority::Edit { .. }
            | ToAuthority::Request(
                Request::Lock(_) | Request::Act(Act::Answer { .. } | Act::HandIn { .. }),
            ) if stale => {}
            ToAuthority::Edit { serial, under, edit } => {
                if serial > record.answered {
                    // One that comes after its lock has ended is not counted. If the refusal is
                    // lost with the connection, a drag's final value is then sent again.
                    if under.is_none_or(|epoch| self.locks.admit(now, from, epoch).is_some()) {
                        record.answered = serial;
                    }
                    self.decide_edit(now, &member, serial, under, edit);
                }
            }
            ToAuthority::Request(Request::Lock(lock)) => self.decide_request(now, &member, lock),
            ToAuthority::Request(Request::Signal(signal)) => self.pass_on(now, from, signal),
            ToAuthority::Request(Request::Act(act)) => self.decide_act(now, &member, act),
            ToAuthority::Request(Request::Release(epoch)) => self.release(from, epoch),
            ToAuthority::Request(Request::Order(order)) => {
                self.as_teacher((from, role), |room| room.follow_order(now, from, order))
            }
            ToAuthority::Switch(scene) => {
                self.as_teacher((from, role), |room| room.switch(from, scene))
            }
            ToAuthority::Revise(written) => {
                self.as_teacher((from, role), |room| room.queue_reload(Some(from), written))
            }
        }
    }

    /// Takes in a datagram.
    pub fn handle_datagram(&mut self, now: Duration, from: PersonId, mut uplink: Uplink) {
        if !self.relay.is_newest(from, uplink.sequence) {
            return;
        }
        if let Some(ping) = uplink.ping {
            self.outputs.push_back(Output::Datagram(from, Downlink::Pong { ping, time: now }));
        }
        self.admit_drags(now, from, &mut uplink.drags);
        self.relay.record(now, from, uplink);
    }

    /// Ends leases that have run out, goes on with a reload, and passes everyone's motion on.
    pub fn tick(&mut self, now: Duration) {
        let expired = self.locks.expire(now);
        expired.iter().for_each(|grant| self.tell(grant.holder, Notification::Lapsed(grant.epoch)));
        self.settle(expired);
        self.continue_reload();
        self.hand_out_copies();
        self.count_attendance(now);
        let audiences = self.audiences();
        self.relay.tick(&audiences, |to, it| self.outputs.push_back(Output::Datagram(to, it)));
    }

    /// The students who see each grant's drags, unless all do. Thirty people who drag copies of their
    /// own would otherwise each be sent all thirty.
    fn audiences(&self) -> Audiences {
        let audience = |grant: &Grant| {
            let copy = self.document.copy_around(grant.lock.id)?;
            let sees = |it: &&super::Member| self.class.showing.includes(copy, Some(&it.name));
            Some((grant.epoch, self.roster.students().filter(sees).map(|it| it.id).collect()))
        };
        self.locks.grants().filter_map(audience).collect()
    }

    /// Tells the teachers why saving fails, or that it works again, when that changes.
    #[doc(hidden)]
    pub fn report_saving(&mut self, failure: Option<String>) {
        if failure.is_some() != self.save_failure.is_some() {
            self.tell_teachers(Notification::Saving(failure.clone()));
        }
        self.save_failure = failure;
    }

    /// Why saving fails, as it was last reported.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn save_failure(&self) -> Option<&str> {
        self.save_failure.as_deref()
    }

    /// Lifts the teacher's rules from a room that has closed, for one person to carry on in it.
    #[cfg(feature = "net")]
    pub(crate) fn reopen(&mut self) {
        self.rules = Rules::default();
    }

    /// Gives the teachers a line to read.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn notify_teachers(&mut self, line: String) {
        self.tell_teachers(Notification::Notice(Rejection::Invalid(line)));
    }

    /// Keeps what is being dragged, and says goodbye to everyone.
    pub fn close(&mut self) {
        self.take_locks(|_| true);
        self.announce(Notification::Farewell(Farewell::HostLeft));
    }

    fn tell(&mut self, person: PersonId, notification: Notification) {
        self.outputs.push_back(Output::One(person, ToReplica::Notification(notification)));
    }

    fn tell_teachers(&mut self, notification: Notification) {
        let teachers = self.roster.members().filter(|member| member.role == Role::Teacher);
        let notification = ToReplica::Notification(notification);
        self.outputs.extend(teachers.map(|teacher| Output::One(teacher.id, notification.clone())));
    }

    fn announce(&mut self, notification: Notification) {
        self.outputs.push_back(Output::All(ToReplica::Notification(notification)));
    }
}

fn refusal(problem: &str) -> Rejection {
    Rejection::Invalid(problem.into())
}
