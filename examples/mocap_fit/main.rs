//! Fits the upper body's weights to motion capture, and measures them on people left out of the fit.
//!
//!     cargo run --release --example mocap_fit -- FOLDER [src/avatar/fitted.in]
//!
//! It runs the shipped solver, so what is fitted is what is used.

mod baselines;
#[path = "../mocap_clips/mod.rs"]
mod mocap_clips;

use anyhow::{Context, Result, ensure};
use baselines::Ridge;
use lissom::avatar::{Body, Proportions, Weights};
use lissom::glam::Vec3;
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
// Written by examples/mocap_fit, from the CMU Graphics Lab Motion Capture Database.
// The data used in this project was obtained from mocap.cs.cmu.edu.
// The database was created with funding from NSF EIA-0196217.
";

fn main() -> Result<()> {
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let clips = mocap_clips::corpus(&args.next().context("usage: mocap_fit FOLDER [WEIGHTS]")?)?;
    let subjects: BTreeSet<u32> = clips.iter().map(|clip| clip.subject).collect();
    ensure!(subjects.len() > 1, "the clips must be of two people or more, to leave one out");

    println!("Mean error in cm, each subject left out of the fit in turn");
    println!("subject frames{}", COLUMNS.map(|name| format!("{name:>11}")).concat());
    let mut all = Errors::default();
    for subject in subjects {
        let (own, others): (Vec<_>, Vec<_>) =
            clips.iter().partition(|clip| clip.subject == subject);
        let (weights, ridge, mut errors) = (fit(&others), Ridge::fit(&others), Errors::default());
        for clip in own {
            errors.add(clip, weights, &ridge);
            all.add(clip, weights, &ridge);
        }
        errors.print(&subject.to_string());
    }
    all.print("all");

    let everyone: Vec<_> = clips.iter().collect();
    let (mut weights, ridge) = (fit(&everyone), Ridge::fit(&everyone));
    weights.numbers().iter_mut().for_each(|weight| *weight = (*weight * 1e3).round() / 1e3 + 0.0);
    let mut errors = Errors::default();
    clips.iter().for_each(|clip| errors.add(clip, weights, &ridge));
    println!("With nobody left out, and {} weights", weights.numbers().len());
    errors.print("all");
    if let Some(path) = args.next() {
        let source = format!("{weights:?}").replace("], ", "],\n    ");
        std::fs::write(path, format!("{CREDIT}{source}\n"))?;
    }
    Ok(())
}

/// The columns of the table. The first three are the shipped solver's; "by height" knows only the
/// eye height, as a headset does.
const COLUMNS: [&str; 6] = ["elbow", "shoulder", "by height", "ridge", "unfitted", "fixed hint"];

/// Sums of distances from the truth, for each of the [`COLUMNS`].
#[derive(Default)]
struct Errors {
    frames: usize,
    sums: [f32; 6],
}

impl Errors {
    fn add(&mut self, clip: &Clip, weights: Weights, ridge: &Ridge) {
        let elbows = |miss: [Vec3; 4]| [miss[2], miss[3]];
        let guessed =
            Clip { size: Proportions::from_eye_height(clip.size.eye_height()), ..clip.clone() };
        let columns: [Vec<[Vec3; 2]>; 6] = [
            misses(clip, weights).map(elbows).collect(),
            misses(clip, weights).map(|miss| [miss[0], miss[1]]).collect(),
            misses(&guessed, weights).map(elbows).collect(),
            ridge.misses(clip).collect(),
            misses(clip, Weights::unfitted()).map(elbows).collect(),
            baselines::fixed_hint_misses(clip).collect(),
        ];
        self.frames += clip.frames.len();
        for (sum, pairs) in self.sums.iter_mut().zip(columns) {
            *sum += pairs.as_flattened().iter().map(|miss| miss.length() / 2.0).sum::<f32>();
        }
    }

    fn print(&self, name: &str) {
        let cells = self.sums.map(|sum| format!("{:11.2}", 100.0 * sum / self.frames as f32));
        println!("{name:>7} {:6}{}", self.frames, cells.concat());
    }
}

fn misses(clip: &Clip, weights: Weights) -> impl Iterator<Item = [Vec3; 4]> {
    let skeletons = play(Body::measured(clip.size).with_weights(weights), &clip.frames);
    skeletons.zip(&clip.frames).map(|(skeleton, frame)| {
        let joints = joints(&skeleton);
        std::array::from_fn(|i| joints[i] - frame.truth[i])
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
