//! `lissom new`.

use crate::lessons;
use anyhow::ensure;
use std::{io::Write, path::PathBuf};

const STARTER: &str = include_str!("../../assets/starter.toml");

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scene file to write. It must not exist yet.
    #[arg(default_value = "scene.toml")]
    scene: PathBuf,
    /// Starts from a built-in lesson instead.
    #[arg(long, value_name = "LESSON")]
    from: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  lissom new                       write scene.toml
  lissom new lamp                  write lamp.toml
  lissom new garden --from hose    start from a lesson";

pub fn run(Args { mut scene, from }: Args) -> anyhow::Result<()> {
    let text = from.map_or(Ok(STARTER), |name| lessons::text_of(&name))?;
    if !scene.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        scene.add_extension("toml");
    }
    let name = scene.display().to_string();
    ensure!(scene.symlink_metadata().is_err(), "`{name}` already exists; choose another name");
    lissom::files::write_atomically(&scene, |file| file.write_all(text.as_bytes()))?;
    let typed = if name.contains(' ') { format!("\"{name}\"") } else { name };
    Ok(writeln!(std::io::stdout(), "Wrote {typed}. Open it with: lissom run {typed}")?)
}
