//! `lissom new`.

use anyhow::ensure;
use std::{io::Write, path::PathBuf};

const STARTER: &str = include_str!("../../assets/starter.toml");

#[derive(clap::Args)]
pub struct Args {
    /// The scene file to write. It must not exist yet.
    #[arg(default_value = "scene.toml")]
    scene: PathBuf,
}

pub fn run(Args { mut scene }: Args) -> anyhow::Result<()> {
    if !scene.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        scene.add_extension("toml");
    }
    let name = scene.display().to_string();
    ensure!(scene.symlink_metadata().is_err(), "`{name}` already exists; choose another name");
    lissom::files::write_whole(&scene, |file| file.write_all(STARTER.as_bytes()))?;
    let typed = if name.contains(' ') { format!("\"{name}\"") } else { name };
    Ok(writeln!(std::io::stdout(), "Wrote {typed}. Open it with: lissom run {typed}")?)
}
