//! The file that a person's scene came from, and reloading it.

use super::Participant;
use crate::app::{hosting::Storage, watcher::Watcher};
use crate::client::Cause;
use crate::document::{Document, Object, Settings};
use crate::files::Opened;
use crate::parameter::Invalid;

pub(super) struct SceneFile {
    /// Its latest reading, with the additions.
    pub written: Opened,
    watcher: Option<Watcher>,
    additions: Option<Additions>,
}

/// What a program's code adds to the scene of a file.
pub(in crate::app) struct Additions {
    pub settings: Option<Settings>,
    pub objects: Vec<Object>,
}

impl SceneFile {
    pub fn new(opened: &Opened, storage: Option<Storage>) -> Self {
        let mut file = Self { written: without_decoded(opened), watcher: None, additions: None };
        file.watch(storage);
        file
    }

    /// Watches it for a room that is kept in `storage`.
    pub fn watch(&mut self, storage: Option<Storage>) {
        self.watcher = Watcher::watch(&self.written, storage);
    }

    fn take_reading(&mut self) -> Option<Opened> {
        let watcher = self.watcher.as_mut()?;
        let mut reading = watcher.take_reading()?;
        if let Some(additions) = &self.additions {
            let whole = additions.added_to(&reading.document);
            let refuse = |invalid| watcher.refuse(format!("with what the program adds, {invalid}"));
            reading.document = whole.map_err(refuse).ok()?;
            let used = additions.objects.iter().flat_map(Object::assets);
            let blobs = used.filter_map(|asset| self.written.assets.get_key_value(&asset.hash()?));
            reading.assets.extend(blobs.map(|(hash, blob)| (*hash, blob.clone())));
        }
        self.written = without_decoded(&reading);
        Some(reading)
    }
}

/// The scene keeps decoded models and images for as long as it uses them, and no longer.
fn without_decoded(opened: &Opened) -> Opened {
    let (models, images, warnings) = Default::default();
    Opened { models, images, warnings, ..opened.clone() }
}

impl Additions {
    fn added_to(&self, written: &Document) -> Result<Document, Invalid> {
        let settings = self.settings.as_ref().unwrap_or(written.settings()).clone();
        let objects = written.objects().map(|(_, object)| Object::clone(object));
        Document::new(settings, objects.chain(self.objects.iter().cloned()))
    }
}

impl Participant {
    /// Says what of the scene is not in its file, and so must outlive a reload.
    pub(in crate::app) fn keep_on_reload(&mut self, additions: Additions) {
        // Saving them into the file would have them added twice.
        if additions.settings.is_some() || !additions.objects.is_empty() {
            self.client.set_file(None);
        }
        if let Some(file) = &mut self.file {
            file.additions = Some(additions);
        }
    }

    pub(super) fn reload(&mut self) {
        // A reading waits for a room that is out of reach, and for a save, which it may be of.
        let is_away =
            self.client.is_cut_off() || self.tasks.is_stopping() || self.tasks.is_saving();
        let file = self.file.as_mut().filter(|_| !is_away);
        let reading = file.and_then(SceneFile::take_reading);
        let watcher = self.file.as_ref().and_then(|file| file.watcher.as_ref());
        self.client.set_problem(Cause::Scene, watcher.and_then(Watcher::problem));
        let Some(mut reading) = reading else { return };
        self.saving.digest = reading.source.digest();
        self.client.reload(reading.document.clone(), &reading.assets);
        self.storage.iter().for_each(|storage| storage.note_reading(reading.source.clone()));
        reading.source.include_paths(&self.source);
        reading.source = reading.source.reread(true);
        self.adopt(reading);
    }
}
