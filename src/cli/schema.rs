//! `lissom schema`.

use std::io::Write;

pub fn run() -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", lissom::files::json_schema())?)
}
