//! The view from a desk: orbiting, sliding, walking and looking around.

use super::{input::DeskInput, seats::FOCUS_DISTANCE};
use crate::avatar::Pose;
use crate::geometry::Bounds;
use crate::plan::{Eye, Fov};
use crate::scene::Ray;
use glam::{EulerRot, Quat, UVec2, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

/// The window's vertical field of view.
pub const DESK_FOV_DEGREES: f32 = 70.0;
/// A narrower window, such as a phone's, sees as far to each side as one of this aspect.
const NARROWEST: f32 = 0.9;

/// Metres a second.
const WALKING_SPEED: f32 = 1.6;
const ZOOM_PER_NOTCH: f32 = 0.88;
const NEAREST_PIVOT: f32 = 0.15;
const FURTHEST: f32 = 200.0;

/// Half the window's size, on a plane one metre in front of the eye.
fn half_view(aspect: f32) -> Vec2 {
    let widened = (NARROWEST / aspect.max(0.1)).clamp(1.0, 2.0);
    Vec2::new(aspect, 1.0) * widened * (DESK_FOV_DEGREES.to_radians() / 2.0).tan()
}

/// How much further from something a window must be to see as far to each side of it as one of 3:2.
pub(super) fn setback(aspect: f32, distance: f32) -> f32 {
    if aspect > 0.1 {
        (half_view(1.5).x / half_view(aspect).x - 1.0).max(0.0) * distance
    } else {
        0.0
    }
}

/// What a window of this size sees.
pub fn desk_eye(pose: Pose, window: UVec2) -> Eye {
    let half = half_view(window.x as f32 / window.y.max(1) as f32);
    Eye { pose, fov: Fov::vertical(2.0 * half.y.atan().to_degrees(), window) }
}

/// Where a point is in the window, as [`Pointer::at`](super::Pointer::at), unless it is behind.
pub fn desk_projection(eye: Pose, aspect: f32, point: Vec3) -> Option<Vec2> {
    let seen = eye.inverse().point(point);
    (seen.z < 0.0).then(|| seen.truncate() / -seen.z / half_view(aspect))
}

/// An upright pose that faces a target. Looking straight down or up, −Z is ahead.
pub fn look_at(eye: Vec3, target: Vec3) -> Pose {
    let heading = heading_of((target - eye).normalize_or(Vec3::NEG_Z));
    Pose::new(eye, Quat::from_euler(EulerRot::YXZ, heading.x, heading.y, 0.0))
}

/// Yaw and pitch.
pub(super) fn heading_of(direction: Vec3) -> Vec2 {
    let level = direction.x.hypot(direction.z);
    let yaw = if level > 1e-6 { (-direction.x).atan2(-direction.z) } else { 0.0 };
    Vec2::new(yaw, direction.y.atan2(level))
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DeskCamera {
    eye: Vec3,
    /// Yaw and pitch.
    heading: Vec2,
    /// How far ahead the point that it orbits lies.
    pivot_distance: f32,
}

impl DeskCamera {
    pub fn at(pose: Pose) -> Self {
        let heading = heading_of(pose.forward());
        Self { eye: pose.position, heading, pivot_distance: FOCUS_DISTANCE }
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.eye, Quat::from_euler(EulerRot::YXZ, self.heading.x, self.heading.y, 0.0))
    }

    pub fn ray(&self, pointer: Vec2, aspect: f32) -> Ray {
        let through = (pointer * half_view(aspect)).extend(-1.0);
        Ray { origin: self.eye, direction: self.pose().orientation * through.normalize() }
    }

    pub fn pivot_distance(&self) -> f32 {
        self.pivot_distance
    }

    /// Orbits at the depth of this point from now on.
    pub fn focus_on(&mut self, point: Vec3) {
        self.pivot_distance = (point - self.eye).dot(self.pose().forward()).max(NEAREST_PIVOT);
    }

    /// Goes to where a box is seen whole in this direction, and orbits at its depth from now on.
    pub fn frame(&mut self, bounds: Bounds, direction: Vec3) {
        self.pivot_distance = (1.5 * bounds.size().length()).clamp(2.0 * NEAREST_PIVOT, FURTHEST);
        self.eye = bounds.center() - direction * self.pivot_distance;
    }

    pub fn steer(&mut self, desk: &DeskInput, zoom: f32, elapsed: f32) {
        let pivot = self.eye + self.pose().forward() * self.pivot_distance;
        self.turn(desk.orbit * PI);
        let distance = self.pivot_distance * ZOOM_PER_NOTCH.powf(zoom);
        if desk.orbit != Vec2::ZERO || zoom != 0.0 {
            self.pivot_distance = distance.clamp(NEAREST_PIVOT, FURTHEST);
            self.eye = pivot - self.pose().forward() * self.pivot_distance;
        }
        self.turn(desk.look * DESK_FOV_DEGREES.to_radians() * 1.5);
        let slide = desk.pan * 2.0 * half_view(desk.aspect).y * self.pivot_distance;
        self.eye -= self.pose().orientation * slide.extend(0.0);
        let walk = Quat::from_rotation_y(self.heading.x) * desk.walk.clamp_length_max(1.0);
        self.eye += walk * WALKING_SPEED * elapsed;
        self.eye = self.eye.clamp(Vec3::splat(-FURTHEST).with_y(0.05), Vec3::splat(FURTHEST));
    }

    fn turn(&mut self, by: Vec2) {
        let steepest = FRAC_PI_2 - 0.01;
        self.heading =
            Vec2::new(self.heading.x - by.x, (self.heading.y + by.y).clamp(-steepest, steepest));
    }
}
