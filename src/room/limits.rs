//! The stated limits and timings of a room. Each is well above what a class uses.

use std::time::Duration;

/// People in one room.
pub const PEOPLE: usize = 250;
/// Characters in a person's name. A longer one is cut.
pub const NAME: usize = 40;
/// Locks that one person holds at once.
pub const LOCKS_EACH: usize = 16;
/// Values that one person drags at once.
pub const VALUES_EACH: usize = 32;
/// Bytes in the name of a lock or a parameter.
pub const PARAM: usize = 128;
/// Edits of one person that wait for the authority's answer.
pub const UNANSWERED_EDITS: usize = 4096;
/// Parameters in the object of one edit. A point counts as four.
pub const PARAMETERS_IN_EDIT: usize = 100_000;
/// Parameters in the objects that one student has added.
pub const PARAMETERS_EACH: usize = 1_000_000;
/// Parameters in the objects that all students together have added.
pub const PARAMETERS: usize = 4_000_000;
/// Bytes in a message, or in a shared value, written as JSON.
pub const MESSAGE: usize = crate::parameter::Data::MOST_BYTES;
/// Messages of one person in a second, which may all come at once. Grabs, clicks and releases count.
pub const MESSAGES_A_SECOND: usize = 100;
/// Bytes in one person's messages in a second, likewise.
pub const MESSAGE_BYTES_A_SECOND: usize = 64 << 10;
/// Characters in a text message.
pub(crate) const TEXT: usize = 200;
/// Objects in a scene, past which no more copies are handed out.
pub(crate) const OBJECTS_FOR_COPIES: usize = 50_000;
/// Bytes in one datagram, which fit any QUIC packet.
#[doc(hidden)]
pub const DATAGRAM: usize = 1000;

/// The time between two updates of a person's motion.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// How long a lock stays with a holder who has fallen silent.
pub const LEASE: Duration = Duration::from_secs(3);
/// How long a seat is kept for someone who dropped without a goodbye.
pub const SEAT_KEPT: Duration = Duration::from_secs(120);
