//! A file name for each student, which is only a name on any system and is nobody else's.

use crate::files;
use crate::room::plain_text;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(super) struct FileNames<'a> {
    folder: &'a Path,
    /// In lower case, as the folder may be copied to a disk that does not tell the cases apart.
    taken: HashSet<String>,
    /// The files that the save is made from, and those given out.
    files: Vec<PathBuf>,
}

impl<'a> FileNames<'a> {
    pub fn new(folder: &'a Path, read: &[PathBuf]) -> Self {
        Self { folder, taken: HashSet::new(), files: read.to_vec() }
    }

    /// A stem for a student's files. The last student's scene must have been written by now.
    pub fn choose(&mut self, name: &str) -> String {
        let plain = portable(name);
        let numbered = (2..).map(|number| format!("{plain} ({number})"));
        // A disk may also take two spellings of an accent for one.
        let is_used =
            |path: PathBuf| self.files.iter().any(|file| files::is_same_file(file, &path));
        let is_free = |stem: &String| {
            !self.taken.contains(&stem.to_lowercase())
                && !["toml", "png"].into_iter().any(|ending| is_used(self.path(stem, ending)))
        };
        let stem = [plain.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(plain);
        self.taken.insert(stem.to_lowercase());
        self.files.push(self.path(&stem, "toml"));
        stem
    }

    pub fn path(&self, stem: &str, ending: &str) -> PathBuf {
        self.folder.join(format!("{stem}.{ending}"))
    }
}

/// With `_` for whatever would make it a path, a hidden file, a flag or one of Windows's devices.
fn portable(name: &str) -> String {
    let mut stem =
        plain_text(name, 50).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    if stem.starts_with(['.', '-', '~']) {
        stem.replace_range(..1, "_");
    }
    let device = stem.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = ["COM", "LPT"]
        .iter()
        .filter_map(|port| device.strip_prefix(port))
        .any(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric));
    if is_port || ["", "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*device) {
        stem.insert(0, '_');
    }
    stem
}
