//! Slowing down whoever guesses or floods, and nobody else.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::{cell::RefCell, cmp::Reverse, io, rc::Rc, time::Duration};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until, timeout};

/// Connections from one address that have yet to prove the code: a whole class at once.
const WAITING_EACH: usize = 256;
/// With a full room beside them, they stay within the usual 1,024 open files.
const WAITING: usize = 640;

/// A token bucket: it allows a burst, and after it a steady rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct RateLimit {
    per_second: f64,
    burst: Duration,
    /// When everything spent so far would be paid for at the steady rate.
    paid: Option<Instant>,
}

impl RateLimit {
    pub fn new(per_second: usize, burst: usize) -> Self {
        let per_second = per_second as f64;
        Self { per_second, burst: Duration::from_secs_f64(burst as f64 / per_second), paid: None }
    }

    /// When more may be spent.
    fn ready(&self, now: Instant) -> Instant {
        self.paid.and_then(|paid| paid.checked_sub(self.burst)).unwrap_or(now).max(now)
    }

    fn spend(&mut self, now: Instant, amount: usize) {
        let cost = Duration::from_secs_f64(amount as f64 / self.per_second);
        self.paid = Some(self.paid.unwrap_or(now).max(now) + cost);
    }

    /// Spends one if it may.
    pub fn allows(&mut self, now: Instant) -> bool {
        let allowed = self.ready(now) <= now;
        self.spend(now, allowed.into());
        allowed
    }

    /// Spends now, and returns the wait for its turn.
    pub fn wait_for(&mut self, amount: usize) -> impl Future<Output = ()> + use<> {
        let now = Instant::now();
        let ready = self.ready(now);
        self.spend(now, amount);
        async move {
            if ready > now {
                sleep_until(ready).await;
            }
        }
    }
}

/// Paces the verdicts on attempts to join.
///
/// Only wrong codes count towards the limit, so a class that types correctly never waits. A right code
/// does wait behind the wrong ones from its address, or a guesser could read a delay as "wrong".
pub(super) struct Throttle(RefCell<ThrottleState>);

struct ThrottleState {
    guesses: HashMap<IpAddr, RateLimit>,
    everyone: RateLimit,
    /// In order of arrival.
    waiting: BTreeMap<u64, Waiting>,
    arrivals: u64,
}

struct Waiting {
    from: IpAddr,
    has_guessed: bool,
    /// Dropping it ends the connection.
    _evict: oneshot::Sender<()>,
}

/// One connection's slot among those that have yet to prove the code.
pub(super) struct Slot {
    throttle: Rc<Throttle>,
    number: u64,
    from: IpAddr,
    evicted: oneshot::Receiver<()>,
}

impl Default for Throttle {
    fn default() -> Self {
        let (guesses, waiting) = Default::default();
        let everyone = RateLimit::new(40, 400);
        Self(RefCell::new(ThrottleState { guesses, everyone, waiting, arrivals: 0 }))
    }
}

impl Throttle {
    /// When all slots are taken, the address that has most gives up its oldest that has tried no
    /// code. So connections that say nothing, or read slowly, keep nobody out.
    pub fn enter(self: &Rc<Self>, from: IpAddr) -> Option<Slot> {
        // One machine can take any address in its IPv6 subnet.
        let from = match from.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        };
        let ThrottleState { waiting, arrivals, .. } = &mut *self.0.borrow_mut();
        let over_share = waiting.values().filter(|w| w.from == from).count() >= WAITING_EACH;
        if over_share || waiting.len() >= WAITING {
            let mut held = HashMap::<IpAddr, usize>::new();
            waiting.values().for_each(|w| *held.entry(w.from).or_default() += 1);
            let yields = |w: &Waiting| !w.has_guessed && (w.from == from || !over_share);
            let candidates = waiting.iter().filter(|(_, w)| yields(w));
            let (&oldest, _) = candidates.min_by_key(|(_, w)| Reverse(held[&w.from]))?;
            waiting.remove(&oldest);
        }
        *arrivals += 1;
        let (_evict, evicted) = oneshot::channel();
        waiting.insert(*arrivals, Waiting { from, has_guessed: false, _evict });
        Some(Slot { throttle: self.clone(), number: *arrivals, from, evicted })
    }

    pub fn is_busy(&self) -> bool {
        self.0.borrow().waiting.len() > 32
    }
}

impl Slot {
    /// Counts it against the client for whom a proxy made it.
    #[cfg(feature = "app")]
    pub fn move_to(&mut self, client: IpAddr) -> io::Result<()> {
        self.throttle.0.borrow_mut().waiting.remove(&self.number);
        *self = self.throttle.enter(client).ok_or(io::Error::other("too many are waiting"))?;
        Ok(())
    }

    pub async fn unless_evicted<T>(
        &mut self,
        work: impl Future<Output = io::Result<T>>,
    ) -> io::Result<T> {
        tokio::select! {
            biased;
            _ = &mut self.evicted => Err(io::Error::other("its slot was needed")),
            result = work => result,
        }
    }

    /// Like [`Self::unless_evicted`], with a time limit.
    pub async fn within<T>(
        &mut self,
        limit: Duration,
        work: impl Future<Output = io::Result<T>>,
    ) -> io::Result<T> {
        self.unless_evicted(async { timeout(limit, work).await? }).await
    }

    /// Waits until this connection's attempt may be answered.
    pub async fn turn(&self, right: bool) {
        let cost = usize::from(!right);
        let own = {
            let ThrottleState { guesses, waiting, .. } = &mut *self.throttle.0.borrow_mut();
            waiting.entry(self.number).and_modify(|waiting| waiting.has_guessed = true);
            let now = Instant::now();
            guesses.retain(|_, limit| limit.paid > Some(now));
            guesses.entry(self.from).or_insert(RateLimit::new(4, 20)).wait_for(cost)
        };
        own.await;
        let shared = self.throttle.0.borrow_mut().everyone.wait_for(cost);
        shared.await;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.throttle.0.borrow_mut().waiting.remove(&self.number);
    }
}
