//! A state for a model checker: a real authority, and what an onlooker has seen of it.

use crate::direct::Direct;
use std::hash::{Hash, Hasher};

/// All that the authority's decisions depend on is in `seen`, so that tells states apart.
#[derive(Clone, Debug)]
pub struct Observed<S> {
    pub room: Direct,
    pub seen: S,
}

impl<S: Hash> Hash for Observed<S> {
    fn hash<H: Hasher>(&self, to: &mut H) {
        self.seen.hash(to);
    }
}

impl<S: PartialEq> PartialEq for Observed<S> {
    fn eq(&self, other: &Self) -> bool {
        self.seen == other.seen
    }
}
