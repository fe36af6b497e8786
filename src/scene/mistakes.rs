//! Tells a program's author of a mistake once, though a system may make it in every frame.

use rustc_hash::{FxBuildHasher, FxHashSet};
use std::fmt::Display;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A program that makes up names as it goes could otherwise fill a log.
const MOST: usize = 200;

#[derive(Default)]
pub(super) struct Mistakes(Mutex<Logged>);

#[derive(Default)]
struct Logged {
    /// A hash of each place and kind.
    known: FxHashSet<u64>,
    lines: Vec<String>,
}

impl Mistakes {
    /// Logs the problem after its `place` in the source, unless one of this `kind` was there before.
    pub fn report(&self, place: impl Display + Hash, kind: &str, problem: impl Display) {
        let mut logged = self.lock();
        if logged.lines.len() < MOST && logged.known.insert(FxBuildHasher.hash_one((&place, kind)))
        {
            log::warn!("{place}: {problem}");
            logged.lines.push(format!("{place}: {problem}"));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Logged> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(feature = "core")]
impl super::Scene {
    /// Logs a mistake of a program's, as the scene logs those that are made with it.
    pub(crate) fn report_mistake(
        &self,
        place: impl Display + Hash,
        kind: &str,
        problem: impl Display,
    ) {
        self.mistakes.report(place, kind, problem);
    }

    /// All that have been logged.
    #[cfg(feature = "app")]
    pub(crate) fn mistakes(&self) -> Vec<String> {
        self.mistakes.lock().lines.clone()
    }
}
