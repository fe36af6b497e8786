//! What an authority and its replicas say to each other.

pub use super::{clock::Stamp, packed::Packed};

use super::{
    Act, CachedEdit, Class, Epoch, Farewell, Grant, Lock, Order, Rejection, Role, Rules, Signal,
};
use crate::document::{Document, PersonId};
use crate::parameter::{Param, Value};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, time::Duration};

/// How someone asks to come in. It holds their secret, so only the authority may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinRequest {
    /// A random secret. Whoever shows it again is the same person.
    #[doc(hidden)]
    pub key: u128,
    /// What they would like to be called.
    #[doc(hidden)]
    pub name: String,
    /// The seat that they had, for an authority that has restarted since.
    #[doc(hidden)]
    pub seat: Option<u8>,
}

/// A message from a replica, for a reliable, ordered stream. It is opaque.
#[derive(Clone, Debug, PartialEq)]
pub enum ToAuthority {
    /// A change to the scene.
    #[doc(hidden)]
    Edit {
        /// Rises with each of the sender's edits, so that one sent twice is made once.
        serial: u64,
        /// A grant that must still stand. If it covers the edit, its drags are over.
        under: Option<Epoch>,
        /// The change.
        edit: CachedEdit,
    },
    /// A teacher's new scene.
    #[doc(hidden)]
    Switch(Document),
    /// Anything that holds no description.
    #[doc(hidden)]
    Request(Request),
    /// A teacher's new version of the scene's file.
    #[doc(hidden)]
    Revise(Document),
}

/// A small reliable message from a replica.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Answered by [`Notification::Held`] or [`Notification::Refused`], unless the sender holds it already.
    Lock(Lock),
    /// Ends a grant.
    Release(Epoch),
    /// From a teacher.
    Order(Order),
    /// Answers [`ToReplica::Scene`]. Until then, the sender's ids are those of the scene before.
    AckScene,
    /// Gives up the seat.
    Goodbye,
    /// To be passed on to everyone.
    Signal(Signal),
    /// A part in the class.
    Act(Act),
}

/// A message from an authority, for a reliable, ordered stream. It is opaque.
#[derive(Clone, Debug, PartialEq)]
pub enum ToReplica {
    /// The whole room. It starts a connection, and anything before it is ignored.
    #[doc(hidden)]
    Welcome(Box<Welcome>, Document),
    /// A scene in place of the old one. Nothing is held in it.
    #[doc(hidden)]
    Scene(Document),
    /// An edit that was made.
    #[doc(hidden)]
    Edited {
        /// Its author and its serial, unless it is the authority's own.
        by: Option<(PersonId, u64)>,
        /// The change.
        edit: CachedEdit,
    },
    /// Anything that holds no description.
    #[doc(hidden)]
    Notification(Notification),
}

impl ToReplica {
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn farewell(reason: Farewell) -> Self {
        Self::Notification(Notification::Farewell(reason))
    }

    /// Whether it is the last message of its connection.
    pub fn is_farewell(&self) -> bool {
        matches!(self, Self::Notification(Notification::Farewell(_)))
    }
}

/// All that a room is, apart from its scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// Who the receiver is.
    pub me: PersonId,
    /// Differs each time that the authority starts.
    pub run: u64,
    /// How many times this run has replaced its scene.
    pub scene: u64,
    /// The room's clock.
    pub time: Duration,
    /// The serial of the receiver's last edit that was answered.
    pub answered: u64,
    /// What the teacher has switched on.
    pub rules: Rules,
    /// Everyone, the receiver too.
    pub members: Vec<Member>,
    /// Everything that is held.
    pub grants: Vec<Grant>,
    /// Everyone's latest motion.
    pub motions: Vec<Motion>,
    /// How the lesson stands.
    pub class: Class,
    /// The receiver's answers to polls, by question.
    pub answers: BTreeMap<String, String>,
}

/// One person in a room's roster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Who.
    pub id: PersonId,
    /// What they are called.
    pub name: String,
    /// Their seat, which names them in a [`Motion`].
    pub seat: u8,
    /// What they may do.
    pub role: Role,
}

/// A small reliable message from an authority.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notification {
    /// To everyone. For the holder, it is the grant, with a lease of [`super::limits::LEASE`].
    Held(Grant),
    /// To everyone.
    Freed(Epoch),
    /// To the one who asked.
    Refused(Lock, Rejection),
    /// To the author of the edit with this serial.
    Rejected(u64, Rejection),
    /// A line to read: why an order was not followed or, for teachers, the name of a backup.
    Notice(Rejection),
    /// To everyone, also when someone comes back.
    Joined(Member),
    /// To everyone.
    Left(PersonId),
    /// To everyone.
    Rules(Rules),
    /// To everyone but the teacher who calls them to this viewpoint.
    Gather(Vec3, Quat),
    /// To teachers: why saving fails, or that it works again.
    Saving(Option<String>),
    /// The last message of a connection.
    Farewell(Farewell),
    /// To the holder, before [`Notification::Freed`]: the lease has run out, and nobody took the lock away.
    Lapsed(Epoch),
    /// To everyone, its sender too.
    Signal(PersonId, Signal),
    /// To everyone.
    Class(Class),
    /// To everyone, its sender too: a text message.
    Said(PersonId, String),
    /// To one student: their answers to polls, by question.
    Answers(BTreeMap<String, String>),
}

/// Values that move under a grant. With none, it only renews the lease.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drag {
    /// The grant.
    pub epoch: Epoch,
    /// Each is named from the locked parameter, so a handle's own value has the empty name.
    pub values: Vec<(Param, Value)>,
}

/// A datagram from a replica, which may be lost, repeated or reordered. It is opaque.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uplink {
    /// Rises with each one, so that a late one can be dropped.
    #[doc(hidden)]
    pub sequence: u32,
    /// The sender's own clock, when it wants to know the room's.
    #[doc(hidden)]
    pub ping: Option<Duration>,
    /// When this was so.
    #[doc(hidden)]
    pub stamp: Stamp,
    /// The sender's body.
    #[doc(hidden)]
    pub body: Packed,
    /// One for each of the sender's grants.
    #[doc(hidden)]
    pub drags: Vec<Drag>,
}

/// One person at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// Who.
    pub seat: u8,
    /// When.
    pub stamp: Stamp,
    /// Their body.
    pub body: Packed,
    /// What they drag.
    pub drags: Vec<Drag>,
}

/// A datagram from an authority, which may be lost, repeated or reordered. It is opaque.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Downlink {
    /// Others' motion. An empty list shows that the authority is still there.
    #[doc(hidden)]
    Motions(#[serde(with = "super::motions")] Vec<Motion>),
    /// The answer to [`Uplink::ping`].
    #[doc(hidden)]
    Pong {
        /// As it was sent.
        ping: Duration,
        /// The room's clock.
        time: Duration,
    },
}

/// The most that a datagram needs apart from its drags: a body, the longest numbers and lengths.
pub(super) const ROOM_FOR_BODY: usize = 100;

impl Drag {
    /// No fewer bytes than it takes on the wire.
    pub(super) fn size(&self) -> usize {
        let epoch = self.epoch.0.max(1).ilog2() as usize / 7 + 1;
        epoch + 1 + self.values.iter().map(|(name, _)| Self::value_size(name)).sum::<usize>()
    }

    pub(super) fn value_size(name: &Param) -> usize {
        name.as_str().len() + 15
    }
}

impl Motion {
    /// No fewer bytes than it takes on the wire.
    pub(super) fn size(&self) -> usize {
        6 + self.body.len() + self.drags.iter().map(Drag::size).sum::<usize>()
    }
}
