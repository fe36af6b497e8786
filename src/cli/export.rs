//! `lissom export`.

use lissom::app::{Export, open_scene};
use lissom::scene::Scene;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene file, a model file or a lesson's name.
    scene: PathBuf,
    #[command(flatten)]
    export: Export,
}

const EXAMPLES: &str = "\
Examples:
  lissom export hose -o hose.html               a web page with live handles, in one file
  lissom export scene.toml -o bent.glb          with materials, for another program
  lissom export room.toml -o bent.stl           what people dragged in a --save room
  lissom export hose -o hose.obj --time 2.5     one moment of an animation
  lissom export lamp.toml --only shade --print --height 120 -o shade.3mf
                                                one object, 120 mm tall, for a 3D printer";

pub fn run(Args { scene, export }: Args) -> anyhow::Result<()> {
    Ok(export.run(|| Ok(open_scene(Some(&scene))?.for_export()), Scene::at)?)
}
