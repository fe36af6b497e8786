//! Reads a scene again whenever one of its files is saved.

use crate::document::{Document, Edit, Id};
use crate::files::{self, Opened, Source};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

/// A handful of files is polled, since change notices miss network drives and synced folders. A
/// file is read once it has held still for one period, so that half a save is not reported.
const PERIOD: Duration = Duration::from_millis(150);
/// While a scene is broken, it may be waiting for a file that is not yet among those watched.
const PERIODS_BETWEEN_RETRIES: u32 = 5;

/// Watches the files of a scene until it is dropped.
pub(super) struct Live {
    readings: Receiver<Reading>,
    _stop: Sender<()>,
    /// The file as it was last carried into the room.
    applied: Document,
    /// Tells the room's own saves from its author's.
    source: Source,
    waiting: Option<Opened>,
    problem: Option<String>,
}

struct Reading {
    opened: files::Result<Opened>,
    /// Whether a model or an image had been saved, and not just the scene file.
    new_assets: bool,
}

/// A new reading of a scene, and the edits that carry it into a room.
pub(super) struct Revision {
    pub opened: Opened,
    pub edits: Vec<Edit>,
}

impl Live {
    /// None if the scene did not come from a file.
    pub fn watch(opened: &Opened) -> Option<Self> {
        let (files, scene) = (opened.files.clone(), opened.files.first()?.clone());
        let ((tell, readings), (stop, stopped)) = (mpsc::channel(), mpsc::channel());
        let read = stamps(&files);
        std::thread::spawn(move || poll(&scene, files, read, &tell, &stopped));
        let (applied, source) = (opened.document.clone(), opened.source.clone());
        Some(Self { readings, _stop: stop, applied, source, waiting: None, problem: None })
    }

    /// What is wrong with the files as they were last saved.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    /// Takes in what has been read, and says whether a good reading waits for [`Self::revision`].
    pub fn has_reading(&mut self) -> bool {
        for Reading { opened, new_assets } in self.readings.try_iter() {
            self.problem = opened.as_ref().err().map(ToString::to_string);
            let Ok(opened) = opened else { continue };
            if self.source.note_reading(&opened.source) || new_assets {
                self.waiting = Some(opened);
            } else if self.waiting.is_none() {
                self.applied = opened.document;
            }
        }
        self.waiting.is_some()
    }

    /// The latest good reading, for a room whose authority works out the changes itself.
    pub fn take_reading(&mut self) -> Option<Opened> {
        self.has_reading();
        self.waiting.take()
    }

    /// The latest good reading, once it changes no object that someone holds.
    pub fn revision(
        &mut self,
        room: &Document,
        held: &[Id],
        new_id: impl FnMut() -> Id,
    ) -> Option<Revision> {
        let edits = room.merging(&self.applied, &self.waiting.as_ref()?.document, new_id);
        let opened = self
            .waiting
            .take_if(|_| !edits.iter().filter_map(Edit::id).any(|id| held.contains(&id)))?;
        self.applied = opened.document.clone();
        Some(Revision { opened, edits })
    }
}

type Stamp = Option<(SystemTime, u64)>;

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    files.iter().map(stamp).collect()
}

fn poll(
    scene: &Path,
    mut files: Vec<PathBuf>,
    mut read: Vec<Stamp>,
    tell: &Sender<Reading>,
    stopped: &Receiver<()>,
) {
    let (mut seen, mut periods_broken) = (read.clone(), None::<u32>);
    while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
        let earlier = std::mem::replace(&mut seen, stamps(&files));
        periods_broken = periods_broken.map(|periods| periods + 1);
        if seen != earlier || (seen == read && periods_broken < Some(PERIODS_BETWEEN_RETRIES)) {
            continue;
        }
        let new_assets = seen[1..] != read[1..];
        let reading = files::open(scene);
        periods_broken = reading.is_err().then_some(0);
        if let Some(opened) = reading.as_ref().ok().filter(|opened| opened.files != files) {
            files.clone_from(&opened.files);
            seen = stamps(&files);
        }
        read.clone_from(&seen);
        _ = tell.send(Reading { opened: reading, new_assets });
    }
}
