//! A helmet with a face that shows where its owner looks.

use super::parts::{Finish, PARTS, Painter, placed};
use crate::avatar::{Pose, Side, settling};
use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The middle of the head, from between the eyes.
pub(super) const CENTER: Vec3 = Vec3::new(0.0, 0.012, 0.09);
/// The head is wider than it is tall.
const SHAPE: [f32; 3] = [1.22, 1.04, 1.06];
/// The half axes of the visor, and how far its middle is from the head's.
const VISOR: Vec3 = Vec3::new(0.097, 0.097, 0.05);
const VISOR_AHEAD: f32 = 0.055;
/// How far the eyes can slide over the visor.
const GLANCE: f32 = 0.02;
/// How much of the person's colour is in the lights of their face.
const TINGE: f32 = 0.55;
const BLINK_SECONDS: f32 = 0.16;

pub(super) struct Eyes {
    /// Right and up from straight ahead, within a unit circle.
    gaze: Vec2,
    /// Seconds from one blink to the next. Each person has their own, or all would blink together.
    period: f32,
    clock: f32,
}

impl Eyes {
    pub fn new(name: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        let period = 3.5 + (hasher.finish() % 256) as f32 / 128.0;
        Self { gaze: Vec2::ZERO, period, clock: BLINK_SECONDS }
    }

    pub fn blink(&mut self, elapsed: f32) {
        self.clock = (self.clock + elapsed) % self.period;
    }

    /// Looks at what the person points at, or else straight ahead.
    pub fn follow(&mut self, head: Pose, target: Option<Vec3>, elapsed: f32) {
        let towards = target.map_or(Vec3::ZERO, |at| head.inverse().point(at).normalize_or_zero());
        let goal = (1.6 * towards.truncate()).clamp_length_max(1.0);
        self.gaze = self.gaze.lerp(goal, settling(elapsed, 0.06));
    }

    fn openness(&self) -> f32 {
        (2.0 * self.clock / BLINK_SECONDS - 1.0).abs().min(1.0)
    }
}

pub(super) fn draw(painter: &mut Painter, head: Pose, eyes: &Eyes) {
    let body = head.matrix() * Affine3A::from_scale(Vec3::splat(painter.scale));
    let skull = body * placed(SHAPE, CENTER.into());
    painter.add(&PARTS.helmet, skull, Finish::Shell);
    let visor = placed(VISOR.into(), [0.0, 0.0, -VISOR_AHEAD]);
    painter.dome(skull * visor, Vec3::NEG_Z, Finish::Visor);

    let glance = eyes.gaze * GLANCE;
    let eye = placed([0.0145, 0.003.lerp(0.024, eyes.openness()), 0.005], [0.0; 3]);
    for side in Side::BOTH.map(Side::sign) {
        let socket = on_visor(Vec2::new(0.033 * side, 0.008) + glance);
        painter.dome(skull * socket * eye, Vec3::NEG_Z, Finish::Lit(TINGE));
        let ear = placed([0.03, 0.052, 0.048], [0.104 * side, 0.0, 0.008]);
        painter.dome(skull * ear, Vec3::X * side, Finish::Suit).casts_shadow = false;
    }
    let mouth = on_visor(Vec2::new(0.0, -0.034) + 0.6 * glance);
    painter.add(&PARTS.smile, skull * mouth, Finish::Lit(TINGE));
}

/// A place on the front of the visor, with −Z out of it.
fn on_visor(at: Vec2) -> Affine3A {
    let point = at.extend(-VISOR.z * (1.0 - (at / VISOR.truncate()).length_squared()).sqrt());
    let normal = (point / (VISOR * VISOR)).normalize();
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, normal);
    Affine3A::from_rotation_translation(turn, point - Vec3::Z * VISOR_AHEAD)
}
