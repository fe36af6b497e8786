//! Real processes on a network that fails.
