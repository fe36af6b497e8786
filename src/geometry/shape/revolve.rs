//! A profile turned about an axis.

use super::{Generated, Profile};
use crate::geometry::{Axis, Handle, Track};
use crate::parameter::{Value, parameters};
use glam::{Affine3A, Vec2};

parameters! {
    /// A smooth profile turned about an axis. It faces outward where the height rises.
    pub struct Revolve {
        /// The axis that the heights are measured along.
        axis: Axis = Axis::Y;
        /// The number of faces around it. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=1024;
        /// The number of faces along the profile. By default it suits the size on screen.
        along: Option<u32> = None, within 1..=4096;
    }
    inline {
        /// Its radii and heights.
        profile: Profile;
    }
}

impl Revolve {
    /// A surface through these radii, each at its height.
    pub fn new(radii: &[f32], heights: &[f32]) -> Self {
        Self { profile: Profile::new(radii, Some(heights)), ..Self::default() }
    }

    /// A surface through these radii, at heights evenly spaced from −1 to 1.
    pub fn from_radii(radii: &[f32]) -> Self {
        Self { profile: Profile::new(radii, None), ..Self::default() }
    }
}

impl Generated for Revolve {
    fn handles(&self) -> Vec<Handle> {
        let basis = self.axis.basis();
        let track = Track::Plane(Affine3A::from_mat3(basis));
        let handle = |(index, point): (usize, Vec2)| {
            Handle::on(format!("profile.{index}"), track, Value::Vector(point.extend(0.0)))
                .tethered(basis.y_axis * point.y)
        };
        self.profile.points().enumerate().map(handle).collect()
    }
}
