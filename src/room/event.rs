//! What a room tells the program of one person.

use super::{Lock, Message, plain_text};
use crate::avatar::Pose;
use crate::document::{Edit, EditError, PersonId};
use serde::{Deserialize, Serialize};

/// Something that happened since the last frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A lock that was asked for is now held.
    Granted(Lock),
    /// A lock that was asked for was not given. What was dragged eases back.
    Refused {
        /// Which.
        lock: Lock,
        /// Why.
        reason: Rejection,
    },
    /// A held lock is held no longer: it was taken back, its object went, or it is a named lock
    /// whose lease ran out.
    ///
    /// When the lease on an object or a parameter runs out, the lock is asked for again instead,
    /// and [`Event::Granted`] or [`Event::Refused`] follows.
    Lost(Lock),
    /// An edit was not made, and is no longer shown.
    Rejected {
        /// Which.
        edit: Edit,
        /// Why.
        reason: Rejection,
    },
    /// The teacher calls everyone to this viewpoint.
    Gather(Pose),
    /// The scene was reset, switched or resumed from its file. Ids from before mean nothing now.
    SceneReplaced,
    /// One line for the person to read.
    Notice(String),
    /// The room could not be saved, for this reason. It keeps trying. Only teachers are told.
    SaveFailed(String),
    /// The room is being saved again, after [`Event::SaveFailed`].
    SavedAgain,
    /// The connection is gone, and is being made again. Edits wait for it.
    ConnectionLost,
    /// The connection is back.
    ConnectionBack,
    /// The connection is gone for good, for this reason. The scene can still be seen and saved.
    Ended(String),
    /// A program has sent a message.
    Message(Message),
    /// The authority has made one of this person's edits. Like the next two, it is reported only
    /// to systems, and after `report_all`.
    Accepted(Edit),
    /// Someone else has come in, or has come back.
    Joined {
        /// Who.
        person: PersonId,
        /// Their name.
        name: String,
    },
    /// Someone else has left, or the connection to them is gone.
    Left {
        /// Who.
        person: PersonId,
        /// Their name.
        name: String,
    },
}

impl Event {
    /// What to tell the person, if anything.
    pub fn message(&self) -> Option<String> {
        Some(match self {
            Event::Refused { reason, .. } | Event::Rejected { reason, .. } => reason.to_string(),
            Event::Notice(text) | Event::Ended(text) => text.clone(),
            Event::SaveFailed(cause) => format!("the room is not being saved: {cause}"),
            Event::SavedAgain => "the room is being saved again".into(),
            Event::ConnectionLost => "lost the room; trying to get back in".into(),
            Event::ConnectionBack => "back in the room".into(),
            Event::Gather(_) => "the teacher has gathered everyone".into(),
            Event::Granted(_) | Event::Lost(_) | Event::SceneReplaced => return None,
            Event::Message(_) | Event::Accepted(_) => return None,
            Event::Joined { .. } | Event::Left { .. } => return None,
        })
    }
}

/// Why a request or an edit was turned down.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rejection {
    /// This person has the lock.
    #[error("someone else is holding that")]
    Held(PersonId),
    /// See [`super::Order::Freeze`].
    #[error("the teacher has frozen editing")]
    Frozen,
    /// Its object was removed first.
    #[error("that object is no longer in the scene")]
    Gone,
    /// It was made under a grant that had ended.
    #[error("that was no longer yours to change")]
    LockLost,
    /// It needs [`super::Role::Teacher`].
    #[error("only the teacher can do that; join with the teacher's code")]
    NotTeacher,
    /// It breaks a rule or a limit, as described.
    #[error("{}", plain_text(.0, 400))]
    Invalid(String),
    /// See an object's `edit` and `owner`.
    #[error("that is not yours to change")]
    Protected,
    /// It is part of a copy that has been handed in.
    #[error("that has been handed in; take it back to change it")]
    HandedIn,
}

impl From<EditError> for Rejection {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Gone => Rejection::Gone,
            other => Rejection::Invalid(plain_text(&other.to_string(), 400)),
        }
    }
}

/// Why an authority ends a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Farewell {
    /// See [`super::Order::Remove`].
    #[error("the teacher has removed you from the room")]
    Removed,
    /// See [`super::Order::CloseDoor`].
    #[error("the teacher has closed the door; ask them to open it")]
    DoorClosed,
    /// See [`super::limits::PEOPLE`].
    #[error("the room is full, with {} people; ask for a second room", super::limits::PEOPLE)]
    Full,
    /// It may open again, so this one is worth waiting out.
    #[error("the host has closed the room")]
    HostLeft,
    /// The same person has joined on another connection.
    #[error("you have carried on in another tab")]
    Replaced,
}
