//! The native shell's executor.

use super::{Executor, Job, Queue};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::LazyLock;
use std::thread;

/// One at a time, which bounds the memory that decoding takes.
static ASSETS: LazyLock<ThreadPool> = LazyLock::new(|| pool("lissom-assets", 1));

/// Two at least, so that one long job holds up no other.
static DRAWING: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    pool("lissom-drawing", (cores / 2).clamp(2, 4))
});

fn pool(name: &'static str, threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| name.into());
    builder.build().expect("the system has room for a thread")
}

/// Rayon's global pool is kept for [`Executor::repeat`], since a frame waits for that.
pub(super) struct Threads;

impl Executor for Threads {
    fn spawn(&self, queue: Queue, job: Job) {
        match queue {
            Queue::Assets => ASSETS.spawn_fifo(job),
            Queue::Drawing => DRAWING.spawn_fifo(job),
            Queue::Blocking => drop(thread::spawn(job)),
        }
    }

    fn repeat(&self, times: usize, work: &(dyn Fn() + Sync)) {
        (0..times).into_par_iter().for_each(|_| work());
    }
}
