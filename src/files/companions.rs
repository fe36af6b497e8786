//! Finds the files that a model refers to, however its exporter wrote their names.

use crate::formats::names::readable;
use std::fs;
use std::path::{Path, PathBuf};

/// Exporters write the paths of their own machine, so a file is also looked for beside the model.
pub(super) fn find(folder: &Path, written: &[u8]) -> Option<PathBuf> {
    let written: Vec<u8> = written.iter().map(|&b| if b == b'\\' { b'/' } else { b }).collect();
    let bare = written.rsplit(|&byte| byte == b'/').next()?;
    // On Windows, opening `//host/share` would contact that host.
    let local = Some(&written[..]).filter(|path| !path.starts_with(b"//"));
    let in_textures = [b"textures/", bare].concat();
    local.into_iter().chain([bare, &in_textures]).find_map(|guess| follow(folder, guess))
}

fn follow(folder: &Path, path: &[u8]) -> Option<PathBuf> {
    // Each part keeps its slash, so that `/` and `C:/` are roots. A doubled slash is none.
    let parts = path.split_inclusive(|&byte| byte == b'/').enumerate();
    let mut parts = parts.filter(|&(at, part)| at == 0 || part != b"/");
    parts
        .try_fold(folder.to_owned(), |folder, (_, part)| enter(&folder, part))
        .filter(|p| p.is_file())
}

/// Copying to another system may change a name's encoding or case, so the closest entry is taken.
fn enter(folder: &Path, part: &[u8]) -> Option<PathBuf> {
    let as_read = Some(folder.join(&*readable(part))).filter(|path| path.exists());
    if as_read.is_some() && str::from_utf8(part).is_ok() {
        return as_read;
    }
    let wanted = part.strip_suffix(b"/").unwrap_or(part);
    let (spelling, lower) = (readable(wanted), readable(wanted).to_lowercase());
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let alike = entries.filter_map(|entry| {
        let name = entry.file_name();
        let (bytes, text) = (name.as_encoded_bytes(), readable(name.as_encoded_bytes()));
        (text.to_lowercase() == lower).then(|| (bytes != wanted, text != spelling, entry.path()))
    });
    alike.min().map(|(.., path)| path).or(as_read)
}
