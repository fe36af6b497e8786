//! How much this process has said to its rooms, and heard from them.

use std::sync::atomic::{AtomicU64, Ordering};

pub(super) static SENT: Counter = Counter(AtomicU64::new(0));
pub(super) static RECEIVED: Counter = Counter(AtomicU64::new(0));

pub(super) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, bytes: usize) {
        self.0.fetch_add(bytes as u64, Ordering::Relaxed);
    }
}

/// The bytes of messages sent and received so far, without what TLS, QUIC and IP add to them.
#[doc(hidden)]
pub fn traffic() -> [u64; 2] {
    [&SENT, &RECEIVED].map(|counter| counter.0.load(Ordering::Relaxed))
}
