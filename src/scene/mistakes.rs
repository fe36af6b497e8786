//! Tells a program's author of a mistake once, though a system may make it in every frame.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt::Display;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// For one place in the source. A loop over many wrong names could otherwise fill a log.
const MOST_EACH: usize = 5;

#[derive(Default)]
pub(super) struct Mistakes(Mutex<Logged>);

#[derive(Default)]
struct Logged {
    /// For each place, the kinds that have been logged there, all as hashes.
    kinds: FxHashMap<u64, Vec<u64>>,
    lines: Vec<String>,
}

impl Mistakes {
    /// Logs the problem after its `place` in the source, unless one of this `kind` was there before.
    pub fn report(&self, place: impl Display + Hash, kind: impl Hash, problem: impl Display) {
        let Logged { kinds, lines } = &mut *self.lock();
        let (known, kind) = (
            kinds.entry(FxBuildHasher.hash_one(&place)).or_default(),
            FxBuildHasher.hash_one(kind),
        );
        if known.len() < MOST_EACH && !known.contains(&kind) {
            known.push(kind);
            let line = format!("{place}: {problem}");
            log::warn!("{line}");
            lines.push(line);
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
        kind: impl Hash,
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
