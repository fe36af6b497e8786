//! `lissom lessons`.

use anyhow::bail;
use lissom::{app::LESSONS, parameter::suggest};
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    /// The lesson whose scene file to print, as a start for your own.
    name: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    let Some(name) = args.name else {
        for lesson in LESSONS {
            writeln!(out, "{:<10} {}", lesson.name, lesson.title())?;
        }
        return Ok(());
    };
    Ok(out.write_all(text_of(&name)?.as_bytes())?)
}

pub fn text_of(name: &str) -> anyhow::Result<&'static str> {
    let Some(lesson) = LESSONS.iter().find(|lesson| lesson.name.eq_ignore_ascii_case(name)) else {
        let hint = suggest(name, LESSONS.iter().map(|lesson| lesson.name));
        bail!("there is no lesson called `{}`; {hint}", name.escape_debug());
    };
    Ok(lesson.text)
}
