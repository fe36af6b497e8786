//! What a device knows of a person.

use super::Proportions;
use glam::{Affine3A, Quat, Vec3};

/// A position and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// Unit length. −Z is forward and +Y is up.
    pub orientation: Quat,
}

impl Pose {
    /// At the origin, facing −Z.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A pose from numbers that are known to be good.
    pub const fn new(position: Vec3, orientation: Quat) -> Self {
        Self { position, orientation }
    }

    /// A pose from a device or the network: none if it is not finite or has no orientation.
    pub fn checked(position: Vec3, orientation: Quat) -> Option<Self> {
        let usable = position.is_finite() && (0.25..4.0).contains(&orientation.length_squared());
        usable.then(|| Self::new(position, orientation.normalize()))
    }

    /// The direction that it faces.
    pub fn forward(self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    /// A point given in this pose's space.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.orientation * local
    }

    /// The pose that undoes this one.
    pub fn inverse(self) -> Self {
        let orientation = self.orientation.conjugate();
        Self::new(orientation * -self.position, orientation)
    }

    /// The pose a fraction of the way to `end`.
    pub fn towards(self, end: Self, fraction: f32) -> Self {
        let orientation = self.orientation.slerp(end.orientation, fraction);
        Self::new(self.position.lerp(end.position, fraction), orientation)
    }

    /// The map out of this pose's space.
    pub fn matrix(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation, self.position)
    }
}

impl std::ops::Mul for Pose {
    type Output = Pose;

    fn mul(self, inner: Pose) -> Pose {
        Pose::new(self.point(inner.position), (self.orientation * inner.orientation).normalize())
    }
}

/// Left or right. As a `usize`, it indexes any pair of hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The person's own left.
    Left,
    /// The person's own right.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The sign of x on this side of someone who faces −Z.
    pub fn sign(self) -> f32 {
        match self {
            Side::Left => -1.0,
            Side::Right => 1.0,
        }
    }

    /// Turns a vector of this side into the right side's, and back.
    pub(crate) fn mirror(self, vector: Vec3) -> Vec3 {
        vector.with_x(vector.x * self.sign())
    }
}

/// One hand, as others see it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hand {
    /// −Z runs towards the fingers, and +Y out of the back of the hand.
    pub wrist: Pose,
    /// From the thumb to the little finger: 0 is straight and 1 is curled into a fist.
    pub curls: [f32; 5],
    /// What the hand points at or holds from afar, if it does.
    pub pointing_at: Option<Vec3>,
}

impl Hand {
    /// An open hand that points at nothing.
    pub fn at(wrist: Pose) -> Self {
        Self { wrist, ..Self::default() }
    }

    /// Sets how far each finger is curled.
    #[must_use]
    pub fn curls(self, curls: [f32; 5]) -> Self {
        Self { curls, ..self }
    }

    /// Sets what it points at.
    #[must_use]
    pub fn pointing_at(self, pointing_at: Option<Vec3>) -> Self {
        Self { pointing_at, ..self }
    }
}

/// All that a room shares of someone's body, in room coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Presence {
    /// Between the eyes.
    pub head: Pose,
    /// Left, then right. A hand that is not tracked is absent.
    pub hands: [Option<Hand>; 2],
    /// The height of the eyes when standing, in metres, which sizes the body.
    pub eye_height: f32,
}

impl Presence {
    /// Someone of the usual height.
    pub fn new(head: Pose, hands: [Option<Hand>; 2]) -> Self {
        Self { head, hands, eye_height: Proportions::USUAL_EYE_HEIGHT }
    }

    /// Sets the height of the eyes when standing.
    #[must_use]
    pub fn eye_height(self, eye_height: f32) -> Self {
        Self { eye_height, ..self }
    }
}
