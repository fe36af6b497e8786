//! The time to solve one upper body, beside that of its two exact limbs alone.

use lissom::avatar::{Body, Hand, Pose, Presence, Proportions, Side};
use lissom::glam::{Quat, Vec3};
use std::{hint::black_box, time::Instant};

const RATE: f32 = 90.0;

/// Someone who looks about and waves both hands, now and then out of reach.
fn waving(frame: usize) -> Presence {
    let time = frame as f32 / RATE;
    let wander = |phase: f32| (Vec3::new(1.3, 1.7, 2.3) * time + phase).sin();
    let pose = |middle: Vec3, room: f32, phase: f32| {
        Pose::new(middle + room * wander(phase), Quat::from_scaled_axis(0.6 * wander(phase + 1.0)))
    };
    let hands = Side::BOTH.map(|side| {
        let wrist = pose(Vec3::new(0.3 * side.sign(), 1.2, -0.2), 0.25, 2.0 * side.sign());
        Some(Hand::at(wrist))
    });
    Presence::new(pose(Vec3::Y * 1.55, 0.1, 0.0), hands)
}

/// The median over many passes, in microseconds a frame.
fn time(frames: &[Presence], mut work: impl FnMut(&Presence)) -> f64 {
    let mut passes = [(); 201].map(|()| {
        let start = Instant::now();
        frames.iter().for_each(|presence| work(black_box(presence)));
        start.elapsed().as_secs_f64() * 1e6 / frames.len() as f64
    });
    passes.sort_by(f64::total_cmp);
    passes[passes.len() / 2]
}

fn main() {
    let frames: Vec<Presence> = (0..900).map(waving).collect();
    let (mut body, arm) = (Body::new(), Proportions::default().arm());
    let whole = time(&frames, |presence| _ = black_box(body.solve(presence, 1.0 / RATE)));
    let limbs = time(&frames, |presence| {
        for hand in presence.hands.iter().flatten() {
            black_box(arm.reach(presence.head.position, hand.wrist.position, Vec3::NEG_Y));
        }
    });
    println!("an upper body: {whole:.2} µs, {:.1} times its two limbs alone", whole / limbs);
}
