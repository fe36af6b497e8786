//! Asking for locks, dragging under them, and letting go.

use super::{Ending, Pending, Replica};
use crate::document::{Edit, Object, PersonId};
use crate::parameter::{Param, Parameters, Value};
use crate::room::message::{Request, ToAuthority};
use crate::room::{Epoch, Event, Grant, Lock, Rejection, limits, track::Track};
use std::time::Duration;

/// Who has a lock, as far as one person knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hold {
    /// Nobody.
    Free,
    /// This person has asked, and may drag while they wait.
    Asking,
    /// This person.
    Mine,
    /// Someone else.
    Theirs(PersonId),
}

/// A lock that this person has or wants.
#[derive(Debug)]
pub(super) struct Claim {
    pub lock: Lock,
    pub epoch: Option<Epoch>,
    pub asked: Duration,
    pub values: Vec<(Param, Value)>,
}

/// A lock that someone else has, with the values that they drag.
#[derive(Debug)]
pub(super) struct Held {
    pub grant: Grant,
    pub tracks: Vec<(Param, Track<Value>)>,
}

impl Replica {
    /// Asks for a lock, unless this person has it or is asking already.
    pub fn request(&mut self, lock: &Lock) {
        if self.claims.iter().any(|claim| claim.lock == *lock) {
            return;
        }
        let (most, longest) = (limits::LOCKS_EACH, limits::PARAM);
        if self.claims.len() >= most || lock.param.as_str().len() > longest {
            let problem =
                format!("one person holds up to {most} locks, named in up to {longest} bytes");
            let reason = Rejection::Invalid(problem);
            return self.report(Event::Refused { lock: lock.clone(), reason });
        }
        self.claims.push(Claim {
            lock: lock.clone(),
            epoch: None,
            asked: self.now,
            values: Vec::new(),
        });
        self.send(ToAuthority::Request(Request::Lock(lock.clone())));
    }

    /// Who has this lock, or one that overlaps it.
    pub fn hold(&self, lock: &Lock) -> Hold {
        let own = |claim: &Claim| if claim.epoch.is_some() { Hold::Mine } else { Hold::Asking };
        let exact = self.claims.iter().find(|claim| claim.lock == *lock).map(own);
        let theirs = || self.held.values().find(|held| held.grant.lock.overlaps(lock));
        exact
            .or_else(|| theirs().map(|held| Hold::Theirs(held.grant.holder)))
            .or_else(|| self.claims.iter().find(|claim| claim.lock.overlaps(lock)).map(own))
            .unwrap_or(Hold::Free)
    }

    /// Whether this person has been granted exactly this lock.
    #[doc(hidden)]
    pub fn has(&self, lock: &Lock) -> bool {
        self.epoch(lock).is_some()
    }

    pub(super) fn epoch(&self, lock: &Lock) -> Option<Epoch> {
        self.claims.iter().find(|claim| claim.lock == *lock)?.epoch
    }

    /// Every lock that is held, with its holder.
    pub fn holders(&self) -> impl Iterator<Item = (&Lock, PersonId)> {
        let own = self.claims.iter().filter(|claim| claim.epoch.is_some());
        let theirs = self.held.values().map(|held| (&held.grant.lock, held.grant.holder));
        own.map(|claim| (&claim.lock, self.me.id)).chain(theirs)
    }

    /// Moves a parameter, given by its full name, under a lock that is held or asked for.
    ///
    /// The value is kept within the parameter's limits. If it would still break a rule, or the lock
    /// does not cover it, nothing changes and the answer is false.
    pub fn drag(&mut self, lock: &Lock, param: &Param, value: Value) -> bool {
        self.try_drag(lock, param, value).is_some()
    }

    fn try_drag(&mut self, lock: &Lock, param: &Param, value: Value) -> Option<()> {
        let place = self.claims.iter().position(|claim| claim.lock == *lock)?;
        let mut object = Object::clone(self.predicted().get(lock.id)?);
        let limits = object.get(param).filter(|_| value.is_finite())?.limits;
        let mut values = self.claims[place].values.clone();
        values.retain(|(earlier, _)| !param.contains(earlier));
        values.push((param.clone(), limits.clamp(value)));
        if !lock.param.contains(param) || values.len() > limits::VALUES_EACH {
            return None;
        }
        // They are checked in the order in which they will be made.
        values.iter().try_for_each(|(param, value)| object.set(param, *value)).ok()?;
        self.claims[place].values = values;
        self.shown.take();
        Some(())
    }

    /// Sends the final values of a lock, and gives it up.
    pub fn release(&mut self, lock: &Lock) {
        let Some(place) = self.claims.iter().position(|claim| claim.lock == *lock) else { return };
        let Claim { epoch, values, .. } = self.claims.remove(place);
        for (param, value) in values {
            self.propose(epoch, None, Edit::Set { id: lock.id, param, value });
        }
        // A grant that is still on its way is given back when it comes.
        if let Some(epoch) = epoch {
            self.send(ToAuthority::Request(Request::Release(epoch)));
        }
    }

    pub(super) fn note_grant(&mut self, arrived: Duration, grant: Grant) {
        if grant.holder != self.me.id {
            self.give_way(&grant.lock);
            if self.held.len() < limits::PEOPLE * limits::LOCKS_EACH {
                self.held.insert(grant.epoch, Held { grant, tracks: Vec::new() });
            }
            return;
        }
        match self.claims.iter_mut().find(|claim| claim.lock == grant.lock) {
            Some(claim) => {
                claim.epoch = Some(grant.epoch);
                self.grant_wait = Some(arrived.saturating_sub(claim.asked));
                self.report(Event::Granted(grant.lock));
                self.renew_if_read_late(arrived);
            }
            None => self.send(ToAuthority::Request(Request::Release(grant.epoch))),
        }
    }

    pub(super) fn note_refusal(&mut self, lock: Lock, reason: Rejection) {
        if self.drop_claim(|claim| claim.lock == lock && claim.epoch.is_none()).is_some() {
            self.report(Event::Refused { lock, reason });
        }
    }

    /// A hand that is still closed after a stall goes on dragging, if nobody else has begun to.
    /// A named lock is left to be lost, since only its program knows whether it is still due.
    pub(super) fn note_lapse(&mut self, epoch: Epoch) {
        let late = self.pending.iter_mut().filter(|it| it.ending == Ending::Held(epoch));
        late.for_each(|pending| pending.ending = Ending::Lapsed);
        self.may_have_lapsed = true;
        let lapsed = self.claims.iter_mut().find(|claim| claim.epoch == Some(epoch));
        if let Some(claim) = lapsed.filter(|claim| !claim.lock.is_named()) {
            (claim.epoch, claim.asked) = (None, self.now);
            let request = Request::Lock(claim.lock.clone());
            self.send(ToAuthority::Request(request));
        }
    }

    /// Notes that someone else has taken or changed this, so that no late final value replaces theirs.
    pub(super) fn give_way(&mut self, taken: &Lock) {
        if !self.may_have_lapsed {
            return;
        }
        let late = self.pending.iter_mut().filter(|it| it.ending == Ending::Lapsed);
        let overtaken = late.filter(|it| changed_by(&it.edit).is_some_and(|it| it.overlaps(taken)));
        overtaken.for_each(|pending| pending.ending = Ending::None);
        self.may_have_lapsed = self.pending.iter().any(|it| it.ending == Ending::Lapsed);
    }

    /// Sends a drag's final value again if it was refused only for being late, and says whether so.
    pub(super) fn resend_if_late(&mut self, refused: &Pending, reason: &Rejection) -> bool {
        let is_late = refused.ending == Ending::Lapsed && *reason == Rejection::LockLost;
        let own = changed_by(&refused.edit);
        let replaces = |later: &Pending| {
            let both = changed_by(&later.edit).zip(own.as_ref());
            both.is_some_and(|(later, own)| later.id == own.id && later.param.contains(&own.param))
        };
        if is_late {
            self.forget_prediction();
        }
        if is_late && !self.pending.iter().any(replaces) {
            self.propose(None, None, Edit::clone(&refused.edit));
        }
        is_late
    }

    pub(super) fn note_freed(&mut self, epoch: Epoch) {
        if let Some(held) = self.held.remove(&epoch) {
            self.ease(held.grant.lock.id, self.dragged(&held).collect());
        } else if let Some(lock) = self.drop_claim(|claim| claim.epoch == Some(epoch)) {
            self.report(Event::Lost(lock));
        }
    }

    /// Gives up the chosen claims, because the scene that they were in has gone.
    pub(super) fn abandon_claims(&mut self, chosen: impl Fn(&Claim) -> bool) {
        for Claim { lock, epoch, .. } in
            self.claims.extract_if(.., |c| chosen(c)).collect::<Vec<_>>()
        {
            self.report(match epoch {
                Some(_) => Event::Lost(lock),
                None => Event::Refused { lock, reason: Rejection::Gone },
            });
        }
    }

    fn drop_claim(&mut self, chosen: impl Fn(&Claim) -> bool) -> Option<Lock> {
        let claim = self.claims.remove(self.claims.iter().position(chosen)?);
        self.ease(claim.lock.id, claim.values);
        Some(claim.lock)
    }
}

/// The lock that covers what an edit changes, unless that is the scene's settings.
pub(super) fn changed_by(edit: &Edit) -> Option<Lock> {
    Some(Lock::new(edit.id()?, edit.param()))
}
