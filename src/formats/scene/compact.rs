//! Descriptions as TOML values: in full, or with the defaults left out.

use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml_edit::{InlineTable, Value, ser::ValueSerializer};

/// The key of an object whose contents are a program's own: doubles, and keys with no defaults.
const SHARED_VALUE: &str = "value";

/// Every key of a description, with each number in its shortest form.
pub(super) fn full(description: &impl Serialize) -> InlineTable {
    let mut value =
        description.serialize(ValueSerializer::new()).expect("descriptions are plain data");
    let mut table = value.as_inline_table_mut().map(std::mem::take).unwrap_or_default();
    let own = table.iter_mut().filter(|(key, _)| key.get() != SHARED_VALUE);
    own.for_each(|(_, inner)| shorten_numbers(inner));
    table
}

fn shorten_numbers(value: &mut Value) {
    match value {
        Value::Float(float) => {
            let exact = *float.value();
            let short = (exact as f32).to_string().parse().unwrap_or(exact);
            *value = match exact {
                _ if exact.fract() == 0.0 && exact.abs() < 1e9 => (exact as i64).into(),
                // TOML is read as doubles, and rounding twice can land on the next f32.
                _ if f64::from(short as f32) == exact => short.into(),
                _ => exact.into(),
            };
        }
        Value::Array(items) => items.iter_mut().for_each(shorten_numbers),
        Value::InlineTable(table) => table.iter_mut().for_each(|(_, inner)| shorten_numbers(inner)),
        _ => {}
    }
}

/// `full` less every key that a `T` reads the same without.
///
/// Trying each key needs no list of defaults, and stays right when one default depends on another key.
pub(super) fn lean<T: DeserializeOwned + PartialEq>(full: &InlineTable) -> InlineTable {
    let read = |value: &Value| T::deserialize(value.clone().into_deserializer()).ok();
    let mut lean = Value::from(full.clone());
    let mut sample = abridged(&lean);
    let (meaning, mut keys) = (read(&sample), Vec::new());
    list_keys(&sample, &mut Vec::new(), &mut keys);
    for key in keys.iter().filter(|_| meaning.is_some()) {
        let mut trial = sample.clone();
        if remove(&mut trial, key).is_some() && read(&trial) == meaning {
            sample = trial;
            remove(&mut lean, key);
        }
    }
    lean.as_inline_table_mut().map(std::mem::take).unwrap_or_default()
}

/// A copy whose long lists of points and numbers are cut, which keeps the trials quick.
fn abridged(value: &Value) -> Value {
    // More than any default has, so that a cut list is not taken for one.
    const KEPT: usize = 9;
    match value {
        Value::Array(items) => {
            let kept = if items.iter().all(Value::is_inline_table) { usize::MAX } else { KEPT };
            items.iter().take(kept).map(abridged).collect()
        }
        Value::InlineTable(table) => {
            table.iter().map(|(key, inner)| (key, abridged(inner))).collect()
        }
        _ => value.clone(),
    }
}

#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
}

/// The way to each key, outer ones first. Lists of points that follow objects are not entered.
fn list_keys(value: &Value, way: &mut Vec<Step>, keys: &mut Vec<Vec<Step>>) {
    const LONGEST_ENTERED: usize = 64;
    match value {
        Value::InlineTable(table) => {
            let is_outermost = way.is_empty();
            for (key, inner) in table.iter().filter(|it| !(is_outermost && it.0 == SHARED_VALUE)) {
                way.push(Step::Key(key.into()));
                keys.push(way.clone());
                list_keys(inner, way, keys);
                way.pop();
            }
        }
        Value::Array(items) if items.len() <= LONGEST_ENTERED => {
            for (index, inner) in items.iter().enumerate() {
                way.push(Step::Index(index));
                list_keys(inner, way, keys);
                way.pop();
            }
        }
        _ => {}
    }
}

fn remove(value: &mut Value, way: &[Step]) -> Option<Value> {
    match way {
        [Step::Key(key)] => value.as_inline_table_mut()?.remove(key),
        [Step::Key(key), rest @ ..] => remove(value.as_inline_table_mut()?.get_mut(key)?, rest),
        [Step::Index(index), rest @ ..] => remove(value.as_array_mut()?.get_mut(*index)?, rest),
        [] => None,
    }
}
