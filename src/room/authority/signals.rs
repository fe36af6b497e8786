//! Passing messages and gestures on.

use super::Authority;
use crate::document::PersonId;
use crate::room::{
    GestureKind, Notification, Rejection, Role, Signal, allowance::Allowance, permission,
};
use std::time::Duration;

impl Authority {
    pub(super) fn pass_on(&mut self, now: Duration, from: PersonId, signal: Signal) {
        match self.admit_signal(now, from, &signal) {
            Ok(true) => self.announce(Notification::Signal(from, signal)),
            Ok(false) => {}
            Err(reason) => self.tell(from, Notification::Notice(reason)),
        }
    }

    /// False for one that is of no use to anyone, and no fault of its sender's.
    fn admit_signal(
        &mut self,
        now: Duration,
        from: PersonId,
        signal: &Signal,
    ) -> Result<bool, Rejection> {
        let Some(record) = self.roster.present(from) else { return Ok(false) };
        record.allowance.pay_for_signal(now, signal, 2 * Allowance::BURST)?;
        let Signal::Gesture(gesture) = signal else { return Ok(true) };
        // A host's program would edit on their behalf. A grab from before the freeze must still end.
        let is_frozen = self.rules.frozen && record.member.role == Role::Student;
        if is_frozen && gesture.kind != GestureKind::Release {
            return Err(Rejection::Frozen);
        }
        let Some(object) = self.document.get(gesture.id).filter(|_| record.scenes_unseen == 0)
        else {
            return Ok(false);
        };
        // A widget is clicked only by those who may write its value.
        let value = &"value".into();
        let may_use =
            || permission::check_change(&record.member, &self.document, gesture.id, value);
        Ok(gesture.kind != GestureKind::Click || !object.shape.is_widget() || may_use().is_ok())
    }
}
