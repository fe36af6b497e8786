//! The result of a job, before and after it is there.

use super::Job;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// A job ended in a panic, whose message has been printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that failed because of a fault in Lissom")]
pub struct Panicked;

/// A job's result. Waiting for a job that has not begun runs it, so no executor can deadlock.
pub struct Task<T>(Progress<T>);

enum Progress<T> {
    Pending(Arc<Slot<T>>),
    Finished(Result<T, Panicked>),
}

struct Slot<T> {
    work: Mutex<Option<Box<dyn FnOnce() -> T + Send>>>,
    result: Mutex<Option<Result<T, Panicked>>>,
    finished: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Slot<T> {
    fn run(&self) {
        let Some(work) = lock(&self.work).take() else { return };
        let result = catch_unwind(AssertUnwindSafe(work)).map_err(|_| Panicked);
        *lock(&self.result) = Some(result);
        self.finished.notify_all();
    }

    fn wait(&self) -> Result<T, Panicked> {
        self.run();
        let result = self.finished.wait_while(lock(&self.result), |result| result.is_none());
        result.unwrap_or_else(PoisonError::into_inner).take().unwrap_or(Err(Panicked))
    }
}

impl<T> Task<T> {
    pub(super) fn new(work: impl FnOnce() -> T + Send + 'static) -> (Self, Job)
    where
        T: Send + 'static,
    {
        let slot = Arc::new(Slot {
            work: Mutex::new(Some(Box::new(work))),
            result: Mutex::new(None),
            finished: Condvar::new(),
        });
        let wanted = Arc::downgrade(&slot);
        let job = move || wanted.upgrade().into_iter().for_each(|slot| slot.run());
        (Self(Progress::Pending(slot)), Box::new(job))
    }

    /// One that needed no job.
    pub fn ready(value: T) -> Self {
        Self(Progress::Finished(Ok(value)))
    }

    /// Whether [`Self::join`] would return at once.
    pub fn is_finished(&self) -> bool {
        match &self.0 {
            Progress::Pending(slot) => lock(&slot.result).is_some(),
            Progress::Finished(_) => true,
        }
    }

    /// The result, if it is there or the caller may `wait` for it.
    pub fn get(&mut self, wait: bool) -> Option<&Result<T, Panicked>> {
        if let Progress::Pending(slot) = &self.0
            && (wait || self.is_finished())
        {
            self.0 = Progress::Finished(slot.wait());
        }
        match &self.0 {
            Progress::Pending(_) => None,
            Progress::Finished(result) => Some(result),
        }
    }

    /// Waits for the result, and takes it.
    pub fn join(self) -> Result<T, Panicked> {
        match self.0 {
            Progress::Pending(slot) => slot.wait(),
            Progress::Finished(result) => result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    #[test]
    fn work_runs_once_if_it_is_awaited_and_never_if_it_is_dropped() {
        static RUNS: AtomicU32 = AtomicU32::new(0);
        let (mut awaited, job) = Task::new(|| RUNS.fetch_add(1, Relaxed) + 7);
        assert_eq!(awaited.get(false), None);
        assert_eq!(awaited.get(true), Some(&Ok(7)));
        job();
        let (dropped, job) = Task::new(|| RUNS.fetch_add(1, Relaxed));
        drop(dropped);
        job();
        assert_eq!(RUNS.load(Relaxed), 1);
    }

    #[test]
    fn a_panic_is_a_result() {
        let (task, job) = Task::<u8>::new(|| panic!("on purpose"));
        job();
        assert!(task.is_finished());
        assert_eq!(task.join(), Err(Panicked));
    }
}
