//! Fills in the shoulders and elbows of a clip from its head and wrists, and prints them as CSV.
//!
//!     cargo run --example mocap -- CLIP.csv --eye-height 1.63 --shoulder-width 0.37 --upper-arm 0.3 --forearm 0.27

mod mocap_clips;

use clap::Parser;
use lissom::avatar::{Body, Proportions};
use std::{io, path::PathBuf, process::ExitCode};

/// Prints the shoulders and elbows for each frame of a clip, as CSV. Lengths are in metres.
#[derive(Parser)]
#[command(name = "mocap", allow_negative_numbers = true)]
struct Args {
    /// The time, then the position and quaternion of the head and each wrist: 22 columns.
    clip: PathBuf,
    /// From the floor to the eyes, standing.
    #[arg(long, value_name = "M", default_value_t = Proportions::USUAL_EYE_HEIGHT)]
    eye_height: f32,
    /// Between the shoulder joints [default: from the eye height]
    #[arg(long, value_name = "M")]
    shoulder_width: Option<f32>,
    /// From the shoulder to the elbow [default: from the eye height]
    #[arg(long, value_name = "M")]
    upper_arm: Option<f32>,
    /// From the elbow to the wrist [default: from the eye height]
    #[arg(long, value_name = "M")]
    forearm: Option<f32>,
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> anyhow::Result<()> {
    let usual = Proportions::from_eye_height(args.eye_height);
    let size = Proportions::new(
        args.eye_height,
        args.shoulder_width.unwrap_or(usual.shoulder_width()),
        args.upper_arm.unwrap_or(usual.upper_arm()),
        args.forearm.unwrap_or(usual.forearm()),
    )?;
    let frames = mocap_clips::read(&args.clip, mocap_clips::INPUTS)?;
    match mocap_clips::write(io::BufWriter::new(io::stdout().lock()), Body::measured(size), &frames)
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}
