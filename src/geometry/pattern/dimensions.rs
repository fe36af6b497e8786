//! A setting that may differ between a pattern's dimensions.

use crate::parameter::{Key, Limits, Parameters, Read, Value, given, written_by_serde};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, de};

/// One number for every dimension of a pattern, or one for each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum PerDimension {
    /// The same in each.
    All(f32),
    /// For u and v.
    Two(Vec2),
    /// For x, y and z.
    Three(Vec3),
}

impl PerDimension {
    /// The number for each dimension. Those past `dimensions` get 0.
    pub(super) fn spread(self, dimensions: usize) -> Vec3 {
        let each = match self {
            Self::All(all) => Vec3::splat(all),
            Self::Two(two) => two.extend(two.y),
            Self::Three(three) => three,
        };
        if dimensions == 2 { each.with_z(0.0) } else { each }
    }

    pub(super) fn fits(self, dimensions: usize) -> bool {
        matches!((self, dimensions), (Self::All(_), _) | (Self::Two(_), 2) | (Self::Three(_), 3))
    }

    fn inner(&self) -> &dyn Parameters {
        match self {
            Self::All(all) => all,
            Self::Two(two) => two,
            Self::Three(three) => three,
        }
    }

    fn inner_mut(&mut self) -> &mut dyn Parameters {
        match self {
            Self::All(all) => all,
            Self::Two(two) => two,
            Self::Three(three) => three,
        }
    }
}

impl From<f32> for PerDimension {
    fn from(all: f32) -> Self {
        Self::All(all)
    }
}

impl From<Vec2> for PerDimension {
    fn from(two: Vec2) -> Self {
        Self::Two(two)
    }
}

impl From<Vec3> for PerDimension {
    fn from(three: Vec3) -> Self {
        Self::Three(three)
    }
}

given!(PerDimension: f32, Vec2, Vec3);

impl crate::parameter::ContentHash for PerDimension {
    fn hash_content(&self, state: &mut impl std::hash::Hasher) {
        std::hash::Hash::hash(&std::mem::discriminant(self), state);
        self.spread(3).hash_content(state);
    }
}

impl Parameters for PerDimension {
    fn value(&self) -> Option<Value> {
        self.inner().value()
    }

    fn assign(&mut self, value: Value) -> bool {
        self.inner_mut().assign(value)
    }

    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        self.inner().parts(visit);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        self.inner_mut().part_mut(key)
    }
}

impl<'de> Deserialize<'de> for PerDimension {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(OneOrEach)
    }
}

written_by_serde!(PerDimension, Notation::numbers(1..=3));

struct OneOrEach;

impl<'de> de::Visitor<'de> for OneOrEach {
    type Value = PerDimension;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a number, or a list with one for each dimension")
    }

    fn visit_f64<E>(self, all: f64) -> Result<PerDimension, E> {
        Ok(PerDimension::All(all as f32 + 0.0))
    }

    fn visit_i64<E>(self, all: i64) -> Result<PerDimension, E> {
        Ok(PerDimension::All(all as f32))
    }

    fn visit_u64<E>(self, all: u64) -> Result<PerDimension, E> {
        Ok(PerDimension::All(all as f32))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<PerDimension, A::Error> {
        let mut each = Vec::new();
        while let Some(Read(number)) = list.next_element()? {
            each.push(number);
        }
        match each[..] {
            [all] => Ok(PerDimension::All(all)),
            [u, v] => Ok(Vec2::new(u, v).into()),
            [x, y, z] => Ok(Vec3::new(x, y, z).into()),
            _ => Err(de::Error::custom(format!(
                "expected 1 to 3 numbers here, but found {}",
                each.len()
            ))),
        }
    }
}
