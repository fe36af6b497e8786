//! The scene as it is shown: the authority's, under own edits, under everything in motion.

use super::{Replica, claims::Held};
use crate::document::{Document, Edit, Id};
use crate::parameter::{Entry, Param, Parameters, Quantity, Value};
use std::time::Duration;

const EASE: Duration = Duration::from_millis(200);
const MOST_EASINGS: usize = 256;

/// A value on its way from where it was last shown to where it belongs.
#[derive(Debug)]
pub(super) struct Easing {
    id: Id,
    param: Param,
    from: Value,
    began: Duration,
}

impl Easing {
    pub fn is_over(&self, now: Duration) -> bool {
        now >= self.began + EASE
    }

    pub fn is_overtaken_by(&self, edit: &Edit) -> bool {
        edit.id() == Some(self.id) && edit.param().overlaps(&self.param)
    }

    fn value(&self, now: Duration, target: &Entry) -> Value {
        let t = now.saturating_sub(self.began).div_duration_f32(EASE).min(1.0);
        let mut from = self.from;
        if let (Value::Vector(from), Value::Vector(to)) = (&mut from, target.value)
            && target.quantity == Quantity::Rotation
        {
            *from = same_turn(*from, to);
        }
        from.towards(target.value, t * (2.0 - t))
    }
}

/// The angles, in degrees, that turn as `angles` do and are nearest to `near`.
fn same_turn(angles: glam::Vec3, near: glam::Vec3) -> glam::Vec3 {
    angles + ((near - angles) / 360.0).round() * 360.0
}

/// Angles blend the short way round, or a drag through 180° would spin its object.
fn blend(turns: bool) -> impl Fn(Value, Value, f32) -> Value {
    move |from, to, fraction| match (from, to) {
        (Value::Vector(from), Value::Vector(to)) if turns && from != to => {
            use crate::geometry::Transform;
            let turn = |angles| Transform::default().rotation(angles).orientation();
            Value::Vector(Transform::angles_of(turn(from).slerp(turn(to), fraction)))
        }
        _ => from.towards(to, fraction),
    }
}

impl Replica {
    /// The scene in this frame: own edits and drags at once, others' drags a little in the past,
    /// and what was refused on its way back.
    pub fn document(&self) -> &Document {
        let still = self.easings.is_empty()
            && self.claims.iter().all(|claim| claim.values.is_empty())
            && self.held.values().all(|held| held.tracks.is_empty());
        if still { self.predicted() } else { self.shown.get_or_init(|| self.compose()) }
    }

    fn compose(&self) -> Document {
        let mut shown = self.predicted().clone();
        // A value that is invalid for now is just not shown.
        let set = |shown: &mut Document, id, (param, value)| {
            _ = shown.apply(&Edit::Set { id, param, value });
        };
        for held in self.held.values() {
            self.dragged(held).for_each(|moved| set(&mut shown, held.grant.lock.id, moved));
        }
        for easing in &self.easings {
            if let Some(target) = shown.get(easing.id).and_then(|object| object.get(&easing.param))
            {
                let value = easing.value(self.now, &target);
                set(&mut shown, easing.id, (target.param, value));
            }
        }
        for claim in &self.claims {
            claim.values.iter().for_each(|moved| set(&mut shown, claim.lock.id, moved.clone()));
        }
        shown
    }

    /// The scene as it will be if every own edit is accepted, without anything in motion.
    pub fn predicted(&self) -> &Document {
        match self.predicted.get() {
            None if self.pending.is_empty() => &self.confirmed,
            _ => self.predicted.get_or_init(|| self.replay_pending()),
        }
    }

    pub(super) fn replay_pending(&self) -> Document {
        let mut predicted = self.confirmed.clone();
        self.pending.iter().for_each(|pending| _ = pending.edit.replay_on(&mut predicted));
        predicted
    }

    /// Call it when `confirmed` or `pending` has changed.
    pub(super) fn forget_prediction(&mut self) {
        self.predicted.take();
        self.shown.take();
    }

    /// Where someone's values are shown, at the same moment as their hands.
    pub(super) fn dragged<'a>(
        &'a self,
        held: &'a Held,
    ) -> impl Iterator<Item = (Param, Value)> + use<'a> {
        let holder = self.peers.values().find(|peer| peer.member.id == held.grant.holder);
        let time = self.time() - holder.map_or(0.0, |peer| peer.delay.seconds());
        let object = self.confirmed.get(held.grant.lock.id);
        let at = move |(param, track): &(Param, crate::room::track::Track<Value>)| {
            let quantity = object.and_then(|object| object.get(param)).map(|entry| entry.quantity);
            Some((param.clone(), track.at(time, blend(quantity == Some(Quantity::Rotation)))?))
        };
        held.tracks.iter().filter_map(at)
    }

    pub(super) fn ease(&mut self, id: Id, values: Vec<(Param, Value)>) {
        self.shown.take();
        for (param, from) in values {
            self.easings.retain(|easing| easing.id != id || easing.param != param);
            if self.easings.len() < MOST_EASINGS {
                self.easings.push(Easing { id, param, from, began: self.now });
            }
        }
    }
}
