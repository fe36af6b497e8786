//! People's poses, and the inverse kinematics that fills in their arms.

mod pose;

pub use pose::{Hand, Pose, Presence, Side};
