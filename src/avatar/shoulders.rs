//! Where the shoulders are, from the head and the wrists.

use super::stance::Stance;
use super::{Pose, Proportions, Side, Weights};
use glam::{Mat3, Quat, Vec3};

/// From the top of the neck to between the shoulders, for the usual body.
const NECK_LENGTH: f32 = 0.125;
/// The furthest that the chest carries a shoulder after a hand that is out of reach.
const CHEST_GIVE: f32 = 0.14;
/// How much further the collar bone lets it go.
const COLLAR_GIVE: f32 = 0.05;
/// An arm is never straighter than this, as the elbow would snap over the last millimetres.
pub(super) const STRAIGHTEST: f32 = 0.992;

pub(super) const HAND_FEATURES: usize = 10;

/// The rigid bar between the shoulder joints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shoulders {
    centre: Vec3,
    /// Unit length, from left to right.
    right: Vec3,
}

impl Shoulders {
    /// Down the spine from the neck, facing the way that the head has been.
    pub fn plain(stance: &Stance, size: Proportions) -> Self {
        let (sine, cosine) = stance.lean.sin_cos();
        let down = Vec3::new(0.0, -cosine, sine) * NECK_LENGTH * size.scale();
        Self { centre: stance.neck + stance.lagging * down, right: stance.lagging * Vec3::X }
    }

    /// The plain shoulders, moved by a linear model of features of the head and the hands.
    ///
    /// What is the same in a mirror raises them or moves them back. What changes sign in a mirror
    /// moves them sideways, turns them or tilts them.
    pub fn predicted(
        weights: &Weights,
        stance: &Stance,
        size: Proportions,
        wrists: [Pose; 2],
        forearms: [Vec3; 2],
    ) -> Self {
        let [left, right] = Side::BOTH.map(|side| {
            hand_features(side, stance, size, wrists[side as usize], forearms[side as usize])
        });
        let behind = (stance.heading.conjugate() * stance.lagging * Vec3::Z).x;
        let even = [3.0, stance.crown.z, stance.lean].map(|feature| 2.0 * feature);
        let even = even.into_iter().chain(left.iter().zip(right).map(|(left, right)| right + left));
        let odd = [stance.crown.x, behind].map(|feature| 2.0 * feature);
        let odd = odd.into_iter().chain(left.iter().zip(right).map(|(left, right)| right - left));

        let [up, back] = weighted(&weights.up_back, even);
        let [sideways, turn, tilt] = weighted(&weights.sideways_turn_tilt, odd);
        let shift = Vec3::new(sideways, up, back) * 0.1 * size.scale();
        let (sine, cosine) = (0.5 * turn).sin_cos();
        Self {
            centre: Self::plain(stance, size).centre + stance.heading * shift,
            right: stance.heading * Vec3::new(cosine, 0.5 * tilt, sine).normalize(),
        }
    }

    pub fn joint(self, side: Side, size: Proportions) -> Vec3 {
        self.centre + self.right * side.sign() * size.shoulder_width() / 2.0
    }

    /// The way they face, about the vertical alone.
    pub fn facing(self) -> Quat {
        Quat::from_rotation_y((-self.right.z).atan2(self.right.x))
    }

    pub fn chest(self, lean: f32) -> Pose {
        let back = self.right.cross(Vec3::Y).normalize_or(Vec3::Z);
        let upright = Quat::from_mat3(&Mat3::from_cols(self.right, back.cross(self.right), back));
        Pose::new(self.centre, upright.normalize() * Quat::from_rotation_x(-lean))
    }

    /// Moves to suit the lengths of the arms, and gives the shoulder joints.
    ///
    /// A wrist that seems nearly out of reach more likely means that the shoulder is nearer to it
    /// than was thought. The bar follows as far as it can, and a collar bone gives the rest.
    pub fn reach(&mut self, wrists: [Vec3; 2], size: Proportions) -> [Vec3; 2] {
        let length = size.arm_length();
        let guesses = Side::BOTH.map(|side| self.joint(side, size));
        let within_reach = |joint: Vec3, side: Side, softness: f32| {
            let distance = joint.distance(wrists[side as usize]);
            smooth_min(distance, STRAIGHTEST * length, softness * length)
        };
        let pulled = |joint: Vec3, side: Side, distance: f32, anchor: Vec3, give: f32| {
            let wrist = wrists[side as usize];
            let aim = wrist + (joint - wrist).clamp_length_max(distance);
            anchor + (aim - anchor).clamp_length_max(give * size.scale())
        };

        let wanted = Side::BOTH.map(|side| within_reach(guesses[side as usize], side, 0.1));
        for _ in 0..3 {
            let [left, right] = Side::BOTH.map(|side| {
                let i = side as usize;
                pulled(self.joint(side, size), side, wanted[i], guesses[i], CHEST_GIVE)
            });
            self.centre = left.midpoint(right);
            self.right = (right - left).normalize_or(self.right);
        }
        Side::BOTH.map(|side| {
            let joint = self.joint(side, size);
            pulled(joint, side, within_reach(joint, side, 0.015), joint, COLLAR_GIVE)
        })
    }
}

/// One hand's features, as a right hand in the heading's space. Each is near 0 at ease.
fn hand_features(
    side: Side,
    stance: &Stance,
    size: Proportions,
    wrist: Pose,
    forearm: Vec3,
) -> [f32; HAND_FEATURES] {
    let local = |vector| side.mirror(stance.heading.conjugate() * vector);
    let offset = local(wrist.position - stance.neck) / size.arm_length();
    let offset = offset.clamp_length_max(1.6);
    let forearm = 0.45 * local(wrist.orientation * side.mirror(forearm));
    let elbow = offset + forearm - Vec3::new(0.45, -0.5, 0.0);
    let back = 0.3 * local(wrist.orientation * Vec3::Y);
    let far = offset.length() - 0.9;
    [elbow.x, elbow.y, elbow.z, forearm.x, forearm.y, forearm.z, back.x, back.y, back.z, far]
}

fn weighted<const N: usize>(rows: &[[f32; N]], features: impl Iterator<Item = f32>) -> [f32; N] {
    let add = |sums: [f32; N], (row, feature): (&[f32; N], f32)| {
        std::array::from_fn(|i| sums[i] + row[i] * feature)
    };
    rows.iter().zip(features).fold([0.0; N], add)
}

/// The quadratic smooth minimum, which is exact once `value` is `band` or more from `limit`.
fn smooth_min(value: f32, limit: f32, band: f32) -> f32 {
    let overlap = (band - (value - limit).abs()).max(0.0);
    value.min(limit) - overlap * overlap / (4.0 * band)
}
