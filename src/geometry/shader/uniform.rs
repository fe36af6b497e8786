//! The parameters of a user's shader, whose names are the user's own.

use crate::geometry::pattern::PerDimension;
use crate::geometry::{Handle, Track};
use crate::parameter::{Invalid, Key, Limits, Notation, Parameters, Read, Value};
use crate::parameter::{Written, parameters};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};
use std::collections::BTreeMap;

parameters! {
    /// One parameter of a shader. If it has only a value, the value alone may be written.
    pub struct Uniform {
        /// One number is a `float`, two are a `vec2` and three are a `vec3`.
        value: PerDimension = PerDimension::All(0.0);
        /// The least and the greatest that each of its numbers may be.
        range: Option<[f32; 2]> = None;
        /// Where its handle is when its value is zero.
        origin: Vec3 = Vec3::ZERO;
        /// Gives one number a handle, which moves by this for each unit.
        along: Option<Vec3> = None;
    }
    checked by Uniform::check_rules;
}

macro_rules! from_value {
    ($($type:ty),*) => {$(
        impl From<$type> for Uniform {
            fn from(value: $type) -> Self {
                Self::default().value(value)
            }
        }
    )*};
}

from_value!(f32, Vec2, Vec3, PerDimension);

impl Uniform {
    pub(super) fn row(&self) -> Vec4 {
        match Parameters::value(&self.value) {
            Some(Value::Vector(vector)) => vector.extend(0.0),
            value => Vec4::X * value.and_then(Value::number).unwrap_or_default(),
        }
    }

    pub(super) fn handle(&self, name: &str, points: bool) -> Option<Handle> {
        match (self.value, self.along) {
            (PerDimension::All(number), Some(along)) => {
                Some(Handle::number(name, number, self.origin, along).tethered(self.origin))
            }
            (PerDimension::Three(point), _) if points => {
                let track = Track::Space(Affine3A::from_translation(self.origin));
                Some(Handle::on(name, track, Value::Vector(point)))
            }
            _ => None,
        }
    }

    fn check_rules(&self) -> Result<(), Invalid> {
        if self.range.is_some_and(|[least, most]| least >= most) {
            return Err(Invalid::new("range", "must rise; give the least value first"));
        }
        match (self.along, self.value) {
            (Some(Vec3::ZERO), _) => Err(Invalid::new("along", "is zero; give a direction")),
            (None, _) | (_, PerDimension::All(_)) => Ok(()),
            _ => Err(Invalid::new("along", "steers only the handle of one number; remove it")),
        }
    }
}

/// The parameters of a shader, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uniforms(pub BTreeMap<String, Uniform>);

impl Uniforms {
    /// The most that one shader may have.
    pub const MOST: usize = 16;

    /// Each name with its type in GLSL.
    pub(crate) fn types(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.0.iter().map(|(name, uniform)| match uniform.value {
            PerDimension::All(_) => (name.as_str(), "float"),
            PerDimension::Two(_) => (name.as_str(), "vec2"),
            PerDimension::Three(_) => (name.as_str(), "vec3"),
        })
    }
}

fn check_name(name: &str) -> Result<(), Invalid> {
    const LONGEST: usize = 32;
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let problem = match name {
        "time" | "pixel" => "shaders are given already; choose another name".into(),
        _ if is_word && name.len() <= LONGEST => return Ok(()),
        _ => format!(
            "is no name in GLSL; use a letter from a to z, then up to {} letters, digits or `_`",
            LONGEST - 1
        ),
    };
    Err(Invalid::new("", format!("has `{:.40}`, which {problem}", name.escape_debug().to_string())))
}

impl crate::parameter::ContentHash for Uniforms {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl std::hash::Hasher) {
        self.0.hash_content(state);
    }
}

/// Only the values are parameters, so that `depth` names the number itself.
impl Parameters for Uniforms {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        for (name, Uniform { value, range, .. }) in &self.0 {
            // A range that breaks a rule is left for `check` to name.
            let limits = range.map(|[min, max]| Limits { min: min.into(), max: max.into() });
            let limits = limits.filter(|limits| limits.min < limits.max);
            visit(Key::Name(name), value, limits);
        }
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        Some(&mut self.0.get_mut(key)?.value)
    }

    fn check(&self) -> Result<(), Invalid> {
        let (count, most) = (self.0.len(), Self::MOST);
        if count > most {
            return Err(Invalid::new("", format!("has {count} entries; use at most {most}")));
        }
        self.0.iter().try_for_each(|(name, uniform)| {
            check_name(name)?;
            uniform.validate().map_err(|invalid| invalid.inside(name))
        })
    }
}

impl Serialize for Uniforms {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut table = to.serialize_map(Some(self.0.len()))?;
        for (name, uniform) in &self.0 {
            match *uniform == uniform.value.into() {
                true => table.serialize_entry(name, &uniform.value)?,
                false => table.serialize_entry(name, uniform)?,
            }
        }
        table.end()
    }
}

impl Written for Uniforms {
    fn notation() -> Notation {
        let forms = vec![PerDimension::notation(), Uniform::notation()];
        Notation::Named(Box::new(Notation::Either(forms)))
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let named = BTreeMap::<String, AnyForm>::deserialize(from)?;
        Ok(Self(named.into_iter().map(|(name, AnyForm(uniform))| (name, uniform)).collect()))
    }

    fn is_absent(&self) -> bool {
        self.0.is_empty()
    }
}

struct AnyForm(Uniform);

impl<'de> Deserialize<'de> for AnyForm {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyForm(Uniform::default()))
    }
}

impl<'de> de::Visitor<'de> for AnyForm {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a number, two or three, or a table such as { value = 1, range = [0, 2] }")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        let Read::<f32>(number) = Read::deserialize(de::value::F64Deserializer::<E>::new(number))?;
        Ok(Self(number.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<Self, A::Error> {
        PerDimension::read(SeqAccessDeserializer::new(numbers)).map(|value| Self(value.into()))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self, A::Error> {
        Uniform::read(MapAccessDeserializer::new(table)).map(Self)
    }
}
