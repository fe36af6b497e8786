//! A cross-section of a path.

use crate::geometry::vector::circle;
use glam::Vec3;
use std::f32::consts::TAU;

/// Where a path is, which way its cross-section lies, and how fast both change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub position: Vec3,
    /// Unit length.
    pub tangent: Vec3,
    /// Where the section's first axis goes, N. Unit length, except near a polyline's corners.
    pub x: Vec3,
    /// Where its second axis goes, B = N × T.
    pub z: Vec3,
    /// The derivative of `position`.
    pub velocity: Vec3,
    /// The derivative of `x`.
    pub dx: Vec3,
    /// The derivative of `z`.
    pub dz: Vec3,
    /// The fraction of the path's length that lies behind it, if the path is measured.
    pub distance: f32,
    /// False where the path stops or a fixed frame has no direction; `dx` and `dz` are then zero.
    pub regular: bool,
}

impl Section {
    /// The point at (x, z) across the section.
    pub fn point(&self, x: f32, z: f32) -> Vec3 {
        self.position + self.x * x + self.z * z
    }

    /// The derivative of [`Self::point`] along the path.
    pub fn flow(&self, x: f32, z: f32) -> Vec3 {
        self.velocity + self.dx * x + self.dz * z
    }

    /// The section turned about its tangent, by a number of turns that grows at `rate`.
    pub fn rolled(self, turns: f32, rate: f32) -> Self {
        let [cos, sin] = circle(turns).to_array();
        let (x, z) = (self.x * cos - self.z * sin, self.z * cos + self.x * sin);
        let spin = if self.regular { rate * TAU } else { 0.0 };
        let dx = self.dx * cos - self.dz * sin - z * spin;
        let dz = self.dz * cos + self.dx * sin + x * spin;
        Self { x, z, dx, dz, ..self }
    }

    /// The section with its derivatives multiplied, as a change of parameter does.
    pub fn faster(self, rate: f32) -> Self {
        Self { velocity: self.velocity * rate, dx: self.dx * rate, dz: self.dz * rate, ..self }
    }
}
