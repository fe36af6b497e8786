//! `lissom render`.

use lissom::app::{Render, open_scenes};
use lissom::scene::Scene;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery]. Several are the steps of one lesson.
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    render: Render,
}

pub fn run(Args { scenes, render }: Args) -> anyhow::Result<()> {
    Ok(render.run(|| Ok(open_scenes(&scenes)?), Scene::at)?)
}
