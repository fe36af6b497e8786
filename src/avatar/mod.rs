//! People's poses, and the inverse kinematics that fills in their arms.

mod body;
mod grip;
mod limb;
mod pose;
mod skeleton;

pub use body::Body;
pub use grip::{grip_from_wrist, wrist_from_grip};
pub use limb::{BadLength, Limb, Reach};
pub use pose::{Hand, Pose, Presence, Side};
pub use skeleton::{Arm, Proportions, Skeleton};
