//! Tells when no program can have changed an entity, so that none need be read to find out.

use super::chunk::new_version;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A run of updates before and between which no program has had the world.
pub(super) struct Epoch {
    number: u64,
    has_ended: AtomicBool,
}

impl Default for Epoch {
    fn default() -> Self {
        Self { number: new_version(), has_ended: false.into() }
    }
}

impl Epoch {
    /// Even a shared borrow of a world can change its components.
    pub fn end(&self) {
        self.has_ended.store(true, Relaxed);
    }

    /// Starts the next with an update, if this one has ended.
    pub fn renew(&mut self) {
        if *self.has_ended.get_mut() {
            *self = Self::default();
        }
    }

    pub fn number(&self) -> Option<u64> {
        (!self.has_ended.load(Relaxed)).then_some(self.number)
    }
}
