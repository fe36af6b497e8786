//! Blends an arm to a hanging pose when its hand's tracking is lost, and back when it is found.

use super::shoulders::Shoulders;
use super::stance::Stance;
use super::{Pose, Proportions, Side};
use glam::{Quat, Vec3};

/// Seconds that an arm takes to rise and to sink.
const RISE: f32 = 0.25;
const SINK: f32 = 0.7;

/// Where a hanging right wrist is from its shoulder, in arm's lengths.
const HANGING: Vec3 = Vec3::new(0.15, -0.95, -0.13);

/// How far one arm follows its hand rather than hangs.
#[derive(Clone, Debug)]
pub(super) struct Tracking {
    side: Side,
    raised: f32,
    /// The wrist that a raised arm goes to.
    held: Pose,
    /// Where that was when the hand was lost, from the neck.
    lost_at: Pose,
    /// How much of the way from there to the hand, since it was found.
    caught_up: f32,
}

impl Tracking {
    pub fn new(side: Side) -> Self {
        Self { side, raised: 0.0, held: Pose::IDENTITY, lost_at: Pose::IDENTITY, caught_up: 1.0 }
    }

    /// From 0 for a hanging arm to 1 for one that follows its hand.
    pub fn weight(&self) -> f32 {
        smoothstep(self.raised)
    }

    pub fn follow(&mut self, seen: Option<Pose>, stance: &Stance, elapsed: f32) {
        let neck = Pose::new(stance.neck, stance.lagging);
        let Some(wrist) = seen else {
            self.raised = (self.raised - elapsed / SINK).max(0.0);
            self.caught_up = f32::from(self.raised == 0.0);
            self.held = neck * self.lost_at;
            return;
        };
        self.raised = (self.raised + elapsed / RISE).min(1.0);
        let (before, now) = (self.caught_up, (self.caught_up + elapsed / RISE).min(1.0));
        self.caught_up = now;
        self.held = if now < 1.0 {
            let share =
                (smoothstep(now) - smoothstep(before)) / (1.0 - smoothstep(before)).max(1e-6);
            (neck * self.lost_at).towards(wrist, share)
        } else {
            wrist
        };
        self.lost_at = neck.inverse() * self.held;
    }

    /// Where the arm should put its wrist.
    pub fn wrist(&self, shoulders: Shoulders, size: Proportions) -> Pose {
        if self.raised == 1.0 {
            return self.held;
        }
        let (shoulder, facing) = (shoulders.joint(self.side, size), shoulders.facing());
        let (length, tracked) = (size.arm_length(), self.weight());
        let palm_in = Quat::from_rotation_x(-1.3) * Quat::from_rotation_z(-self.side.sign() * 1.3);
        let down = facing * self.side.mirror(HANGING) * length;
        let offset = (self.held.position - shoulder).clamp_length_max(1.5 * length);
        let mut wrist = Pose::new(down, facing * palm_in)
            .towards(Pose::new(offset, self.held.orientation), tracked);
        // A straight line from above the head would pass through the shoulder.
        let bow = (offset.y + length).clamp(0.0, 2.0 * length) * tracked * (1.0 - tracked);
        wrist.position += shoulder + facing * Vec3::NEG_Z * bow;
        wrist
    }
}

fn smoothstep(progress: f32) -> f32 {
    progress * progress * (3.0 - 2.0 * progress)
}
