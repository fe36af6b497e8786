//! Inverse kinematics, against motion capture.

use crate::mocap_clips::{self, joints, play};
use lissom::avatar::Body;
use std::path::Path;

pub fn are_found_without_pops(corpus: &Path) {
    let (mut total, mut count) = (0.0, 0);
    for clip in mocap_clips::corpus(&corpus.join("mocap")).unwrap() {
        let skeletons: Vec<_> = play(Body::measured(clip.size), &clip.frames).collect();
        let mut last = None;
        for (skeleton, frame) in skeletons.iter().zip(&clip.frames) {
            let place = format!("{} at {} s", clip.name, frame.time);
            let (found, size) = (joints(skeleton), skeleton.proportions);
            assert!(
                skeleton.hips.is_finite() && skeleton.chest.orientation.is_normalized(),
                "{place}"
            );
            let misses = [2, 3].map(|i| found[i] - frame.truth[i]);
            for (i, hand) in frame.presence.hands.iter().enumerate() {
                let (arm, wrist) = (skeleton.arms[i], skeleton.arms[i].wrist.position);
                assert!(
                    (arm.elbow.distance(arm.shoulder) - size.upper_arm()).abs() < 1e-5,
                    "{place}"
                );
                assert!((arm.elbow.distance(wrist) - size.forearm()).abs() < 1e-5, "{place}");
                let short = wrist.distance(hand.unwrap().wrist.position);
                assert!(short < 1e-4, "{place}: the arm is {short} m short");
                let jump = misses[i].distance(last.unwrap_or(misses)[i]);
                assert!(jump < 0.1, "{place}: the elbow moved {jump} m that the real one did not");
                (total, count) = (total + misses[i].length(), count + 1);
            }
            last = Some(misses);
        }
    }
    let mean = total / count as f32;
    assert!(count > 10_000 && mean < 0.04, "{mean} m over {count} elbows");
}
