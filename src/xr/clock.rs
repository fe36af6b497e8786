//! The runtime's times on this program's clock.

use openxr::Time;
use std::time::{Duration, Instant};

/// Keeps the spacing of display times exactly, so that animation does not jitter with the moment
/// at which each frame happens to wake. Their offset is a guess, as few runtimes give it.
#[derive(Default)]
pub(super) struct Clock(Option<(Time, Instant)>);

impl Clock {
    /// How far ahead a frame is taken to be shown, and the most that is believed.
    const USUAL_LEAD: Duration = Duration::from_millis(30);
    const LONGEST_LEAD: Duration = Duration::from_millis(250);

    /// The moment of the display time of a frame that begins now.
    pub fn place(&mut self, time: Time, now: Instant) -> Instant {
        let lead = Some(self.until(time, now))
            .filter(|lead| !lead.is_zero() && *lead < Self::LONGEST_LEAD);
        self.0.insert((time, now + lead.unwrap_or(Self::USUAL_LEAD))).1
    }

    /// How long it is until a time. Zero if that has passed, or no frame has been placed yet.
    pub fn until(&self, time: Time, now: Instant) -> Duration {
        let Some((known, at)) = self.0 else { return Duration::ZERO };
        let later = time.as_nanos().saturating_sub(known.as_nanos()).try_into().unwrap_or(0);
        let moment = at.checked_add(Duration::from_nanos(later));
        moment.map_or(Duration::MAX, |moment| moment.saturating_duration_since(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_that_wake_unevenly_are_shown_evenly_and_a_jump_is_not_believed() {
        let (mut clock, start) = (Clock::default(), Instant::now());
        let mut place = |shown: i64, woke: u64| {
            let at = clock
                .place(Time::from_nanos(shown * 1_000_000), start + Duration::from_millis(woke));
            (at - start).as_millis()
        };
        assert_eq!(
            [place(900, 0), place(911, 14), place(922, 21), place(944, 49)],
            [30, 41, 52, 74]
        );
        assert_eq!([place(9000, 60), place(9011, 500)], [90, 530]);
    }
}
