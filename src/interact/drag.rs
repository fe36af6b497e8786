//! Holding a lock and changing parameters under it.

use super::history::History;
use crate::document::{Edit, Id};
use crate::parameter::{Param, Parameters, Value};
use crate::room::{Hold, Lock};
use crate::session::Link;

/// A lock that this person has asked for, and the values to go back to on undo.
#[derive(Debug)]
pub(super) struct Drag {
    pub lock: Lock,
    before: Vec<(Param, Value)>,
}

impl Drag {
    pub fn begin(link: &mut Link, id: Id, param: Param) -> Self {
        let lock = Lock { id, param };
        link.request(&lock);
        Self { lock, before: Vec::new() }
    }

    /// False once the lock has been refused or taken away.
    pub fn is_alive(&self, link: &Link) -> bool {
        matches!(link.hold(&self.lock), Hold::Asking | Hold::Mine)
    }

    /// Shows a new value at once, and shares it. A whole number takes the nearest to a real one.
    pub fn set(&mut self, link: &mut Link, param: &Param, value: Value) {
        let object = link.document().get(self.lock.id);
        let Some(now) = object.and_then(|object| object.get(param)) else { return };
        let value = now.limits.clamp(match (now.value, value) {
            (Value::Whole(_), Value::Number(number)) => Value::Whole(number.round() as u32),
            _ => value,
        });
        if !differs(value, now.value) {
            return;
        }
        if !self.before.iter().any(|(changed, _)| changed == param) {
            self.before.push((param.clone(), now.value));
        }
        link.drag(&self.lock, param, value);
    }

    /// Lets go where it is.
    pub fn end(self, link: &mut Link, history: &mut History) {
        history.record(self.release(link));
    }

    /// The same, but gives the edits that would take it back.
    pub fn release(self, link: &mut Link) -> Vec<Edit> {
        let (id, is_alive) = (self.lock.id, self.is_alive(link));
        link.release(&self.lock);
        let undo = self.before.into_iter().map(|(param, value)| Edit::Set { id, param, value });
        undo.filter(|_| is_alive).collect()
    }
}

/// Ignores rounding, so that a click without a move changes nothing.
pub(super) fn differs(new: Value, old: Value) -> bool {
    match (new, old) {
        (Value::Number(new), Value::Number(old)) => (new - old).abs() > 2e-6 * old.abs().max(0.1),
        (Value::Vector(new), Value::Vector(old)) => {
            new.distance(old) > 2e-6 * old.length().max(1.0)
        }
        _ => new != old,
    }
}
