//! The one way to run work off the frame thread. A shell supplies the [`Executor`].

mod scope;
mod task;
#[cfg(any(feature = "render", feature = "net"))]
mod threads;

pub use scope::Scope;
pub use task::{Panicked, Task};

use std::sync::{Arc, Mutex, PoisonError};

/// Work that has been handed to an [`Executor`].
pub type Job = Box<dyn FnOnce() + Send>;

/// The kind of a job. One kind should never wait behind another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Queue {
    /// Decodes a model or an image, which can take seconds and much memory.
    Assets,
    /// Makes something that a frame lacks: a pipeline, an upload or a text's layout.
    Drawing,
    /// Mostly waits, for a disk or a network.
    Blocking,
}

/// Decides where and when jobs run.
pub trait Executor: Send + Sync {
    /// Runs a job now or later, on any thread.
    fn spawn(&self, queue: Queue, job: Job);

    /// Calls `work` so many times, side by side if it can, and returns when all have ended.
    fn repeat(&self, times: usize, work: &(dyn Fn() + Sync)) {
        (0..times).for_each(|_| work());
    }
}

/// A handle to an [`Executor`]. The default has threads with the `render` or `net` feature, and is
/// otherwise [`Jobs::inline`].
#[derive(Clone)]
pub struct Jobs(Arc<dyn Executor>);

impl Default for Jobs {
    fn default() -> Self {
        #[cfg(any(feature = "render", feature = "net"))]
        return Self::new(threads::Threads);
        #[cfg(not(any(feature = "render", feature = "net")))]
        Self::inline()
    }
}

impl Jobs {
    /// Hands all work to this executor.
    pub fn new(executor: impl Executor + 'static) -> Self {
        Self(Arc::new(executor))
    }

    /// Runs each job at once on the thread that asks, so that a test's frames are repeatable.
    pub fn inline() -> Self {
        Self::new(Inline)
    }

    /// Starts some work. It is skipped if its task is dropped before it begins.
    pub fn spawn<T: Send + 'static>(
        &self,
        queue: Queue,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        let (task, job) = Task::new(work);
        self.0.spawn(queue, job);
        task
    }

    /// As [`Self::for_each`] if there `is_much` to do, and otherwise on this thread.
    pub fn for_each_if<I>(&self, is_much: bool, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        if is_much { self.for_each(items, work) } else { items.for_each(work) }
    }

    /// Does the work for each item, side by side if there are several, and waits for all of it.
    pub fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        let count = items.len();
        if count < 2 {
            return items.for_each(work);
        }
        let items = Mutex::new(items);
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.0.repeat(count, &|| next().into_iter().for_each(&work));
    }
}

struct Inline;

impl Executor for Inline {
    fn spawn(&self, _: Queue, job: Job) {
        job();
    }
}
