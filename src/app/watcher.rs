//! Reads a scene again whenever one of its files is saved.

use super::hosting::Storage;
use super::lessons::{join_steps, open_watched};
use crate::files::{self, Opened};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

/// A handful of files is polled, since change notices miss network drives and synced folders. A
/// file is read once it has held still for one period, so that half a save is not reported.
const PERIOD: Duration = Duration::from_millis(150);
/// While a scene is broken, it may be waiting for a file that is not yet among those watched.
const PERIODS_BETWEEN_RETRIES: u32 = 5;

/// Watches the files of a scene until it is dropped.
pub(super) struct Watcher {
    readings: Receiver<Reading>,
    _stop: Sender<()>,
    /// Tells the room's own saves from its author's.
    storage: Option<Storage>,
    problem: Option<String>,
}

struct Reading {
    opened: files::Result<Opened>,
    /// Whether a model or an image had been saved, and not just the scene file.
    new_assets: bool,
}

impl Watcher {
    /// None if the scene did not come from a file.
    pub fn watch(opened: &Opened, storage: Option<Storage>) -> Option<Self> {
        let (files, scene) = (opened.files.clone(), opened.files.first()?.clone());
        let ((tell, readings), (stop, stopped)) = (mpsc::channel(), mpsc::channel());
        let read = stamps(&files);
        let parts = opened.parts.clone();
        let open = move || match parts.is_empty() {
            true => files::open(&scene).and_then(|opened| refuse_blank(&scene, opened)),
            false => join_steps(&parts, |part| {
                refuse_blank(part, open_watched(Some(part), &Default::default())?)
            }),
        };
        std::thread::spawn(move || poll(open, files, read, &tell, &stopped));
        Some(Self { readings, _stop: stop, storage, problem: None })
    }

    /// What is wrong with the files as they were last saved.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    /// Says what is wrong with a reading that only its taker could find.
    pub fn refuse(&mut self, problem: String) {
        self.problem = Some(problem);
    }

    /// The latest good reading, if there has been one since this was last asked.
    pub fn take_reading(&mut self) -> Option<Opened> {
        let mut latest = None;
        for Reading { opened, new_assets } in self.readings.try_iter() {
            self.problem = opened.as_ref().err().map(ToString::to_string);
            let is_own = |it: &Opened| self.storage.iter().any(|own| own.is_own_save(&it.source));
            latest = opened.ok().filter(|opened| new_assets || !is_own(opened)).or(latest);
        }
        latest
    }
}

type Stamp = Option<(SystemTime, u64)>;

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    files.iter().map(stamp).collect()
}

fn poll(
    open: impl Fn() -> files::Result<Opened>,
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
        let reading = open();
        periods_broken = reading.is_err().then_some(0);
        if let Some(opened) = reading.as_ref().ok().filter(|opened| opened.files != files) {
            files.clone_from(&opened.files);
            seen = stamps(&files);
        }
        read.clone_from(&seen);
        _ = tell.send(Reading { opened: reading, new_assets });
    }
}

/// An editor may empty a file some time before it writes it.
fn refuse_blank(scene: &Path, opened: Opened) -> files::Result<Opened> {
    match opened.source.text() {
        Some(text) if text.trim().is_empty() => {
            Err(files::Error::new(format!("`{}` is empty", scene.display())))
        }
        _ => Ok(opened),
    }
}
