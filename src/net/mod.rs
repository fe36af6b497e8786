//! Rooms over the network, or within one process.
//!
//! A person's program holds one [`Link`], whether it works alone, hosts or has joined. A [`Server`]
//! hosts with nobody at it. Sockets and saving run on threads of their own.
//!
//! ```
//! use lissom::document::{Assets, Document, Id, Object, Settings};
//! use lissom::{geometry::Sphere, net::Link, parameter::Value, room::{Hold, Lock}};
//!
//! let scene = Document::new(Settings::default(), [Object::from(Sphere::default())]).unwrap();
//! let mut link = Link::alone(scene, Assets::new(), "Ada");
//! let radius = Lock::new(Id::in_scene(0), "sphere.radius");
//! link.request(&radius);
//! link.drag(&radius, &radius.param, Value::Number(0.3)); // shown at once
//! link.pump(); // once a frame
//! assert_eq!(link.hold(&radius), Hold::Mine);
//! link.release(&radius);
//! ```

mod address;
mod channel;
mod client;
mod congestion;
mod connection;
mod discovery;
mod exchange;
#[cfg(feature = "app")]
mod http;
mod link;
mod random;
mod route;
mod saver;
mod server;
mod setup;
mod store;
mod throttle;
mod tls;
mod traffic;
mod udp;
#[cfg(feature = "app")]
mod websocket;

pub use crate::room::{Event, Farewell, Hold, Lock, Order, Person, Rejection, Role, Rules};
pub use crate::session::{BadCode, Code, DEFAULT_PORT, Error, Invitation};
pub use crate::session::{Link, Progress, Status, Transport};
pub use discovery::{Browser, Nearby};
pub use server::{Door, Server};
pub use setup::Setup;
pub use store::Save;
#[doc(hidden)]
pub use {
    crate::session::{as_typed, handshake::PROTOCOL, wire},
    address::{reachable, resolve},
    link::Stopping,
    server::{Sockets, StoppedRoom},
    traffic::traffic,
};
#[cfg(feature = "app")]
pub(crate) use {
    http::{Certificate, Site},
    store::{Saved, Store},
};

pub(crate) use random::random;
#[cfg(feature = "app")]
pub(crate) use route::Route;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The time since a link or a room opened, on any thread.
type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

/// A clock that reads `start` now.
fn clock_from(start: Duration) -> Clock {
    let origin = Instant::now();
    Arc::new(move || start + origin.elapsed())
}

/// Runs network tasks on a thread of their own until `work` ends.
fn spawn<T: Send + 'static>(
    runtime: tokio::runtime::Runtime,
    work: impl AsyncFnOnce() -> T + Send + 'static,
) -> std::io::Result<std::thread::JoinHandle<T>> {
    let run = move || tokio::task::LocalSet::new().block_on(&runtime, work());
    std::thread::Builder::new().name("lissom-net".into()).spawn(run)
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
