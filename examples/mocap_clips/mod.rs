//! Reading motion-capture clips, for the programs and tests that measure the upper body.
#![allow(dead_code, reason = "each program that includes this file uses a part of it")]

use anyhow::{Context, Result, anyhow, bail, ensure};
use lissom::avatar::{Body, Hand, Pose, Presence, Proportions, Skeleton};
use lissom::glam::{Quat, Vec3};
use std::{io, path::Path};

/// The time, and seven numbers for each of the head and the wrists.
pub const INPUTS: usize = 22;
/// What a headset cannot see, in the order of the columns after the inputs.
pub const JOINTS: [&str; 4] = ["lshoulder", "rshoulder", "lelbow", "relbow"];

/// One row of a clip.
#[derive(Clone, Copy)]
pub struct Frame {
    pub time: f64,
    pub presence: Presence,
    /// The true [`JOINTS`], if they were read.
    pub truth: [Vec3; 4],
}

/// The name of every column.
pub fn columns() -> Vec<String> {
    let poses = ["head", "lwrist", "rwrist"].into_iter().flat_map(|pose| {
        ["x", "y", "z", "qx", "qy", "qz", "qw"].map(|part| format!("{pose}_{part}"))
    });
    let joints =
        JOINTS.iter().flat_map(|joint| ["x", "y", "z"].map(|axis| format!("{joint}_{axis}")));
    ["t".to_owned()].into_iter().chain(poses).chain(joints).collect()
}

/// The frames of a clip, from its first `count` columns alone. The header may be left out.
pub fn read(path: &Path, count: usize) -> Result<Vec<Frame>> {
    let (file, names) = (path.display(), &columns()[..count]);
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {file}"))?;
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All);

    let (mut frames, mut rows) = (Vec::new(), 0);
    for record in reader.from_reader(text.as_bytes()).into_records() {
        let record = record.with_context(|| file.to_string())?;
        let cells: Vec<&str> = record.iter().take(count).collect();
        if cells.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        rows += 1;
        let line = || {
            // A record's place is where the last one ended, before any blank lines.
            let start = record.position().map_or(0, |place| place.byte() as usize);
            let rest = text[start..].trim_start_matches(['\r', '\n']);
            format!("{file}:{}", 1 + text[..text.len() - rest.len()].matches('\n').count())
        };
        let found = cells.len();
        ensure!(
            found == count,
            "{}: found {found} columns, but a row needs {count}, with commas between",
            line()
        );
        if rows == 1 && cells[0].parse::<f64>().is_err() {
            check_header(&cells, names).with_context(line)?;
        } else {
            frames.push(frame(&cells, names).with_context(line)?);
        }
    }
    ensure!(rows > 0, "{file} is empty; it needs a header and a row for each frame");
    Ok(frames)
}

fn check_header(cells: &[&str], names: &[String]) -> Result<()> {
    for (index, (cell, name)) in cells.iter().zip(names).enumerate() {
        ensure!(
            cell.eq_ignore_ascii_case(name),
            "column {} is `{cell}`, but must be `{name}`",
            index + 1
        );
    }
    Ok(())
}

fn frame(cells: &[&str], names: &[String]) -> Result<Frame> {
    let number = |i: usize| match cells[i].parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        _ => bail!("`{}` is `{}`, but must be a finite number", names[i], cells[i].escape_debug()),
    };
    let point =
        |i| anyhow::Ok(Vec3::new(number(i)? as f32, number(i + 1)? as f32, number(i + 2)? as f32));
    let pose = |i: usize| {
        let (position, turn) = (point(i)?, point(i + 3)?.extend(number(i + 6)? as f32));
        let turn = turn.try_normalize().ok_or_else(|| {
            anyhow!(
                "`{}` to `{}` have no length, so they are no rotation",
                names[i + 3],
                names[i + 6]
            )
        })?;
        anyhow::Ok(Pose::new(position, Quat::from_vec4(turn)))
    };
    let hand = |i: usize| {
        let unknown = |cell: &&str| cell.is_empty() || cell.eq_ignore_ascii_case("nan");
        let tracked = !cells[i..i + 3].iter().all(unknown);
        tracked.then(|| pose(i).map(Hand::at)).transpose()
    };

    let (time, head) = (number(0)?, pose(1)?);
    let presence = Presence::new(head, [hand(8)?, hand(15)?]);
    let mut truth = [Vec3::ZERO; 4];
    for (joint, first) in truth.iter_mut().zip((INPUTS..cells.len()).step_by(3)) {
        *joint = point(first)?;
    }
    Ok(Frame { time, presence, truth })
}

/// The body at each frame. Where the time goes back, a new take begins.
pub fn play(fresh: Body, frames: &[Frame]) -> impl Iterator<Item = Skeleton> {
    let (mut body, mut last) = (fresh.clone(), f64::NEG_INFINITY);
    frames.iter().map(move |frame| {
        let elapsed = frame.time - std::mem::replace(&mut last, frame.time);
        if elapsed < 0.0 {
            body = fresh.clone();
        }
        body.solve(&frame.presence, elapsed as f32)
    })
}

/// The [`JOINTS`] of a skeleton.
pub fn joints(skeleton: &Skeleton) -> [Vec3; 4] {
    let [left, right] = skeleton.arms;
    [left.shoulder, right.shoulder, left.elbow, right.elbow]
}

/// Writes a header, and then the [`JOINTS`] at each frame.
pub fn write(mut out: impl io::Write, body: Body, frames: &[Frame]) -> io::Result<()> {
    writeln!(out, "{}", columns()[INPUTS..].join(","))?;
    for skeleton in play(body, frames) {
        let cell = |joint: Vec3| format!("{:.6},{:.6},{:.6}", joint.x, joint.y, joint.z);
        writeln!(out, "{}", joints(&skeleton).map(cell).join(","))?;
    }
    out.flush()
}

/// A recording of one person, with the truth.
#[derive(Clone)]
pub struct Clip {
    pub name: String,
    pub subject: u32,
    pub size: Proportions,
    pub frames: Vec<Frame>,
}

/// Every clip that `index.json` in `folder` lists.
pub fn corpus(folder: &Path) -> Result<Vec<Clip>> {
    #[derive(serde::Deserialize)]
    struct Index {
        clips: Vec<Entry>,
    }
    #[derive(serde::Deserialize)]
    struct Entry {
        file: String,
        subject: u32,
        standing_eye_height: f32,
        shoulder_width: f32,
        upper_arm: f32,
        forearm: f32,
    }

    let path = folder.join("index.json");
    let unreadable = || format!("cannot read {}", path.display());
    let text = std::fs::read_to_string(&path).with_context(unreadable)?;
    let index: Index = serde_json::from_str(&text).with_context(unreadable)?;
    let clip = |entry: Entry| {
        let Entry { file, subject, standing_eye_height, shoulder_width, upper_arm, forearm } =
            entry;
        let size = Proportions::new(standing_eye_height, shoulder_width, upper_arm, forearm)?;
        Ok(Clip { frames: read(&folder.join(&file), columns().len())?, name: file, subject, size })
    };
    index.clips.into_iter().map(clip).collect()
}
