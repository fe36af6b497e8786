//! Fits the upper body's weights to motion capture, and measures them on people left out of the fit.
//!
//!     cargo run --release --example mocap_fit -- FOLDER [src/avatar/fitted.in]
//!
//! It runs the shipped solver, so what is fitted is what is used.

mod mocap_clips;

use anyhow::{Context, Result, ensure};
use lissom::avatar::{Body, Side, Weights};
use lissom::glam::{Quat, Vec3};
use mocap_clips::{Clip, joints, play};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// How hard the weights are drawn back to the unfitted ones, in metres of error per square unit.
const RIDGE: f64 = 0.0005;
/// How much each shoulder's and elbow's error counts.
const IMPORTANCE: [f32; 4] = [0.2, 0.2, 0.5, 0.5];
const STEPS: usize = 10;
/// Frames this close together say much the same.
const STRIDE: usize = 3;

const CREDIT: &str = "\
// Written by examples/mocap_fit.rs, from the CMU Graphics Lab Motion Capture Database.
// The data used in this project was obtained from mocap.cs.cmu.edu.
// The database was created with funding from NSF EIA-0196217.
";

fn main() -> Result<()> {
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let clips = mocap_clips::corpus(&args.next().context("usage: mocap_fit FOLDER [WEIGHTS]")?)?;
    let subjects: BTreeSet<u32> = clips.iter().map(|clip| clip.subject).collect();
    ensure!(subjects.len() > 1, "the clips must be of two people or more, to leave one out");

    println!("Mean error in cm, each subject left out of the fit in turn");
    println!("subject frames   elbow shoulder  unfitted  fixed hint");
    let mut all = Errors::default();
    for subject in subjects {
        let (own, others): (Vec<_>, Vec<_>) =
            clips.iter().partition(|clip| clip.subject == subject);
        let (weights, mut errors) = (fit(&others), Errors::default());
        for clip in own {
            errors.add(clip, weights);
            all.add(clip, weights);
        }
        errors.print(&subject.to_string());
    }
    all.print("all");

    let mut weights = fit(&clips.iter().collect::<Vec<_>>());
    weights.numbers().iter_mut().for_each(|weight| *weight = (*weight * 1e3).round() / 1e3 + 0.0);
    let mut errors = Errors::default();
    clips.iter().for_each(|clip| errors.add(clip, weights));
    println!("With nobody left out, and {} weights", weights.numbers().len());
    errors.print("all");
    if let Some(path) = args.next() {
        let source = format!("{weights:?}").replace("], ", "],\n    ");
        std::fs::write(path, format!("{CREDIT}{source}\n"))?;
    }
    Ok(())
}

/// Sums of distances from the truth, beside those of two simpler solvers.
#[derive(Default)]
struct Errors {
    frames: usize,
    elbow: f32,
    shoulder: f32,
    unfitted: f32,
    fixed_hint: f32,
}

impl Errors {
    fn add(&mut self, clip: &Clip, weights: Weights) {
        let pair = |misses: &[Vec3]| (misses[0].length() + misses[1].length()) / 2.0;
        self.frames += clip.frames.len();
        for miss in misses(clip, weights) {
            self.shoulder += pair(&miss[..2]);
            self.elbow += pair(&miss[2..]);
        }
        self.unfitted +=
            misses(clip, Weights::unfitted()).map(|miss| pair(&miss[2..])).sum::<f32>();
        self.fixed_hint += fixed_hint_misses(clip).map(|miss| pair(&miss)).sum::<f32>();
    }

    fn print(&self, name: &str) {
        let [elbow, shoulder, unfitted, fixed] =
            [self.elbow, self.shoulder, self.unfitted, self.fixed_hint]
                .map(|sum| 100.0 * sum / self.frames as f32);
        println!(
            "{name:>7} {:6} {elbow:7.2} {shoulder:8.2} {unfitted:9.2} {fixed:11.2}",
            self.frames
        );
    }
}

fn misses(clip: &Clip, weights: Weights) -> impl Iterator<Item = [Vec3; 4]> {
    let skeletons = play(Body::measured(clip.size).with_weights(weights), &clip.frames);
    skeletons.zip(&clip.frames).map(|(skeleton, frame)| {
        let joints = joints(&skeleton);
        std::array::from_fn(|i| joints[i] - frame.truth[i])
    })
}

/// The usual first attempt: shoulders at a fixed offset from the eyes, and a fixed hint.
fn fixed_hint_misses(clip: &Clip) -> impl Iterator<Item = [Vec3; 2]> {
    clip.frames.iter().map(|frame| {
        let (head, size) = (frame.presence.head, clip.size);
        let right = head.orientation * Vec3::X;
        let facing = Quat::from_rotation_y((-right.z).atan2(right.x));
        Side::BOTH.map(|side| {
            let offset = Vec3::new(side.sign() * size.shoulder_width() / 2.0, -0.2, 0.12);
            let wrist = frame.presence.hands[side as usize].unwrap_or_default().wrist.position;
            let hint = facing * Vec3::new(0.6 * side.sign(), -1.0, 0.6);
            let reach = size.arm().reach(head.position + facing * offset, wrist, hint);
            reach.joint - frame.truth[2 + side as usize]
        })
    })
}

/// Gauss-Newton on the mean distance, by reweighted least squares and numerical derivatives.
fn fit(clips: &[&Clip]) -> Weights {
    let thin = |clip: &&Clip| Clip {
        frames: clip.frames.iter().step_by(STRIDE).copied().collect(),
        ..Clip::clone(clip)
    };
    let clips: Vec<Clip> = clips.iter().map(thin).collect();
    let all_misses = |weights| -> Vec<Vec3> {
        clips.iter().flat_map(|clip| misses(clip, weights)).flatten().collect()
    };
    let shares = shares(&clips);

    let (mut start, mut weights) = (Weights::unfitted(), Weights::unfitted());
    for _ in 0..STEPS {
        let now = all_misses(weights);
        let scale = |(miss, share): (&Vec3, &f32)| (share / miss.length().hypot(0.02)).sqrt();
        let scales: Vec<f32> = now.iter().zip(&shares).map(scale).collect();
        let slope = |i: usize| -> Vec<Vec3> {
            let mut nudged = weights;
            nudged.numbers()[i] += 0.002;
            let change = all_misses(nudged).into_iter().zip(&now).map(|(then, now)| then - now);
            // An elbow that is about to swing round has a slope that says nothing of the whole.
            change
                .zip(&scales)
                .map(|(by, scale)| (by / 0.002).clamp_length_max(1.0) * scale)
                .collect()
        };
        let slopes: Vec<Vec<Vec3>> = (0..start.numbers().len()).map(slope).collect();
        let scaled: Vec<Vec3> = now.iter().zip(&scales).map(|(miss, scale)| miss * scale).collect();

        let mut equations = Vec::new();
        for (i, slope) in slopes.iter().enumerate() {
            let mut row: Vec<f64> =
                slopes.iter().chain([&scaled]).map(|other| dot(slope, other)).collect();
            row[i] += RIDGE;
            row[slopes.len()] += RIDGE * f64::from(weights.numbers()[i] - start.numbers()[i]);
            equations.push(row);
        }
        for (weight, step) in weights.numbers().iter_mut().zip(solve(equations)) {
            *weight -= 0.8 * step as f32;
        }
    }
    weights
}

/// What each joint of each frame counts for. A person counts by the root of their frames, so that
/// the fit is not to the two who were recorded longest.
fn shares(clips: &[Clip]) -> Vec<f32> {
    let share = |clip: &Clip| {
        let own = clips.iter().filter(|other| other.subject == clip.subject);
        (own.map(|clip| clip.frames.len()).sum::<usize>() as f32).powf(-0.5)
    };
    let total: f32 = clips.iter().map(|clip| share(clip) * clip.frames.len() as f32).sum();
    let frames = clips.iter().flat_map(|clip| vec![share(clip) / total; clip.frames.len()]);
    frames.flat_map(|share| IMPORTANCE.map(|joint| joint * share)).collect()
}

fn dot(a: &[Vec3], b: &[Vec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.dot(*b))).sum()
}

/// Gauss-Jordan elimination, which needs no pivoting as the matrix is positive definite.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for i in 0..rows.len() {
        let pivot: Vec<f64> = rows[i].iter().map(|cell| cell / rows[i][i]).collect();
        for row in &mut rows {
            let factor = row[i];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        rows[i] = pivot;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}
