//! Saving on a thread of its own, so that a slow disk delays no lock.

use crate::document::{Assets, Document};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, thread, time::Duration};

/// The least time between two saves. Changes within it are saved together.
const REST: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(1);

/// Puts a room's state somewhere safe, or says why it could not and leaves the last good copy.
pub type Save = Box<dyn FnMut(&Document, &Assets) -> Result<(), String> + Send>;

pub(super) struct Saver {
    shared: Arc<(Mutex<State>, Condvar)>,
    thread: Option<thread::JoinHandle<()>>,
}

#[derive(Default)]
struct State {
    unsaved: Option<(Document, Assets)>,
    failure: Option<String>,
    closing: bool,
}

impl Saver {
    pub fn start(mut save: Save) -> io::Result<Self> {
        let shared = Arc::new((Mutex::new(State::default()), Condvar::new()));
        let theirs = shared.clone();
        let work = move || {
            let (state, wake) = &*theirs;
            loop {
                let waiting = wake.wait_while(lock(state), |s| s.unsaved.is_none() && !s.closing);
                let mut ready = waiting.unwrap_or_else(PoisonError::into_inner);
                let (Some(latest), last) = (ready.unsaved.take(), ready.closing) else { return };
                drop(ready);
                let failure = save(&latest.0, &latest.1).err();
                let rest = if failure.is_some() { RETRY } else { REST };
                let mut after = lock(state);
                if failure.is_some() && !last {
                    after.unsaved.get_or_insert(latest);
                }
                after.failure = failure;
                drop(wake.wait_timeout_while(after, rest, |state| !state.closing));
            }
        };
        let thread = thread::Builder::new().name("lissom-save".into()).spawn(work)?;
        Ok(Self { shared, thread: Some(thread) })
    }

    /// Replaces whatever waits to be saved.
    pub fn keep(&self, document: &Document, assets: &Assets) {
        let latest = (document.clone(), assets.clone());
        lock(&self.shared.0).unsaved = Some(latest);
        self.shared.1.notify_one();
    }

    /// Why the latest save failed, if it did.
    pub fn failure(&self) -> Option<String> {
        lock(&self.shared.0).failure.clone()
    }

    /// Waits for the last save.
    pub fn finish(&mut self) -> Result<(), String> {
        lock(&self.shared.0).closing = true;
        self.shared.1.notify_one();
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            return Err("saving stopped unexpectedly".into());
        }
        self.failure().map_or(Ok(()), Err)
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        _ = self.finish();
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
