//! Locks and shared state, with no socket and no clock.
