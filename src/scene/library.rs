//! Decodes models and images off the frame thread, once each.

use crate::document::{Asset, AssetHash, Assets, Document, Image, Model, Object, Part, Shape};
use crate::files::{self, Progress};
use crate::geometry::{Bounds, PickTree, subdivide};
use crate::profile::zone;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock, mpsc};

/// A model that is ready to draw.
pub(super) struct Prepared {
    pub parts: Vec<Part>,
    /// One for each part.
    pub trees: Vec<Arc<PickTree>>,
    pub bounds: Bounds,
}

/// A model, and whether it is cut finely.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ModelKey(AssetHash, bool);

impl ModelKey {
    pub fn of(object: &Object) -> Option<Self> {
        let Shape::Model(asset) = &object.shape else { return None };
        Some(Self(asset.hash()?, object.subdivide && !object.deform.is_empty()))
    }
}

/// Empty while it loads; holds `None` if loading failed.
type Slot<T> = Arc<OnceLock<Option<Arc<T>>>>;
type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct Library {
    decoded: HashMap<AssetHash, Slot<Model>>,
    models: HashMap<ModelKey, Slot<Prepared>>,
    images: HashMap<AssetHash, Slot<Image>>,
    /// Whether the document names an asset whose bytes have not arrived.
    awaiting_bytes: bool,
    /// Of each model that has been queued since the library was last idle.
    decoding: Vec<Progress>,
    worker: Option<mpsc::Sender<Job>>,
}

impl Library {
    pub fn adopt(
        &mut self,
        models: &HashMap<AssetHash, Arc<Model>>,
        images: &HashMap<AssetHash, Arc<Image>>,
    ) {
        fn filled<T>((hash, value): (&AssetHash, &Arc<T>)) -> (AssetHash, Slot<T>) {
            (*hash, Arc::new(Some(value.clone()).into()))
        }
        self.decoded.extend(models.iter().map(filled));
        self.images.extend(images.iter().map(filled));
    }

    /// Starts loading what the document needs, and lets go of the rest.
    pub fn sync(&mut self, document: &Document, assets: &Assets, changed: bool) {
        if !self.decoding.is_empty() && self.progress().is_none() {
            self.decoding.clear();
        }
        if !changed && !self.awaiting_bytes {
            return;
        }
        self.awaiting_bytes = false;
        for (_, object) in document.objects() {
            if let Some(key) = ModelKey::of(object).filter(|key| !self.models.contains_key(key)) {
                self.load_model(key, assets);
            }
            let images = [&object.material.texture, &object.material.normal_map];
            for hash in images.into_iter().flatten().filter_map(Asset::hash) {
                if !self.images.contains_key(&hash) {
                    self.load_image(hash, assets);
                }
            }
        }
        let used: HashSet<_> = document.assets().filter_map(Asset::hash).collect();
        self.decoded.retain(|hash, _| used.contains(hash));
        self.models.retain(|ModelKey(hash, _), _| used.contains(hash));
        self.images.retain(|hash, _| used.contains(hash));
    }

    /// `None` while it loads, and `Some(None)` if it never will.
    pub fn model(&self, key: ModelKey) -> Option<Option<Arc<Prepared>>> {
        self.models.get(&key)?.get().cloned()
    }

    /// Likewise.
    pub fn image(&self, asset: &Asset) -> Option<Option<Arc<Image>>> {
        self.images.get(&asset.hash()?)?.get().cloned()
    }

    pub fn progress(&self) -> Option<f32> {
        let busy = self.models.values().any(|slot| slot.get().is_none())
            || self.images.values().any(|slot| slot.get().is_none());
        let done: f32 = self.decoding.iter().map(Progress::fraction).sum();
        // Cutting a model finely comes after decoding it, so it never quite reads as finished.
        busy.then(|| 0.95 * done / self.decoding.len().max(1) as f32)
    }

    pub fn wait(&self) {
        self.models.values().for_each(|slot| _ = slot.wait());
        self.images.values().for_each(|slot| _ = slot.wait());
    }

    fn bytes(&mut self, hash: AssetHash, assets: &Assets) -> Option<Arc<[u8]>> {
        let bytes = assets.get(&hash).cloned();
        self.awaiting_bytes |= bytes.is_none();
        bytes
    }

    fn load_model(&mut self, key @ ModelKey(hash, fine): ModelKey, assets: &Assets) {
        let Some(bytes) = self.bytes(hash, assets) else { return };
        let decoded = self.decoded.entry(hash).or_default().clone();
        let slot = self.models.entry(key).or_default().clone();
        let progress = Progress::default();
        self.decoding.push(progress.clone());
        self.run(move || {
            let model = decoded.get_or_init(|| reported(files::decode_model(&bytes, &progress)));
            _ = slot.set(model.as_ref().map(|model| Arc::new(prepare(model, fine))));
        });
    }

    fn load_image(&mut self, hash: AssetHash, assets: &Assets) {
        let Some(bytes) = self.bytes(hash, assets) else { return };
        let slot = self.images.entry(hash).or_default().clone();
        self.run(move || _ = slot.set(reported(files::decode_image(&bytes))));
    }

    fn run(&mut self, job: impl FnOnce() + Send + 'static) {
        let worker = self.worker.get_or_insert_with(|| {
            let (sender, jobs) = mpsc::channel::<Job>();
            std::thread::spawn(move || jobs.into_iter().for_each(|job| job()));
            sender
        });
        _ = worker.send(Box::new(job));
    }
}

fn reported<T>(result: Result<T, impl std::fmt::Display>) -> Option<Arc<T>> {
    result
        .inspect_err(|error| log::warn!("an asset of this scene is left out: {error}"))
        .ok()
        .map(Arc::new)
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
