//! Threads for whatever would stall a frame.

use super::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

type Job = Box<dyn FnOnce() + Send>;

/// The result of a job. The job is skipped if every clone is dropped before it starts.
pub(super) struct Later<T>(Arc<OnceLock<Option<Result<T, Error>>>>);

impl<T> Clone for Later<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Later<T> {
    pub fn now(value: T) -> Self {
        Self(Arc::new(OnceLock::from(Some(Ok(value)))))
    }

    /// The result, if it is there or we may wait for it. A running program goes on without
    /// something that the GPU has no room for.
    pub fn get(&self, wait: bool) -> Result<Option<&T>, Error> {
        let Some(outcome) = (if wait { Some(self.0.wait()) } else { self.0.get() }) else {
            return Ok(None);
        };
        match outcome.as_ref().expect("a render worker panicked") {
            Ok(value) => Ok(Some(value)),
            Err(Error::OutOfMemory) if !wait => Ok(None),
            Err(error) => Err(error.clone()),
        }
    }
}

pub(super) struct Workers {
    jobs: Option<Sender<Job>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new() -> Self {
        let (jobs, queue) = channel();
        let queue = Arc::new(Mutex::new(queue));
        // Two at least, so that one long job holds up no other.
        let count = thread::available_parallelism().map_or(2, |cores| cores.get() / 2).clamp(2, 4);
        let spawn = |_| {
            let queue = queue.clone();
            let worker = thread::Builder::new().name("lissom-render".into());
            worker.spawn(move || work(&queue)).expect("the system has room for a thread")
        };
        Self { jobs: Some(jobs), threads: (0..count).map(spawn).collect() }
    }

    pub fn run<T: Send + Sync + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Later<T> {
        let later = Later(Arc::default());
        let wanted = Arc::downgrade(&later.0);
        let job = Box::new(move || {
            if let Some(result) = wanted.upgrade() {
                let outcome = catch_unwind(AssertUnwindSafe(job)).ok();
                if let Some(Err(error)) = &outcome {
                    log::warn!("something cannot be drawn: {error}");
                }
                result.get_or_init(|| outcome);
            }
        });
        let sent = self.jobs.as_ref().and_then(|jobs| jobs.send(job).ok());
        sent.map(|()| later).expect("the workers last as long as their owner")
    }
}

fn work(queue: &Mutex<Receiver<Job>>) {
    let next = || queue.lock().ok()?.recv().ok();
    while let Some(job) = next() {
        job();
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.jobs = None;
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}
