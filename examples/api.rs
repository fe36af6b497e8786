//! Prints the public API from rustdoc's JSON, one item to a line. `scripts/api` runs it.

use anyhow::{Context, Result};
use std::collections::HashSet;

fn main() -> Result<()> {
    let json = std::env::args_os().nth(1).context("usage: api lissom.json")?;
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(true)
        .build()?;
    let (mut implementor, mut listed) = (None, HashSet::new());
    for line in api.items().map(ToString::to_string) {
        if line.starts_with("impl") {
            let name = line.split_once(" for ").and_then(|(_, it)| it.split(['<', ' ']).next());
            implementor = name.map(|name| format!("pub fn {name}"));
        }
        // A trait's methods follow from the line that says that it is implemented.
        let follows = implementor.as_ref().is_some_and(|start| line.starts_with(start));
        if !follows && !line.contains("StructuralPartialEq") && listed.insert(line.clone()) {
            println!("{line}");
        }
    }
    Ok(())
}
