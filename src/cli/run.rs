//! `lissom run`.

use lissom::app::Launch;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery].
    scene: Option<PathBuf>,
    #[command(flatten)]
    launch: Launch,
}

pub fn run(Args { scene, launch }: Args) -> anyhow::Result<()> {
    Ok(launch.seat.take(launch.open(scene.as_deref())?)?)
}
