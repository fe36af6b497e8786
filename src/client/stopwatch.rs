//! Times the stages of a frame, by a clock that the shell supplies.

use std::time::Duration;

/// With no clock, every stage takes no time.
#[derive(Default)]
pub(super) struct Stopwatch {
    pub clock: Option<fn() -> Duration>,
    last: Duration,
}

impl Stopwatch {
    /// The time since the last lap.
    pub fn lap(&mut self) -> Duration {
        let now = self.clock.map_or(Duration::ZERO, |clock| clock());
        now.saturating_sub(std::mem::replace(&mut self.last, now))
    }
}
