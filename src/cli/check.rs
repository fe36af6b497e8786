//! `lissom check`.

use lissom::{app, files};
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene file, a model file or a lesson's name.
    scene: PathBuf,
    /// Prints the scene as it was understood. Scenes that mean the same print the same bytes.
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lissom check scene.toml          find the first mistake, with its line
  lissom check pipe.obj            see whether a model opens, and what it lacks
  lissom check hose --json         see every setting of a lesson";

pub fn run(args: Args) -> anyhow::Result<()> {
    let document = app::open_scene(Some(&args.scene))?.document;
    let result = match document.len() {
        _ if args.json => files::canonical_json(&document),
        1 => format!("{}: 1 object, no errors", args.scene.display()),
        count => format!("{}: {count} objects, no errors", args.scene.display()),
    };
    Ok(writeln!(std::io::stdout(), "{}", result.trim_end())?)
}
