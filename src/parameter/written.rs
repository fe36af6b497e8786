//! How descriptions are read from and written to self-describing formats.
//!
//! serde's derive cannot put one struct's keys among another's (`flatten`) and still refuse unknown
//! keys or say where an error is, and it lets a fourth number in a point pass unnoticed.

use super::{Declaration, Notation, suggest};
use glam::{Vec2, Vec3};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, ser::SerializeMap};
use std::{fmt, marker::PhantomData};

/// The type of a field.
pub(crate) trait Written: Serialize + Sized {
    /// Whether its text names a file.
    const IS_FILE: bool = false;

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;

    /// What [`Self::read`] accepts.
    fn notation() -> Notation;

    /// Whether the field is left out when written.
    fn is_absent(&self) -> bool {
        false
    }
}

/// Implements [`Written`] for a type whose own `Deserialize` is strict enough, given its notation.
macro_rules! written_by_serde {
    ($type:ty, $notation:expr) => {
        impl $crate::parameter::Written for $type {
            fn read<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(from)
            }

            fn notation() -> $crate::parameter::Notation {
                use $crate::parameter::Notation;
                $notation
            }
        }
    };
}
pub(crate) use written_by_serde;

written_by_serde!(bool, Notation::Flag);
written_by_serde!(String, Notation::Text);

/// Deserialises through [`Written`].
pub(crate) struct Read<T>(pub T);

impl<'de, T: Written> Deserialize<'de> for Read<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::read(from).map(Read)
    }
}

struct Number;

impl Visitor<'_> for Number {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }
}

impl Written for f32 {
    fn notation() -> Notation {
        Notation::Number
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // Adding zero turns -0 into 0, so that equal scenes are written alike.
        Ok(from.deserialize_any(Number)? as f32 + 0.0)
    }
}

impl Written for u32 {
    fn notation() -> Notation {
        Notation::Whole
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = from.deserialize_any(Number)?;
        if f64::from(number as u32) == number {
            return Ok(number as u32);
        }
        Err(de::Error::custom(format!("{number} is not a whole number from 0 to {}", u32::MAX)))
    }
}

/// Reads a list of exactly `N` numbers.
pub(crate) struct Numbers<T, const N: usize>(pub PhantomData<T>);

impl<'de, T: Written + Copy + Default, const N: usize> Visitor<'de> for Numbers<T, N> {
    type Value = [T; N];

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of {N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<[T; N], A::Error> {
        let (mut items, mut found) = ([T::default(); N], 0);
        while let Some(Read(item)) = list.next_element()? {
            if found < N {
                items[found] = item;
            }
            found += 1;
        }
        let wrong = || de::Error::custom(format!("expected {N} numbers here, but found {found}"));
        if found == N { Ok(items) } else { Err(wrong()) }
    }
}

impl<T: Written + Copy + Default, const N: usize> Written for [T; N]
where
    Self: Serialize,
{
    fn notation() -> Notation {
        Notation::list::<T>(N..=N)
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Numbers(PhantomData))
    }
}

impl Written for Vec2 {
    fn notation() -> Notation {
        <[f32; 2]>::notation()
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Written::read(from).map(Self::from_array)
    }
}

impl Written for Vec3 {
    fn notation() -> Notation {
        <[f32; 3]>::notation()
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Written::read(from).map(Self::from_array)
    }
}

impl<T: Written> Written for Vec<T> {
    fn notation() -> Notation {
        Notation::list::<T>(0..=usize::MAX)
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(|Read(item)| item).collect())
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Written> Written for Option<T> {
    const IS_FILE: bool = T::IS_FILE;

    fn notation() -> Notation {
        T::notation()
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::read(from).map(Some)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

/// A set of keys, which may share a table with other sets.
pub(crate) trait Table: Default {
    /// Visits the declarations of its keys, a list at a time.
    fn declare(visit: &mut dyn FnMut(&'static [Declaration]));

    /// Reads the next value if `key` is one of its own, and says whether it was.
    fn read_key<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        from: &mut A,
    ) -> Result<bool, A::Error>;

    /// Checks which keys were given together.
    fn accept(_given: &[&str]) -> Result<(), String> {
        Ok(())
    }

    /// Sets the defaults that depend on which keys were given.
    fn complete(&mut self, _given: &[&str]) {}

    fn write_keys<M: SerializeMap>(&self, to: &mut M) -> Result<(), M::Error>;
}

/// A table's [`Table::declare`].
pub(super) type Declare = fn(&mut dyn FnMut(&'static [Declaration]));

pub(super) fn declarations(declare: Declare) -> Vec<&'static Declaration> {
    let mut all = Vec::new();
    declare(&mut |list| all.extend(list));
    all
}

pub(crate) fn read_table<'de, T: Table, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    from.deserialize_map(TableVisitor(PhantomData))
}

struct TableVisitor<T>(PhantomData<T>);

impl<'de, T: Table> Visitor<'de> for TableVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let first = declarations(T::declare).first().map_or("key", |declared| declared.key);
        write!(f, "a table such as {{ {first} = ... }}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<T, A::Error> {
        let (mut table, mut given) = (T::default(), Vec::with_capacity(16));
        while let Some(key) = from.next_key_seed(KnownKey(T::declare))? {
            table.read_key(key, &mut from)?;
            given.push(key);
        }
        T::accept(&given).map_err(de::Error::custom)?;
        table.complete(&given);
        Ok(table)
    }
}

/// Fails while the key is being read, so that the error points at the key.
struct KnownKey(Declare);

impl<'de> DeserializeSeed<'de> for KnownKey {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<&'static str, D::Error> {
        from.deserialize_str(self)
    }
}

impl Visitor<'_> for KnownKey {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, typed: &str) -> Result<&'static str, E> {
        let mut found = None;
        self.0(&mut |list| found = found.or_else(|| Declaration::find(list, typed)));
        found.map(|declared| declared.key).ok_or_else(|| {
            let hint = suggest(typed, declarations(self.0).iter().map(|declared| declared.key));
            de::Error::custom(format!("unknown key `{}`; {hint}", typed.escape_debug()))
        })
    }
}
