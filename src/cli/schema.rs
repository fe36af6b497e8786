//! `lissom schema`.

use lissom::files;
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to write, instead of printing it.
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Example:
  lissom schema -o lissom.schema.json
and then begin a scene file beside it with the line
  #:schema ./lissom.schema.json";

pub fn run(args: Args) -> anyhow::Result<()> {
    let write = |to: &mut dyn Write| writeln!(to, "{}", files::json_schema());
    let Some(path) = args.output else { return Ok(write(&mut std::io::stdout())?) };
    // `lissom schema -o scene.toml` is an easy slip, and would cost the scene.
    let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    anyhow::ensure!(
        is_json,
        "cannot write `{}`: a schema's name must end in .json",
        path.display()
    );
    Ok(files::write_atomically(&path, write)?)
}
