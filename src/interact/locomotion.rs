//! Teleporting and snap turns.

use super::camera::heading_of;
use crate::avatar::Pose;
use crate::scene::Ray;
use glam::{Quat, Vec2, Vec3};

const SNAP_DEGREES: f32 = 30.0;
const STICK_ENGAGES: f32 = 0.7;
const STICK_RESTS: f32 = 0.3;
/// Metres a second. The longest teleport is about 7 m.
const LAUNCH_SPEED: f32 = 7.5;
const GRAVITY: f32 = 9.81;

/// The flight of a ball thrown along a ray, down to the floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct TeleportArc {
    ray: Ray,
    duration: f32,
}

impl TeleportArc {
    pub fn along(ray: Ray) -> Self {
        let rising = ray.direction.y * LAUNCH_SPEED;
        let falling = (rising * rising + 2.0 * GRAVITY * ray.origin.y.max(0.0)).sqrt();
        Self { ray, duration: (rising + falling) / GRAVITY }
    }

    /// The point a fraction of the way through the flight.
    pub fn at(self, fraction: f32) -> Vec3 {
        let time = fraction * self.duration;
        self.ray.at(LAUNCH_SPEED * time) - Vec3::Y * GRAVITY / 2.0 * time * time
    }

    pub fn landing(self) -> Vec3 {
        self.at(1.0).with_y(0.0)
    }
}

/// What one stick is doing between leaving its rest and coming back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Stick {
    #[default]
    Resting,
    Aiming(TeleportArc),
    /// It does nothing more until it has come back to rest.
    Latched,
}

pub(super) enum Move {
    To(Vec3),
    Turn(f32),
}

impl Stick {
    pub fn update(&mut self, stick: Vec2, ray: Ray) -> Option<Move> {
        let resting = stick.length() < STICK_RESTS;
        let (next, action) = match *self {
            Stick::Aiming(arc) if resting => (Stick::Resting, Some(Move::To(arc.landing()))),
            _ if resting => (Stick::Resting, None),
            Stick::Aiming(_) => (Stick::Aiming(TeleportArc::along(ray)), None),
            Stick::Resting if stick.y > STICK_ENGAGES => {
                (Stick::Aiming(TeleportArc::along(ray)), None)
            }
            Stick::Resting if stick.x.abs() > STICK_ENGAGES => {
                (Stick::Latched, Some(Move::Turn(-stick.x.signum() * SNAP_DEGREES.to_radians())))
            }
            unchanged => (unchanged, None),
        };
        *self = next;
        action
    }
}

impl Move {
    /// The new place of tracking space. `head` is in the room, and is what moves or turns on the spot.
    pub fn apply(self, world_from_tracking: Pose, head: Vec3) -> Pose {
        let feet = head.with_y(0.0);
        let step = match self {
            Move::To(landing) => Pose::new(landing - feet, Quat::IDENTITY),
            Move::Turn(angle) => {
                let turn = Quat::from_rotation_y(angle);
                Pose::new(feet - turn * feet, turn)
            }
        };
        step * world_from_tracking
    }
}

/// The spot on the floor under a pose, facing the same way.
pub(super) fn floor_pose(pose: Pose) -> Pose {
    Pose::new(pose.position.with_y(0.0), Quat::from_rotation_y(heading_of(pose.forward()).x))
}
