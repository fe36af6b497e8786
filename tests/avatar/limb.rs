//! Two-bone inverse kinematics.

use lissom::avatar::{Limb, Reach};
use lissom::glam::Vec3;
use serde_json::{Value, from_value};

fn assert_bones(reach: Reach, root: Vec3, upper: f32, lower: f32) {
    assert!((reach.joint.distance(root) - upper).abs() < 1e-6, "{reach:?}");
    assert!((reach.joint.distance(reach.end) - lower).abs() < 1e-6, "{reach:?}");
}

#[test]
fn agrees_with_the_vectors() {
    let file: Value = serde_json::from_str(include_str!("../vectors/two_link_ik.json")).unwrap();
    let cases = file["cases"].as_array().unwrap();
    assert!(cases.len() > 10);
    let point = |value: &Value| from_value::<Vec3>(value.clone()).unwrap();
    let number = |value: &Value| value.as_f64().unwrap() as f32;
    for case in cases {
        let (input, expected, name) = (&case["input"], &case["expected"], &case["name"]);
        let limb = Limb::new(number(&input["upper"]), number(&input["lower"])).unwrap();
        let reach =
            limb.reach(point(&input["shoulder"]), point(&input["target"]), point(&input["hint"]));
        let tolerance = number(&case["tolerance"]["metres"]);
        assert!(reach.joint.distance(point(&expected["elbow"])) <= tolerance, "{name}: {reach:?}");
        assert!(reach.end.distance(point(&expected["wrist"])) <= tolerance, "{name}: {reach:?}");
        assert_eq!(reach.reached, expected["reached"], "{name}");
    }
}

#[test]
fn the_last_bend_carries_the_elbow_through_the_hint_axis() {
    let limb = Limb::new(0.3, 0.25).unwrap();
    let target = |step: i32| Vec3::new(step as f32 * 0.001, -0.4, 0.0);
    let mut last = limb.reach(Vec3::ZERO, target(-200), Vec3::NEG_Y);
    for step in -199..=200 {
        let reach = limb.reach(Vec3::ZERO, target(step), last.bend);
        assert_bones(reach, Vec3::ZERO, 0.3, 0.25);
        assert_bones(limb.reach(Vec3::ZERO, target(step), Vec3::NEG_Y), Vec3::ZERO, 0.3, 0.25);
        assert!(reach.reached && reach.joint.distance(last.joint) < 0.01, "at step {step}");
        last = reach;
    }
}

#[test]
fn bones_keep_their_lengths_at_any_distance() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.f32() - 0.5));
    for power in -12..30 {
        for (upper, lower) in [(0.3, 0.25), (0.25, 0.3), (0.3, 0.3)] {
            let (root, offset) = (vector(), vector() * 10f32.powi(power));
            for hint in [vector(), offset, -offset, Vec3::ZERO] {
                let reach = Limb::new(upper, lower).unwrap().reach(root, root + offset, hint);
                assert_bones(reach, root, upper, lower);
            }
        }
    }
}

#[test]
fn a_bone_needs_a_length() {
    for length in [0.0, -0.3, f32::NAN, f32::INFINITY] {
        assert!(Limb::new(length, 0.3).unwrap_err().to_string().contains("upper bone"));
        assert!(Limb::new(0.3, length).unwrap_err().to_string().contains("lower bone"));
    }
}
