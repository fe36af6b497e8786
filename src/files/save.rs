//! Saves a scene to the disk, with a path for each of its assets.

use super::{disk, open::Disk, paths};
use crate::document::{AssetHash, AssetKind, Assets, Document};
use crate::formats::scene::{self, AssetPaths, builtin};
use crate::formats::{Error, Result, Source, named_asset, names::folder_of, read_asset, refuse};
use std::{collections::HashMap, fs, path::Path};

/// What a save finds out about an asset's file before it names it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Check {
    /// That it exists, which is quick enough for every edit.
    Existence,
    /// That it still holds what the scene has.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only `app` closes rooms"))]
    Contents,
}

impl Source {
    /// Writes a scene file that opens as `document`, and returns once it is on the disk.
    ///
    /// Comments, layout and shorthand stay, and only values that differ change. Paths are rebased to
    /// the new folder, and an asset that has no file is written beside the scene, named by its hash.
    /// If anything fails, the file that was there stays. Later saves redo only the changed objects.
    pub fn save(
        &mut self,
        document: &Document,
        assets: &Assets,
        to: impl AsRef<Path>,
    ) -> Result<()> {
        let text = self.text_for(document, assets, to.as_ref(), Check::Existence)?;
        disk::write_atomically(to.as_ref(), |file| file.write_all(text.as_bytes()))
    }

    /// What [`Self::save`] writes. Any asset that needs a file is written now.
    pub(crate) fn text_for(
        &mut self,
        document: &Document,
        assets: &Assets,
        to: &Path,
        check: Check,
    ) -> Result<String> {
        Self::check_path(to)?;
        let folder = folder_of(&disk::follow_links(to)).canonicalize();
        let folder = folder.map_err(|error| Error::io("write", to, &error))?;
        let (paths, named) = (&mut self.paths, HashMap::new());
        let mut naming = Naming { paths, assets, folder: &folder, check, named };
        let name = to.display().to_string();
        self.writer.write(document, &name, &mut |kind, hash, typed| naming.path(kind, hash, typed))
    }

    /// Refuses a name that would open as a model or an image.
    pub(crate) fn check_path(to: &Path) -> Result<()> {
        if scene::is_bare(to) {
            let name = to.display();
            refuse!(
                "cannot save a scene as `{name}`; end the name in .toml, or use `lissom export`"
            );
        }
        Ok(())
    }
}

/// The paths of one save.
struct Naming<'a> {
    paths: &'a mut AssetPaths,
    assets: &'a Assets,
    folder: &'a Path,
    check: Check,
    named: HashMap<(AssetHash, Option<String>), String>,
}

impl Naming<'_> {
    /// The path to write for an asset. `typed` is the one that its object had.
    fn path(&mut self, kind: AssetKind, hash: AssetHash, typed: Option<String>) -> Result<String> {
        let key = (hash, typed);
        if let Some(path) = self.named.get(&key) {
            return Ok(path.clone());
        }
        let own = key.1.as_ref().map(|typed| (typed, &self.paths.folder));
        let known = self.paths.known.get(&hash).map(|(written, from)| (written, from));
        let is_imported = self.paths.imported.contains(&hash);
        let lasting =
            own.or(known).filter(|(_, from)| !is_imported || from.starts_with(self.folder));
        let rebased = lasting.and_then(|(path, from)| paths::rebase(path, from, self.folder));
        let is_sound = |path: &String| {
            self.check == Check::Existence
                || hash_of(kind, &paths::resolve(self.folder, path)) == Some(hash)
        };
        let path = match rebased.filter(is_sound).or_else(|| builtin::name(hash).map(String::from))
        {
            Some(path) => path,
            None => self.copy(kind, hash)?,
        };
        self.named.insert(key, path.clone());
        Ok(path)
    }

    /// Writes an asset into the folder, unless it is there, and returns its name.
    fn copy(&mut self, kind: AssetKind, hash: AssetHash) -> Result<String> {
        let key = (self.folder.to_owned(), hash);
        if let Some(name) = self.paths.copies.get(&key)
            && self.check == Check::Existence
            && self.folder.join(name).is_file()
        {
            return Ok(name.clone());
        }
        let (name, bytes) = named_asset(kind, hash, self.assets)?;
        let name = self.paths.name_of_copy(hash, name);
        let path = self.folder.join(&name);
        if !fs::read(&path).is_ok_and(|present| present == *bytes) {
            disk::write_atomically(&path, |file| file.write_all(&bytes))?;
        }
        self.paths.copies.insert(key, name.clone());
        Ok(name)
    }
}

/// The hash that opening this file would now give.
fn hash_of(kind: AssetKind, path: &Path) -> Option<AssetHash> {
    Some(AssetHash::of(&read_asset(&Disk, kind, path).ok()?))
}
