//! Who holds what. This table is the whole of the rule that a value has one holder at a time.

use super::limits::{LEASE, LOCKS_EACH};
use crate::document::{Edit, Id, PersonId};
use crate::parameter::Param;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, time::Duration};

/// The right to change one parameter of one object, with all its parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lock {
    /// The object.
    pub id: Id,
    /// The parameter. The empty name covers the whole object, and so excludes its handles.
    pub param: Param,
}

impl Lock {
    /// No object has this id.
    const NO_OBJECT: Id = Id { creator: PersonId::SCENE, serial: u32::MAX };

    /// The lock on a parameter, such as `tube.bezier.2`.
    pub fn new(id: Id, param: impl Into<Param>) -> Self {
        Self { id, param: param.into() }
    }

    /// The lock on a whole object.
    pub fn whole(id: Id) -> Self {
        Self::new(id, Param::whole())
    }

    /// A lock that guards no parameter and means what its users agree, such as `"turn"`.
    ///
    /// Dots nest names as they do parameters: `"board"` excludes `"board.e4"`.
    pub fn named(name: &str) -> Self {
        Self::new(Self::NO_OBJECT, name)
    }

    /// The lock on what an edit changes, unless that is the scene's settings.
    pub(super) fn of_edit(edit: &Edit) -> Option<Self> {
        Some(Self::new(edit.id()?, edit.param()))
    }

    /// Whether it was made by [`Self::named`].
    pub fn is_named(&self) -> bool {
        self.id == Self::NO_OBJECT
    }

    /// Whether two people could not hold these two at once.
    pub fn overlaps(&self, other: &Lock) -> bool {
        self.id == other.id && self.param.overlaps(&other.param)
    }
}

/// The number of one grant. An authority never gives the same one twice.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Epoch(pub u64);

/// A lock in someone's hands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grant {
    /// Which grant this is.
    pub epoch: Epoch,
    /// What is held.
    pub lock: Lock,
    /// Who holds it.
    pub holder: PersonId,
}

/// The answer to a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// It is the asker's now.
    Granted(Grant),
    /// It was the asker's already, and nothing has changed.
    AlreadyHeld,
    /// This person holds it, or a lock that overlaps it. The request is not queued.
    HeldBy(PersonId),
    /// The asker holds [`LOCKS_EACH`] locks.
    TooMany,
}

/// An authority's table of held locks.
#[derive(Clone, Debug, Default)]
pub(super) struct Locks {
    /// Each grant with the end of its lease.
    held: BTreeMap<Epoch, (Grant, Duration)>,
    latest: Epoch,
}

impl Locks {
    /// Decides one request. Of several for the same lock, the first to arrive wins.
    pub fn request(&mut self, now: Duration, from: PersonId, lock: &Lock) -> Answer {
        if let Some(holder) = self.rival(from, lock) {
            return Answer::HeldBy(holder);
        }
        let own = || self.grants().filter(|grant| grant.holder == from);
        if own().any(|grant| grant.lock == *lock) {
            return Answer::AlreadyHeld;
        }
        if own().count() >= LOCKS_EACH {
            return Answer::TooMany;
        }
        self.latest.0 += 1;
        let grant = Grant { epoch: self.latest, lock: lock.clone(), holder: from };
        self.held.insert(grant.epoch, (grant.clone(), now + LEASE));
        Answer::Granted(grant)
    }

    /// The lock that a message may change, if `epoch` is a grant that `from` still has.
    ///
    /// Asking who holds the lock would not do: a drag that was delayed on its way may come from
    /// someone who has since lost the lock and won it again. A true answer renews the lease.
    pub fn admit(&mut self, now: Duration, from: PersonId, epoch: Epoch) -> Option<&Lock> {
        let (grant, lease) = self.held.get_mut(&epoch).filter(|(grant, _)| grant.holder == from)?;
        *lease = now + LEASE;
        Some(&grant.lock)
    }

    /// Ends a grant, if `from` has it.
    pub fn release(&mut self, from: PersonId, epoch: Epoch) -> Option<Grant> {
        self.held.get(&epoch).filter(|(grant, _)| grant.holder == from)?;
        self.held.remove(&epoch).map(|(grant, _)| grant)
    }

    /// Ends the grants whose leases have run out.
    pub fn expire(&mut self, now: Duration) -> Vec<Grant> {
        self.remove(|_, lease| lease <= now)
    }

    /// Ends the chosen grants, such as those of someone who has left.
    pub fn revoke(&mut self, chosen: impl Fn(&Grant) -> bool) -> Vec<Grant> {
        self.remove(|grant, _| chosen(grant))
    }

    /// Someone other than `person` who holds this lock or one that overlaps it.
    pub fn rival(&self, person: PersonId, lock: &Lock) -> Option<PersonId> {
        let mut others = self.grants().filter(|grant| grant.holder != person);
        others.find(|grant| grant.lock.overlaps(lock)).map(|grant| grant.holder)
    }

    /// Everything that is held, oldest first.
    pub fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.held.values().map(|(grant, _)| grant)
    }

    fn remove(&mut self, chosen: impl Fn(&Grant, Duration) -> bool) -> Vec<Grant> {
        let ended = self.held.extract_if(.., |_, (grant, lease)| chosen(grant, *lease));
        ended.map(|(_, (grant, _))| grant).collect()
    }
}
