//! Simpler ways to place an elbow, to measure the solver against.

use crate::mocap_clips::{Clip, Frame};
use lissom::avatar::{Pose, Side};
use lissom::glam::{DVec3, Quat, Vec3};

/// The head's position, turned only about the vertical.
fn level_head(frame: &Frame) -> Pose {
    let right = frame.presence.head.orientation * Vec3::X;
    Pose::new(frame.presence.head.position, Quat::from_rotation_y((-right.z).atan2(right.x)))
}

/// The usual first attempt: shoulders at a fixed offset from the eyes, and a fixed hint.
pub fn fixed_hint_misses(clip: &Clip) -> impl Iterator<Item = [Vec3; 2]> {
    clip.frames.iter().map(|frame| {
        let (head, size) = (level_head(frame), clip.size);
        Side::BOTH.map(|side| {
            let offset = Vec3::new(side.sign() * size.shoulder_width() / 2.0, -0.2, 0.12);
            let wrist = frame.presence.hands[side as usize].unwrap_or_default().wrist.position;
            let hint = head.orientation * Vec3::new(0.6 * side.sign(), -1.0, 0.6);
            size.arm().reach(head.point(offset), wrist, hint).joint - frame.truth[2 + side as usize]
        })
    })
}

/// A linear map from one frame's head and wrists straight to the elbow. It keeps no bone's length.
pub struct Ridge(Vec<DVec3>);

impl Ridge {
    const PENALTY: f64 = 1e-3;

    pub fn fit(clips: &[&Clip]) -> Self {
        let frames = clips.iter().flat_map(|clip| &clip.frames);
        let cases: Vec<_> =
            frames.flat_map(|frame| Side::BOTH.map(|side| case(frame, side))).collect();
        let mean =
            |term: &dyn Fn(&Case) -> f64| cases.iter().map(term).sum::<f64>() / cases.len() as f64;
        let count = cases[0].cues.len();
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let equation = |i: usize| {
                let mut row: Vec<f64> =
                    (0..count).map(|j| mean(&|it| it.cues[i] * it.cues[j])).collect();
                row[i] += Self::PENALTY;
                row.push(mean(&|it| it.cues[i] * it.elbow[axis]));
                row
            };
            crate::solve((0..count).map(equation).collect())
        });
        Self((0..count).map(|i| DVec3::new(x[i], y[i], z[i])).collect())
    }

    pub fn misses(&self, clip: &Clip) -> impl Iterator<Item = [Vec3; 2]> {
        clip.frames.iter().map(|frame| {
            Side::BOTH.map(|side| {
                let Case { cues, elbow } = case(frame, side);
                let guess: DVec3 = self.0.iter().zip(cues).map(|(weight, cue)| weight * cue).sum();
                (guess - elbow).as_vec3()
            })
        })
    }
}

/// One arm in one frame, as a right arm seen from the level head.
struct Case {
    cues: Vec<f64>,
    elbow: DVec3,
}

fn case(frame: &Frame, side: Side) -> Case {
    let (inwards, mirror) = (level_head(frame).inverse(), Vec3::new(side.sign(), 1.0, 1.0));
    let wrist = |index: usize| inwards * frame.presence.hands[index].unwrap_or_default().wrist;
    let (own, other) = (wrist(side as usize), wrist(1 - side as usize));
    let crown = (inwards * frame.presence.head).orientation * Vec3::Y;
    let vectors = [own.position, own.forward(), own.orientation * Vec3::Y, other.position, crown];
    let cues = vectors.into_iter().flat_map(|vector| (vector * mirror).as_dvec3().to_array());
    let elbow = inwards.point(frame.truth[2 + side as usize]) * mirror;
    Case { cues: cues.chain([1.0]).collect(), elbow: elbow.as_dvec3() }
}
