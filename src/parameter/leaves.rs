//! Numbers, vectors, lists and options as parameters.

use super::{
    Declaration, Extent, Invalid, Key, Kind, Limits, Parameters, Value, name::parse_index,
};
use glam::{Vec2, Vec3};

type Visit<'v, 'a> = &'v mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>);

macro_rules! scalar {
    ($type:ty, $variant:ident) => {
        impl Parameters for $type {
            fn value(&self) -> Option<Value> {
                Some(Value::$variant(*self))
            }

            fn assign(&mut self, value: Value) -> bool {
                let Value::$variant(value) = value else { return false };
                *self = value;
                true
            }
        }
    };
}

scalar!(f32, Number);
scalar!(u32, Whole);
scalar!(bool, Flag);

macro_rules! vector {
    ($type:ty, $widen:expr, $narrow:expr, $($part:ident),*) => {
        impl Parameters for $type {
            fn value(&self) -> Option<Value> {
                Some(Value::Vector($widen(*self)))
            }

            fn assign(&mut self, value: Value) -> bool {
                let Value::Vector(value) = value else { return false };
                *self = $narrow(value);
                true
            }

            fn is_surely_valid(&self, limits: Limits) -> bool {
                $(limits.allow(self.$part))&&*
            }

            fn parts<'a>(&'a self, visit: Visit<'_, 'a>) {
                $(visit(Key::Name(stringify!($part)), &self.$part, None);)*
            }

            fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
                match key {
                    $(stringify!($part) => Some(&mut self.$part),)*
                    _ => None,
                }
            }
        }
    };
}

vector!(Vec2, |pair: Vec2| pair.extend(0.0), Vec3::truncate, x, y);
vector!(Vec3, Vec3::from, Vec3::from, x, y, z);

impl Parameters for String {}

macro_rules! list {
    ($type:ty $(, const $length:ident)?) => {
        impl<T: Parameters $(, const $length: usize)?> Parameters for $type {
            fn is_surely_valid(&self, limits: Limits) -> bool {
                self.iter().all(|item| item.is_surely_valid(limits))
            }

            fn parts<'a>(&'a self, visit: Visit<'_, 'a>) {
                for (index, item) in self.iter().enumerate() {
                    visit(Key::Index(index), item, None);
                }
            }

            fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
                Some(self.get_mut(parse_index(key)?)?)
            }
        }
    };
}

list!(Vec<T>);
list!([T; N], const N);

/// An absent option has no value and no parts, so it cannot be set by name.
impl<T: Parameters> Parameters for Option<T> {
    fn value(&self) -> Option<Value> {
        self.as_ref()?.value()
    }

    fn assign(&mut self, value: Value) -> bool {
        self.as_mut().is_some_and(|inner| inner.assign(value))
    }

    fn kind(&self) -> Kind {
        self.as_ref().map_or(Kind::Plain, T::kind)
    }

    fn is_surely_valid(&self, limits: Limits) -> bool {
        self.as_ref().is_none_or(|inner| inner.is_surely_valid(limits))
    }

    fn is_optional(&self) -> bool {
        true
    }

    fn parts<'a>(&'a self, visit: Visit<'_, 'a>) {
        if let Some(inner) = self {
            inner.parts(visit);
        }
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        self.as_mut()?.part_mut(key)
    }

    fn declaration(&self, key: &str) -> Option<&'static Declaration> {
        self.as_ref()?.declaration(key)
    }

    fn start(&mut self, name: &str, shape: Extent) -> bool {
        self.as_mut().is_some_and(|inner| inner.start(name, shape))
    }

    fn check(&self) -> Result<(), Invalid> {
        self.as_ref().map_or(Ok(()), T::check)
    }
}
