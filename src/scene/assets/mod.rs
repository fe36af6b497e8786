//! Decodes models and images off the frame thread, once each, and keeps them while they are used.

mod encoding;
mod life;
mod origins;
mod prepared;
mod source;

pub(super) use prepared::{Preparation, Prepared, PreparedPart};
pub(super) use source::Reader;

use super::environment::Environment;
use super::mistakes::Mistakes;
use crate::document::{Appearance, Asset, AssetHash, AssetKind, Assets, Image, Material};
use crate::document::{Model, Object, Shape};
use crate::formats::{Opened, Progress};
use crate::jobs::{Jobs, Queue, Task};
use life::Life;
use origins::{Origins, Place};
use source::{AssetSource, reported};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// How an asset stands.
pub(super) enum Loaded<T> {
    Waiting,
    Failed,
    Ready(Arc<T>),
}

/// It gives `None` if loading failed.
type Loading<T> = Task<Option<Arc<T>>>;

fn state<T>(task: &mut Loading<T>) -> Loaded<T> {
    match task.get(false) {
        None => Loaded::Waiting,
        Some(Ok(Some(value))) => Loaded::Ready(value.clone()),
        Some(_) => Loaded::Failed,
    }
}

fn is_held<T>(task: &mut Loading<T>) -> bool {
    matches!(task.get(false), Some(Ok(Some(value))) if Arc::strong_count(value) > 1)
}

struct ImageEntry<T> {
    task: Loading<T>,
    life: Life,
}

#[derive(Default)]
struct ModelEntry {
    decoded: Arc<OnceLock<Option<Arc<Model>>>>,
    prepared: rustc_hash::FxHashMap<Preparation, Loading<Prepared>>,
    life: Life,
}

pub(super) struct AssetCache {
    pub jobs: Jobs,
    reader: Reader,
    /// Those of the room.
    bytes: Assets,
    models: HashMap<Asset, ModelEntry>,
    images: HashMap<Asset, ImageEntry<Image>>,
    environments: HashMap<Asset, ImageEntry<Environment>>,
    /// Of each model that has been queued since nothing was loading.
    decoding: Vec<Progress>,
    origins: Origins,
    encodings: HashMap<(Asset, AssetKind), encoding::Encoded>,
    /// The added asset that each of these hashes is the encoding of.
    aliases: HashMap<(AssetHash, AssetKind), Asset>,
    mistakes: Mistakes,
}

impl AssetCache {
    pub fn new(jobs: Jobs, reader: Reader) -> Self {
        let (bytes, models, images, decoding) = Default::default();
        let (origins, encodings, aliases, mistakes) = Default::default();
        Self {
            jobs,
            reader,
            bytes,
            models,
            images,
            environments: HashMap::new(),
            decoding,
            origins,
            encodings,
            aliases,
            mistakes,
        }
    }

    pub fn add_model(&mut self, model: Model, place: Place) -> Asset {
        let (asset, origin) = self.origins.add(place);
        let (decoded, life) = (Arc::new(Some(Arc::new(model)).into()), Life::added(origin));
        self.models.insert(asset.clone(), ModelEntry { decoded, life, ..Default::default() });
        asset
    }

    pub fn add_image(&mut self, image: Image, place: Place) -> Asset {
        let (asset, origin) = self.origins.add(place);
        let (task, life) = (Task::ready(Some(Arc::new(image))), Life::added(origin));
        self.images.insert(asset.clone(), ImageEntry { task, life });
        asset
    }

    /// What is here already stays, since entities hold it.
    pub fn adopt(&mut self, opened: &Opened) {
        for (hash, model) in &opened.models {
            let decoded = Arc::new(Some(model.clone()).into());
            self.models
                .entry(Asset::Hash(*hash))
                .or_insert(ModelEntry { decoded, ..Default::default() })
                .life
                .idle = 0;
        }
        for (hash, image) in &opened.images {
            let task = Task::ready(Some(image.clone()));
            let entry = ImageEntry { task, life: Life::default() };
            self.images.entry(Asset::Hash(*hash)).or_insert(entry).life.idle = 0;
        }
    }

    pub fn set_bytes(&mut self, assets: &Assets) {
        if self.bytes.len() != assets.len() || assets.keys().any(|it| !self.bytes.contains_key(it))
        {
            self.bytes.clone_from(assets);
        }
    }

    /// Starts loading what one of the document's objects needs.
    pub fn request(&mut self, object: &Object) {
        match &object.shape {
            Shape::Model(asset) => _ = self.model(asset, Preparation::of(object), Some(object)),
            Shape::Slide(asset) => _ = self.image(asset, Some(object)),
            Shape::Environment(asset) => _ = self.environment(asset, Some(object)),
            _ => {}
        }
        self.request_images(&object.material, Some(object));
    }

    pub fn request_images(&mut self, material: &Material, shared: Option<&Object>) {
        for asset in material.texture.iter().chain(&material.normal_map) {
            self.image(asset, shared);
        }
    }

    /// A material over a base, and whether it has all the images that it ever will.
    pub fn appearance(
        &mut self,
        material: &Material,
        base: &Appearance,
        shared: Option<&Object>,
    ) -> (Arc<Appearance>, bool) {
        let mut is_complete = true;
        let mut appearance = material.over(base, |asset| match self.image(asset, shared) {
            Loaded::Ready(image) => Some(image),
            other => {
                is_complete &= matches!(other, Loaded::Failed);
                None
            }
        });
        let mut images = material.texture.iter().chain(&material.normal_map);
        appearance.is_urgent |= images.any(|asset| origins::place_of(asset).is_some());
        (Arc::new(appearance), is_complete)
    }

    /// A model that is in use, as its file has it.
    #[cfg(feature = "core")]
    pub fn decoded(&self, asset: &Asset) -> Option<Arc<Model>> {
        let alias = asset.hash().and_then(|hash| self.aliases.get(&(hash, AssetKind::Model)));
        self.models.get(alias.unwrap_or(asset))?.decoded.get()?.clone()
    }

    /// `shared` is the room's description of the entity that asks, if it has one.
    pub fn model(
        &mut self,
        asset: &Asset,
        how: Preparation,
        shared: Option<&Object>,
    ) -> Loaded<Prepared> {
        let alias = asset.hash().and_then(|hash| self.aliases.get(&(hash, AssetKind::Model)));
        if let Some(entry) = self.models.get_mut(alias.unwrap_or(asset)) {
            entry.life.idle = 0;
            // What a program has added shows in the same frame, and so cannot wait for a job.
            if entry.life.origin.is_some() {
                let model = entry.decoded.get().and_then(Option::as_ref);
                let ready = || Task::ready(model.map(|model| Arc::new(Prepared::new(model, how))));
                entry.prepared.entry(how).or_insert_with(ready);
            }
            if let Some(task) = entry.prepared.get_mut(&how) {
                return state(task);
            }
        }
        let source = match self.source(asset, shared) {
            Ok(source) => source,
            Err(loaded) => return loaded,
        };
        let ModelEntry { decoded, prepared, .. } = self.models.entry(asset.clone()).or_default();
        let (decoded, progress) =
            (decoded.clone(), self.decoding.push_mut(Progress::default()).clone());
        let task = self.jobs.spawn(Queue::Assets, move || {
            let model = decoded.get_or_init(|| reported(source.model(&progress))).as_ref()?;
            Some(Arc::new(Prepared::new(model, how)))
        });
        state(prepared.entry(how).or_insert(task))
    }

    pub fn image(&mut self, asset: &Asset, shared: Option<&Object>) -> Loaded<Image> {
        let alias = asset.hash().and_then(|hash| self.aliases.get(&(hash, AssetKind::Image)));
        if let Some(ImageEntry { task, life }) = self.images.get_mut(alias.unwrap_or(asset)) {
            life.idle = 0;
            return state(task);
        }
        let task = match self.source(asset, shared) {
            Ok(source) => self.jobs.spawn(Queue::Assets, move || reported(source.image())),
            Err(loaded) => return loaded,
        };
        let entry = ImageEntry { task, life: Life::default() };
        state(&mut self.images.entry(asset.clone()).or_insert(entry).task)
    }

    pub fn environment(&mut self, asset: &Asset, shared: Option<&Object>) -> Loaded<Environment> {
        if let Some(ImageEntry { task, life }) = self.environments.get_mut(asset) {
            life.idle = 0;
            return state(task);
        }
        let task = match self.source(asset, shared) {
            Ok(source) => self.jobs.spawn(Queue::Assets, move || reported(source.environment())),
            Err(loaded) => return loaded,
        };
        let entry = ImageEntry { task, life: Life::default() };
        state(&mut self.environments.entry(asset.clone()).or_insert(entry).task)
    }

    fn source<T>(
        &mut self,
        asset: &Asset,
        shared: Option<&Object>,
    ) -> Result<AssetSource, Loaded<T>> {
        if let Some(hash) = asset.hash() {
            return self.bytes.get(&hash).cloned().map(AssetSource::Bytes).ok_or(Loaded::Waiting);
        }
        // Nothing that a room says may make this process read a file.
        let from_room = shared.is_some_and(|object| object.assets().any(|it| it == asset));
        if from_room {
            Err(Loaded::Failed)
        } else if let Some(place) = origins::place_of(asset) {
            let problem = self.why_missing(asset);
            self.mistakes.report(place, problem, problem);
            Err(Loaded::Failed)
        } else {
            Ok(AssetSource::File(asset.clone(), self.reader))
        }
    }

    /// Why what a program added is not found as the kind of asset that it is used as.
    fn why_missing(&self, added: &Asset) -> &'static str {
        if self.models.contains_key(added) {
            "what was added here is a mesh, so it can be only a `model`"
        } else if self.images.contains_key(added) {
            "what was added here is an image, so it can be only a `slide`, a `texture` or a `normal_map`"
        } else {
            "what was added here is not in this scene: it goes once no entity shows it and this \
             line has added another; keep the `Mesh` or `Image`, and add it again"
        }
    }

    /// Lets go of whatever has gone unused for long enough.
    pub fn end_frame(&mut self) {
        if !self.decoding.is_empty() && self.progress().is_none() {
            self.decoding.clear();
        }
        self.images.retain(|_, image| image.life.survives(is_held(&mut image.task), &self.origins));
        self.environments.retain(|_, it| it.life.survives(is_held(&mut it.task), &self.origins));
        self.models.retain(|_, model| {
            model.life.survives(model.prepared.values_mut().any(is_held), &self.origins)
        });
        self.sweep_encodings();
        self.origins.next_frame();
    }

    pub fn progress(&self) -> Option<f32> {
        let mut models = self.models.values().flat_map(|model| model.prepared.values());
        let busy = models.any(|task| !task.is_finished())
            || self.images.values().any(|entry| !entry.task.is_finished())
            || self.environments.values().any(|entry| !entry.task.is_finished());
        let done: f32 = self.decoding.iter().map(Progress::fraction).sum();
        // Subdividing a model comes after decoding it, so it never quite reads as finished.
        busy.then(|| 0.95 * done / self.decoding.len().max(1) as f32)
    }

    pub fn wait(&mut self) {
        let models = self.models.values_mut().flat_map(|model| model.prepared.values_mut());
        models.for_each(|task| _ = task.get(true));
        self.images.values_mut().for_each(|entry| _ = entry.task.get(true));
        self.environments.values_mut().for_each(|entry| _ = entry.task.get(true));
    }
}
