//! People's poses, and the inverse kinematics that fills in their arms.

mod body;
mod elbow;
mod grip;
mod limb;
mod pose;
mod shoulders;
mod skeleton;
mod stance;
mod tracking;
mod weights;

pub use body::Body;
pub use grip::{grip_from_wrist, wrist_from_grip};
pub use limb::{BadLength, Limb, Reach};
pub use pose::{Hand, Pose, Presence, Side};
pub use skeleton::{Arm, Proportions, Skeleton};
#[doc(hidden)]
pub use weights::Weights;

/// The factor of exponential smoothing with a time constant of `seconds`, at any frame rate.
pub(crate) fn settling(elapsed: f32, seconds: f32) -> f32 {
    1.0 - (-elapsed / seconds).exp()
}
