//! Files that are to be brought into the open scene.

use super::Change;
use crate::document::{Asset, AssetKind, Id, Object};
use crate::formats::{Addition, Imported, Progress, Resolver, Result, refuse};
use std::path::{Path, PathBuf};
use std::{fmt, sync::Arc};

/// The most files that are added at once.
const MOST_FILES: usize = 64;

/// Files, and what they are for.
#[derive(Clone, Debug)]
pub struct Import {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) purpose: ImportAs,
}

#[derive(Clone, Debug)]
pub(crate) enum ImportAs {
    /// An object for each, of this kind or of whichever its name suggests.
    Objects(Option<Addition>),
    Key(AssetKey),
}

/// A key of an object that names a file.
#[derive(Clone)]
pub(crate) struct AssetKey {
    pub id: Id,
    pub kind: AssetKind,
    pub change: Arc<dyn Fn(Asset) -> Change + Send + Sync>,
}

impl fmt::Debug for AssetKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetKey({:?}, {:?})", self.id, self.kind)
    }
}

/// An import whose files have all been read.
pub(crate) struct ReadyImport(pub Vec<(Imported, Placement)>);

pub(crate) enum Placement {
    Add(Addition, Box<Object>),
    Assign(AssetKey),
}

#[cfg_attr(
    not(any(feature = "app", all(feature = "web", target_arch = "wasm32"))),
    allow(dead_code, reason = "only a shell has files")
)]
impl Import {
    /// Reads them all, or none. A model's own textures and buffers may be among the paths, as a
    /// page must be given those too, and do not become objects.
    pub(crate) fn read(&self, resolver: &dyn Resolver, progress: &Progress) -> Result<ReadyImport> {
        let is_model = |path: &&PathBuf| Addition::of(path) == Some(Addition::Model);
        let (models, others): (Vec<_>, Vec<_>) = self.paths.iter().partition(is_model);
        let wanted = match &self.purpose {
            ImportAs::Objects(wanted) => *wanted,
            ImportAs::Key(key) => {
                let Some(path) = models.first().or(others.first()) else { refuse!("{NONE}") };
                let imported = Imported::read(resolver, key.kind, path, progress)?;
                return Ok(ReadyImport(vec![(imported, Placement::Assign(key.clone()))]));
            }
        };
        let has_models = !models.is_empty();
        let mut read: Vec<(Imported, Placement)> = Vec::new();
        for (done, path) in models.into_iter().chain(others).enumerate() {
            let is_named = |file: &PathBuf| file.file_name() == path.file_name();
            let is_companion = read.iter().any(|(it, _)| it.opened.files[1..].iter().any(is_named));
            let addition = match (Addition::of(path), wanted) {
                _ if is_companion => continue,
                (None, _) if has_models => continue,
                (found, Some(Addition::Model)) if has_models && found != wanted => continue,
                (found, wanted) => wanted.or(found).ok_or_else(|| unknown(path))?,
            };
            if read.len() == MOST_FILES {
                refuse!("at most {MOST_FILES} files can be added at once; choose fewer");
            }
            let progress = progress.step(done, self.paths.len());
            let imported = Imported::read(resolver, addition.kind(), path, &progress)?;
            let object = imported.object(addition, path);
            read.push((imported, Placement::Add(addition, object.into())));
        }
        Ok(ReadyImport(read))
    }
}

const NONE: &str = "no file was chosen";

fn unknown(path: &Path) -> crate::formats::Error {
    let name = path.file_name().unwrap_or_default().display();
    crate::formats::Error::new(format!("`{name}` is neither a scene, a model nor a picture"))
}
