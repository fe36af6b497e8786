//! The size of a body, and where its joints are.

use super::{BadLength, Limb, Pose};
use glam::Vec3;

/// The measurements of a body, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proportions {
    eye_height: f32,
    shoulder_width: f32,
    upper_arm: f32,
    forearm: f32,
}

impl Proportions {
    /// The standing eye height of the body that others are scaled from.
    pub const USUAL_EYE_HEIGHT: f32 = 1.6;

    /// A body that was measured: the standing eye height, and the rest from joint to joint.
    pub fn new(
        eye_height: f32,
        shoulder_width: f32,
        upper_arm: f32,
        forearm: f32,
    ) -> Result<Self, BadLength> {
        BadLength::check("eye height", eye_height, 0.5, 2.5)?;
        BadLength::check("shoulder width", shoulder_width, 0.05, 1.0)?;
        BadLength::check("upper arm's length", upper_arm, 0.05, 1.0)?;
        BadLength::check("forearm's length", forearm, 0.05, 1.0)?;
        Ok(Self { eye_height, shoulder_width, upper_arm, forearm })
    }

    /// The usual body with this standing eye height, which is held to 0.5 to 2.5 m.
    /// Zero or NaN means that it is unknown.
    pub fn from_eye_height(eye_height: f32) -> Self {
        let height =
            if eye_height > 0.0 { eye_height.clamp(0.5, 2.5) } else { Self::USUAL_EYE_HEIGHT };
        Self {
            eye_height: height,
            shoulder_width: 0.228 * height,
            upper_arm: 0.186 * height,
            forearm: 0.167 * height,
        }
    }

    /// From the floor to the eyes, standing.
    pub fn eye_height(self) -> f32 {
        self.eye_height
    }

    /// Between the shoulder joints.
    pub fn shoulder_width(self) -> f32 {
        self.shoulder_width
    }

    /// From the shoulder to the elbow.
    pub fn upper_arm(self) -> f32 {
        self.upper_arm
    }

    /// From the elbow to the wrist.
    pub fn forearm(self) -> f32 {
        self.forearm
    }

    /// Its size beside a body of [`Self::USUAL_EYE_HEIGHT`].
    pub fn scale(self) -> f32 {
        self.eye_height / Self::USUAL_EYE_HEIGHT
    }

    pub(super) fn arm_length(self) -> f32 {
        self.upper_arm + self.forearm
    }

    /// Either arm.
    pub fn arm(self) -> Limb {
        Limb::of_known_lengths(self.upper_arm, self.forearm)
    }
}

impl Default for Proportions {
    fn default() -> Self {
        Self::from_eye_height(Self::USUAL_EYE_HEIGHT)
    }
}

/// The joints of an upper body, in the space of the poses that they were solved from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skeleton {
    /// The body's size.
    pub proportions: Proportions,
    /// Between the eyes, as given.
    pub head: Pose,
    /// The top of the neck, about which the head turns.
    pub neck: Vec3,
    /// Between the shoulders, with +Y up the spine and −Z out of the chest.
    pub chest: Pose,
    /// The bottom of the spine.
    pub hips: Vec3,
    /// Left, then right.
    pub arms: [Arm; 2],
}

/// The joints of one arm.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arm {
    /// The centre of the shoulder joint.
    pub shoulder: Vec3,
    /// The centre of the elbow.
    pub elbow: Vec3,
    /// As near to the hand's wrist as the arm reaches, or at rest if there is no hand.
    pub wrist: Pose,
    /// Where the wrist would be if the arm were long enough.
    pub goal: Vec3,
}
