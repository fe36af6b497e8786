//! Reuses what is shared with the threads that draw, so that a steady frame allocates nothing.

use std::sync::Arc;

/// Enough for a limb's pieces in each of the draw lists that can be on their way.
const MOST: usize = 24;

/// Earlier values, which a reader may still hold.
#[derive(Default)]
pub(crate) struct Pool<T>(Vec<Arc<T>>);

impl<T: Default> Pool<T> {
    /// Gives `current` to overwrite. If a reader holds it, it is first swapped for one that none does.
    #[inline]
    pub fn writable<'a>(&mut self, current: &'a mut Arc<T>) -> &'a mut T {
        let is_free = |value: &Arc<T>| Arc::strong_count(value) + Arc::weak_count(value) == 1;
        if !is_free(current) {
            let free = self.0.iter().position(is_free).map(|index| self.0.swap_remove(index));
            let held = std::mem::replace(current, free.unwrap_or_default());
            self.0.extend((self.0.len() < MOST).then_some(held));
        }
        Arc::get_mut(current).expect("with no other reference, none can be made")
    }
}
