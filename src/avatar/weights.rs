//! The few numbers in the body that are fitted to recordings rather than reasoned out.

use super::elbow::BEND_FEATURES;
use super::shoulders::HAND_FEATURES;
use bytemuck::{Pod, Zeroable};

/// The weights of the features for the shoulders and the elbows. Both sides share them.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub(super) up_back: [[f32; 2]; 3 + HAND_FEATURES],
    pub(super) sideways_turn_tilt: [[f32; 3]; 2 + HAND_FEATURES],
    pub(super) bend: [f32; BEND_FEATURES],
}

impl Weights {
    /// Written by `examples/mocap_fit`.
    pub const FITTED: Self = include!("fitted.in");

    /// What fitting starts from and is drawn back to: shoulders that lag behind the head, and
    /// elbows that point down, out and back, and a little the way the wrist does.
    pub fn unfitted() -> Self {
        let mut weights = Self::zeroed();
        weights.sideways_turn_tilt[1][1] = -0.4;
        weights.bend[..3].copy_from_slice(&[0.4, -0.6, 0.4]);
        weights.bend[BEND_FEATURES - 2..].fill(0.3);
        weights
    }

    /// All of them, in a row.
    pub fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}
