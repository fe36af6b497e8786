//! How long a frame may take, if the headset is to run at its full rate.

use std::time::Duration;

/// The compositor needs the rest of each period.
const SHARE: f32 = 0.85;
/// A period that grows by more than this has doubled. Less is a new refresh rate, as from 120 to
/// 72. Whole multiples cannot be asked for, since Monado's first period is a guess.
const REPEATED: f32 = 1.75;

/// A runtime shows a slow program's frames two or more times, and then predicts that much longer a
/// period. Taking that for the budget would leave the headset at half its rate for good.
#[derive(Default)]
pub(super) struct FrameBudget {
    refresh: Option<Duration>,
}

impl FrameBudget {
    /// The budget of a frame with this predicted period.
    pub fn observe(&mut self, period: Duration) -> Duration {
        let is_repeated = |refresh: &Duration| period.div_duration_f32(*refresh) > REPEATED;
        self.refresh.insert(self.refresh.filter(is_repeated).unwrap_or(period)).mul_f32(SHARE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_halved_rate_keeps_the_budget_and_a_new_refresh_rate_changes_it() {
        let mut budget = FrameBudget::default();
        let rate_budgeted_for = |rate: u32| {
            (SHARE / budget.observe(Duration::from_secs(1) / rate).as_secs_f32()).round() as u32
        };
        let rates = [45, 94, 18, 90, 45, 120, 72, 36];
        assert_eq!(rates.map(rate_budgeted_for), [45, 94, 94, 90, 90, 120, 72, 72]);
    }
}
