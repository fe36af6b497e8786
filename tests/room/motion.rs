//! Bodies and time: packing, interpolation, the shared clock, and who is sent how often.

use crate::scene::{body, scene};
use crate::sim::{Conditions, Room};
use fastrand::Rng;
use lissom::avatar::{Hand, Pose, Presence};
use lissom::glam::{Quat, Vec3};
use lissom::room::{Packed, Role, limits::TICK};

fn random_body(rng: &mut Rng, reach: f32) -> Presence {
    let mut signed = || rng.f32() * 2.0 - 1.0;
    let mut pose = |centre: Vec3, size: Vec3| {
        let turn = Quat::from_array([(); 4].map(|()| signed())).normalize();
        Pose::new(centre + size * Vec3::from([(); 3].map(|()| signed())), turn)
    };
    let head = pose(Vec3::Y, Vec3::new(reach, 1.0, reach));
    let hands = [(); 2].map(|()| [1.0, 15.0].map(|size| pose(head.position, Vec3::splat(size))));
    let hands = hands.map(|[wrist, target]| {
        let (curls, pointing_at) = ([(); 5].map(|()| rng.f32()), Some(target.position));
        (rng.u8(..4) > 0)
            .then(|| Hand::at(wrist).curls(curls).pointing_at(pointing_at.filter(|_| rng.bool())))
    });
    Presence::new(head, hands).eye_height(1.0 + rng.f32())
}

#[test]
fn a_packed_body_is_within_a_millimetre_and_a_degree_near_or_far() {
    let mut rng = Rng::with_seed(1);
    let close = |a: Pose, b: Pose| {
        a.position.abs_diff_eq(b.position, 0.0008)
            && a.orientation.angle_between(b.orientation).to_degrees() < 0.6
    };
    for reach in [16.0, 1000.0].repeat(2000) {
        let sent = random_body(&mut rng, reach);
        let seen = Packed::new(&sent).unpack(None).unwrap();
        assert!(close(sent.head, seen.head) && (sent.eye_height - seen.eye_height).abs() < 0.0013);
        assert_eq!(sent.hands.map(|hand| hand.is_some()), seen.hands.map(|hand| hand.is_some()));
        for (sent, seen) in sent.hands.iter().flatten().zip(seen.hands.iter().flatten()) {
            assert!(close(sent.wrist, seen.wrist), "{sent:?} became {seen:?}");
            assert!((0..5).all(|finger| (sent.curls[finger] - seen.curls[finger]).abs() < 0.072));
            let [sent, seen] = [sent, seen].map(|hand| hand.pointing_at.unwrap_or(Vec3::MAX));
            assert!(sent.abs_diff_eq(seen, 0.0021));
        }
    }
}

/// Guest 0 walks at 1 m/s in frames of 90 Hz, and guest 1 watches.
struct Walk(Room, f32);

impl Walk {
    fn new() -> Self {
        let mut room = Room::of(2);
        room.frame = TICK / 3;
        Self(room, -15.0)
    }

    /// After `settling` seconds: the mean lag in seconds, and the share of frames that do not move
    /// at about the true speed.
    fn watch(&mut self, conditions: Conditions, settling: usize) -> (f32, f32) {
        let Self(room, x) = self;
        room.conditions = conditions;
        let mut frame = |_| {
            room.guests[0].body = Some(body(*x));
            room.step();
            *x += 1.0 / 90.0;
            let seen = room[1].others().next().unwrap().presence.map(|body| body.head.position.x);
            (*x, seen.unwrap_or(*x))
        };
        let frames = &(0..(settling + 5) * 90).map(&mut frame).collect::<Vec<_>>()[settling * 90..];
        let speeds: Vec<_> = frames.windows(2).map(|pair| (pair[1].1 - pair[0].1) * 90.0).collect();
        assert!(speeds.iter().all(|speed| *speed >= 0.0), "it went backwards: {speeds:?}");
        let uneven = speeds.iter().filter(|speed| !(0.6..1.4).contains(*speed)).count();
        let lag: f32 = frames.iter().map(|(actual, seen)| actual - seen).sum();
        println!("{conditions:?}: {:.3} s behind, {uneven} of 450 frames uneven", lag / 450.0);
        (lag / 450.0, uneven as f32 / 450.0)
    }
}

#[test]
fn motion_is_smooth_between_updates_and_barely_late_on_a_good_network() {
    let (lag, uneven) = Walk::new().watch(Conditions::new(2, 2, 0.0), 10);
    assert!(lag < 0.1 && uneven == 0.0, "{lag} {uneven}");
}

#[test]
fn the_delay_grows_with_jitter_and_loss_and_shrinks_again() {
    let mut walk = Walk::new();
    let (clean, _) = walk.watch(Conditions::CLEAN, 2);
    let (poor, uneven) = walk.watch(Conditions::new(20, 60, 0.05), 3);
    assert!(poor > clean + 0.05 && poor < 0.35 && uneven < 0.02, "{clean} {poor} {uneven}");
    let (lossy, uneven) = walk.watch(Conditions::LOSSY, 5);
    assert!(lossy > poor && lossy < 0.85 && uneven < 0.05, "{lossy} {uneven}");
    let (again, uneven) = walk.watch(Conditions::CLEAN, 20);
    assert!(again < clean + 0.03 && uneven == 0.0, "{clean} {again} {uneven}");
}

#[test]
fn fingers_and_height_arrive_despite_loss_though_most_updates_leave_them_off() {
    let (mut room, mut sent) = (Room::of(2), body(0.0));
    room.conditions = Conditions::new(20, 0, 0.2);
    for curl in [1.0, 0.0, 1.0] {
        sent.hands[1].as_mut().unwrap().curls = [curl; 5];
        room.guests[0].body = Some(sent);
        room.run(1.0);
        for _ in 0..30 {
            room.step();
            let seen = room[1].others().next().unwrap().presence.unwrap();
            assert_eq!(seen.hands.map(|hand| hand.unwrap().curls), [[0.0; 5], [curl; 5]]);
            assert!((seen.eye_height - 1.6).abs() < 1e-3);
        }
    }
}

#[test]
fn updates_come_at_30_hz_whatever_the_frame_rate() {
    for frames_per_second in [30.0, 45.0, 60.0, 72.0, 144.0] {
        let mut room = Room::of(2);
        room.frame = std::time::Duration::from_secs_f64(1.0 / frames_per_second);
        room.guests[0].body = Some(body(0.0));
        room.run(5.0);
        let updates = room[1].others().next().unwrap().updates;
        assert!((146..=152).contains(&updates), "{updates} at {frames_per_second} Hz");
    }
}

#[test]
fn clocks_agree_despite_drift_and_never_go_back() {
    let cases = [(Conditions::new(80, 4, 0.0), 0.005), (Conditions::LOSSY, 0.06)];
    for (seed, (conditions, tolerance)) in (0..).zip(cases.repeat(3)) {
        let mut room = Room::empty(seed, scene(), conditions);
        room.run(7.0);
        let guest = room.invite(Role::Student);
        room.guests[guest].clock_rate = 1.0001;
        room.run(15.0);
        // Long enough for a stamp's 16 bits to wrap.
        for _ in 0..2000 {
            let before = room[guest].time();
            room.step();
            let (error, step) = (room[guest].time() - room.time(), room[guest].time() - before);
            assert!(error.abs() < tolerance && (0.031..0.036).contains(&step), "{error} {step}");
        }
    }
}

#[test]
fn the_clock_of_a_machine_that_slept_is_soon_put_right() {
    let mut room = Room::of(1);
    room.run(20.0);
    room.guests[0].hung = true;
    room.run(2.0);
    room.guests[0].clock_start -= std::time::Duration::from_secs(2);
    room.guests[0].hung = false;
    room.run(2.0);
    assert!((room[0].time() - room.time()).abs() < 0.01);
}

#[test]
fn motion_goes_on_when_its_stamps_wrap() {
    let mut walk = Walk::new();
    walk.0.run(58.0);
    let (lag, uneven) = walk.watch(Conditions::CLEAN, 5);
    assert!(lag < 0.15 && uneven == 0.0, "{lag} {uneven}");
}

/// The updates that the first of a row of people gets in a second from each other, nearest first.
/// The farthest is the teacher.
fn rates(people: usize) -> Vec<u64> {
    let mut room = Room::of(people - 1);
    room.admit(Role::Teacher);
    for (place, guest) in room.guests.iter_mut().enumerate() {
        guest.body = Some(body(place as f32 * 0.2));
    }
    let counts = |room: &Room| -> Vec<_> {
        let from = |guest| room[0].others().find(|person| person.id == room.id(guest)).unwrap();
        (1..people).map(|guest| from(guest).updates).collect()
    };
    room.run(0.7);
    let before = counts(&room);
    (0..30).for_each(|_| room.step());
    counts(&room).iter().zip(before).map(|(after, before)| after - before).collect()
}

#[test]
fn distant_people_update_less_often_only_above_32_and_the_teacher_never_does() {
    assert_eq!(rates(32), [30; 31]);
    assert_eq!(rates(33), [&[30; 13][..], &[15; 18], &[30]].concat());
    assert_eq!(rates(50), [&[30; 13][..], &[15; 24], &[10; 11], &[30]].concat());
}
