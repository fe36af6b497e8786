//! Keeps the distance fields that have been made, up to a bound.

use super::field::Field;
use std::collections::HashMap;
use std::sync::Arc;

/// The fields are forgotten once they hold this many bytes.
const MOST_BYTES: usize = 16 << 20;

/// What a field shows.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum FieldKey {
    Glyph(fontdb::ID, u32),
    /// Of one of the faces for maths.
    Symbol(u32, char),
    /// By the hash of its outline.
    Path(u64),
    Bar {
        is_upright: bool,
    },
}

#[derive(Default)]
pub(super) struct FieldCache {
    all: HashMap<FieldKey, Option<Arc<Field>>>,
    bytes: usize,
}

impl FieldCache {
    pub fn get(
        &mut self,
        key: FieldKey,
        make: impl FnOnce() -> Option<Field>,
    ) -> Option<Arc<Field>> {
        let made = || {
            let field = make();
            self.bytes += size_of::<FieldKey>() + field.as_ref().map_or(0, |it| it.texels.len());
            field.map(Arc::new)
        };
        self.all.entry(key).or_insert_with(made).clone()
    }

    pub fn trim(&mut self) {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
    }
}
