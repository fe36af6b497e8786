//! `lissom run`.

use lissom::app::Launch;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery]. Several are the steps of one lesson.
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    launch: Launch,
}

pub fn run(Args { scenes, launch }: Args) -> anyhow::Result<()> {
    Ok(launch.seat.take(launch.open_all(&scenes)?)?)
}
