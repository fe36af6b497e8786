//! Values of any type, in the notation of a scene file.

use super::{Entry, Invalid, Kind, Parameters, Value, written_by_serde};
use glam::Vec3;
use serde::{Deserialize, Serialize, Serializer, de::DeserializeOwned};
use serde_json::Value as Json;
use std::{fmt, sync::Arc};

/// Whatever a scene file can write for a key: a flag, a number, text, a list or a table.
///
/// ```
/// use lissom::parameter::Data;
///
/// let scores = Data::new([("Ada", 3), ("Ben", 5)]);
/// assert_eq!(scores.read::<Vec<(String, u32)>>().unwrap()[1].1, 5);
/// assert!(scores.read::<bool>().is_err());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Data(Arc<Json>);

impl Data {
    /// The most bytes in a shared value or a message, written as JSON.
    pub(crate) const MOST_BYTES: usize = 16 << 10;
    const DEEPEST: usize = 16;

    /// Anything that serde can write as JSON, in which NaN and infinity are `None`. What it cannot
    /// write is `None` too, and data that is nothing but `None` is refused wherever it is used.
    pub fn new(value: impl Serialize) -> Self {
        // By way of text, so that the `f32` 0.1 does not become 0.10000000149.
        let text = serde_json::to_vec(&value);
        Self::from_json(text.and_then(|text| serde_json::from_slice(&text)).unwrap_or_default())
    }

    /// It as a `T`. The error says what it holds instead.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        T::deserialize(&*self.0).map_err(|error| Invalid::new("", error.to_string()))
    }

    pub(crate) fn json(&self) -> &Json {
        &self.0
    }

    pub(crate) fn from_json(json: Json) -> Self {
        Self(Arc::new(json))
    }

    /// The bytes in it, written as JSON.
    pub(crate) fn size(&self) -> usize {
        self.0.to_string().len()
    }

    /// What it is, in words. A shared value keeps to one of these.
    pub(crate) fn type_name(&self) -> &'static str {
        match *self.0 {
            Json::Null => "nothing",
            Json::Bool(_) => "true or false",
            Json::Number(_) => "a number",
            Json::String(_) => "text",
            Json::Array(_) => "a list",
            Json::Object(_) => "a table",
        }
    }

    /// It as a value of the same type as an entry's, if it is one.
    pub(crate) fn as_value_of(&self, entry: &Entry) -> Option<Value> {
        match (entry.value, entry.kind, &*self.0) {
            (Value::Number(_), ..) => self.read().ok().map(Value::Number),
            (Value::Flag(_), ..) => self.0.as_bool().map(Value::Flag),
            (Value::Whole(_), ..) => {
                let number = self.0.as_f64()?;
                (f64::from(number as u32) == number).then_some(Value::Whole(number as u32))
            }
            (Value::Vector(_), ..) => self.read::<Vec3>().ok().map(Value::Vector),
            (_, Kind::Choice(words), Json::String(word)) => {
                words.iter().position(|known| known == word).map(|at| Value::Choice(at as u8))
            }
            (Value::Choice(_), ..) => self.read().ok().map(Value::Choice),
        }
    }

    /// Checks that a scene file could hold it.
    pub(crate) fn check_notation(&self) -> Result<(), Invalid> {
        let nothing =
            "is NaN, infinity, `None`, or what JSON cannot write, such as a map keyed by tuples";
        let checked =
            if self.0.is_null() { Err(nothing.into()) } else { check(&self.0, Self::DEEPEST) };
        checked.map_err(|problem| Invalid::new("", problem))
    }
}

/// TOML has no null, so NaN stands for it. JSON writes that as null, and both read it as null.
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        WithoutNull(&self.0).serialize(to)
    }
}

struct WithoutNull<'a>(&'a Json);

impl Serialize for WithoutNull<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Null => to.serialize_f64(f64::NAN),
            Json::Array(items) => to.collect_seq(items.iter().map(Self)),
            Json::Object(table) => to.collect_map(table.iter().map(|(key, it)| (key, Self(it)))),
            other => other.serialize(to),
        }
    }
}

fn check(json: &Json, levels: usize) -> Result<(), String> {
    match json {
        Json::Number(number) if number.is_u64() && !number.is_i64() => {
            Err(format!("holds {number}, but whole numbers end at {}", i64::MAX))
        }
        Json::Array(_) | Json::Object(_) if levels == 0 => {
            Err(format!("has lists and tables over {} deep; flatten it", Data::DEEPEST))
        }
        Json::Array(items) => items.iter().try_for_each(|item| check(item, levels - 1)),
        // This is how the TOML crates pass a date through serde.
        Json::Object(table) if table.keys().any(|key| key.starts_with("$__toml")) => {
            Err("holds a date; put it in quotes".into())
        }
        Json::Object(table) => table.values().try_for_each(|item| check(item, levels - 1)),
        _ => Ok(()),
    }
}

impl Parameters for Data {
    fn check(&self) -> Result<(), Invalid> {
        self.check_notation()?;
        match self.size() {
            ..=Self::MOST_BYTES => Ok(()),
            size => {
                Err(Invalid::new("", format!("has {size} bytes; use at most {}", Self::MOST_BYTES)))
            }
        }
    }
}

written_by_serde!(Data, Notation::Any);

/// Text stands bare, and anything else is shown as JSON.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Json::String(text) => f.write_str(text),
            other => other.fmt(f),
        }
    }
}

impl<T: Into<Value>> From<T> for Data {
    fn from(value: T) -> Self {
        match value.into() {
            // So that a slider at 3 can be read as a count.
            Value::Number(number) if f64::from(number as i32) == f64::from(number) => {
                Self::new(number as i32)
            }
            Value::Number(number) => Self::new(number),
            Value::Whole(whole) => Self::new(whole),
            Value::Vector(vector) => Self::new(vector),
            Value::Flag(flag) => Self::new(flag),
            Value::Choice(index) => Self::new(index),
        }
    }
}

macro_rules! data_from {
    ($([$($generic:tt)*] $type:ty),*) => {$(
        impl<$($generic)*> From<$type> for Data {
            fn from(value: $type) -> Self {
                Self::new(value)
            }
        }
    )*};
}

data_from!([] i32, [] u32, [] usize, [] &str, [] String, [T: Serialize] Vec<T>);

impl<T: Serialize, const N: usize> From<[T; N]> for Data {
    fn from(items: [T; N]) -> Self {
        Self::new(items.as_slice())
    }
}
