//! A person's posture, estimated from the head alone.

use super::{Pose, Proportions, settling};
use glam::{Quat, Vec3};
use std::f32::consts::PI;

/// The top of the neck from between the eyes, in the head's space, for the usual body.
const NECK: Vec3 = Vec3::new(0.0, -0.085, 0.1);
/// From the top of the neck to the hips, about which the back hinges.
const BACK: f32 = 0.65;

/// How someone stands, and how they have been standing.
#[derive(Clone, Debug)]
pub(super) struct Stance {
    pub neck: Vec3,
    /// The way the head faces, about the vertical alone.
    pub heading: Quat,
    /// The same, a moment behind.
    pub lagging: Quat,
    /// The head's up, in the heading's space.
    pub crown: Vec3,
    /// Radians that the back leans forward.
    pub lean: f32,
    /// The neck's height when the back is upright, standing or seated.
    upright: f32,
}

impl Stance {
    pub fn new(size: Proportions) -> Self {
        Self {
            neck: Vec3::ZERO,
            heading: Quat::IDENTITY,
            lagging: Quat::IDENTITY,
            crown: Vec3::Y,
            lean: 0.0,
            upright: standing_neck(size),
        }
    }

    pub fn follow(&mut self, head: Pose, size: Proportions, elapsed: f32) {
        self.neck = head.point(NECK * size.scale());
        // The twist about the vertical means something even when looking straight down. Only an
        // upside-down head has none, and then the last one stays.
        let twist = Quat::from_xyzw(0.0, head.orientation.y, 0.0, head.orientation.w);
        let twist = if twist.dot(self.heading) < 0.0 { -twist } else { twist };
        self.heading = (twist + self.heading * (0.3 - twist.length()).max(0.0)).normalize();
        self.lagging = self.lagging.slerp(self.heading, settling(elapsed, 0.3)).normalize();
        self.crown = self.heading.conjugate() * head.orientation * Vec3::Y;
        self.follow_back(size, elapsed);
    }

    /// Someone who is low and looks down is bending over. Someone who stays low and looks ahead
    /// has sat down, and from then on bends from there.
    fn follow_back(&mut self, size: Proportions, elapsed: f32) {
        let pitch = (-self.crown.z).atan2(self.crown.y);
        let bowed = pitch.min(2.0 * (PI - pitch)).max(0.0);
        let drop = self.upright - self.neck.y;
        let sitting = elapsed * (1.0 - bowed / 0.6).max(0.0) + 0.05 * elapsed.min(1.0);
        let change = if drop < 0.0 { settling(elapsed, 0.3) } else { settling(sitting, 4.0) };
        self.upright = (self.upright - drop * change).min(standing_neck(size));

        // About acos(1 − sunk), the lean that would explain the drop, less its steep start.
        let sunk = ((self.upright - self.neck.y) / (BACK * size.scale())).clamp(0.0, 2.0);
        let hinged = 2.0 * sunk / (2.0 * sunk + 0.04).sqrt();
        self.lean = hinged * bowed / (hinged * hinged + bowed * bowed + 1e-4).sqrt();
    }
}

fn standing_neck(size: Proportions) -> f32 {
    size.eye_height() + NECK.y * size.scale()
}
