//! A deprecated wrapper around the adaptive quality.

#![allow(deprecated)]

use crate::plan::{AdaptiveQuality, Quality};
use std::time::Duration;

/// Chooses a [`Quality`] that keeps frames within a budget, at no less than half the resolution.
#[deprecated = "this is a part of Lissom's own frame loop; set `Options::quality` yourself"]
#[derive(Clone, Debug, Default)]
pub struct Governor {
    inner: AdaptiveQuality,
}

impl Governor {
    /// Notes how long a frame's work took, less any wait for the display, and gives the quality for
    /// the next.
    pub fn observe(&mut self, work: Duration, budget: Duration) -> Quality {
        self.inner.observe(work, budget)
    }
}
