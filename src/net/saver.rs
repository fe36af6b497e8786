//! Saving on a thread of its own, so that a slow disk delays no lock.

use super::store::{Saved, Store};
use crate::document::{Assets, Document};
use crate::room::{Backup, Register};
use crate::session::{Persistence, SaveReport};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{collections::VecDeque, io, thread, time::Duration};

/// The least time between two saves. Changes within it are saved together.
const REST: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(1);
/// Backups that wait in memory while the disk is failing. The oldest hold the most work.
const MOST_BACKUPS: usize = 64;

pub(super) struct Saver {
    queue: Arc<SaveQueue>,
    is_continuous: bool,
    is_the_scene: bool,
    thread: Option<thread::JoinHandle<Box<dyn Store>>>,
}

#[derive(Default)]
struct SaveQueue {
    state: Mutex<SaveState>,
    wake: Condvar,
}

#[derive(Default)]
struct SaveState {
    /// The scene is not saved while any of these waits, since it would replace what they hold.
    backups: VecDeque<Backup>,
    unsaved: Option<(Document, Assets)>,
    register: Option<Register>,
    failure: Option<String>,
    messages: Vec<String>,
    written: Vec<Document>,
    closing: bool,
}

impl Saver {
    pub fn start(mut store: Box<dyn Store>) -> io::Result<Self> {
        let (queue, is_continuous) = (Arc::new(SaveQueue::default()), store.is_continuous());
        let (theirs, is_the_scene) = (queue.clone(), store.is_the_scene());
        let work = move || {
            theirs.run(&mut *store);
            store
        };
        let thread = thread::Builder::new().name("lissom-save".into()).spawn(work)?;
        Ok(Self { queue, is_continuous, is_the_scene, thread: Some(thread) })
    }

    fn stop(&mut self) -> Option<Box<dyn Store>> {
        self.queue.lock().closing = true;
        self.queue.wake.notify_one();
        self.thread.take()?.join().ok()
    }
}

impl Persistence for Saver {
    fn overwrites_scene(&self) -> bool {
        self.is_the_scene
    }

    fn save(&mut self, document: &Document, assets: &Assets) {
        if self.is_continuous {
            let latest = (document.clone(), assets.clone());
            self.queue.lock().unsaved = Some(latest);
            self.queue.wake.notify_one();
        }
    }

    fn save_register(&mut self, register: Register) {
        self.queue.lock().register = Some(register);
        self.queue.wake.notify_one();
    }

    fn back_up(&mut self, backup: Backup) {
        let backups = &mut self.queue.lock().backups;
        backups.push_back(backup);
        backups.truncate(MOST_BACKUPS);
        self.queue.wake.notify_one();
    }

    fn poll(&mut self) -> SaveReport {
        let SaveState { messages, written, failure, .. } = &mut *self.queue.lock();
        let (messages, written) = (std::mem::take(messages), std::mem::take(written));
        SaveReport { messages, written, failure: failure.clone() }
    }

    /// Makes the last save, whether or not anything has changed: the file may have.
    fn finish(&mut self, scene: &Document, assets: &Assets, work: bool) -> Result<(), String> {
        let mut store = self.stop().ok_or("saving stopped unexpectedly")?;
        let backed_up = self.queue.write_backups(&mut *store);
        let saved = backed_up.and_then(|()| {
            let registered = self.queue.write_register(&mut *store);
            store.close(scene, assets, work).and(registered)
        });
        self.queue.lock().messages.extend(store.messages());
        saved
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.stop();
    }
}

impl SaveQueue {
    fn run(&self, store: &mut dyn Store) {
        let is_idle = |state: &mut SaveState| {
            state.unsaved.is_none() && state.register.is_none() && state.backups.is_empty()
        };
        loop {
            let waiting = self.wake.wait_while(self.lock(), |it| is_idle(it) && !it.closing);
            let mut ready = waiting.unwrap_or_else(PoisonError::into_inner);
            if ready.closing {
                return;
            }
            let latest = ready.unsaved.take();
            drop(ready);
            let mut registered = Ok(());
            let outcome = self.write_backups(store).and_then(|()| {
                // It goes first, so that no saved copy has an owner whom a stranger could pass for.
                registered = self.write_register(store);
                latest
                    .as_ref()
                    .map_or(Ok(Saved::Later), |(scene, assets)| store.save(scene, assets))
            });
            let mut after = self.lock();
            after.messages.extend(store.messages());
            match (latest, &outcome) {
                (Some((scene, _)), Ok(Saved::Now)) => after.written.push(scene),
                (latest, _) => after.unsaved = after.unsaved.take().or(latest),
            }
            after.failure = outcome.err().or(registered.err());
            let rest = if after.failure.is_none() { REST } else { RETRY };
            drop(self.wake.wait_timeout_while(after, rest, |state| !state.closing));
        }
    }

    fn write_backups(&self, store: &mut dyn Store) -> Result<(), String> {
        loop {
            let Some(backup) = self.lock().backups.front().cloned() else { return Ok(()) };
            store.back_up(&backup)?;
            self.lock().backups.pop_front();
        }
    }

    fn write_register(&self, store: &mut dyn Store) -> Result<(), String> {
        let Some(register) = self.lock().register.take() else { return Ok(()) };
        let outcome = store.save_register(&register);
        if outcome != Ok(Saved::Now) {
            self.lock().register.get_or_insert(register);
        }
        outcome.map(drop)
    }

    fn lock(&self) -> MutexGuard<'_, SaveState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
