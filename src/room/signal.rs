//! What people tell each other that is no part of the scene: messages, and what their hands do.

use super::{Rejection, limits};
use crate::document::{Id, PersonId};
use crate::parameter::Invalid;
use glam::Vec3;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{sync::Arc, time::Duration};

/// What a program has sent to everyone in the room. It is not saved, nor kept for those who come later.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Who sent it.
    pub from: PersonId,
    /// What kind of message it is.
    pub name: Arc<str>,
    pub(super) json: Arc<str>,
}

impl Message {
    /// Its contents as a `T`. The error says what they are instead.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        serde_json::from_str(&self.json).map_err(|error| Invalid::new("", error.to_string()))
    }
}

/// What a hand or a pointer does to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GestureKind {
    /// It has come to be over the object. Only this person's own program hears of it.
    Hover,
    /// It is over the object no longer. Likewise.
    Unhover,
    /// A button went down on the object, whether or not that can be moved.
    Grab,
    /// The button came up on the object without having dragged it, or a fingertip pressed a widget.
    Click,
    /// The grab has ended, wherever the hand is. It follows any click.
    Release,
}

/// A gesture on one of the room's objects, as it travels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedGesture {
    /// What was done.
    pub kind: GestureKind,
    /// To which object.
    pub id: Id,
    /// Whether by the left hand.
    pub is_left: bool,
    /// Where.
    pub point: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Of the pointer's ray.
    pub direction: Vec3,
}

/// What an authority passes on to everyone without keeping it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Signal {
    /// A name, and contents in JSON.
    Message(Arc<str>, Arc<str>),
    /// See [`SharedGesture`].
    Gesture(SharedGesture),
}

impl Signal {
    /// The share of a sender's allowance that it uses, if it is one that may travel.
    pub(super) fn cost(&self) -> Result<Duration, Rejection> {
        let (longest, most) = (limits::PARAM, limits::MESSAGE);
        let is_sane = |vector: &Vec3| vector.abs().cmple(Vec3::splat(1e6)).all();
        let problem = match self {
            Self::Message(name, _) if !(1..=longest).contains(&name.len()) => {
                format!("a message's name has 1 to {longest} bytes")
            }
            Self::Message(_, json) if json.len() > most => {
                format!("this message has {} bytes; use at most {most}", json.len())
            }
            Self::Gesture(it) if ![it.point, it.velocity, it.direction].iter().all(is_sane) => {
                "that gesture is not in the room".into()
            }
            Self::Gesture(it) if matches!(it.kind, GestureKind::Hover | GestureKind::Unhover) => {
                "hovering is not shared".into()
            }
            _ => {
                let bytes = if let Self::Message(_, json) = self { json.len() } else { 0 };
                let by_size = bytes as f64 / limits::MESSAGE_BYTES_A_SECOND as f64;
                let by_count = 1.0 / limits::MESSAGES_A_SECOND as f64;
                return Ok(Duration::from_secs_f64(by_size.max(by_count)));
            }
        };
        Err(Rejection::Invalid(problem))
    }
}
