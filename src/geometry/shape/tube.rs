//! A cylinder laid along a path.

use super::Generated;
use crate::geometry::{Frame, Handle, Path, Spacing};
use crate::parameter::parameters;

parameters! {
    /// A round tube along a path.
    pub struct Tube {
        /// In metres.
        radius: f32 = 0.02, within 0.0..=1e6;
        /// Radii spread evenly from end to end and joined smoothly, in place of `radius`.
        radii: Vec<f32> = Vec::new(), within 0.0..=1e6;
        /// Whether flat discs close the ends of an open path.
        caps: bool = true;
        /// How the cross-section turns.
        frame: Frame = Frame::Follow;
        /// How the rings, the texture and `radii` are spread.
        spacing: Spacing = Spacing::Parameter;
        /// The number of faces around it. By default it suits the size on screen.
        sides: Option<u32> = None, within 3..=1024;
        /// The number of faces along it. By default it suits the size on screen.
        segments: Option<u32> = None, within 1..=4096;
    }
    inline {
        /// Its centre line.
        path: Path;
    }
}

impl Tube {
    /// A tube along a path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }
}

impl Generated for Tube {
    fn handles(&self) -> Vec<Handle> {
        self.path.handles()
    }
}
