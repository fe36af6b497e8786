//! A scene and its assets as files in memory, with no folders: what a page uploads and downloads.

use super::error::{Error, Result, refuse};
use super::scene::{self, builtin};
use super::{Opened, Progress, Resolver, Source, named_asset, names};
use crate::document::{AssetHash, AssetKind, Assets, Document};
use std::path::{Path, PathBuf};

/// Each file's name and bytes.
#[derive(Default)]
pub(crate) struct FileSet(pub Vec<(String, Vec<u8>)>);

impl FileSet {
    /// The scene file, and then its assets, named by their hashes.
    pub fn of(
        name: &str,
        document: &Document,
        assets: &Assets,
        source: &mut Source,
    ) -> Result<Self> {
        let mut files = vec![(name.to_owned(), Vec::new())];
        let mut add = |kind: AssetKind, hash: AssetHash, _| {
            if let Some(name) = builtin::name(hash) {
                return Ok(name.into());
            }
            let (name, bytes) = named_asset(kind, hash, assets)?;
            if files.iter().all(|(other, _)| *other != name) {
                files.push((name.clone(), bytes.into()));
            }
            Ok(name)
        };
        files[0].1 = source.writer.write(document, name, &mut add)?.into();
        Ok(Self(files))
    }
}

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only a page opens them"))]
impl FileSet {
    /// The name of the one to open: a scene, or else a model.
    pub fn main(&self) -> Option<&Path> {
        let paths = || self.0.iter().map(|(name, _)| Path::new(name));
        let scene = paths().find(|path| names::extension(path) == "toml");
        scene.or_else(|| paths().find(|path| scene::is_model(path))).or_else(|| paths().next())
    }

    pub fn open(&self) -> Result<Opened> {
        let Some(path) = self.main() else { refuse!("no file was chosen") };
        let (name, progress) = (path.display().to_string(), Progress::default());
        if scene::is_model(path) || scene::is_image(path) {
            return scene::open_bare(self, path, &progress);
        }
        scene::parse(self, self.bytes(path)?, &name, Path::new(""), &progress)
    }

    /// A page is not told which folders its files were in, so only the last part of a path counts.
    fn find(&self, written: &str) -> Option<&(String, Vec<u8>)> {
        let wanted = written.rsplit(['/', '\\']).next()?;
        let exact = self.0.iter().find(|(name, _)| name == wanted);
        exact.or_else(|| {
            self.0.iter().find(|(name, _)| name.to_lowercase() == wanted.to_lowercase())
        })
    }

    fn bytes(&self, path: &Path) -> Result<&[u8]> {
        let (name, remedy) =
            (path.to_string_lossy(), "choose or drop all of a scene's files at once");
        let missing = || Error::new(format!("`{name}` is not among the files; {remedy}"));
        self.find(&name).map(|(_, bytes)| &bytes[..]).ok_or_else(missing)
    }
}

impl Resolver for FileSet {
    fn companion(&self, _: &Path, written: &[u8]) -> Option<PathBuf> {
        self.find(&names::readable(written)).map(|(name, _)| Path::new(".").join(name))
    }

    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        let bytes = self.bytes(path)?;
        if bytes.len() > limit {
            refuse!("`{}` is over the limit of {} MiB", path.display(), limit >> 20);
        }
        Ok(bytes.into())
    }

    fn head(&self, path: &Path, count: usize) -> Option<(Vec<u8>, usize)> {
        let bytes = self.bytes(path).ok()?;
        Some((bytes[..count.min(bytes.len())].into(), bytes.len()))
    }
}
