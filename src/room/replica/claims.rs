//! Asking for locks, dragging under them, and letting go.

use super::{Ending, Pending, Replica};
use crate::document::{Edit, EditError, Object, PersonId};
use crate::parameter::{Param, Parameters, Value};
use crate::room::message::{Request, ToAuthority};
use crate::room::{Epoch, Event, Grant, Lock, Rejection, limits, permission, track::Track};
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
    /// With its parameter's full name.
    pub lock: Lock,
    /// As the program named it, which is how events name it too.
    pub named: Lock,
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
    /// Asks for a lock, unless this person has it or is asking already. Its parameter may be named
    /// by an ending that is unique, and one that the object lacks is refused.
    pub fn request(&mut self, lock: &Lock) {
        if self.claim(lock).is_some() {
            return;
        }
        match self.check_request(lock) {
            Ok(full) => {
                self.send(ToAuthority::Request(Request::Lock(full.clone())));
                let (named, asked) = (lock.clone(), self.now);
                self.claims.push(Claim {
                    lock: full,
                    named,
                    epoch: None,
                    asked,
                    values: Vec::new(),
                });
            }
            Err(reason) => self.report(Event::Refused { lock: lock.clone(), reason }),
        }
    }

    fn check_request(&self, lock: &Lock) -> Result<Lock, Rejection> {
        let (most, longest) = (limits::LOCKS_EACH, limits::PARAM);
        if self.claims.len() >= most || lock.param.as_str().len() > longest {
            let problem =
                format!("one person holds up to {most} locks, named in up to {longest} bytes");
            return Err(Rejection::Invalid(problem));
        }
        let full = self.in_full(lock)?;
        permission::check_lock(&self.me, self.predicted(), &full).map(|()| full)
    }

    /// The same lock, with its parameter's full name. Of an object that is not here, the authority knows best.
    pub(super) fn in_full(&self, lock: &Lock) -> Result<Lock, Rejection> {
        match self.predicted().resolve(lock.id, &lock.param) {
            Err(EditError::Gone) => Ok(lock.clone()),
            param => Ok(Lock::new(lock.id, param?)),
        }
    }

    /// Where this person's claim on a lock is, by whichever name.
    fn claim(&self, lock: &Lock) -> Option<usize> {
        let as_named = self.claims.iter().position(|it| it.lock == *lock || it.named == *lock);
        as_named.or_else(|| {
            self.claims.iter().find(|claim| claim.lock.id == lock.id)?;
            let full = self.in_full(lock).ok()?;
            self.claims.iter().position(|claim| claim.lock == full)
        })
    }

    /// Who has this lock, or one that overlaps it.
    pub fn hold(&self, lock: &Lock) -> Hold {
        let mut taken =
            self.claims.iter().map(|claim| &claim.lock).chain(self.holders().map(|it| it.0));
        if taken.all(|other| other.id != lock.id) {
            return Hold::Free;
        }
        let own = |claim: &Claim| if claim.epoch.is_some() { Hold::Mine } else { Hold::Asking };
        let exact = self.claim(lock).map(|place| own(&self.claims[place]));
        let lock = &self.in_full(lock).unwrap_or_else(|_| lock.clone());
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
        self.claims[self.claim(lock)?].epoch
    }

    /// Every lock that is held, with its holder.
    pub fn holders(&self) -> impl Iterator<Item = (&Lock, PersonId)> {
        let own = self.claims.iter().filter(|claim| claim.epoch.is_some());
        let theirs = self.held.values().map(|held| (&held.grant.lock, held.grant.holder));
        own.map(|claim| (&claim.lock, self.me.id)).chain(theirs)
    }

    /// Moves a parameter under a lock that is held or asked for.
    ///
    /// The value is kept within the parameter's limits. If it would still break a rule, or the lock
    /// does not cover it, nothing changes and the answer is false.
    pub fn drag(&mut self, lock: &Lock, param: &Param, value: Value) -> bool {
        self.try_drag(lock, param, value).is_some()
    }

    fn try_drag(&mut self, lock: &Lock, param: &Param, value: Value) -> Option<()> {
        let place = self.claim(lock)?;
        let lock = &self.claims[place].lock;
        let mut object = Object::clone(self.predicted().get(lock.id)?);
        let param = &object.resolve(param).ok()?;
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
        let Some(place) = self.claim(lock) else { return };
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
                let granted = Event::Granted(claim.named.clone());
                self.report(granted);
                self.renew_if_read_late(arrived);
            }
            None => self.send(ToAuthority::Request(Request::Release(grant.epoch))),
        }
    }

    pub(super) fn note_refusal(&mut self, lock: Lock, reason: Rejection) {
        if let Some(lock) = self.drop_claim(|claim| claim.lock == lock && claim.epoch.is_none()) {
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
        let overtaken =
            late.filter(|it| Lock::of_edit(&it.edit).is_some_and(|it| it.overlaps(taken)));
        overtaken.for_each(|pending| pending.ending = Ending::None);
        self.may_have_lapsed = self.pending.iter().any(|it| it.ending == Ending::Lapsed);
    }

    /// Sends a drag's final value again if it was refused only for being late, and says whether so.
    pub(super) fn resend_if_late(&mut self, refused: &Pending, reason: &Rejection) -> bool {
        let is_late = refused.ending == Ending::Lapsed && *reason == Rejection::LockLost;
        let own = Lock::of_edit(&refused.edit);
        let replaces = |later: &Pending| {
            let both = Lock::of_edit(&later.edit).zip(own.as_ref());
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
        for Claim { named: lock, epoch, .. } in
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
        Some(claim.named)
    }
}
