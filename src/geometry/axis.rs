//! The choice of a coordinate axis.

use crate::parameter::choices;
use glam::{Mat3, Vec3};

choices! {
    /// A coordinate axis.
    pub enum Axis {
        /// To the right.
        X = "x",
        /// Up.
        #[default]
        Y = "y",
        /// Towards the viewer.
        Z = "z",
    }
}

impl Axis {
    /// How it is packed in a row.
    pub(super) fn number(self) -> f32 {
        f32::from(self as u8)
    }

    pub(super) fn numbered(number: f32) -> Self {
        Self::ALL[number as usize]
    }

    /// The rotation whose columns (e₁, a, e₂) take Y to this axis, a.
    pub fn basis(self) -> Mat3 {
        match self {
            Axis::X => Mat3::from_cols(Vec3::Z, Vec3::X, Vec3::Y),
            Axis::Y => Mat3::IDENTITY,
            Axis::Z => Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X),
        }
    }
}
