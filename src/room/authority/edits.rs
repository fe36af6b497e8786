//! Deciding requests, drags and edits.

use super::{Authority, Output, refusal, roster::Record};
use crate::document::{Asset, Edit, EditError, Id, PersonId};
use crate::parameter::{Invalid, Param, Value, part_at};
use crate::room::message::{Drag, Notification, ROOM_FOR_BODY, ToReplica};
use crate::room::{CachedEdit, Member, locks::Answer, permission, weight::checked_weight};
use crate::room::{Epoch, Grant, Lock, Rejection, Role, limits};
use std::time::Duration;

impl Authority {
    pub(super) fn decide_request(&mut self, now: Duration, who: &Member, lock: Lock) {
        // Such a name is not worth repeating in a refusal, and no replica sends one.
        if lock.param.as_str().len() > limits::PARAM {
            return;
        }
        let checked = self.check_request(who, &lock);
        let reason = match checked.map(|()| self.locks.request(now, who.id, &lock)) {
            Ok(Answer::Granted(grant)) => return self.announce(Notification::Held(grant)),
            Ok(Answer::AlreadyHeld) => return,
            Ok(Answer::HeldBy(holder)) => Rejection::Held(holder),
            Ok(Answer::TooMany) => Rejection::Invalid(format!(
                "you hold {} locks already; release one",
                limits::LOCKS_EACH
            )),
            Err(reason) => reason,
        };
        self.tell(who.id, Notification::Refused(lock, reason));
    }

    fn check_request(&self, who: &Member, lock: &Lock) -> Result<(), Rejection> {
        if lock.is_named() {
            return Ok(());
        }
        let object = self.document.get(lock.id).ok_or(Rejection::Gone)?;
        if self.rules.frozen && who.role == Role::Student {
            return Err(Rejection::Frozen);
        }
        if part_at(&**object, &lock.param).is_none() {
            return Err(EditError::from(Invalid::new(lock.param.clone(), "does not exist")).into());
        }
        permission::check_lock(who, &self.document, lock)
    }

    /// The holder has sent its final values, so anything still marked as dragged is stale.
    pub(super) fn release(&mut self, from: PersonId, epoch: Epoch) {
        if self.locks.release(from, epoch).is_some() {
            self.dragged.remove(&epoch);
            self.announce(Notification::Freed(epoch));
        }
    }

    /// Renews leases, and leaves only the drags that may be passed on.
    pub(super) fn admit_drags(&mut self, now: Duration, from: PersonId, drags: &mut Vec<Drag>) {
        let (mut size, mut values) = (ROOM_FOR_BODY, 0);
        let Some(Record { member, .. }) = self.roster.present(from) else { return drags.clear() };
        drags.truncate(limits::LOCKS_EACH);
        drags.retain(|drag| {
            let Some(lock) = self.locks.admit(now, from, drag.epoch) else { return false };
            (size, values) = (size + drag.size(), values + drag.values.len());
            if drag.values.is_empty() || size > limits::DATAGRAM || values > limits::VALUES_EACH {
                return false;
            }
            let named: Vec<_> =
                drag.values.iter().map(|(inner, value)| (lock.param.join(inner), *value)).collect();
            let is_allowed = |(param, value): &(Param, Value)| {
                let set = Edit::Set { id: lock.id, param: param.clone(), value: *value };
                value.is_finite()
                    && lock.param.contains(param)
                    && permission::check_edit(member, &self.document, &set).is_ok()
            };
            if !named.iter().all(is_allowed) {
                return false;
            }
            let dragged = self.dragged.entry(drag.epoch).or_insert(Some(Vec::new()));
            dragged.as_mut().map(|latest| *latest = named).is_some()
        });
    }

    pub(super) fn decide_edit(
        &mut self,
        now: Duration,
        who: &Member,
        serial: u64,
        under: Option<Epoch>,
        mut edit: CachedEdit,
    ) {
        let from = who.id;
        let payer = (who.role == Role::Student).then_some(from);
        let made = self.check_lock(now, from, under, &edit).and_then(|()| {
            let mut weight = edit.weight()?;
            // An assignment can grow its object, and so costs what the whole object then does.
            let mut whole = None;
            if let Edit::Assign { id, ref param, ref data } = *edit {
                let object = self.document.assigned(id, param, data.as_ref())?;
                weight = checked_weight(whole.insert(Edit::Replace { id, object }))?;
            }
            if let Some(student) = payer {
                self.check_student(student, &edit)?;
                permission::check_edit(who, &self.document, &edit)?;
                self.ledger.check(student, whole.as_ref().unwrap_or(&edit), weight)?;
            }
            if let Edit::Add { object, .. } | Edit::Replace { object, .. } = &*edit {
                self.check_assets(object.assets())?;
            }
            let consequences = self.prepare_removal(&edit);
            edit.apply_to(&mut self.document)?;
            self.ledger.record(payer, &edit, weight);
            Ok(consequences)
        });
        match made {
            Ok(consequences) => self.publish(Some((from, serial)), edit, consequences),
            Err(reason) => self.tell(from, Notification::Rejected(serial, reason)),
        }
    }

    fn check_lock(
        &mut self,
        now: Duration,
        from: PersonId,
        under: Option<Epoch>,
        edit: &Edit,
    ) -> Result<(), Rejection> {
        let needed = Lock::of_edit(edit);
        if let Some(epoch) = under {
            let held = self.locks.admit(now, from, epoch).ok_or(Rejection::LockLost)?;
            if needed.as_ref().is_some_and(|needed| needed.overlaps(held)) {
                self.dragged.insert(epoch, None);
            }
        }
        let Some(needed) = needed else { return Ok(()) };
        if needed.is_named() {
            return Err(Rejection::Gone);
        }
        // A removal wins over a grab, so that the two end alike whichever arrives first.
        match self.locks.rival(from, &needed) {
            Some(holder) if !matches!(edit, Edit::Remove { .. }) => Err(Rejection::Held(holder)),
            _ => Ok(()),
        }
    }

    fn check_student(&self, student: PersonId, edit: &Edit) -> Result<(), Rejection> {
        // Undoing a removal brings back another's id, but one that they have yet to use is theirs.
        let reserved = |id: Id| id.creator != student && self.roster.may_yet_use(id);
        match *edit {
            _ if self.rules.frozen => Err(Rejection::Frozen),
            Edit::Add { id, .. } if reserved(id) => {
                Err(refusal("that id is another person's; ask for a new one"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_assets<'a>(
        &self,
        mut used: impl Iterator<Item = &'a Asset>,
    ) -> Result<(), Rejection> {
        if used.all(|asset| asset.hash().is_some_and(|hash| self.assets.contains_key(&hash))) {
            return Ok(());
        }
        Err(refusal("the room lacks that model or image; a teacher must share it"))
    }

    /// Makes an edit of the authority's own, if it is still valid, and gives its weight.
    pub(super) fn apply_own(&mut self, edit: Edit) -> Option<usize> {
        let mut edit = CachedEdit::from(edit);
        let weight = edit.weight().ok()?;
        let consequences = self.prepare_removal(&edit);
        edit.apply_to(&mut self.document).ok()?;
        self.ledger.record(None, &edit, weight);
        self.publish(None, edit, consequences);
        Some(weight)
    }

    fn publish(&mut self, by: Option<(PersonId, u64)>, edit: CachedEdit, consequences: Vec<Edit>) {
        self.revision += 1;
        if let Edit::Add { id, .. } = *edit {
            self.roster.note_use(id);
        }
        let (id, param) = (edit.id(), edit.param());
        let is_removal = matches!(*edit, Edit::Remove { .. });
        let may_change_rights = !matches!(*edit, Edit::Add { .. } | Edit::Extend { .. })
            && matches!(param.keys().next(), None | Some("edit" | "owner" | "each" | "copy"));
        let object = id.and_then(|id| self.document.get(id));
        self.copies_are_due |= object.is_some_and(|it| it.each.is_some())
            || self.exercises.iter().any(|it| Some(it.id) == id);
        self.outputs.push_back(Output::All(ToReplica::Edited { by, edit }));
        consequences.into_iter().for_each(|edit| _ = self.apply_own(edit));
        match id {
            None => self.go_to_step(self.class.step),
            Some(id) if is_removal => self.take_locks(|grant| grant.lock.id == id),
            Some(id) if may_change_rights => self.take_barred_locks(id),
            Some(_) => {}
        }
    }

    /// Ends the locks on an object, and in the exercise that it heads, that their holders may no longer have.
    fn take_barred_locks(&mut self, id: Id) {
        let is_barred = |grant: &&Grant| {
            let holder = || self.roster.members().find(|member| member.id == grant.holder);
            (grant.lock.id == id
                || self.document.exercise_head(grant.lock.id).is_some_and(|it| it.0 == id))
                && holder().is_some_and(|who| {
                    permission::check_lock(who, &self.document, &grant.lock).is_err()
                })
        };
        let barred: Vec<Epoch> = self.locks.grants().filter(is_barred).map(|it| it.epoch).collect();
        self.take_locks(|grant| barred.contains(&grant.epoch));
    }

    pub(super) fn take_locks(&mut self, chosen: impl Fn(&Grant) -> bool) {
        let taken = self.locks.revoke(chosen);
        self.settle(taken);
    }

    /// Leaves the values of grants that ended without a last word where they were last seen.
    pub(super) fn settle(&mut self, ended: Vec<Grant>) {
        for Grant { epoch, lock, .. } in ended {
            for (param, value) in self.dragged.remove(&epoch).flatten().unwrap_or_default() {
                self.apply_own(Edit::Set { id: lock.id, param, value });
            }
            self.announce(Notification::Freed(epoch));
        }
    }
}
