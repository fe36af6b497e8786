//! The table of modules in `docs/architecture.md`.

use std::collections::HashMap;
use std::path::Path;

pub struct Module {
    row: usize,
    pub is_core: bool,
}

/// A row's first cell has its modules of the core, and its second those of the native shell.
pub fn table() -> HashMap<&'static str, Module> {
    let page = include_str!("../../docs/architecture.md");
    let lines = page.lines().skip_while(|line| !line.starts_with("| Core |")).skip(2);
    let mut modules = HashMap::new();
    for (row, line) in lines.take_while(|line| line.starts_with('|')).enumerate() {
        for (cell, is_core) in line.split('|').skip(1).zip([true, false]) {
            let names = cell.split("**`").skip(1).filter_map(|rest| rest.split('`').next());
            modules.extend(names.map(|name| (name, Module { row, is_core })));
        }
    }
    modules
}

/// Without its comments.
pub fn code_of(text: &str) -> String {
    text.lines().filter(|it| !it.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

pub fn module_of(path: &Path) -> &str {
    path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs")
}

/// The first name of each path that starts with `crate::`, braces included.
pub fn used(code: &str) -> Vec<&str> {
    let word = |text: &'_ str| text.trim_start().find(|c: char| !c.is_alphanumeric() && c != '_');
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![usize::from(rest.starts_with('{'))]);
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, ',') => starts.push(at + 1),
                _ => {}
            }
        }
        let name = |start| Some(&rest[start..].trim_start()[..word(&rest[start..])?]);
        names.extend(starts.into_iter().filter_map(name));
    }
    names
}

#[test]
fn the_reader_of_imports_sees_into_braces() {
    let code = "use crate::{net::{Link, room}, xr};\nlet _ = crate::gpu::Gpu;";
    assert_eq!(used(code), ["net", "xr", "gpu"]);
}

#[test]
fn a_module_uses_only_those_in_rows_below_it() {
    let (rows, mut faults) = (table(), Vec::new());
    // A module's own tests may drive it from above.
    let is_layered = |path: &Path| module_of(path) != "lib" && !path.iter().any(|it| it == "tests");
    for (path, text) in crate::files("src", "rs").iter().filter(|it| is_layered(&it.0)) {
        let module = module_of(path);
        let own = rows.get(module).unwrap_or_else(|| panic!("`{module}` is not in the table"));
        let code = code_of(text);
        let upward =
            |other: &&str| *other != module && rows.get(other).is_some_and(|it| it.row <= own.row);
        let fault = |other| format!("{} uses {other}", path.display());
        faults.extend(used(&code).into_iter().filter(upward).map(fault));
    }
    assert_eq!(faults, [""; 0]);
}
