//! Shapes that the vertex shader generates from a few numbers.

mod caps;
pub(super) mod colors;
mod evaluate;
mod joins;
mod knots;
mod offset;
mod outline;
mod primitives;
mod profile;
mod revolve;
mod ribbon;
mod shell;
mod span;
mod surface;
mod sweep;
mod tube;

pub use primitives::{Cuboid, Cylinder, Plane, Sphere, Torus};
pub use profile::Profile;
pub use revolve::Revolve;
pub use ribbon::Ribbon;
pub use sweep::Sweep;
pub use tube::Tube;

pub(super) use evaluate::Swept;
pub(super) use outline::declare as declare_outline;
#[cfg(feature = "scene")]
pub(crate) use primitives::Dome;
pub(super) use primitives::pack_scaled;
pub(super) use surface::{ShapeKind, Surface};

use super::Handle;
use crate::parameter::{Invalid, Parameters};
use glam::Vec4;

/// A shape that the vertex shader generates.
pub trait Generated: Packed {
    /// Its grabbable parameters, in its own space.
    fn handles(&self) -> Vec<Handle>;
}

/// The part of [`Generated`] that must agree with the shader, and so cannot be named from outside.
pub trait Packed: Checked {
    /// Appends its parameter rows.
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface;
}

/// [`Parameters::validate`], for a shape whose type is not known.
pub trait Checked {
    /// Checks every limit and rule.
    fn check_settings(&self) -> Result<(), Invalid>;
}

impl<T: Parameters> Checked for T {
    fn check_settings(&self) -> Result<(), Invalid> {
        self.validate()
    }
}
