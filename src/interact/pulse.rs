//! Haptic feedback.

/// A vibration of one controller.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pulse {
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub seconds: f32,
}

impl Pulse {
    /// On reaching something that can be grabbed.
    pub const HOVER: Self = Self { strength: 0.15, seconds: 0.01 };
    /// On taking hold.
    pub const GRAB: Self = Self { strength: 0.5, seconds: 0.03 };
    /// On finding that someone else has it.
    pub const REFUSAL: Self = Self { strength: 1.0, seconds: 0.2 };
}
