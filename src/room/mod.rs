//! Locks and shared state, with no socket and no clock.
//!
//! One [`Authority`] decides, and each person keeps a [`Replica`]. Both are state machines: messages
//! and the time go in, and messages come out. Most programs use them through `net::Link`.

mod authority;
mod clock;
mod event;
pub mod limits;
mod locks;
pub mod message;
mod packed;
mod people;
mod replica;
mod track;
mod weight;

pub use authority::{Authority, Output};
pub use event::{Event, Farewell, Rejection};
pub use locks::{Epoch, Grant, Lock};
pub use people::{Order, Person, Role, Rules, plain_text};
pub use replica::{Hold, Replica};
