//! `lissom export`.

use crate::values;
use lissom::{app, files, scene::Scene};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene file, a model file or a lesson's name.
    scene: PathBuf,
    /// The file to write, ending in .glb, .obj or .stl.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The moment of any animation, in seconds.
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = values::seconds, allow_hyphen_values = true)]
    time: f64,
}

const EXAMPLES: &str = "\
Examples:
  lissom export scene.toml -o bent.glb          with materials, for another program
  lissom export room.toml -o bent.stl           what people dragged in a --save room, to print
  lissom export hose -o hose.obj --time 2.5     one moment of an animation";

pub fn run(args: Args) -> anyhow::Result<()> {
    files::check_export_path(&args.output)?;
    let opened = app::open_scene(Some(&args.scene))?;
    let output = args.output.canonicalize().ok();
    if output.is_some() && opened.files.iter().any(|read| read.canonicalize().ok() == output) {
        let name = args.output.display();
        anyhow::bail!("`{name}` is a model that this scene is made from; export to another name");
    }
    Ok(files::export(&Scene::at(&opened, args.time).solids(), &args.output)?)
}
