//! How long a frame may take, if the headset is to run at its full rate.

use std::time::Duration;

/// The compositor needs the rest of each period.
const SHARE: f32 = 0.85;

/// A runtime shows a slow program's frames two or more times, and then predicts that much longer a
/// period. Taking that for the budget would leave the headset at half its rate for good.
#[derive(Default)]
pub(super) struct FrameBudget {
    refresh: Option<Duration>,
}

impl FrameBudget {
    /// The budget of a frame with this predicted period.
    pub fn observe(&mut self, period: Duration) -> Duration {
        let is_repeated = |refresh: &Duration| {
            let times = period.div_duration_f32(*refresh);
            times > 1.5 && (times - times.round()).abs() < 0.1
        };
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
        let rates = [45, 90, 45, 30, 90, 72, 36, 120];
        assert_eq!(rates.map(rate_budgeted_for), [45, 90, 90, 90, 90, 72, 72, 120]);
    }
}
