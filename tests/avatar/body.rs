//! An upper body, solved from a head and two wrists.

use lissom::avatar::{Body, Hand, Pose, Presence, Proportions, Side, Skeleton};
use lissom::glam::{Quat, Vec3};

const FRAME: f32 = 1.0 / 90.0;

fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::new(Vec3::new(x, y, z), Quat::IDENTITY)
}

fn person(head: Pose, wrists: [Option<Pose>; 2]) -> Presence {
    let hands = wrists.map(|wrist| wrist.map(Hand::at));
    Presence::new(head, hands)
}

fn standing(wrists: [Option<Pose>; 2]) -> Presence {
    person(at(0.0, 1.6, 0.0), wrists)
}

/// Someone who looks about and waves, differently with each hand.
fn waving(time: f32) -> Presence {
    let wander = |phase: f32| (Vec3::new(1.3, 1.7, 2.3) * time + phase).sin();
    let pose = |middle: Pose, room: f32, phase: f32| {
        let turn = Quat::from_scaled_axis(0.6 * wander(phase + 1.0));
        Pose::new(middle.position + room * wander(phase), turn)
    };
    let wrists = [pose(at(-0.3, 1.2, -0.2), 0.2, 2.0), pose(at(0.3, 1.3, -0.2), 0.2, 4.0)];
    person(pose(at(0.0, 1.55, 0.0), 0.05, 0.0), wrists.map(Some))
}

fn settled(body: &mut Body, presence: Presence, seconds: f32) -> Skeleton {
    (0..(seconds * 10.0) as u32).map(|_| body.solve(&presence, 0.1)).last().unwrap()
}

fn points(skeleton: &Skeleton) -> [Vec3; 6] {
    let [left, right] = skeleton.arms.map(|arm| [arm.shoulder, arm.elbow, arm.wrist.position]);
    [left[0], left[1], left[2], right[0], right[1], right[2]]
}

fn furthest(a: [Vec3; 6], b: [Vec3; 6]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
}

pub fn assert_bones(skeleton: &Skeleton) {
    let size = skeleton.proportions;
    assert!(
        skeleton.hips.is_finite() && skeleton.chest.orientation.is_normalized(),
        "{skeleton:?}"
    );
    for arm in skeleton.arms {
        assert!((arm.elbow.distance(arm.shoulder) - size.upper_arm()).abs() < 1e-5, "{arm:?}");
        assert!((arm.elbow.distance(arm.wrist.position) - size.forearm()).abs() < 1e-5, "{arm:?}");
    }
}

#[test]
fn a_wrist_swept_in_millimetres_never_makes_the_elbow_jump() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut direction = || Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize();
    let shoulder = Vec3::new(0.18, 1.39, 0.1);
    for sweep in 0..120 {
        // The first sweeps cross each axis of the chest; the rest go anywhere, and out of reach.
        let axis = Vec3::AXES[sweep % 3] * if sweep % 2 == 0 { 1.0 } else { -1.0 };
        let through = if sweep < 24 { axis } else { direction() };
        let along = through.cross(direction()).normalize();
        let (turn, mut body) = (Quat::from_scaled_axis(2.0 * direction()), Body::new());
        let elapsed = [FRAME, 1.0 / 30.0][sweep / 6 % 2];
        let mut elbow = |millimetres: i32| {
            let wrist = shoulder + through * 0.4 + along * millimetres as f32 * 0.001;
            let skeleton = body.solve(&standing([None, Some(Pose::new(wrist, turn))]), elapsed);
            assert_bones(&skeleton);
            skeleton.arms[1].elbow
        };
        let mut last = elbow(-200);
        for millimetres in -199..600 {
            let now = elbow(millimetres);
            assert!(now.distance(last) < 0.01, "sweep {sweep} at {millimetres}: {last} to {now}");
            last = now;
        }
    }
}

#[test]
fn wrists_within_reach_are_reached() {
    let mut body = Body::new();
    for frame in 0..900 {
        let presence = waving(frame as f32 * FRAME);
        let skeleton = body.solve(&presence, FRAME);
        for (arm, hand) in skeleton.arms.iter().zip(presence.hands) {
            let wrist = hand.unwrap().wrist;
            let far = wrist.position.distance(skeleton.neck) > 0.7;
            assert!(far || arm.wrist.position.distance(wrist.position) < 1e-5, "frame {frame}");
            assert!(arm.wrist.orientation.abs_diff_eq(wrist.orientation, 1e-6));
        }
    }
}

#[test]
fn it_is_the_same_turned_moved_or_mirrored() {
    let place = Pose::new(Vec3::new(4.0, 0.0, -7.0), Quat::from_rotation_y(2.9));
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    let mirror = |pose: Pose| {
        let [x, y, z, w] = pose.orientation.to_array();
        Pose::new(pose.position * flip, Quat::from_xyzw(x, -y, -z, w))
    };
    let [mut plain, mut moved, mut mirrored] = [(); 3].map(|()| Body::new());
    for frame in 0..400 {
        let Presence { head, hands, .. } = waving(frame as f32 * FRAME);
        let [left, right] = hands.map(|hand| hand.map(|hand| hand.wrist));
        let expected = points(&plain.solve(&person(head, [left, right]), FRAME));

        let elsewhere = person(place * head, [left, right].map(|wrist| Some(place * wrist?)));
        let found = points(&moved.solve(&elsewhere, FRAME));
        assert!(furthest(found, expected.map(|point| place.point(point))) < 1e-3, "frame {frame}");

        let reflection = person(mirror(head), [right.map(mirror), left.map(mirror)]);
        let mut found = points(&mirrored.solve(&reflection, FRAME)).map(|point| point * flip);
        found.rotate_left(3);
        assert!(furthest(found, expected) < 1e-3, "frame {frame}");
    }
}

#[test]
fn a_teleport_leaves_nothing_behind() {
    let (mut stays, mut leaves, away) = (Body::new(), Body::new(), at(20.0, 0.0, 5.0));
    for frame in 0..200 {
        let here = waving(frame as f32 * FRAME);
        let wrists =
            here.hands.map(|hand| Some(hand?.wrist).filter(|_| !(90..130).contains(&frame)));
        let shift = if frame < 100 { Pose::IDENTITY } else { away };
        let there = person(shift * here.head, wrists.map(|wrist| Some(shift * wrist?)));
        let expected = points(&stays.solve(&person(here.head, wrists), FRAME));
        let found = points(&leaves.solve(&there, FRAME)).map(|point| point - shift.position);
        assert!(furthest(found, expected) < 1e-3, "frame {frame}");
    }
}

#[test]
fn the_frame_rate_hardly_matters() {
    let (mut slow, mut fast, mut total) = (Body::new(), Body::new(), 0.0);
    for frame in 0..1200 {
        let presence = waving(frame as f32 / 120.0);
        let often = points(&fast.solve(&presence, 1.0 / 120.0));
        if frame % 4 == 0 {
            total += furthest(often, points(&slow.solve(&presence, 1.0 / 30.0)));
        }
    }
    assert!(total / 300.0 < 0.005, "{} m apart on average", total / 300.0);
}

#[test]
fn arms_without_hands_hang_by_the_sides() {
    for pitch in [0.0, -1.2, 1.0] {
        let head = Pose::new(Vec3::Y * 1.6, Quat::from_rotation_x(pitch));
        let skeleton = Body::new().solve(&person(head, [None, None]), FRAME);
        assert_bones(&skeleton);
        for (side, arm) in Side::BOTH.into_iter().zip(skeleton.arms) {
            let wrist = arm.wrist.position - arm.shoulder;
            assert!(wrist.y < -0.5 && wrist.x * side.sign() > 0.03, "{wrist}");
            assert!(arm.elbow.z > arm.shoulder.midpoint(arm.wrist.position).z, "it bends forward");
            assert!(arm.wrist.forward().y < -0.9, "the fingers point down");
        }
    }
}

#[test]
fn a_hand_that_is_lost_and_found_elsewhere_moves_there_smoothly() {
    for lost_frames in [1, 20, 200] {
        let (mut body, goal) = (Body::new(), at(0.3, 1.1, -0.3));
        let mut last = points(&body.solve(&standing([None, Some(at(0.25, 1.85, 0.0))]), FRAME));
        for frame in 0..lost_frames + 30 {
            let wrist = (frame >= lost_frames).then_some(goal);
            let now = points(&body.solve(&standing([None, wrist]), FRAME));
            assert!(furthest(now, last) < 0.07, "frame {frame} of {lost_frames}");
            last = now;
        }
        assert!(last[5].distance(goal.position) < 1e-5);
    }
}

#[test]
fn sitting_is_told_from_bending() {
    let lean =
        |skeleton: Skeleton| (skeleton.chest.position - skeleton.hips).angle_between(Vec3::Y);
    let low = |pitch| person(Pose::new(Vec3::Y * 1.15, Quat::from_rotation_x(pitch)), [None, None]);
    let mut body = Body::new();
    assert!(lean(settled(&mut body, standing([None, None]), 1.0)) < 0.02);
    let bent = settled(&mut body, low(-1.1), 1.0);
    assert!(lean(bent) > 0.6 && bent.hips.z > bent.chest.position.z + 0.25, "{bent:?}");

    assert!(lean(settled(&mut body, low(0.0), 20.0)) < 0.02);
    assert!(lean(settled(&mut body, low(-1.1), 1.0)) < 0.15, "seated, looking at the desk");
    assert!(lean(Body::new().solve(&low(-0.3), FRAME)) < 0.15, "seated from the start");
}

#[test]
fn elbows_stay_low_and_out_of_the_chest_for_hands_held_in_front() {
    for (x, y, z) in grid([-0.1, 0.05, 0.2, 0.35], [1.05, 1.2, 1.35], [-0.15, -0.25, -0.35]) {
        for (yaw, pitch, roll) in grid([-0.4, 0.0, 0.7], [-0.3, 0.2, 0.7], [0.0, -1.4, -2.6]) {
            let turn = Quat::from_euler(lissom::glam::EulerRot::YXZ, yaw, pitch, roll);
            let wrist = Pose::new(Vec3::new(x, y, z), turn);
            let skeleton = settled(&mut Body::new(), standing([None, Some(wrist)]), 0.5);
            let elbow = skeleton.chest.inverse().point(skeleton.arms[1].elbow);
            let outside = (elbow.x / 0.15).hypot(elbow.z / 0.11) > 1.0;
            assert!(outside && elbow.y < 0.0, "{elbow} for {x} {y} {z}, {yaw} {pitch} {roll}");
        }
    }
}

fn grid<const N: usize>(a: [f32; N], b: [f32; 3], c: [f32; 3]) -> Vec<(f32, f32, f32)> {
    a.iter().flat_map(|&a| b.iter().flat_map(move |&b| c.map(|c| (a, b, c)))).collect()
}

#[test]
fn nonsense_gives_a_whole_body_and_is_forgotten() {
    let mut random = fastrand::Rng::with_seed(9);
    let odd = [0.0, 0.0, 1.0, -1.0, 0.18, 1.39, 3.0, 1e-20, 1e30, f32::NAN, f32::INFINITY];
    let mut number = || odd[random.usize(..odd.len())];
    let mut body = Body::new();
    for _ in 0..20_000 {
        let [head, left, right] = [(); 3].map(|()| {
            let [x, y, z, rest @ ..] = [(); 7].map(|()| number());
            Pose::new(Vec3::new(x, y, z), Quat::from_array(rest))
        });
        let presence = person(head, [Some(left), Some(right)]).eye_height(number());
        assert_bones(&body.solve(&presence, number()));
    }
    let [after, fresh] = [body, Body::new()].map(|mut body| settled(&mut body, waving(0.0), 600.0));
    assert!(furthest(points(&after), points(&fresh)) < 0.005);
}

#[test]
fn a_body_is_sized_by_its_eye_height_unless_measured() {
    let child = person(at(0.0, 1.2, 0.0), [None, None]).eye_height(1.2);
    let adult = Body::new().solve(&standing([None, None]), FRAME);
    let scaled = points(&adult).map(|point| point * 0.75);
    assert!(furthest(points(&Body::new().solve(&child, FRAME)), scaled) < 1e-4);

    let size = Proportions::new(1.7, 0.42, 0.33, 0.24).unwrap();
    let skeleton = Body::measured(size).solve(&child, FRAME);
    assert_eq!(skeleton.proportions, size);
    assert!((skeleton.arms[0].shoulder.distance(skeleton.arms[1].shoulder) - 0.42).abs() < 1e-3);

    let error = Proportions::new(163.0, 0.42, 0.33, 0.24).unwrap_err().to_string();
    assert_eq!(error, "the eye height is 163, but must be from 0.5 to 2.5 metres");
}
