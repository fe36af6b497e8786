//! Making this person's edits: shown at once, and sent to be decided.

use super::{Ending, Pending, Replica};
use crate::document::Edit;
use crate::room::{CachedEdit, Epoch, Event, Lock, Rejection, ToAuthority, limits, permission};

impl Replica {
    /// Checks that this person may make an edit, as far as the objects' `edit` and `owner` go.
    #[cfg(feature = "core")]
    pub(crate) fn check_permission(&self, edit: &Edit) -> Result<(), Rejection> {
        permission::check_edit(&self.me, self.predicted(), edit)
    }

    /// Checks all that can be known here of whether an edit is valid and allowed.
    #[cfg(feature = "core")]
    pub(crate) fn check_edit(&self, edit: &Edit) -> Result<(), Rejection> {
        crate::room::weight::checked_weight(edit)?;
        self.check_permission(edit)?;
        Ok(self.predicted().check(edit)?)
    }

    /// Shows an edit at once and sends it. It needs no lock, only that nobody else holds one on it.
    /// Its parameter may be named by an ending that is unique.
    pub fn submit(&mut self, edit: Edit) {
        self.propose(None, None, edit);
    }

    /// Like [`Self::submit`], for an edit that is made only if this person still has `lock` when it
    /// reaches the authority. That is how a [`Lock::named`] guards any part of the scene.
    pub fn submit_under(&mut self, lock: &Lock, edit: Edit) {
        match self.epoch(lock) {
            None => self.report(Event::Rejected { edit, reason: Rejection::LockLost }),
            epoch => self.propose(epoch, epoch, edit),
        }
    }

    pub(super) fn propose(&mut self, under: Option<Epoch>, guard: Option<Epoch>, edit: Edit) {
        let mut edit = CachedEdit::from(edit);
        // Most edits are spelt in full, so another spelling is looked for only once one has failed.
        if let Err(reason) = self.predict(&mut edit) {
            let written = edit.into_edit();
            let meant = self.predicted().respelt(&written).map(|meant| Ok(meant?.into()));
            let retried = meant.unwrap_or(Err(reason));
            match retried.and_then(|mut meant| self.predict(&mut meant).map(|()| meant)) {
                Ok(meant) => edit = meant,
                Err(reason) => return self.report(Event::Rejected { edit: written, reason }),
            }
        }
        self.serial += 1;
        self.easings.retain(|easing| !easing.is_overtaken_by(&edit));
        let ending = under.filter(|_| guard.is_none()).map_or(Ending::None, Ending::Held);
        self.pending.push_back(Pending { serial: self.serial, guard, ending, edit: edit.clone() });
        self.send(ToAuthority::Edit { serial: self.serial, under, edit });
    }

    fn predict(&mut self, edit: &mut CachedEdit) -> Result<(), Rejection> {
        if self.pending.len() >= limits::UNANSWERED_EDITS {
            let problem = "too many edits are waiting for the room; wait for it, or save a copy";
            return Err(Rejection::Invalid(problem.into()));
        }
        edit.weight()?;
        permission::check_edit(&self.me, self.predicted(), edit)?;
        self.shown.take();
        self.predicted.get_or_init(|| self.replay_pending());
        Ok(self.predicted.get_mut().map_or(Ok(()), |predicted| edit.apply_to(predicted))?)
    }
}
