//! Sending and hearing messages and gestures.

use super::{MOST_EVENTS, Replica};
use crate::document::PersonId;
use crate::room::message::{Request, ToAuthority};
use crate::room::{Event, Message, Rejection, SharedGesture, Signal, allowance::Allowance};

impl Replica {
    /// Sends anything that serde can write to everyone in the room, this person too, as an
    /// [`Event::Message`]. All get a room's messages and edits in the same order. It fails past
    /// [the limits](crate::room::limits::MESSAGE), and while there is no connection.
    pub fn send_message(
        &mut self,
        name: &str,
        contents: impl serde::Serialize,
    ) -> Result<(), Rejection> {
        let json = serde_json::to_string(&contents);
        let json = json.map_err(|error| Rejection::Invalid(error.to_string()))?;
        let message = Signal::Message(name.into(), json.into());
        if !self.connected {
            return Err(Rejection::Invalid(Self::MUST_WAIT.into()));
        }
        self.allowance.pay_for_signal(self.now, &message, Allowance::BURST)?;
        self.send(ToAuthority::Request(Request::Signal(message)));
        Ok(())
    }

    /// Tells the others what this person's hand has done.
    #[doc(hidden)]
    pub fn send_gesture(&mut self, gesture: SharedGesture) {
        self.send(ToAuthority::Request(Request::Signal(Signal::Gesture(gesture))));
    }

    /// What the others' hands have done since this was last asked, given [`Self::report_all`].
    #[doc(hidden)]
    pub fn gestures(&mut self) -> impl Iterator<Item = (PersonId, SharedGesture)> {
        self.gestures.drain(..)
    }

    pub(super) fn note_signal(&mut self, from: PersonId, signal: Signal) {
        match signal {
            _ if signal.cost().is_err() => {}
            Signal::Message(name, json) => {
                self.report(Event::Message(Message { from, name, json }))
            }
            Signal::Gesture(gesture) => {
                if self.reports_all && from != self.me.id && self.gestures.len() < MOST_EVENTS {
                    self.gestures.push((from, gesture));
                }
            }
        }
    }
}
