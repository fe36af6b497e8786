//! `lissom render`.

use lissom::app::{Render, open_scene};
use lissom::scene::Scene;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery].
    scene: Option<PathBuf>,
    #[command(flatten)]
    render: Render,
}

pub fn run(Args { scene, render }: Args) -> anyhow::Result<()> {
    Ok(render.run(|| Ok(open_scene(scene.as_deref())?), Scene::at)?)
}
