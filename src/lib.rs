//! Real-time VR scenes whose shapes bend in your hands, and in everyone else's.

pub mod avatar;
pub mod document;
pub mod geometry;
pub mod parameter;
pub mod room;

#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "render")]
#[allow(unsafe_code)]
pub mod gpu;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "render")]
pub mod scene;

#[cfg(feature = "app")]
pub mod app;
#[cfg(feature = "app")]
pub mod desktop;
#[cfg(feature = "app")]
pub mod interact;
#[cfg(feature = "app")]
#[allow(unsafe_code)]
pub mod xr;

pub use glam;
#[cfg(feature = "render")]
pub use hecs;

/// What most programs need, for `use lissom::prelude::*`.
pub mod prelude {
    pub use crate::document::{Animation, Color, Label, Material, Object, Settings, Shape};
    pub use crate::geometry::pattern::{Bump, Curl, Layer, Paint, Pattern};
    pub use crate::geometry::{Bend, Bulge, Curve, Displace, Lattice, Magnet, Ripple, Skew};
    pub use crate::geometry::{Cuboid, Cylinder, Plane, Revolve, Ribbon, Sphere, Torus, Tube};
    pub use crate::geometry::{
        Deformer, Path, Point, Spherify, Squash, Taper, Transform, Twist, Wave,
    };
    pub use glam::{Quat, Vec3, vec3};
}
