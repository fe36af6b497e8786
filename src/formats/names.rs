//! The names of files. Those inside models are bytes in no stated encoding.

use std::borrow::Cow;
use std::path::Path;

/// A name as text. One that is not UTF-8 is taken for Latin-1, which older exporters write.
pub(crate) fn readable(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name).map_or_else(|_| name.iter().copied().map(char::from).collect(), Cow::from)
}

/// The same name in Latin-1 if it is UTF-8, or in UTF-8 if it is not.
pub(super) fn respelled(name: &[u8]) -> Option<Vec<u8>> {
    match str::from_utf8(name) {
        Ok(text) => text.chars().map(|c| u8::try_from(c).ok()).collect(),
        Err(_) => Some(readable(name).into_owned().into()),
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A written path without its folders. Either kind of slash separates, on every system.
pub(super) fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The ending of a file's name, in lower case and without the dot.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file of this name is a web page.
pub(crate) fn is_page(path: &Path) -> bool {
    matches!(extension(path).as_str(), "html" | "htm")
}
