//! How far a load has come, for another thread to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// How far a load has come. Clones share one value, so one thread can watch another's work.
#[derive(Clone, Debug)]
pub struct Progress {
    millionths: Arc<AtomicU32>,
    start: f32,
    share: f32,
}

impl Default for Progress {
    fn default() -> Self {
        Self { millionths: Arc::default(), start: 0.0, share: 1.0 }
    }
}

impl Progress {
    /// From 0 to 1. It never goes back.
    pub fn fraction(&self) -> f32 {
        self.millionths.load(Ordering::Relaxed) as f32 / 1e6
    }

    pub(super) fn reach(&self, done: usize, of: usize) {
        let fraction = self.start + self.share * (done as f32 / of.max(1) as f32).min(1.0);
        self.millionths.fetch_max((fraction * 1e6).round() as u32, Ordering::Relaxed);
    }

    /// The progress of one of `count` equal steps of this work.
    pub(crate) fn step(&self, index: usize, count: usize) -> Self {
        self.span(index, 1, count)
    }

    /// The progress of `length` units of this work's `total`, after the first `done`.
    pub(super) fn span(&self, done: usize, length: usize, total: usize) -> Self {
        let unit = self.share / total.max(1) as f32;
        Self { start: self.start + unit * done as f32, share: unit * length as f32, ..self.clone() }
    }
}
