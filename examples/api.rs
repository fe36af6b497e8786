//! Prints the public API from rustdoc's JSON, one item to a line. `scripts/api` runs it.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let json = std::env::args_os().nth(1).context("usage: api lissom.json")?;
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(true)
        .build()?;
    // A trait's methods follow from the line that says that it is implemented.
    let mut in_trait_impl = false;
    for line in api.items().map(ToString::to_string) {
        if !line.starts_with("pub fn ") {
            in_trait_impl = line.starts_with("impl") && line.contains(" for ");
        } else if in_trait_impl {
            continue;
        }
        println!("{line}");
    }
    Ok(())
}
