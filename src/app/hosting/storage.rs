//! Keeps a room's work: in its save, in backups, and otherwise in a recovery file.

use super::{Error, Recovery, backups, register_file, save_file::SaveFile};
use crate::document::{Assets, Document};
use crate::files::{Check, Opened, Source};
use crate::net::{Saved, Store};
use crate::room::{Backup, Register};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A watcher is a fraction of a second behind, so it can meet no older save than this many back.
const SAVES_REMEMBERED: usize = 16;
/// How long a save waits for the watcher to read an author's version of the same file.
const TIME_TO_READ: Duration = Duration::from_secs(1);

/// Its clones are one. The room writes through one, and the others say what has been read.
#[derive(Clone)]
pub(in crate::app) struct Storage {
    /// Held for as long as the disk takes.
    writer: Arc<Mutex<Writer>>,
    /// Held only for a moment, so a frame can use it.
    notes: Arc<Mutex<Notes>>,
    is_continuous: bool,
    is_the_scene: bool,
}

struct Writer {
    /// Nothing is written before the room has opened, or after it has closed.
    is_open: bool,
    file: Option<SaveFile>,
    recovery: Recovery,
    source: Source,
    /// An author's version of the file, and when it was first seen.
    awaited: Option<(blake3::Hash, Instant)>,
    messages: Vec<String>,
    /// The latest, for a recovery file.
    register: Register,
}

#[derive(Default)]
struct Notes {
    /// A later reading, whose wording the next save takes. A backup still has the earlier one.
    source: Option<Source>,
    /// The digests of the latest saves.
    saves: VecDeque<blake3::Hash>,
    /// What was last saved as a copy.
    copy: Option<Document>,
}

impl Storage {
    /// For a room that has no save, and is open.
    pub fn unsaved(recovery: Recovery, source: Source) -> Self {
        let storage = Self::new(None, false, recovery, source);
        lock(&storage.writer).is_open = true;
        storage
    }

    pub(super) fn new(
        file: Option<SaveFile>,
        is_the_scene: bool,
        recovery: Recovery,
        source: Source,
    ) -> Self {
        let (is_continuous, awaited, messages) = (file.is_some(), None, Vec::new());
        let writer = Writer {
            is_open: false,
            file,
            recovery,
            source,
            awaited,
            messages,
            register: Register::default(),
        };
        let (writer, notes) = (Arc::new(Mutex::new(writer)), Arc::default());
        Self { writer, notes, is_continuous, is_the_scene }
    }

    /// Lets the room write. Unless it has resumed, `first` takes the place of any earlier save.
    pub(super) fn open(&self, first: Option<&Opened>) -> Result<(), Error> {
        let writer = &mut *lock(&self.writer);
        if let Some((file, first)) = writer.file.as_mut().zip(first) {
            let Opened { document, assets, .. } = first;
            let text = writer.source.text_for(document, assets, &file.name, Check::Existence)?;
            self.note_save(&text);
            let mut backup = file.write(&text)?;
            // The last class may have come and gone without changing the scene.
            if register_file::beside(&file.target).exists() {
                let kept =
                    backup.map_or_else(|| backups::keep(&file.target, text.as_bytes()), Ok)?;
                register_file::pass_on(&file.target, &kept)?;
                backup = Some(kept);
            }
            if let Some(backup) = backup {
                log::info!("the last save is kept as `{}`", backup.display());
            }
        }
        writer.is_open = true;
        Ok(())
    }

    /// Says that the room has been given another scene, which was read as `source`.
    pub fn note_switch(&self, source: Source) {
        lock(&self.notes).source = Some(source);
    }

    /// Says that the room has been given a new reading of its scene.
    pub fn note_reading(&self, source: Source) {
        self.note_switch(source.reread(self.is_the_scene));
    }

    /// Says that this scene is in a file of someone's choosing, and so needs no recovery.
    pub fn note_copy(&self, scene: Document) {
        lock(&self.notes).copy = Some(scene);
    }

    /// Whether a reading is of one of the room's own saves, and not of an author's.
    pub fn is_own_save(&self, reading: &Source) -> bool {
        reading.digest().is_some_and(|digest| lock(&self.notes).saves.contains(&digest))
    }

    fn note_save(&self, text: &str) {
        if self.is_the_scene {
            let digest = Source::digest_of(text.as_bytes());
            let saves = &mut lock(&self.notes).saves;
            saves.push_front(digest);
            saves.truncate(SAVES_REMEMBERED);
        }
    }

    /// The writer, with the latest wording, unless the room is not open.
    fn writer(&self) -> Option<MutexGuard<'_, Writer>> {
        let mut writer = Some(lock(&self.writer)).filter(|writer| writer.is_open)?;
        let later = lock(&self.notes).source.take();
        if let Some(mut later) = later {
            later.include_paths(&writer.source);
            writer.source = later;
        }
        Some(writer)
    }

    fn write(
        &self,
        writer: &mut Writer,
        scene: &Document,
        assets: &Assets,
        check: Check,
    ) -> Result<(), Error> {
        let Writer { file: Some(file), source, messages, .. } = writer else { return Ok(()) };
        let text = source.text_for(scene, assets, &file.name, check)?;
        self.note_save(&text);
        messages.extend(file.write(&text)?.map(|backup| {
            let (name, backup) = (file.name.display(), backup.display());
            format!("someone else had changed `{name}`; their version is kept as `{backup}`")
        }));
        Ok(())
    }
}

impl Writer {
    /// Whether the file holds an author's version that the watcher has yet to read.
    fn awaits_reading(&mut self) -> bool {
        let foreign = self.file.as_ref().and_then(|file| file.foreign_contents().ok()?);
        let unread =
            foreign.map(|it| Source::digest_of(&it)).filter(|it| Some(*it) != self.source.digest());
        let earlier = self.awaited.filter(|(digest, _)| Some(*digest) == unread);
        self.awaited = earlier.or(unread.map(|digest| (digest, Instant::now())));
        self.awaited.is_some_and(|(_, since)| since.elapsed() < TIME_TO_READ)
    }
}

impl Store for Storage {
    fn is_continuous(&self) -> bool {
        self.is_continuous
    }

    fn is_the_scene(&self) -> bool {
        self.is_the_scene
    }

    fn save(&mut self, scene: &Document, assets: &Assets) -> Result<Saved, String> {
        let Some(mut writer) = self.writer() else { return Ok(Saved::Later) };
        if self.is_the_scene && writer.awaits_reading() {
            return Ok(Saved::Later);
        }
        self.write(&mut writer, scene, assets, Check::Existence).map_err(|it| it.to_string())?;
        Ok(Saved::Now)
    }

    fn save_register(&mut self, register: &Register) -> Result<Saved, String> {
        let Some(mut writer) = self.writer() else { return Ok(Saved::Later) };
        writer.register = register.clone();
        let written =
            writer.file.iter().try_for_each(|it| register_file::write(&it.target, register));
        written.map(|()| Saved::Now).map_err(|error| error.to_string())
    }

    fn close(&mut self, scene: &Document, assets: &Assets, holds_work: bool) -> Result<(), String> {
        let Some(mut writer) = self.writer() else { return Ok(()) };
        let saved = self.write(&mut writer, scene, assets, Check::Contents);
        let Writer { is_open, file, recovery, source, messages, register, .. } = &mut *writer;
        // That also lets go of the file, for the next room.
        (*is_open, *file) = (false, None);
        // A copy has no register.
        let is_copied = || lock(&self.notes).copy.as_ref() == Some(scene) && !register.holds_work();
        match saved {
            Ok(()) if self.is_continuous || !holds_work || is_copied() => Ok(()),
            Ok(()) => {
                let kept = recovery.keep_unsaved(source, scene, assets, register);
                kept.map(|line| messages.push(line)).map_err(|error| error.to_string())
            }
            Err(error) => Err(match recovery.keep_unsaved(source, scene, assets, register) {
                Ok(line) => format!("{error}\n{line}"),
                Err(_) => error.to_string(),
            }),
        }
    }

    fn back_up(&mut self, backup: &Backup) -> Result<(), String> {
        let Backup { scene, assets, register, account } = backup;
        let Writer { file, recovery, source, messages, .. } = &mut *lock(&self.writer);
        let beside = file.as_ref().map(|file| {
            let text = source.text_for(scene, assets, &file.name, Check::Contents)?;
            backups::keep(&file.target, text.as_bytes())
        });
        let backup = match beside {
            Some(Ok(backup)) => Ok(backup),
            Some(Err(error)) => recovery.keep(source, scene, assets).map_err(|_| error),
            None => recovery.keep(source, scene, assets),
        };
        let backup = backup.map_err(|error| error.to_string())?;
        register_file::write(&backup, register).map_err(|error| error.to_string())?;
        messages.push(format!("{account}; the room as it was is kept as `{}`", backup.display()));
        Ok(())
    }

    fn messages(&mut self) -> Vec<String> {
        std::mem::take(&mut lock(&self.writer).messages)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
