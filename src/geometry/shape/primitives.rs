//! Boxes, spheres, cylinders, tori and planes, centred on the origin.

use super::Generated;
use crate::geometry::{Handle, PerAxis};
use crate::parameter::parameters;
use glam::{Vec2, Vec3};

parameters! {
    /// A box.
    pub struct Cuboid {
        /// The lengths of its sides, in metres.
        size: PerAxis = PerAxis(Vec3::ONE), within 0.0..=1e6;
        /// The number of faces along each edge. By default it suits the deformers.
        segments: Option<u32> = None, within 1..=512;
    }
}

parameters! {
    /// A sphere.
    pub struct Sphere {
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6;
        /// The number of faces around the equator. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=1024;
        /// The number of faces from pole to pole. By default it suits the size on screen.
        along: Option<u32> = None, within 2..=1024;
    }
}

parameters! {
    /// An upright cylinder.
    pub struct Cylinder {
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6;
        /// In metres.
        height: f32 = 1.0, within 0.0..=1e6;
        /// Whether flat discs close its ends.
        caps: bool = true;
        /// The number of faces around it. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=1024;
        /// The number of faces from bottom to top. By default it suits the deformers.
        along: Option<u32> = None, within 1..=1024;
    }
}

parameters! {
    /// A ring that lies flat.
    pub struct Torus {
        /// From the centre to the middle of its tube, in metres.
        radius: f32 = 0.4, within 0.0..=1e6;
        /// The radius of its tube, in metres.
        tube_radius: f32 = 0.1, within 0.0..=1e6;
        /// The number of faces around the ring. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=1024;
        /// The number of faces around its tube. By default it suits the size on screen.
        along: Option<u32> = None, within 3..=1024;
    }
}

parameters! {
    /// A level rectangle that faces up.
    pub struct Plane {
        /// Its lengths along x and z, in metres.
        size: Vec2 = Vec2::ONE, within 0.0..=1e6;
        /// The number of faces along each edge. By default it suits the deformers.
        segments: Option<u32> = None, within 1..=1024;
    }
}

/// A handle on a length that is measured from the origin, or across it if `step` is a half.
fn extent(param: &str, value: f32, step: Vec3) -> Handle {
    Handle::number(param, value, Vec3::ZERO, step)
}

impl Generated for Cuboid {
    fn handles(&self) -> Vec<Handle> {
        let side = |(i, param)| extent(param, self.size.0[i], Vec3::AXES[i] / 2.0);
        ["size.x", "size.y", "size.z"].into_iter().enumerate().map(side).collect()
    }
}

impl Generated for Sphere {
    fn handles(&self) -> Vec<Handle> {
        vec![extent("radius", self.radius, Vec3::X)]
    }
}

impl Generated for Cylinder {
    fn handles(&self) -> Vec<Handle> {
        vec![extent("radius", self.radius, Vec3::X), extent("height", self.height, Vec3::Y / 2.0)]
    }
}

impl Generated for Torus {
    fn handles(&self) -> Vec<Handle> {
        vec![
            Handle::number("radius", self.radius, Vec3::X * self.tube_radius, Vec3::X),
            Handle::number("tube_radius", self.tube_radius, Vec3::Z * self.radius, Vec3::Y),
        ]
    }
}

impl Generated for Plane {
    fn handles(&self) -> Vec<Handle> {
        vec![
            extent("size.x", self.size.x, Vec3::X / 2.0),
            extent("size.y", self.size.y, Vec3::Z / 2.0),
        ]
    }
}
