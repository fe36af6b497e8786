//! What the joints of a tracked hand say: its wrist, its pinch and the curl of each finger.

use crate::avatar::Pose;
use glam::Vec3;

/// The wrist, and then each finger from its metacarpal to its tip. That is WebXR's order, and
/// OpenXR's once its palm is left out. Both have −Z along the bone and +Y out of the back of the hand.
pub(crate) const JOINT_COUNT: usize = 25;
const WRIST: usize = 0;
const THUMB_TIP: usize = 4;
const INDEX_PROXIMAL: usize = 6;
const INDEX_TIP: usize = 9;

/// The gap between the fingertips' skins, in metres, of a full pinch and of none.
const PINCHED: f32 = 0.005;
const OPEN: f32 = 0.04;

/// From the thumb to the little finger: the first joint, the tip, and the radians that the bones
/// between them turn through in a fist.
const FINGERS: [(usize, usize, f32); 5] =
    [(1, THUMB_TIP, 1.6), (5, INDEX_TIP, 3.9), (10, 14, 3.9), (15, 19, 3.9), (20, 24, 3.9)];

/// A hand whose every joint has a usable pose.
pub(crate) struct Joints {
    poses: [Pose; JOINT_COUNT],
    /// The radii of the tips of the thumb and the index finger, added up.
    tip_flesh: f32,
}

impl Joints {
    /// `joint` gives the pose and the radius of each. A missing one leaves the hand untracked.
    pub fn new(joint: impl Fn(usize) -> Option<(Pose, f32)>) -> Option<Self> {
        let mut poses = [Pose::IDENTITY; JOINT_COUNT];
        for (index, pose) in poses.iter_mut().enumerate() {
            *pose = joint(index)?.0;
        }
        let tip_flesh = joint(THUMB_TIP)?.1 + joint(INDEX_TIP)?.1;
        tip_flesh.is_finite().then_some(Self { poses, tip_flesh })
    }

    pub fn wrist(&self) -> Pose {
        self.poses[WRIST]
    }

    /// The knuckle of the index finger, which stays still in a pinch and so is good to aim with.
    pub fn knuckle(&self) -> Vec3 {
        self.at(INDEX_PROXIMAL)
    }

    /// Of the index finger.
    pub fn fingertip(&self) -> Vec3 {
        self.at(INDEX_TIP)
    }

    /// Between the tips of the thumb and the index finger.
    pub fn pinch_point(&self) -> Vec3 {
        self.at(THUMB_TIP).midpoint(self.at(INDEX_TIP))
    }

    /// From 0, open, to 1, touching.
    pub fn pinch(&self) -> f32 {
        let apart = self.at(THUMB_TIP).distance(self.at(INDEX_TIP));
        ((OPEN - (apart - self.tip_flesh)) / (OPEN - PINCHED)).clamp(0.0, 1.0)
    }

    /// From 0, straight, to 1, in a fist.
    pub fn curls(&self) -> [f32; 5] {
        FINGERS.map(|(first, tip, fist)| {
            let turns = self.poses[first..=tip].windows(3).filter_map(|three| {
                let before = (three[1].position - three[0].position).try_normalize()?;
                let after = (three[2].position - three[1].position).try_normalize()?;
                Some(before.angle_between(after))
            });
            (turns.sum::<f32>() / fist).min(1.0)
        })
    }

    fn at(&self, joint: usize) -> Vec3 {
        self.poses[joint].position
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use glam::Quat;

    /// A hand at `wrist` whose fingers, of 3 cm bones, bend by `bend` radians at each joint. If
    /// `gap` is given, the thumb's tip is that far from the skin of the index finger's.
    pub fn posed(wrist: Vec3, bend: f32, gap: Option<f32>) -> Joints {
        const RADIUS: f32 = 0.008;
        let mut at = [wrist; JOINT_COUNT];
        for (finger, (first, tip, _)) in FINGERS.into_iter().enumerate() {
            at[first] = wrist + Vec3::new(0.04 * finger as f32 - 0.08, 0.0, -0.02);
            for (bone, joint) in (first..tip).enumerate() {
                let along = Quat::from_rotation_x(-bend * bone as f32) * Vec3::NEG_Z;
                at[joint + 1] = at[joint] + 0.03 * along;
            }
        }
        if let Some(gap) = gap {
            let index_tip = at[INDEX_TIP];
            at[THUMB_TIP] = index_tip - Vec3::X * (gap + 2.0 * RADIUS);
        }
        Joints::new(|joint| Some((Pose::new(at[joint], Quat::IDENTITY), RADIUS))).unwrap()
    }

    #[test]
    fn a_pinch_grows_as_the_skins_of_the_fingertips_meet() {
        let pinch = |gap| posed(Vec3::ONE, 0.5, Some(gap)).pinch();
        assert_eq!([pinch(0.08), pinch(0.0)], [0.0, 1.0]);
        assert!((pinch(0.0225) - 0.5).abs() < 1e-3);
    }

    #[test]
    fn curls_run_from_a_flat_hand_to_a_fist() {
        let curls = |bend| posed(Vec3::ZERO, bend, None).curls();
        assert!(curls(0.0).iter().all(|&curl| curl < 0.01));
        assert!((curls(0.65)[2] - 0.5).abs() < 0.01);
        assert_eq!(curls(1.4), [1.0; 5]);
    }

    #[test]
    fn one_bad_joint_makes_the_hand_untracked() {
        assert!(Joints::new(|joint| (joint != 12).then_some((Pose::IDENTITY, 0.01))).is_none());
        assert!(Joints::new(|_| Some((Pose::IDENTITY, f32::NAN))).is_none());
    }
}
