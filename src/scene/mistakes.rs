//! Tells a program's author of a mistake once, though a system may make it in every frame.

use rustc_hash::{FxBuildHasher, FxHashSet};
use std::fmt::Display;
use std::hash::{BuildHasher, Hash};

/// A hash of each place and kind of mistake that has been logged.
#[derive(Default)]
pub(super) struct Mistakes(FxHashSet<u64>);

impl Mistakes {
    /// Logs the problem after its `place` in the source, unless one of this `kind` was there before.
    pub fn report(&mut self, place: impl Display + Hash, kind: &str, problem: impl Display) {
        if self.0.insert(FxBuildHasher.hash_one((&place, kind))) {
            log::warn!("{place}: {problem}");
        }
    }
}
