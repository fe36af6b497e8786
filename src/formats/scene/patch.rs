//! Changes the values of written TOML that differ, and nothing else.

use toml_edit::{Array, InlineTable, Item, TableLike, Value};

/// How a value changed.
#[derive(Clone, Copy)]
pub(super) struct Change<'a, T> {
    /// What the written form means, in full.
    pub old: &'a T,
    /// What it should mean, in full.
    pub new: &'a T,
    /// `new` without its defaults, for whatever has to be written afresh.
    pub lean: &'a T,
}

pub(super) fn table(written: &mut dyn TableLike, Change { old, new, lean }: Change<InlineTable>) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        written.remove(key);
    }
    for (key, new) in new {
        let (old, lean) = (old.get(key), lean.get(key).unwrap_or(new));
        match (old, written.get_mut(key)) {
            (Some(old), _) if same(old, new) => {}
            (Some(old), Some(written)) => item(written, Change { old, new, lean }),
            _ => _ = written.insert(key, Item::Value(lean.clone())),
        }
    }
}

fn item(written: &mut Item, change: Change<Value>) {
    match (written, change.inner(Value::as_inline_table), change.inner(Value::as_array)) {
        (Item::Value(written), ..) => value(written, change),
        (Item::Table(written), Some(change), _) => table(written, change),
        (Item::ArrayOfTables(written), _, Some(change)) if written.len() == change.old.len() => {
            let (removed, kept) = change.alignment();
            removed.rev().for_each(|index| _ = written.remove(index));
            for (written, change) in written.iter_mut().zip(kept) {
                change
                    .inner(Value::as_inline_table)
                    .into_iter()
                    .for_each(|change| table(written, change));
            }
            let added = change.lean.iter().skip(written.len()).filter_map(Value::as_inline_table);
            written.extend(added.map(|added| added.clone().into_table()).collect::<Vec<_>>());
        }
        (written, ..) => *written = Item::Value(change.lean.clone()),
    }
}

fn value(written: &mut Value, change: Change<Value>) {
    if same(change.old, change.new) {
        return;
    }
    match (written, change.inner(Value::as_inline_table), change.inner(Value::as_array)) {
        (Value::InlineTable(written), Some(change), _) => {
            // The space before the closing brace belongs to the last value, which may not stay last.
            if let Some((_, last)) = written.iter_mut().last()
                && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
            {
                *last.decor_mut() = without_suffix(last.decor());
            }
            table(written, change);
        }
        (Value::Array(written), _, Some(change)) if written.len() == change.old.len() => {
            let (removed, kept) = change.alignment();
            removed.rev().for_each(|index| _ = written.remove(index));
            written.iter_mut().zip(kept).for_each(|(written, change)| value(written, change));
            written.extend(change.lean.iter().skip(written.len()).cloned().collect::<Vec<_>>());
        }
        (written, _, list) => {
            // `scale = 2` stays one number for as long as it can.
            let one =
                list.filter(|_| written.is_integer() || written.is_float()).and_then(|list| {
                    list.new.get(0).filter(|first| list.new.iter().all(|each| same(each, first)))
                });
            let decor = written.decor().clone();
            *written = one.unwrap_or(change.lean).clone();
            *written.decor_mut() = decor;
        }
    }
}

fn without_suffix(decor: &toml_edit::Decor) -> toml_edit::Decor {
    let mut bare = toml_edit::Decor::default();
    decor.prefix().into_iter().for_each(|prefix| bare.set_prefix(prefix.clone()));
    bare
}

impl<'a> Change<'a, Value> {
    fn inner<T>(&self, of: impl Fn(&'a Value) -> Option<&'a T>) -> Option<Change<'a, T>> {
        Some(Change { old: of(self.old)?, new: of(self.new)?, lean: of(self.lean)? })
    }
}

impl<'a> Change<'a, Array> {
    /// The entries that were removed, and how each of the others changed. Any more are new.
    fn alignment(
        &self,
    ) -> (std::ops::Range<usize>, impl Iterator<Item = Change<'a, Value>> + use<'a>) {
        let alike = self.old.iter().zip(self.new).take_while(|(old, new)| same(old, new)).count();
        let removed = alike..alike + self.old.len().saturating_sub(self.new.len());
        let kept = self.old.iter().take(removed.start).chain(self.old.iter().skip(removed.end));
        let changes =
            kept.zip(self.new).zip(self.lean).map(|((old, new), lean)| Change { old, new, lean });
        (removed, changes)
    }
}

/// Whether two values from [`full`](super::compact::full) are equal.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Integer(a), Value::Integer(b)) => a.value() == b.value(),
        (Value::Float(a), Value::Float(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::InlineTable(a), Value::InlineTable(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => false,
    }
}
