//! Rate limits on one person's signals and acts.

use super::{Act, Rejection, Signal, limits};
use std::time::Duration;

/// A token bucket, kept as the time when all that has been spent would be paid for at the steady rate.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Allowance(Duration);

impl Allowance {
    /// How far ahead of the steady rate a replica's signals may run. An authority allows twice
    /// that, since a network delivers them in bursts.
    pub const BURST: Duration = Duration::from_secs(1);

    pub fn pay_for_signal(
        &mut self,
        now: Duration,
        signal: &Signal,
        burst: Duration,
    ) -> Result<(), Rejection> {
        if self.pay(now, signal.cost()?, burst) {
            return Ok(());
        }
        let (count, size) = (limits::MESSAGES_A_SECOND, limits::MESSAGE_BYTES_A_SECOND >> 10);
        Err(Rejection::Invalid(format!("send at most {count} messages and {size} KiB a second")))
    }

    /// Whether a student may do this now. A text message costs most, as everyone has to read it.
    /// Other acts have the longer burst, so that messages never use up what a hand-in needs.
    pub fn pay_for_act(&mut self, now: Duration, act: &Act) -> bool {
        let (millis, burst) = if matches!(act, Act::Say(_)) { (2000, 10) } else { (250, 15) };
        self.pay(now, Duration::from_millis(millis), Duration::from_secs(burst))
    }

    fn pay(&mut self, now: Duration, cost: Duration, burst: Duration) -> bool {
        let paid = self.0.max(now) + cost;
        let is_allowed = paid <= now + burst;
        if is_allowed {
            self.0 = paid;
        }
        is_allowed
    }
}
