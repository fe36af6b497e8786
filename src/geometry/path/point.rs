//! A point of a path, which may follow another object.

use crate::parameter::{Key, Limits, Numbers, Parameters, Value, Written, given};
use crate::parameter::{parameters, written_by_serde};
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{marker::PhantomData, sync::Arc};

/// A point or a direction, written `[x, y, z]`, `"tap"` or `{ follow = "tap", offset = [x, y, z] }`.
///
/// Geometry reads only `at`. The scene resolves `follow` into it beforehand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    /// Where it is: in the space of the object that it follows, if there is one.
    pub at: Vec3,
    /// The name of the object that it follows.
    pub follow: Option<Arc<str>>,
}

impl Point {
    /// A point fixed at `offset` in the space of the named object.
    pub fn following(name: &str, offset: Vec3) -> Self {
        Self { at: offset, follow: Some(name.into()) }
    }
}

impl From<Vec3> for Point {
    fn from(at: Vec3) -> Self {
        Self { at, follow: None }
    }
}

impl From<[f32; 3]> for Point {
    fn from(at: [f32; 3]) -> Self {
        Vec3::from(at).into()
    }
}

impl From<&str> for Point {
    fn from(name: &str) -> Self {
        Self::following(name, Vec3::ZERO)
    }
}

given!(Point: Vec3, [f32; 3], &str);

crate::parameter::content_hash!(Point { at, follow });

impl Parameters for Point {
    fn value(&self) -> Option<Value> {
        self.at.value()
    }

    fn assign(&mut self, value: Value) -> bool {
        self.at.assign(value)
    }

    fn is_surely_valid(&self, limits: Limits) -> bool {
        self.at.is_surely_valid(limits)
    }

    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        self.at.parts(visit);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        self.at.part_mut(key)
    }
}

parameters! {
    /// The table form of a point.
    struct Attachment {
        /// The name of an object.
        follow: Option<String> = None;
        /// In that object's space.
        offset: Vec3 = Vec3::ZERO;
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.follow {
            None => self.at.serialize(to),
            Some(name) if self.at == Vec3::ZERO => name.serialize(to),
            Some(name) => {
                Attachment::default().follow(Some(name.to_string())).offset(self.at).serialize(to)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyForm)
    }
}

written_by_serde!(
    Point,
    Notation::Either(vec![Vec3::notation(), Notation::Text, Attachment::notation()])
);

struct AnyForm;

impl<'de> de::Visitor<'de> for AnyForm {
    type Value = Point;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a point: [x, y, z], an object's name, or { follow = ..., offset = ... }")
    }

    fn visit_str<E>(self, name: &str) -> Result<Point, E> {
        Ok(name.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<Point, A::Error> {
        Numbers::<f32, 3>(PhantomData).visit_seq(numbers).map(Point::from)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Point, A::Error> {
        match Attachment::read(de::value::MapAccessDeserializer::new(table))? {
            Attachment { follow: Some(name), offset } => Ok(Point::following(&name, offset)),
            _ => Err(de::Error::custom("this point needs `follow`, or write it as [x, y, z]")),
        }
    }
}
