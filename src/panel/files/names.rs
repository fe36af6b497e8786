//! What files are called, and how their names are shown.

use super::export_dialog::FORMATS;
use crate::interact::Overview;
use crate::panel::question::is_unsaved;
use crate::room::plain_text;
use crate::session::Status;
use std::path::Path;

/// A file's name without its folder, as one line.
pub(in crate::panel) fn name_of(path: &Path) -> String {
    plain_text(&path.file_name().unwrap_or_default().to_string_lossy(), 80)
}

/// The scene's file and its title, if it has either, after a `*` while it has unsaved changes.
pub fn window_title(overview: &Overview) -> Option<String> {
    let file = overview.files.path.as_deref().map(name_of);
    let title = overview.document.settings().title.as_ref().map(|it| plain_text(it, 200));
    // In someone else's room, the changes are theirs to save.
    let is_own = file.is_some() || matches!(overview.status, Status::Alone | Status::Hosting);
    let mark = if is_own && is_unsaved(overview) { "*" } else { "" };
    match (file, title) {
        (Some(file), Some(title)) => Some(format!("{mark}{file} – {title}")),
        (Some(name), None) | (None, Some(name)) => Some(format!("{mark}{name}")),
        (None, None) => (!mark.is_empty()).then(|| "*Untitled".into()),
    }
}

pub(super) fn replace_warning(path: &Path) -> String {
    format!("“{}” exists already. Replace it?", name_of(path))
}

pub(super) fn export_endings() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().map(|format| format.ending)
}

pub(super) fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The name to suggest for the scene, without an ending: its file's, or else its title.
pub(super) fn scene_stem(overview: &Overview) -> String {
    let title = overview.document.settings().title.as_deref().unwrap_or_default();
    let short = title.split_once(": ").map_or(title, |(short, _)| short);
    file_stem(&overview.files.path.as_deref().map_or(short.into(), name_of))
}

/// Someone's text as a name that every system takes for one plain file.
pub(super) fn file_stem(text: &str) -> String {
    let safe = plain_text(text, 60).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
    let is_ours = |own: &str| export_endings().chain(["toml", "zip"]).any(|it| it == own);
    let bare = safe.rsplit_once('.').filter(|(_, own)| is_ours(own));
    let stem = bare.map_or(&*safe, |(stem, _)| stem).trim_matches(['.', ' ']);
    if stem.is_empty() { "Scene" } else { stem }.into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_becomes_the_name_of_one_plain_file() {
        let names = ["../a/b: c?", "lamp.toml", " . ", "v1.2 Ñandú"].map(super::file_stem);
        assert_eq!(names, ["-a-b- c-", "lamp", "Scene", "v1.2 Ñandú"]);
    }
}
