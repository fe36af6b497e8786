//! Saves a scene in the form that it was written in.

use super::layout::{self, Layout};
use super::{builtin, paths, text::SceneText};
use crate::document::{Asset, AssetHash, AssetKind, Assets, Document, Id, Object};
use crate::files::error::{Error, Result, refuse};
use crate::files::{disk, gather, images, limits};
use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{borrow::Cow, fs};

/// How a scene was written and where its assets came from. The default knows neither, as for a
/// scene that came from a room.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: Option<SceneText>,
    /// What the text meant.
    opened: Document,
    /// Where its paths start from.
    folder: PathBuf,
    paths: HashMap<AssetHash, String>,
    /// Worked out at the first save, since most scenes are never saved.
    layout: Option<Arc<Layout>>,
    saved: HashMap<Id, Saved>,
    /// The files that are known to hold a copy of an asset.
    copies: HashSet<PathBuf>,
    /// Shared by its clones, since one thread saves a scene while another watches its file.
    traffic: Arc<Mutex<Traffic>>,
}

/// What has passed to and from a scene's file since it was opened.
#[derive(Debug, Default)]
struct Traffic {
    /// The hashes of the latest texts that were saved.
    saves: VecDeque<blake3::Hash>,
    /// Its author's latest wording, which the next save keeps.
    rewritten: Option<Source>,
}

/// A watcher is a fraction of a second behind, so it can meet no older save than this many back.
const SAVES_REMEMBERED: usize = 16;

/// An object as it was last saved.
#[derive(Clone, Debug)]
struct Saved {
    /// With paths for its assets.
    object: Arc<Object>,
    /// The written object that it continued.
    place: Option<usize>,
    text: Arc<str>,
}

impl Source {
    pub(super) fn new(
        text: Option<SceneText>,
        opened: Document,
        folder: &Path,
        paths: HashMap<AssetHash, String>,
    ) -> Self {
        let opened = if text.is_some() { opened } else { Document::default() };
        Self { text, opened, folder: paths::settled(folder), paths, ..Self::default() }
    }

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
        let (to, name) = (to.as_ref(), to.as_ref().display());
        Self::check_path(to)?;
        let rewritten = self.traffic().rewritten.take();
        if let Some(rewritten) = rewritten {
            *self = Self { traffic: self.traffic.clone(), ..rewritten };
        }
        let folder =
            disk::folder_of(to).canonicalize().map_err(|error| Error::io("write", to, &error))?;
        let written = self.text.as_ref().map(|text| text.text.as_str());
        let layout = self.layout.get_or_insert_with(|| Arc::new(Layout::new(written))).clone();
        let mut gaps = layout.gaps(self.opened.settings(), document.settings()).into_iter();

        // The top level's own keys have to come before every table.
        let (mut text, mut gaps_used) = (gaps.next().unwrap_or_default(), 1);
        let places = self.places(document);
        let written_objects = places.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let mut saved = HashMap::with_capacity(document.len());
        for (index, ((id, object), place)) in document.objects().zip(places).enumerate() {
            let gaps_due = if index < written_objects {
                place.map_or(0, |place| place + 1)
            } else {
                usize::MAX
            };
            text.extend(gaps.by_ref().take(gaps_due.saturating_sub(gaps_used)));
            gaps_used = gaps_used.max(gaps_due);

            let written = place.and_then(|place| layout.objects.get(place)).map(String::as_str);
            let object = self.with_paths(object, place.zip(written), assets, &folder)?;
            let object_text = match (self.saved.get(&id), written) {
                (Some(last), _) if same(&last.object, &object) && last.place == place => {
                    last.text.clone()
                }
                (_, Some(written))
                    if self.opened_at(place).is_some_and(|old| same(old, &object)) =>
                {
                    written.into()
                }
                _ => layout::write_object(&object, written).into(),
            };
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text.push_str(&object_text);
            saved.insert(id, Saved { object, place, text: object_text });
        }
        text.extend(gaps);
        self.saved = saved;
        let mut traffic = self.traffic();
        traffic.saves.push_front(blake3::hash(text.as_bytes()));
        traffic.saves.truncate(SAVES_REMEMBERED);
        drop(traffic);

        if self.text.as_ref().is_some_and(|text| text.crlf) {
            text = text.replace('\n', "\r\n");
        }
        if text.len() > limits::SCENE_BYTES {
            let limit = limits::SCENE_BYTES >> 20;
            refuse!(
                "cannot save `{name}`: it would be over the limit of {limit} MiB; erase some strokes"
            );
        }
        disk::write_whole(to, |file| file.write_all(text.as_bytes()))
    }

    /// Takes note of a later reading of the scene's file, and says whether it is someone's
    /// rewriting of it, and not one of this source's own saves.
    #[cfg(feature = "app")]
    pub(crate) fn note_reading(&self, reading: &Source) -> bool {
        let hash = reading.text.as_ref().map(|text| blake3::hash(text.text.as_bytes()));
        let mut traffic = self.traffic();
        let is_rewriting = !hash.is_some_and(|hash| traffic.saves.contains(&hash));
        if is_rewriting {
            traffic.saves.clear();
            traffic.rewritten = Some(reading.clone());
        }
        is_rewriting
    }

    fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Refuses a name that would open as a model or an image.
    pub(crate) fn check_path(to: &Path) -> Result<()> {
        if super::is_model(to) || super::is_image(to) {
            let name = to.display();
            refuse!(
                "cannot save a scene as `{name}`; end the name in .toml, or use `lissom export`"
            );
        }
        Ok(())
    }

    fn opened_at(&self, place: Option<usize>) -> Option<&Arc<Object>> {
        self.opened.get(Id::in_scene(place? as u32))
    }

    /// For each object, the written one that it continues: one of its name, or else of its id.
    fn places(&self, document: &Document) -> Vec<Option<usize>> {
        let place = |(id, object): (Id, &Arc<Object>)| {
            let by_name = object.name.as_deref().and_then(|name| self.opened.named(name));
            let by_id = self.opened.get(id).filter(|old| {
                let name_is_taken =
                    old.name.as_deref().is_some_and(|name| document.named(name).is_some());
                old.shape.key() == object.shape.key() && !name_is_taken
            });
            by_name.or(by_id.map(|_| id)).map(|id| id.serial as usize)
        };
        document.objects().map(place).collect()
    }

    /// The object, with a path from `folder` for each hash.
    fn with_paths(
        &mut self,
        object: &Arc<Object>,
        written: Option<(usize, &str)>,
        assets: &Assets,
        folder: &Path,
    ) -> Result<Arc<Object>> {
        if object.assets().next().is_none() {
            return Ok(object.clone());
        }
        // Two files may hold the same bytes, and each object keeps to its own.
        let mut own = HashMap::new();
        if let Some((place, text)) = written
            && let (Some(opened), Some(typed)) =
                (self.opened_at(Some(place)), layout::read_object(text))
        {
            own.extend(
                opened.assets().map(Asset::hash).zip(typed.assets().cloned().map(String::from)),
            );
        }
        let mut object = Object::clone(object);
        for (_, kind, asset) in object.assets_mut() {
            let Some(hash) = asset.hash() else { continue };
            let known = own.get(&Some(hash)).or(self.paths.get(&hash));
            let rebased = known.and_then(|path| paths::rebase(path, &self.folder, folder));
            *asset = Asset::Path(match rebased.or_else(|| builtin::name(hash).map(String::from)) {
                Some(path) => path,
                None => self.copy(kind, hash, assets, folder)?,
            });
        }
        Ok(Arc::new(object))
    }

    /// Writes an asset into `folder`, unless it is there, and returns its name.
    fn copy(
        &mut self,
        kind: AssetKind,
        hash: AssetHash,
        assets: &Assets,
        folder: &Path,
    ) -> Result<String> {
        let stem = &hash.to_string()[..32];
        let mut earlier =
            self.copies.iter().filter(|path| path.with_extension("") == folder.join(stem));
        if let Some(name) = earlier.find(|path| path.is_file()).and_then(|path| path.file_name()) {
            return Ok(name.to_string_lossy().into());
        }
        let Some(blob) = assets.get(&hash) else {
            refuse!("cannot save yet: a model or image has not arrived; save again when it has");
        };
        let (extension, bytes) = match kind {
            AssetKind::Model => gather::standalone_model(blob),
            AssetKind::Shader => ("glsl", Cow::from(&blob[..])),
            AssetKind::Image => {
                let is_jpeg = images::format(blob) == Some(image::ImageFormat::Jpeg);
                (if is_jpeg { "jpg" } else { "png" }, Cow::from(&blob[..]))
            }
        };
        let name = format!("{stem}.{extension}");
        let path = folder.join(&name);
        if !fs::read(&path).is_ok_and(|present| present == *bytes) {
            disk::write_whole(&path, |file| file.write_all(&bytes))?;
        }
        self.copies.insert(path);
        Ok(name)
    }
}

fn same(a: &Arc<Object>, b: &Arc<Object>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
