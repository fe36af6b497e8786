//! Holds the manual to the program, and the source to the manual.

mod layers;
mod pages;
mod portable;

use std::fs;
use std::path::{Path, PathBuf};

/// Every file under a folder whose name ends in `extension`, with its text.
fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(path, extension));
        } else if path.extension().is_some_and(|ending| ending == extension) {
            found.push((path.clone(), String::from_utf8_lossy(&fs::read(path).unwrap()).into()));
        }
    }
    found
}
