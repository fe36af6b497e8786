//! Decodes models and images off the frame thread, once each, and keeps them while they are used.

use crate::document::{Appearance, Asset, Assets, Image, Material, Model, Object, Part, Shape};
use crate::formats::{self, Opened, Progress};
use crate::geometry::{Bounds, PickTree, subdivide};
use crate::jobs::{Jobs, Queue, Task};
use crate::profile::zone;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// A model that is ready to draw.
pub(super) struct Prepared {
    pub parts: Vec<Part>,
    /// One for each part.
    pub trees: Vec<Arc<PickTree>>,
    pub bounds: Bounds,
}

/// Reads the files that an object names by path. Only a shell can supply one.
pub(super) type Reader = fn(Object) -> formats::Result<Opened>;

/// How an asset stands.
pub(super) enum Loaded<T> {
    Waiting,
    Failed,
    Ready(Arc<T>),
}

/// What nobody holds or asks for is kept for this many updates, since a deletion is often undone,
/// and what is adopted is needed only once the room has taken its document.
const LIFE: u32 = 300;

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

/// Counts one more update, and says whether its entry stays.
fn survives(idle: &mut u32, is_held: bool) -> bool {
    *idle = if is_held { 0 } else { *idle + 1 };
    *idle < LIFE
}

struct ImageEntry {
    task: Loading<Image>,
    idle: u32,
}

#[derive(Default)]
struct ModelEntry {
    decoded: Arc<OnceLock<Option<Arc<Model>>>>,
    /// As it is, and subdivided.
    prepared: [Option<Loading<Prepared>>; 2],
    idle: u32,
}

pub(super) struct AssetCache {
    pub jobs: Jobs,
    reader: Reader,
    /// Those of the room.
    bytes: Assets,
    models: HashMap<Asset, ModelEntry>,
    images: HashMap<Asset, ImageEntry>,
    /// Of each model that has been queued since nothing was loading.
    decoding: Vec<Progress>,
}

impl AssetCache {
    pub fn new(jobs: Jobs, reader: Reader) -> Self {
        let (bytes, models, images) = Default::default();
        Self { jobs, reader, bytes, models, images, decoding: Vec::new() }
    }

    /// What is here already stays, since entities hold it.
    pub fn adopt(&mut self, opened: &Opened) {
        for (hash, model) in &opened.models {
            let decoded = Arc::new(Some(model.clone()).into());
            self.models
                .entry(Asset::Hash(*hash))
                .or_insert(ModelEntry { decoded, ..Default::default() })
                .idle = 0;
        }
        for (hash, image) in &opened.images {
            let task = Task::ready(Some(image.clone()));
            self.images.entry(Asset::Hash(*hash)).or_insert(ImageEntry { task, idle: 0 }).idle = 0;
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
        if let Shape::Model(asset) = &object.shape {
            self.model(asset, object.subdivide && !object.deform.is_empty(), Some(object));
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
        let appearance = material.over(base, |asset| match self.image(asset, shared) {
            Loaded::Ready(image) => Some(image),
            other => {
                is_complete &= matches!(other, Loaded::Failed);
                None
            }
        });
        (Arc::new(appearance), is_complete)
    }

    /// `shared` is the room's description of the entity that asks, if it has one.
    pub fn model(
        &mut self,
        asset: &Asset,
        fine: bool,
        shared: Option<&Object>,
    ) -> Loaded<Prepared> {
        if let Some(ModelEntry { prepared, idle, .. }) = self.models.get_mut(asset)
            && let Some(task) = &mut prepared[usize::from(fine)]
        {
            *idle = 0;
            return state(task);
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
            Some(Arc::new(prepare(model, fine)))
        });
        state(prepared[usize::from(fine)].insert(task))
    }

    fn image(&mut self, asset: &Asset, shared: Option<&Object>) -> Loaded<Image> {
        if let Some(ImageEntry { task, idle }) = self.images.get_mut(asset) {
            *idle = 0;
            return state(task);
        }
        let task = match self.source(asset, shared) {
            Ok(source) => self.jobs.spawn(Queue::Assets, move || reported(source.image())),
            Err(loaded) => return loaded,
        };
        state(&mut self.images.entry(asset.clone()).or_insert(ImageEntry { task, idle: 0 }).task)
    }

    fn source<T>(&self, asset: &Asset, shared: Option<&Object>) -> Result<AssetSource, Loaded<T>> {
        if let Some(hash) = asset.hash() {
            return self.bytes.get(&hash).cloned().map(AssetSource::Bytes).ok_or(Loaded::Waiting);
        }
        // Nothing that a room says may make this process read a file.
        let from_room = shared.is_some_and(|object| object.assets().any(|it| it == asset));
        if from_room {
            Err(Loaded::Failed)
        } else {
            Ok(AssetSource::File(asset.clone(), self.reader))
        }
    }

    /// Lets go of whatever has gone unused for long enough.
    pub fn sweep(&mut self) {
        if !self.decoding.is_empty() && self.progress().is_none() {
            self.decoding.clear();
        }
        self.images.retain(|_, image| survives(&mut image.idle, is_held(&mut image.task)));
        self.models.retain(|_, model| {
            survives(&mut model.idle, model.prepared.iter_mut().flatten().any(is_held))
        });
    }

    pub fn progress(&self) -> Option<f32> {
        let mut models = self.models.values().flat_map(|model| model.prepared.iter().flatten());
        let busy = models.any(|task| !task.is_finished())
            || self.images.values().any(|entry| !entry.task.is_finished());
        let done: f32 = self.decoding.iter().map(Progress::fraction).sum();
        // Subdividing a model comes after decoding it, so it never quite reads as finished.
        busy.then(|| 0.95 * done / self.decoding.len().max(1) as f32)
    }

    pub fn wait(&mut self) {
        let models = self.models.values_mut().flat_map(|model| model.prepared.iter_mut().flatten());
        models.for_each(|task| _ = task.get(true));
        self.images.values_mut().for_each(|entry| _ = entry.task.get(true));
    }
}

enum AssetSource {
    Bytes(Arc<[u8]>),
    File(Asset, Reader),
}

impl AssetSource {
    fn model(self, progress: &Progress) -> formats::Result<Option<Arc<Model>>> {
        Ok(match self {
            Self::Bytes(bytes) => Some(Arc::new(formats::decode_model(&bytes, progress)?)),
            Self::File(asset, read) => {
                let opened = read(Shape::Model(asset).into())?;
                opened.warnings.iter().for_each(|warning| log::warn!("{warning}"));
                opened.models.into_values().next()
            }
        })
    }

    fn image(self) -> formats::Result<Option<Arc<Image>>> {
        Ok(match self {
            Self::Bytes(bytes) => Some(Arc::new(formats::decode_image(&bytes)?)),
            Self::File(asset, read) => {
                let mut object = Object::default();
                object.material.texture = Some(asset);
                read(object)?.images.into_values().next()
            }
        })
    }
}

fn reported<T>(result: formats::Result<Option<T>>) -> Option<T> {
    result.inspect_err(|error| log::warn!("an asset of this scene is left out: {error}")).ok()?
}

fn prepare(model: &Model, fine: bool) -> Prepared {
    zone!("prepare a model");
    let mut parts = model.parts.clone();
    if fine {
        let coarse: Vec<_> = parts.iter().map(|part| part.mesh.clone()).collect();
        for (part, mesh) in parts.iter_mut().zip(subdivide::for_bending(&coarse)) {
            part.mesh = mesh;
        }
    }
    let trees = parts.iter().map(|part| Arc::new(PickTree::new(part.mesh.clone()))).collect();
    Prepared { parts, trees, bounds: model.bounds() }
}
