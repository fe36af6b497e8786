//! Opening, joining and saving, done off the frame thread.

use super::lessons::open_watched;
use crate::document::{Assets, Document};
use crate::files::{Opened, Progress, Source};
use crate::net::{self, Code, Link};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

pub(super) enum Outcome {
    Opened(Box<Opened>),
    Joined(Box<Link>),
    Said(String),
}

enum Errand {
    Opening(Progress),
    Joining(Arc<Mutex<net::Progress>>),
    Saving,
}

/// One errand runs at a time.
#[derive(Default)]
pub(super) struct Errands {
    running: Option<(Errand, JoinHandle<Outcome>)>,
    /// Only a file that this run made is replaced by a later copy.
    copies: HashSet<PathBuf>,
}

impl Errands {
    pub fn open(&mut self, path: PathBuf) -> Result<(), String> {
        let progress = Progress::default();
        self.start(Errand::Opening(progress.clone()), move || {
            let opened = open_watched(Some(&path), &progress);
            opened.map_or_else(said, |opened| Outcome::Opened(Box::new(opened)))
        })
    }

    pub fn join(&mut self, address: String, code: &str, name: String) -> Result<(), String> {
        let code: Code = code.parse().map_err(|error| format!("{error}"))?;
        let progress = Arc::new(Mutex::new(net::Progress::Connecting));
        self.start(Errand::Joining(progress.clone()), move || {
            let note = |now| *progress.lock().unwrap_or_else(PoisonError::into_inner) = now;
            Link::join(&address, &code, &name, note)
                .map_or_else(said, |link| Outcome::Joined(Box::new(link)))
        })
    }

    pub fn save_copy(
        &mut self,
        mut source: Source,
        document: Document,
        assets: Assets,
        path: PathBuf,
    ) -> Result<(), String> {
        if !self.copies.contains(&path) && path.exists() {
            return Err(format!("`{}` already exists; choose another name", path.display()));
        }
        self.copies.insert(path.clone());
        self.start(Errand::Saving, move || {
            let shown = std::path::absolute(&path).unwrap_or(path.clone());
            source
                .save(&document, &assets, &path)
                .map_or_else(said, |()| said(format!("saved `{}`", shown.display())))
        })
    }

    /// Leaves a room. It follows an errand that has finished, so none is running.
    pub fn close(&mut self, mut link: Link) {
        let close = move || link.close().map_or_else(said, |()| said("you have changed rooms"));
        self.running = Some((Errand::Saving, thread::spawn(close)));
    }

    pub fn finished(&mut self) -> Option<Outcome> {
        let (_, thread) = self.running.take_if(|(_, thread)| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| said("that failed because of a fault in Lissom")))
    }

    pub fn progress(&self) -> Option<(String, Option<f32>)> {
        Some(match &self.running.as_ref()?.0 {
            Errand::Opening(progress) => ("opening".into(), Some(progress.fraction())),
            Errand::Joining(progress) => (progress.lock().ok()?.to_string(), None),
            Errand::Saving => ("saving".into(), None),
        })
    }

    pub fn wait_for_saves(&mut self) {
        if let Some((Errand::Saving, thread)) = self.running.take()
            && let Ok(Outcome::Said(message)) = thread.join()
        {
            log::info!("{message}");
        }
    }

    fn start(
        &mut self,
        errand: Errand,
        work: impl FnOnce() -> Outcome + Send + 'static,
    ) -> Result<(), String> {
        if let Some((what, _)) = self.progress() {
            return Err(format!("still {what}; try again when that is done"));
        }
        self.running = Some((errand, thread::spawn(work)));
        Ok(())
    }
}

fn said(message: impl ToString) -> Outcome {
    Outcome::Said(message.to_string())
}
