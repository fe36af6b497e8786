//! Losing the connection, and carrying on where it left off.

use super::Replica;
use crate::document::{Document, Edit, Id, Object};
use crate::room::message::{Ask, ToAuthority, Welcome};
use crate::room::{Event, Rejection};
use std::{collections::HashMap, sync::Arc, time::Duration};

impl Replica {
    /// Notes that the connection has ended. Edits and grabs are kept for the next one.
    pub fn disconnect(&mut self) {
        if self.connected {
            self.hang_up();
            self.report(Event::ConnectionLost);
        }
    }

    /// Like [`Self::disconnect`], for a driver that tells the person in its own way.
    pub fn hang_up(&mut self) {
        self.connected = false;
        self.outbox.clear();
        self.outgoing.ready = None;
        self.claims.iter_mut().for_each(|claim| claim.epoch = None);
        while let Some((&epoch, _)) = self.held.first_key_value() {
            self.note_freed(epoch);
        }
        self.peers.clear();
    }

    pub(super) fn welcome(&mut self, arrived: Duration, welcome: Welcome, document: Document) {
        self.disconnect();
        self.me.id = welcome.me;
        self.clock.restart(arrived, welcome.time);
        self.pending.retain(|(serial, _)| *serial > welcome.answered);
        self.serial = self.serial.max(welcome.answered.min(u64::MAX / 2));
        let before = self.era.replace((welcome.run, welcome.scene));
        match before {
            Some((run, _)) if run != welcome.run => self.carry_over(document),
            Some((_, scene)) if scene != welcome.scene => self.start_over(document),
            _ => self.confirmed = document,
        }
        self.forget_prediction();
        self.connected = true;
        welcome.members.into_iter().for_each(|member| self.note_member(member));
        welcome.grants.into_iter().for_each(|grant| self.note_grant(arrived, grant));
        welcome.motions.into_iter().for_each(|motion| self.note_motion(arrived, motion));
        self.note_rules(welcome.rules);

        for (serial, edit) in self.pending.clone() {
            self.send(ToAuthority::Edit { serial, under: None, edit });
        }
        let requests = self.claims.iter().map(|claim| Ask::Request(claim.lock.clone()));
        self.outbox.extend(requests.map(ToAuthority::Ask));
        if before.is_some() {
            self.report(Event::ConnectionBack);
        }
    }

    /// An authority that resumed from its file has numbered the objects afresh, and does not know
    /// which of the unanswered edits it had already made.
    fn carry_over(&mut self, resumed: Document) {
        let before = std::mem::replace(&mut self.confirmed, resumed.clone());
        // The new ids of the objects that the edits kept so far put in a known state.
        let mut known = HashMap::new();
        let mut kept = Vec::new();
        for (_, mut edit) in std::mem::take(&mut self.pending) {
            let extends = matches!(edit, Edit::Extend { .. });
            match &mut edit {
                Edit::Settings(_) => {}
                Edit::Add { id, object } => {
                    let saved = resumed.objects().rev().find(|(_, o)| is_grown_from(o, object));
                    let (old, object) = (*id, object.clone());
                    let new = saved.map_or_else(|| self.new_id(), |(id, _)| id);
                    known.insert(old, new);
                    edit = match saved {
                        Some(_) => Edit::Replace { id: new, object },
                        None => Edit::Add { id: new, object },
                    };
                }
                Edit::Replace { id, .. }
                | Edit::Remove { id }
                | Edit::Set { id, .. }
                | Edit::Extend { id, .. } => {
                    let old = *id;
                    let found =
                        known.get(&old).copied().or_else(|| counterpart(&before, old, &resumed));
                    let Some(new) = found else {
                        self.report(Event::Rejected { edit, reason: Rejection::Gone });
                        continue;
                    };
                    *id = new;
                    // Appending twice would double the points, so start from the ones before.
                    if extends && known.insert(old, new).is_none() {
                        let object = before.get(old).cloned();
                        kept.extend(object.map(|object| Edit::Replace { id: new, object }));
                    }
                }
            }
            kept.push(edit);
        }
        for edit in kept {
            self.serial += 1;
            self.pending.push_back((self.serial, edit));
        }
        self.easings.clear();
        self.abandon_claims(|claim| {
            let id = claim.lock.id;
            !claim.lock.is_named() && counterpart(&before, id, &resumed) != Some(id)
        });
        self.report(Event::SceneReplaced);
    }
}

/// The id in `after` of an object of `before`: by its name, its description, or else its place.
fn counterpart(before: &Document, id: Id, after: &Document) -> Option<Id> {
    let object = before.get(id)?;
    if let Some(name) = &object.name {
        return after.named(name);
    }
    let place = before.objects().position(|(other, _)| other == id)?;
    let in_place = after.objects().nth(place);
    let same = |(_, other): &(Id, &Arc<Object>)| {
        is_grown_from(other, object) || is_grown_from(object, other)
    };
    let alike = |(_, other): &(Id, &Arc<Object>)| {
        other.name.is_none() && other.drawn_by.is_none() && other.shape.key() == object.shape.key()
    };
    let found = in_place.filter(same).or_else(|| after.objects().find(same));
    found.or(in_place.filter(alike).filter(|_| object.drawn_by.is_none())).map(|(id, _)| id)
}

/// Whether `later` is `earlier`, perhaps with more points at the end of its path.
fn is_grown_from(later: &Object, earlier: &Object) -> bool {
    match (later.shape.path(), earlier.shape.path()) {
        (Some(long), Some(short)) if long.points.starts_with(&short.points) => {
            let mut cut = later.clone();
            cut.shape
                .path_mut()
                .into_iter()
                .for_each(|path| path.points.truncate(short.points.len()));
            cut == *earlier
        }
        _ => later == earlier,
    }
}
