//! One person's session in a room, with no socket, thread, file or clock.

pub use crate::net::{BadCode, Code, DEFAULT_PORT, Error, Invitation, Link, Nearby, Progress};
pub use crate::net::{Status, Transport, as_typed, traffic};
pub use crate::room::{Event, Farewell, Hold, Lock, Order, Person, Rejection, Role, Rules};
