//! Reads descriptions through one type-erased deserialiser, so that each is compiled only once.
//!
//! serde instantiates a visitor for every deserialiser that it meets, and TOML and JSON bring about
//! ten between them. Here each format is instantiated once, against trait objects, and each
//! description once, against [`Erased`].
//!
//! A format's own error knows its place in the text. It is set aside while [`Error`] passes through
//! the erased code, and is then given back unchanged.

use super::Written;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// Reads a `T`, as [`Written::read`] would.
pub(crate) fn read_erased<'de, T: Written, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let mut value = None;
    AnySeed(&mut |from| T::read(from).map(|read| value = Some(read))).deserialize(from)?;
    Ok(value.expect(ONCE))
}

const ONCE: &str = "serde uses each deserialiser, seed and visitor exactly once";

/// A visitor's complaint, which is empty if the format's own error has been set aside.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
#[allow(clippy::box_collection, reason = "a thin pointer lets results come back in registers")]
struct Error(Box<String>);

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string().into())
    }
}

/// The place where a format's own error waits.
struct Aside<E>(Option<E>);

impl<E: de::Error> Aside<E> {
    #[cold]
    fn put(&mut self, error: E) -> Error {
        self.0 = Some(error);
        Error(Box::default())
    }

    fn restore(self, result: Result<(), Error>) -> Result<(), E> {
        result.map_err(|error| self.0.unwrap_or_else(|| E::custom(error)))
    }
}

/// Which of a deserialiser's methods was called.
enum Hint {
    Any,
    Bool,
    Str,
    Seq,
    Map,
}

/// Which of a visitor's methods was called, and with what.
enum Found<'a> {
    Unit,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Str(&'a str),
    Seq(Items<'a>),
    Map(Items<'a>),
}

// The format's side: one seed and one visitor, whatever is being read.

struct AnySeed<'a>(&'a mut dyn FnMut(Erased) -> Result<(), Error>);

impl<'de> DeserializeSeed<'de> for AnySeed<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let (mut from, mut aside) = (Some(from), Aside(None));
        let result = self.0(Erased(&mut |hint, visitor| {
            let from = from.take().expect(ONCE);
            let result = match hint {
                Hint::Any => from.deserialize_any(visitor),
                Hint::Bool => from.deserialize_bool(visitor),
                Hint::Str => from.deserialize_str(visitor),
                Hint::Seq => from.deserialize_seq(visitor),
                Hint::Map => from.deserialize_map(visitor),
            };
            result.map_err(|error| aside.put(error))
        }));
        aside.restore(result)
    }
}

trait AnyVisitor {
    fn expected(&self, f: &mut fmt::Formatter) -> fmt::Result;
    fn visit(&mut self, found: Found) -> Result<(), Error>;
}

impl<'de> Visitor<'de> for &mut dyn AnyVisitor {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.expected(f)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.visit(Found::Unit).map_err(E::custom)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        self.visit(Found::Bool(flag)).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit(Found::Signed(number)).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit(Found::Unsigned(number)).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.visit(Found::Float(number)).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.visit(Found::Str(text)).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let mut aside = Aside(None);
        let result = self.visit(Found::Seq(Items(&mut |_, seed| {
            list.next_element_seed(seed).map_err(|error| aside.put(error))
        })));
        aside.restore(result)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        let mut aside = Aside(None);
        let result = self.visit(Found::Map(Items(&mut |next, seed| {
            let result = match next {
                Next::Key => table.next_key_seed(seed),
                Next::Value => table.next_value_seed(seed).map(Some),
            };
            result.map_err(|error| aside.put(error))
        })));
        aside.restore(result)
    }
}

// The descriptions' side: one deserialiser, whatever the format.

struct Erased<'a>(&'a mut dyn FnMut(Hint, &mut dyn AnyVisitor) -> Result<(), Error>);

impl Erased<'_> {
    fn read<'de, V: Visitor<'de>>(self, hint: Hint, visitor: V) -> Result<V::Value, Error> {
        let mut typed = Typed { visitor: Some(visitor), value: None };
        self.0(hint, &mut typed)?;
        Ok(typed.value.expect(ONCE))
    }
}

macro_rules! hinted {
    ($($method:ident: $hint:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.read(Hint::$hint, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Erased<'_> {
    type Error = Error;

    hinted!(deserialize_any: Any, deserialize_bool: Bool, deserialize_str: Str);
    hinted!(deserialize_string: Str, deserialize_seq: Seq, deserialize_map: Map);

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf option unit unit_struct
        newtype_struct tuple tuple_struct struct enum identifier ignored_any
    }
}

/// A visitor, and then what it made.
struct Typed<'de, V: Visitor<'de>> {
    visitor: Option<V>,
    value: Option<V::Value>,
}

impl<'de, V: Visitor<'de>> AnyVisitor for Typed<'de, V> {
    fn expected(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.visitor.as_ref().expect(ONCE).expecting(f)
    }

    fn visit(&mut self, found: Found) -> Result<(), Error> {
        let visitor = self.visitor.take().expect(ONCE);
        self.value = Some(match found {
            Found::Unit => visitor.visit_unit(),
            Found::Bool(flag) => visitor.visit_bool(flag),
            Found::Signed(number) => visitor.visit_i64(number),
            Found::Unsigned(number) => visitor.visit_u64(number),
            Found::Float(number) => visitor.visit_f64(number),
            Found::Str(text) => visitor.visit_str(text),
            Found::Seq(items) => visitor.visit_seq(items),
            Found::Map(items) => visitor.visit_map(items),
        }?);
        Ok(())
    }
}

enum Next {
    Key,
    Value,
}

/// The rest of a list or of a table. It gives `None` at the end.
struct Items<'a>(&'a mut ReadNext<'a>);

type ReadNext<'a> = dyn FnMut(Next, AnySeed) -> Result<Option<()>, Error> + 'a;

impl Items<'_> {
    fn next<'de, S: DeserializeSeed<'de>>(
        &mut self,
        next: Next,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let (mut seed, mut value) = (Some(seed), None);
        self.0(
            next,
            AnySeed(&mut |from| {
                value = Some(seed.take().expect(ONCE).deserialize(from)?);
                Ok(())
            }),
        )?;
        Ok(value)
    }
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.next(Next::Value, seed)
    }
}

impl<'de> MapAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.next(Next::Key, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        Ok(self.next(Next::Value, seed)?.expect(ONCE))
    }
}
