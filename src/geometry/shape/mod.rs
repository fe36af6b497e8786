//! Shapes that the vertex shader generates from a few numbers.

mod primitives;
mod profile;
mod revolve;
mod ribbon;
mod tube;

pub use primitives::{Cuboid, Cylinder, Plane, Sphere, Torus};
pub use profile::Profile;
pub use revolve::Revolve;
pub use ribbon::Ribbon;
pub use tube::Tube;

use super::Handle;

/// A shape that the vertex shader generates.
pub trait Generated {
    /// Its grabbable parameters, in its own space.
    fn handles(&self) -> Vec<Handle>;
}
