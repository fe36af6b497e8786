//! Which way an elbow points: the hint, or pole vector, of the arm's two-bone IK.
//!
//! The hint is linear in features of the wrist's pose, with [fitted](Weights) weights. All of it is
//! worked out for a right arm in the chest's space. `docs/avatars.md` has the measured error.

use super::shoulders::STRAIGHTEST;
use super::{Arm, Pose, Proportions, Side, Weights, settling};
use glam::{Quat, Vec3};

/// From the wrist towards the elbow, in the hand's space, before anything is known of the person.
const RELAXED_FOREARM: Vec3 = Vec3::new(0.0, 0.34, 0.94);
/// Where a hanging arm's elbow points.
const HANGING: Vec3 = Vec3::new(0.4, -0.3, 1.0);
/// Seconds over which the way that someone holds their hand is learnt.
const MEAN_SECONDS: f32 = 20.0;
/// Seconds in which the elbow follows a hint of unit length.
const FOLLOW_SECONDS: f32 = 0.01;

pub(super) const BEND_FEATURES: usize = 20;

/// One elbow, and what it remembers.
#[derive(Clone, Debug)]
pub(super) struct Elbow {
    side: Side,
    bend: Vec3,
    /// From the shoulder.
    wrist: Pose,
    /// The forearm's mean direction in the hand's space. Wrists, controllers and grips all differ.
    mean_forearm: Vec3,
    /// How many seconds that mean is worth.
    evidence: f32,
}

impl Elbow {
    pub fn new(side: Side) -> Self {
        Self {
            side,
            bend: Vec3::ZERO,
            wrist: Pose::IDENTITY,
            mean_forearm: RELAXED_FOREARM,
            evidence: 0.3,
        }
    }

    /// Where the elbow usually lies from the wrist, in a right hand's space.
    pub fn usual_forearm(&self) -> Vec3 {
        self.mean_forearm
    }

    /// The arm from a shoulder to a wrist. `tracked` is how far the wrist is a tracked one.
    pub fn place(
        &mut self,
        weights: &Weights,
        chest: Pose,
        (shoulder, target): (Vec3, Pose),
        size: Proportions,
        tracked: f32,
        elapsed: f32,
    ) -> Arm {
        let (side, inwards) = (self.side, chest.orientation.conjugate());
        let local = |vector| side.mirror(inwards * vector);
        let offset = (target.position - shoulder).clamp_length_max(STRAIGHTEST * size.arm_length());
        let [x, y, z, w] = (inwards * target.orientation).to_array();
        let hand = Quat::from_xyzw(x, y * side.sign(), z * side.sign(), w);
        let wrist = Pose::new(local(offset), hand);
        let axis = wrist.position.normalize_or(Vec3::NEG_Z);

        let [plain, learnt] = self.hints(weights, wrist, axis, size);
        let hint = HANGING.reject_from_normalized(axis).lerp(learnt, tracked);
        let bend = self.swivel(clear_of_torso(hint, wrist.position, size), wrist, axis, elapsed);
        let reach =
            size.arm().reach(shoulder, shoulder + offset, chest.orientation * side.mirror(bend));
        (self.bend, self.wrist) = (local(reach.bend), wrist);

        // The mean learns from a guess that did not use it, or it would confirm itself.
        let forearm = local(reach.joint - reach.end) / size.forearm();
        let (along, out) = (forearm.dot(axis), forearm.dot(self.bend));
        let guess = axis * along + plain.normalize_or_zero() * out;
        // The straighter the arm, the less a wrong guess matters.
        self.learn(hand.conjugate() * guess, elapsed.min(0.1) * tracked / (1.0 + 5.0 * out * out));

        let wrist = Pose { position: reach.end, ..target };
        Arm { shoulder, elbow: reach.joint, wrist, goal: target.position }
    }

    /// The hint, without and with the mean forearm. Shorter is less sure.
    fn hints(&self, weights: &Weights, wrist: Pose, axis: Vec3, size: Proportions) -> [Vec3; 2] {
        let hand = wrist.orientation;
        let towards = |forearm: Vec3| {
            let sideways = (hand * forearm).reject_from_normalized(axis);
            sideways / (sideways.length_squared() + 0.15).sqrt()
        };
        let relaxed = towards(RELAXED_FOREARM);
        let folded = 1.6 - 2.0 * wrist.position.length() / size.arm_length();

        // Each of five numbers pushes along the chest's axes, and the hand's axes turn the arm.
        let (pushes, rest) = weights.bend.as_chunks().0.split_at(5);
        let factors = [1.0, axis.x, axis.y, axis.z, folded];
        let push: Vec3 = pushes.iter().zip(factors).map(|(push, by)| Vec3::from(*push) * by).sum();
        let turn = axis.cross(hand * Vec3::from(rest[0]));
        let [.., by_forearm, by_mean_forearm] = weights.bend;
        let plain = push.reject_from_normalized(axis) + turn + relaxed * by_forearm;
        [plain, plain + (towards(self.mean_forearm) - relaxed) * by_mean_forearm]
    }

    /// Turns from the last bend towards `hint`, slowly if the hint is faint, and never much faster
    /// than the hand moves. So a hint that passes through zero cannot flip the elbow.
    fn swivel(&self, hint: Vec3, wrist: Pose, axis: Vec3, elapsed: f32) -> Vec3 {
        let last = self.bend.reject_from_normalized(axis).normalize_or_zero();
        let goal = (last + hint * (elapsed / FOLLOW_SECONDS).min(1e4)).normalize_or(last);
        let moved = wrist.position.distance(self.wrist.position);
        let turned = 2.0 * chord(wrist.orientation, self.wrist.orientation);
        let most = 2.0 * elapsed + 8.0 * moved + 0.5 * turned;
        let angle = axis.dot(last.cross(goal)).atan2(last.dot(goal));
        if angle.abs() <= most || last == Vec3::ZERO {
            return goal;
        }
        let (sine, cosine) = most.copysign(angle).sin_cos();
        last * cosine + axis.cross(last) * sine
    }

    fn learn(&mut self, forearm: Vec3, seconds: f32) {
        self.evidence += (MEAN_SECONDS - self.evidence) * settling(seconds, MEAN_SECONDS);
        self.mean_forearm = self.mean_forearm.lerp(forearm, seconds / self.evidence);
    }
}

/// About half the angle between two orientations, without the arc cosine's noise near zero.
fn chord(a: Quat, b: Quat) -> f32 {
    (a - b).length().min((a + b).length())
}

/// Pushes a hint outward by as far as it would put the elbow across the front or back of the body.
/// Recordings hold few such poses, so the fitted weights cannot be trusted to know better.
fn clear_of_torso(hint: Vec3, wrist: Vec3, size: Proportions) -> Vec3 {
    let axis = wrist.normalize_or_zero();
    let elbow = size.arm().reach(Vec3::ZERO, wrist, hint).joint / size.upper_arm();
    // An upper arm can cross the chest only as far as it is raised forward.
    let inside = (-elbow.x - 0.8 * (-elbow.z - 0.3).max(0.0)).max(0.0);
    let sure = hint.length();
    hint + Vec3::new(1.0, 0.0, -0.5).reject_from_normalized(axis) * 2.5 * inside * sure
}
