//! The native shell's executor.

use super::{Executor, Job, Queue};

pub(super) struct Threads;

impl Executor for Threads {
    fn spawn(&self, queue: Queue, job: Job) {
        match queue {
            #[cfg(feature = "render")]
            Queue::Assets => pools::ASSETS.spawn_fifo(job),
            #[cfg(feature = "render")]
            Queue::Drawing => pools::DRAWING.spawn_fifo(job),
            _ => drop(std::thread::spawn(job)),
        }
    }

    /// Rayon's global pool is kept for this, since a frame waits for it.
    #[cfg(feature = "render")]
    fn repeat(&self, times: usize, work: &(dyn Fn() + Sync)) {
        use rayon::prelude::*;
        (0..times).into_par_iter().for_each(|_| work());
    }
}

#[cfg(feature = "render")]
mod pools {
    use rayon::{ThreadPool, ThreadPoolBuilder};
    use std::sync::LazyLock;

    /// One at a time, which bounds the memory that decoding takes.
    pub static ASSETS: LazyLock<ThreadPool> = LazyLock::new(|| pool("lissom-assets", 1));

    /// Two at least, so that one long job holds up no other.
    pub static DRAWING: LazyLock<ThreadPool> = LazyLock::new(|| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        pool("lissom-drawing", (cores / 2).clamp(2, 4))
    });

    fn pool(name: &'static str, threads: usize) -> ThreadPool {
        let builder =
            ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| name.into());
        builder.build().expect("the system has room for a thread")
    }
}
