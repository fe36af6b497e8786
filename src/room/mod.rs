//! Locks and shared state, with no socket and no clock.
//!
//! One authority decides, and each person keeps a replica. Both are state machines: messages and the
//! time go in, and messages come out. A program uses them through `net::Link`.

mod authority;
mod clock;
mod event;
pub mod limits;
mod locks;
#[doc(hidden)]
pub mod message;
mod motions;
mod packed;
mod people;
mod replica;
mod track;
mod weight;

#[cfg(any(feature = "core", feature = "net"))]
pub(crate) use authority::Plan;
pub use event::{Event, Farewell, Rejection};
pub use locks::Lock;
pub use people::{Order, Person, Role, Rules};
pub use replica::Hold;

// The state machines are open to the tests and fuzzers alone, and change with the protocol.
#[doc(hidden)]
pub use {
    authority::{Authority, Backup, Output},
    locks::{Epoch, Grant},
    message::{Downlink, JoinRequest, ToAuthority, ToReplica, Uplink},
    people::plain_text,
    replica::Replica,
};
