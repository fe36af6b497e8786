//! Taking in the authority's reliable messages.

use super::{Pending, Replica, motion::Peer};
use crate::avatar::Pose;
use crate::document::{Document, Edit, PersonId};
use crate::room::message::{Member, Notification, Request, ToAuthority, ToReplica};
use crate::room::{CachedEdit, Event, Lock, Rules, plain_text};
use std::time::Duration;

impl Replica {
    /// Takes in a reliable message that arrived at `arrived`.
    ///
    /// If it does not fit this copy of the scene, the replica counts itself as disconnected, and its
    /// driver must connect again.
    pub fn handle(&mut self, arrived: Duration, message: ToReplica) {
        match message {
            ToReplica::Welcome(welcome, document) => self.welcome(arrived, *welcome, document),
            _ if !self.connected => {}
            ToReplica::Scene(document) => {
                self.era.iter_mut().for_each(|(_, scene)| *scene = scene.wrapping_add(1));
                self.start_over(document);
                self.class.answers.clear();
                self.send(ToAuthority::Request(Request::AckScene));
            }
            ToReplica::Edited { by, edit } => self.confirm(by, edit),
            ToReplica::Notification(notification) => {
                self.handle_notification(arrived, notification)
            }
        }
    }

    fn confirm(&mut self, by: Option<(PersonId, u64)>, mut edit: CachedEdit) {
        let mut was_predicted = false;
        match by {
            Some((author, serial)) if author == self.me.id => {
                if self.reports_all {
                    self.report(Event::Accepted(Edit::clone(&edit)));
                }
                let is_oldest = self.pending.front().is_some_and(|it| it.serial == serial);
                if let Some(own) = self.answered(serial).filter(|own| own.edit == edit) {
                    was_predicted = is_oldest;
                    // What has come over the wire is a copy that nothing here has checked.
                    if !edit.is_valid() {
                        edit = own.edit;
                    }
                }
            }
            Some(_) => {
                self.edits_by_people += 1;
                Lock::of_edit(&edit).iter().for_each(|lock| self.give_way(lock));
            }
            None => {}
        }
        // The prediction began with this very edit to this very scene, so it still holds.
        if !was_predicted {
            self.forget_prediction();
        }
        if edit.replay_on(&mut self.confirmed).is_err() {
            self.disconnect();
        }
        self.confirm_hand_in();
    }

    fn handle_notification(&mut self, arrived: Duration, notification: Notification) {
        match notification {
            Notification::Held(grant) => self.note_grant(arrived, grant),
            Notification::Freed(epoch) => self.note_freed(epoch),
            Notification::Lapsed(epoch) => self.note_lapse(epoch),
            Notification::Refused(lock, reason) => self.note_refusal(lock, reason),
            Notification::Rejected(serial, reason) => {
                let Some(refused) = self.answered(serial) else { return };
                if self.resend_if_late(&refused, &reason) {
                    return;
                }
                let edit = refused.edit.into_edit();
                if let Edit::Set { id, ref param, value } = edit {
                    self.ease(id, vec![(param.clone(), value)]);
                }
                self.forget_prediction();
                self.report(Event::Rejected { edit, reason });
            }
            Notification::Notice(reason) => {
                self.unconfirmed = Default::default();
                self.report(Event::Notice(reason.to_string()));
            }
            Notification::Joined(member) => self.note_member(member),
            Notification::Left(person) => self.drop_peers(|member| member.id == person),
            Notification::Signal(from, signal) => self.note_signal(from, signal),
            Notification::Class(class) => self.note_class(class),
            Notification::Said(from, text) => self.note_text(from, &text),
            Notification::Answers(answers) => {
                (self.class.answers, self.unconfirmed.answer) = (answers, None)
            }
            Notification::Rules(rules) => self.note_rules(rules),
            Notification::Gather(position, orientation) => {
                if let Some(view) = Pose::checked(position, orientation) {
                    self.report(Event::Gather(view));
                }
            }
            Notification::Saving(Some(cause)) => {
                self.report(Event::SaveFailed(plain_text(&cause, 400)))
            }
            Notification::Saving(None) => self.report(Event::SavedAgain),
            Notification::Farewell(reason) => {
                self.report(Event::Notice(reason.to_string()));
                self.disconnect();
            }
        }
    }

    fn answered(&mut self, serial: u64) -> Option<Pending> {
        let place = self.pending.iter().position(|pending| pending.serial == serial)?;
        self.pending.remove(place)
    }

    /// Someone who comes back before they were missed keeps their avatar, without a blink.
    pub(super) fn note_member(&mut self, member: Member) {
        let peer = Peer::new(member);
        if peer.member.id == self.me.id {
            self.join_request.seat = Some(peer.member.seat);
            self.me = peer.member;
        } else if self.peers.get(&peer.member.seat).is_none_or(|known| known.member != peer.member)
        {
            let Member { id: person, ref name, seat, .. } = peer.member;
            self.drop_peers(|known| known.id == person || known.seat == seat);
            if self.reports_all {
                self.report(Event::Joined { person, name: name.clone() });
            }
            self.peers.insert(seat, peer);
        }
    }

    pub(super) fn drop_peers(&mut self, chosen: impl Fn(&Member) -> bool) {
        let gone: Vec<_> = self.peers.extract_if(.., |_, peer| chosen(&peer.member)).collect();
        if self.reports_all {
            for (_, Peer { member, .. }) in gone {
                self.report(Event::Left { person: member.id, name: member.name });
            }
        }
    }

    pub(super) fn note_rules(&mut self, rules: Rules) {
        if std::mem::replace(&mut self.rules, rules).frozen != rules.frozen {
            let text = if rules.frozen { "editing is frozen" } else { "editing is allowed again" };
            self.report(Event::Notice(text.into()));
        }
    }

    pub(super) fn start_over(&mut self, document: Document) {
        self.confirmed = document;
        self.pending.clear();
        self.unconfirmed = Default::default();
        self.gestures.clear();
        self.held.clear();
        self.easings.clear();
        self.abandon_claims(|_| true);
        self.forget_prediction();
        self.report(Event::SceneReplaced);
    }
}
