//! Something that is being made on the GPU, off the frame thread.

use super::Error;
use crate::jobs::{Jobs, Queue, Task};

pub(super) struct Pending<T>(Task<Result<T, Error>>);

impl<T: Send + 'static> Pending<T> {
    pub fn ready(value: T) -> Self {
        Self(Task::ready(Ok(value)))
    }

    pub fn spawn(jobs: &Jobs, make: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Self {
        let warn = |error: &Error| log::warn!("something cannot be drawn: {error}");
        Self(jobs.spawn(Queue::Drawing, move || make().inspect_err(warn)))
    }

    /// The result, if it is there or we may wait for it. A running program goes on without
    /// something that the GPU has no room for.
    pub fn get(&mut self, wait: bool) -> Result<Option<&T>, Error> {
        let Some(outcome) = self.0.get(wait) else { return Ok(None) };
        match outcome.as_ref().expect("a job of the renderer's panicked") {
            Ok(value) => Ok(Some(value)),
            Err(Error::OutOfMemory) if !wait => Ok(None),
            Err(error) => Err(error.clone()),
        }
    }
}
