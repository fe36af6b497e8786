//! A flat strip that does not twist.

use super::Generated;
use crate::geometry::{Handle, Path};
use crate::parameter::parameters;
use glam::Vec3;

parameters! {
    /// A flat strip along a path, which turns as little as it can.
    pub struct Ribbon {
        /// In metres.
        width: f32 = 0.1, within 0.0..=1e6;
        /// The direction of its width at the start, as nearly as the path allows.
        side: Vec3 = Vec3::X;
        /// The number of faces along it. By default it suits the size on screen.
        segments: Option<u32> = None, within 1..=4096;
    }
    inline {
        /// Its centre line.
        path: Path;
    }
}

impl Ribbon {
    /// A ribbon along a path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }
}

impl Generated for Ribbon {
    fn handles(&self) -> Vec<Handle> {
        self.path.handles()
    }
}
