//! Opens scenes and models from the disk.

use super::{companions, disk, paths};
use crate::document::Document;
use crate::formats::names::folder_of;
use crate::formats::{FileSet, Opened, Progress, Resolver, Result, limits, refuse, scene};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Opens a scene file, a model file as a scene in which the model can be bent within reach, or a
/// picture as a slide. A ZIP file may hold any of them, with the files that it names.
pub fn open(path: impl AsRef<Path>) -> Result<Opened> {
    open_with_progress(path, &Progress::default())
}

/// [`open`], for a thread that another one watches.
pub fn open_with_progress(path: impl AsRef<Path>, progress: &Progress) -> Result<Opened> {
    let path = path.as_ref();
    let name = path.display().to_string();
    if scene::is_bare(path) {
        return scene::open_bare(&Disk, path, progress);
    }
    if scene::is_archive(path) {
        let files = FileSet::unzip(&disk::read(path, limits::ASSET_BYTES)?);
        let opened = files.map_err(|error| error.in_file(&name))?.open()?;
        return Ok(Opened { files: vec![path.into()], ..opened });
    }
    scene::check_exists(&Disk, path, scene::is_scene)?;
    let (bytes, target) = (disk::read(path, limits::SCENE_BYTES)?, disk::follow_links(path));
    let beside = |file| scene::parse(&Disk, &bytes, &name, folder_of(file), progress);
    // Through a link, paths start from the link's folder, or else from that of the file itself.
    let mut opened = match beside(path) {
        Err(error) if target != path => beside(&target).or(Err(error)),
        opened => opened,
    }?;
    opened.files.insert(0, path.to_owned());
    Ok(opened)
}

/// Reads the text of a scene file. Errors call it `name`, and its paths start from `folder`.
pub fn parse(text: &str, name: &str, folder: impl AsRef<Path>) -> Result<Opened> {
    scene::parse(&Disk, text.as_bytes(), name, folder.as_ref(), &Progress::default())
}

/// Reads the files that a scene built in code names, starting from `folder`.
///
/// Assets that are already hashes are left for the caller to supply.
pub fn load_assets(document: &Document, folder: impl AsRef<Path>) -> Result<Opened> {
    scene::load_assets(&Disk, document, folder.as_ref())
}

impl Opened {
    /// Refuses to let a command write over a file that this scene was read from.
    #[doc(hidden)]
    pub fn check_not_read(&self, output: &Path) -> Result<()> {
        if self.files.iter().any(|read| disk::is_same_file(output, read)) {
            let name = output.display();
            refuse!("`{name}` is a file that this scene is made from; choose another name");
        }
        Ok(())
    }
}

/// This computer's files.
pub(crate) struct Disk;

impl Resolver for Disk {
    fn asset(&self, folder: &Path, written: &str) -> PathBuf {
        paths::resolve(folder, written)
    }

    fn companion(&self, folder: &Path, written: &[u8]) -> Option<PathBuf> {
        companions::find(folder, written)
    }

    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        disk::read(path, limit)
    }

    fn head(&self, path: &Path, count: usize) -> Option<(Vec<u8>, usize)> {
        let length = path.metadata().ok().filter(|about| about.is_file())?.len().try_into().ok()?;
        let mut head = Vec::new();
        File::open(path).ok()?.take(count as u64).read_to_end(&mut head).ok()?;
        Some((head, length))
    }

    fn siblings_if_missing(&self, path: &Path) -> Vec<PathBuf> {
        let Ok(false) = path.try_exists() else { return Vec::new() };
        let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
        entries.take(10_000).map(|entry| entry.path()).collect()
    }

    fn canonical(&self, folder: &Path) -> PathBuf {
        paths::canonical(folder)
    }

    fn allows_large_scenes(&self) -> bool {
        std::env::var_os(limits::LIFT_VARIABLE).is_some_and(|it| !it.is_empty() && it != "0")
    }
}
