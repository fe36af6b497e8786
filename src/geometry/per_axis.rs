//! A setting that may differ between x, y and z.

use crate::parameter::{Key, Limits, Numbers, Parameters, Value, given, written_by_serde};
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::marker::PhantomData;

/// A number for each axis, which may be written as one number for all three.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PerAxis(pub Vec3);

impl From<f32> for PerAxis {
    fn from(all: f32) -> Self {
        Self(Vec3::splat(all))
    }
}

impl From<Vec3> for PerAxis {
    fn from(each: Vec3) -> Self {
        Self(each)
    }
}

impl From<[f32; 3]> for PerAxis {
    fn from(each: [f32; 3]) -> Self {
        Self(each.into())
    }
}

given!(PerAxis: f32, Vec3, [f32; 3]);

impl crate::parameter::ContentHash for PerAxis {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl std::hash::Hasher) {
        self.0.hash_content(state);
    }
}

impl Parameters for PerAxis {
    fn value(&self) -> Option<Value> {
        self.0.value()
    }

    fn assign(&mut self, value: Value) -> bool {
        self.0.assign(value)
    }

    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        self.0.parts(visit);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        self.0.part_mut(key)
    }
}

impl<'de> Deserialize<'de> for PerAxis {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct OneOrThree;

        impl<'de> de::Visitor<'de> for OneOrThree {
            type Value = PerAxis;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a number, or three as [x, y, z]")
            }

            fn visit_f64<E>(self, all: f64) -> Result<PerAxis, E> {
                Ok((all as f32 + 0.0).into())
            }

            fn visit_i64<E>(self, all: i64) -> Result<PerAxis, E> {
                Ok((all as f32).into())
            }

            fn visit_u64<E>(self, all: u64) -> Result<PerAxis, E> {
                Ok((all as f32).into())
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, each: A) -> Result<PerAxis, A::Error> {
                Ok(PerAxis(Vec3::from_array(Numbers(PhantomData).visit_seq(each)?)))
            }
        }

        from.deserialize_any(OneOrThree)
    }
}

written_by_serde!(PerAxis, Notation::numbers(3..=3));
