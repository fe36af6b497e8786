//! Collects what an export has to warn of.

use std::cell::RefCell;

/// Each is logged at once, so that it also explains an export that then fails.
#[derive(Default)]
pub(crate) struct Warnings(RefCell<Vec<String>>);

impl Warnings {
    /// How many are worth showing to a person.
    const MOST_KEPT: usize = 8;

    pub fn add(&self, warning: String) {
        log::warn!("{warning}");
        self.0.borrow_mut().push(warning);
    }

    /// Adds one whose subject is an object.
    pub fn about(&self, name: &str, predicate: impl std::fmt::Display) {
        self.add(format!("`{}` {predicate}", name.escape_debug()));
    }

    pub(super) fn into_list(self) -> Vec<String> {
        let mut all = self.0.into_inner();
        if all.len() > Self::MOST_KEPT {
            let more = all.drain(Self::MOST_KEPT - 1..).len();
            all.push(format!("the log has {more} more warnings"));
        }
        all
    }
}
