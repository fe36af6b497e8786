//! Slowing down whoever guesses or floods, and nobody else.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::time::{Instant, sleep_until};

/// Connections from one address that have yet to prove the code: a whole class at once.
const WAITING_EACH: usize = 256;
const WAITING: usize = 768;
const ADDRESSES_KEPT: usize = 4096;

/// Allows a burst, and after it a steady rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    per_second: f64,
    burst: Duration,
    /// When everything spent so far would be paid for at the steady rate.
    paid: Option<Instant>,
}

impl Allowance {
    pub fn new(per_second: usize, burst: usize) -> Self {
        let per_second = per_second as f64;
        Self { per_second, burst: Duration::from_secs_f64(burst as f64 / per_second), paid: None }
    }

    /// When more may be spent.
    pub fn ready(&self, now: Instant) -> Instant {
        self.paid.and_then(|paid| paid.checked_sub(self.burst)).unwrap_or(now).max(now)
    }

    pub fn spend(&mut self, now: Instant, amount: usize) {
        let cost = Duration::from_secs_f64(amount as f64 / self.per_second);
        self.paid = Some(self.paid.unwrap_or(now).max(now) + cost);
    }

    /// Spends one if it may.
    pub fn allows(&mut self, now: Instant) -> bool {
        let allowed = self.ready(now) <= now;
        self.spend(now, allowed.into());
        allowed
    }

    /// Waits until it may spend, and spends.
    pub async fn wait_for(&mut self, amount: usize) {
        let now = Instant::now();
        let ready = self.ready(now);
        self.spend(now, amount);
        if ready > now {
            sleep_until(ready).await;
        }
    }
}

/// Paces the verdicts on attempts to join.
///
/// Only wrong codes spend the allowance, so a class that types correctly never waits. A right code
/// does wait behind the wrong ones from its address, or a guesser could read a delay as "wrong".
#[derive(Debug)]
pub(super) struct Throttle(Mutex<State>);

#[derive(Debug)]
struct State {
    addresses: HashMap<IpAddr, Address>,
    everyone: Allowance,
    waiting: usize,
}

#[derive(Debug)]
struct Address {
    guesses: Allowance,
    waiting: usize,
}

/// One connection's place among those that have yet to prove the code.
pub(super) struct Place(Arc<Throttle>, IpAddr);

impl Default for Throttle {
    fn default() -> Self {
        let everyone = Allowance::new(40, 400);
        Self(Mutex::new(State { addresses: HashMap::new(), everyone, waiting: 0 }))
    }
}

impl Throttle {
    pub fn enter(self: &Arc<Self>, from: IpAddr) -> Option<Place> {
        let mut state = self.state();
        if state.waiting >= WAITING || state.address(from).waiting >= WAITING_EACH {
            return None;
        }
        state.waiting += 1;
        state.address(from).waiting += 1;
        Some(Place(self.clone(), from))
    }

    pub fn is_busy(&self) -> bool {
        self.state().waiting > 32
    }

    /// Waits until an attempt may be answered.
    pub async fn turn(&self, from: IpAddr, right: bool) {
        let own = self.state().address(from).guesses.book(!right);
        sleep_until(own).await;
        let shared = self.state().everyone.book(!right);
        sleep_until(shared).await;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Allowance {
    fn book(&mut self, wrong: bool) -> Instant {
        let now = Instant::now();
        let ready = self.ready(now);
        self.spend(now, wrong.into());
        ready
    }
}

impl State {
    fn address(&mut self, from: IpAddr) -> &mut Address {
        if self.addresses.len() > ADDRESSES_KEPT {
            self.addresses.retain(|_, address| address.waiting > 0);
        }
        // One machine can take any address in its IPv6 subnet.
        let key = match from.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        };
        self.addresses.entry(key).or_insert(Address { guesses: Allowance::new(4, 20), waiting: 0 })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.waiting -= 1;
        state.address(self.1).waiting -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_are_slowed_for_their_own_address_only() {
        let (guesser, other) = ([10, 0, 0, 1].into(), [10, 0, 0, 2].into());
        let throttle = Throttle::default();
        let wait = |from, wrong| {
            let ready = throttle.state().address(from).guesses.book(wrong);
            ready.saturating_duration_since(Instant::now()).as_secs_f64()
        };
        assert!((0..200).all(|_| wait(guesser, false) == 0.0), "a class never waits");
        assert!((0..20).all(|_| wait(guesser, true) == 0.0), "nor do its slips");
        let last = (0..400).map(|_| wait(guesser, true)).fold(0.0, f64::max);
        assert!((90.0..=100.0).contains(&last), "400 more guesses took {last} s");
        assert!(wait(guesser, false) > 90.0, "a right guess looks like a wrong one");
        assert_eq!(wait(other, false), 0.0);
    }

    #[test]
    fn one_address_cannot_take_every_place() {
        let throttle = Arc::new(Throttle::default());
        let places: Vec<_> =
            (0..999).filter_map(|_| throttle.enter([10, 0, 0, 1].into())).collect();
        assert_eq!(places.len(), WAITING_EACH);
        assert!(throttle.enter([10, 0, 0, 2].into()).is_some());
        drop(places);
        assert!(throttle.enter([10, 0, 0, 1].into()).is_some());
    }
}
