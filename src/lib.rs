//! Real-time VR scenes whose shapes bend in your hands, and in everyone else's.
//!
//! ```no_run
//! use lissom::prelude::*;
//!
//! fn main() -> lissom::Result {
//!     let path = Path::through([[-0.5, 1.2, -1.0], [0.0, 1.8, -1.0], [0.5, 1.4, -1.0]]);
//!     App::new().with(Object::from(Tube::along(path)).handles(true)).run()
//! }
//! ```
//!
//! | To | Start at | Feature |
//! | --- | --- | --- |
//! | Run a scene, alone or shared | `App` | `app`, the default |
//! | Describe what is in it | [`document::Object`] | none |
//! | Bend a mesh for another engine | [`geometry::Form`] | none |
//! | Pose arms from a head and two hands | [`avatar`] | none |
//! | Share values, with one holder at a time | `net::Link` | `net` |
//! | Read, save and export scenes | `files` | `files` |
//! | Run frames with no device, in a loop of your own | `client::Client` | `core` |
//! | Draw into a target of your own | `scene::Scene`, `render::Renderer` | `render` |

pub mod avatar;
pub mod document;
pub mod geometry;
pub mod parameter;
pub mod room;

#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "files")]
mod formats;
#[cfg(feature = "files")]
mod glsl;
#[cfg(feature = "render")]
#[allow(unsafe_code)]
pub mod gpu;
#[doc(hidden)]
pub mod jobs;
#[cfg(feature = "net")]
pub mod net;
/// A person's place in a room. Its sockets need the `net` feature.
#[cfg(all(feature = "core", not(feature = "net")))]
pub mod net {
    pub use crate::room::{Event, Farewell, Hold, Lock, Order, Person, Rejection, Role, Rules};
    pub use crate::session::{Link, Status};
}
#[cfg(feature = "scene")]
mod profile;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(all(windows, feature = "net"))]
#[allow(unsafe_code)]
mod win32;

#[cfg(feature = "app")]
pub mod app;
#[cfg(feature = "core")]
pub mod client;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod desktop;
#[cfg(feature = "core")]
pub mod interact;
#[cfg(feature = "core")]
#[doc(hidden)]
pub mod panel;
#[cfg(feature = "app")]
#[allow(unsafe_code)]
#[doc(hidden)]
pub mod xr;

#[cfg(any(feature = "app", all(feature = "web", target_arch = "wasm32")))]
mod page;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod web;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod webgl;

// These are open to shells and tests. Rustdoc is told that they are private, since it would drop
// all that a hidden module defines, even what `render` and `net` re-export.
#[cfg(all(feature = "scene", doc))]
mod plan;
#[cfg(all(feature = "scene", not(doc)))]
#[doc(hidden)]
pub mod plan;
#[cfg(all(any(feature = "core", feature = "net"), doc))]
mod session;
#[cfg(all(any(feature = "core", feature = "net"), not(doc)))]
#[doc(hidden)]
pub mod session;

#[cfg(feature = "app")]
pub use app::{App, Error, Result};
pub use glam;
#[cfg(feature = "scene")]
pub use hecs;

/// What most programs need, for `use lissom::prelude::*`.
pub mod prelude {
    #[cfg(feature = "app")]
    pub use crate::app::{App, Tick};
    pub use crate::document::{Animation, Color, Label, Material, Object, Settings, Shape};
    pub use crate::document::{Editors, Interface, widget};
    pub use crate::geometry::pattern::{Bump, Curl, Layer, Paint, Pattern};
    pub use crate::geometry::pattern::{Coordinates, PerDimension};
    pub use crate::geometry::{Bend, Bulge, Curve, Displace, Lattice, Magnet, Ripple, Skew};
    pub use crate::geometry::{Cubify, Cylindrify, Flare, Inflate, Join, Melt, Sweep, Twirl};
    pub use crate::geometry::{Cuboid, Cylinder, Plane, Revolve, Ribbon, Sphere, Torus, Tube};
    pub use crate::geometry::{
        Deformer, Path, Point, Shader, Spacing, Spherify, Squash, Taper, Transform, Twist, Uniform,
        Wave,
    };
    #[cfg(feature = "core")]
    pub use crate::interact::{GestureKind, KeyCode};
    pub use glam::{Quat, Vec3, vec3};
}

/// Compiles the manual's Rust.
#[cfg(all(doctest, feature = "app"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../docs/patterns.md")]
    struct Patterns;
    #[doc = include_str!("../docs/avatars.md")]
    struct Avatars;
    #[doc = include_str!("../docs/protocol.md")]
    struct Protocol;
}
