//! Losing the connection, and carrying on where it left off.

use super::{Pending, Replica};
use crate::document::Document;
use crate::room::message::{Request, ToAuthority, Welcome};
use crate::room::{Act, Event, Order, Role};
use std::time::Duration;

impl Replica {
    /// Notes that the connection has ended. Edits and grabs are kept for the next one.
    pub fn disconnect(&mut self) {
        if self.connected {
            self.hang_up();
            self.report(Event::ConnectionLost);
        }
    }

    /// Like [`Self::disconnect`], for a driver that tells the person in its own way.
    #[doc(hidden)]
    pub fn hang_up(&mut self) {
        self.connected = false;
        self.outbox.clear();
        self.outgoing.ready = None;
        self.claims.iter_mut().for_each(|claim| claim.epoch = None);
        while let Some((&epoch, _)) = self.held.first_key_value() {
            self.note_freed(epoch);
        }
        self.drop_peers(|_| true);
    }

    pub(super) fn welcome(&mut self, arrived: Duration, welcome: Welcome, document: Document) {
        self.disconnect();
        self.me.id = welcome.me;
        self.clock.restart(arrived, welcome.time);
        self.pending.retain(|pending| pending.serial > welcome.answered);
        self.serial = self.serial.max(welcome.answered.min(u64::MAX / 2));
        // A page that was reloaded is the same person with a new replica.
        let own = document.objects().filter(|(id, _)| id.creator == welcome.me);
        let next = own.map(|(id, _)| id.serial.saturating_add(1).min(u32::MAX / 2)).max();
        self.next_object = self.next_object.max(next.unwrap_or(0));
        let before = self.era.replace((welcome.run, welcome.scene));
        match before {
            Some((run, _)) if run != welcome.run => self.resume(document),
            Some((_, scene)) if scene != welcome.scene => self.start_over(document),
            _ => self.confirmed = document,
        }
        self.forget_prediction();
        self.connected = true;
        welcome.members.into_iter().for_each(|member| self.note_member(member));
        welcome.grants.into_iter().for_each(|grant| self.note_grant(arrived, grant));
        welcome.motions.into_iter().for_each(|motion| self.note_motion(arrived, motion));
        let restarted = before.is_some_and(|(run, _)| run != welcome.run);
        // A save holds no rules. The door stays open, for the class that is coming back.
        if restarted && self.rules.frozen && self.me.role == Role::Teacher {
            self.teach(Order::Freeze(true));
        }
        self.note_rules(welcome.rules);
        let was = std::mem::replace(&mut self.class.class, welcome.class);
        self.class.answers = welcome.answers;
        // A connection's end lowers a hand and ends a lead, which is not what either person meant.
        if was.hands.contains(&self.me.id) {
            self.act(Act::Hand(true));
        }
        if was.leader == Some(self.me.id) && self.class.class.leader.is_none() {
            self.teach(Order::Lead(true));
        }

        for Pending { serial, guard, edit, .. } in self.pending.clone() {
            self.send(ToAuthority::Edit { serial, under: guard, edit });
        }
        self.repeat_acts();
        let requests = self.claims.iter().map(|claim| Request::Lock(claim.lock.clone()));
        self.outbox.extend(requests.map(ToAuthority::Request));
        if before.is_some() {
            self.report(Event::ConnectionBack);
        }
    }
}
