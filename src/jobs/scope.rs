//! Lets an owner wait for its jobs.

use super::{Executor, Job, Jobs, Queue};
use std::sync::{Arc, RwLock};

/// Dropping it waits until none of its jobs is running, so that none outlives a device.
pub struct Scope(Arc<RwLock<()>>);

impl Drop for Scope {
    fn drop(&mut self) {
        drop(self.0.write());
    }
}

struct Scoped(Jobs, Arc<RwLock<()>>);

impl Executor for Scoped {
    fn spawn(&self, queue: Queue, job: Job) {
        let running = self.1.clone();
        let job = move || {
            let _running = running.read();
            job();
        };
        self.0.0.spawn(queue, Box::new(job));
    }

    fn repeat(&self, times: usize, work: &(dyn Fn() + Sync)) {
        self.0.0.repeat(times, work);
    }
}

impl Jobs {
    /// The same executor, with a scope for the jobs that are spawned through the new handle.
    pub fn scoped(self) -> (Self, Scope) {
        let running = Arc::<RwLock<()>>::default();
        (Self::new(Scoped(self, running.clone())), Scope(running))
    }
}
