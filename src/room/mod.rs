//! Locks and shared state, with no socket and no clock.
//!
//! One [`Authority`] decides, and each person keeps a [`Replica`]. Both are state machines: messages
//! and the time go in, and messages come out. `net::Link` drives them for most programs. To use a
//! transport of your own, carry their messages yourself:
//!
//! ```
//! use lissom::document::{Assets, Document};
//! use lissom::room::{Authority, Hold, Lock, Output, Replica, Role};
//! use std::time::Duration;
//!
//! let mut authority = Authority::new(Document::default(), Assets::new(), 1);
//! let (mut ada, turn) = (Replica::new(0x5ec2e7, "Ada"), Lock::named("turn"));
//! let id = authority.join(Duration::ZERO, ada.join_request(), Role::Student)?;
//! ada.request(&turn);
//! for frame in 1..=3 {
//!     let now = frame * lissom::room::limits::TICK;
//!     ada.advance(now);
//!     while let Some(message) = ada.poll() {
//!         authority.handle(now, id, message);
//!     }
//!     if let Some(uplink) = ada.poll_datagram() {
//!         authority.handle_datagram(now, id, uplink);
//!     }
//!     authority.tick(now);
//!     while let Some(output) = authority.poll() {
//!         match output {
//!             Output::One(_, message) | Output::All(message) => ada.handle(now, message),
//!             Output::Datagram(_, downlink) => ada.handle_datagram(now, downlink),
//!             _ => {}
//!         }
//!     }
//! }
//! assert_eq!(ada.hold(&turn), Hold::Mine);
//! # Ok::<(), lissom::room::Farewell>(())
//! ```
//!
//! Messages implement serde's traits, [`ToAuthority`] and [`ToReplica`] only with the `net` or
//! `core` feature. Both ends must run the same version of Lissom. Proving who may join, limiting
//! what they send, and carrying the bytes of models and images are the transport's work.

mod allowance;
mod authority;
mod cached_edit;
mod class;
mod clock;
mod event;
pub mod limits;
mod locks;
mod message;
mod motions;
mod packed;
mod people;
pub(crate) mod permission;
mod register;
mod replica;
mod signal;
mod track;
mod weight;

#[cfg(any(feature = "core", feature = "net"))]
pub(crate) use authority::Plan;
pub use authority::{Authority, Output};
pub use event::{Event, Farewell, Rejection};
pub use locks::Lock;
pub use message::{Downlink, JoinRequest, ToAuthority, ToReplica, Uplink};
pub use people::{Order, Person, Role, Rules};
pub use replica::{Hold, Replica};
pub use signal::{GestureKind, Message};

// These are open to the shells, tests and fuzzers alone, and change with the protocol.
#[doc(hidden)]
pub use {
    authority::Backup,
    cached_edit::CachedEdit,
    class::{Act, Class, Showing, ViewSet},
    locks::{Epoch, Grant},
    message::{Drag, Member, Motion, Notification, Packed, Request, Stamp, Welcome},
    people::plain_text,
    register::{Attendee, Register},
    replica::ClassView,
    signal::{SharedGesture, Signal},
};
