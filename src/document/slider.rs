//! Numbers that can be grabbed in the world.

use super::checks::check_range;
use crate::parameter::{
    Entry, Invalid, Limits, Notation, Parameters, Quantity, Written, parameters,
};
use glam::Vec3;
use serde::{Deserializer, Serialize, de};

parameters! {
    /// A labelled control for one parameter of an object: a slider for a number, a toggle for a
    /// flag, or a choice.
    pub struct Slider {
        /// The parameter's full name, or an ending of it that is unique, such as `angle`.
        parameter: String = String::new();
        /// The values at its left and right ends.
        range: Option<[f32; 2]> = None;
        /// Its caption, if not the parameter's name.
        label: Option<String> = None;
        /// Where its middle is in its object's parent's space, if not in front of the object.
        position: Option<Vec3> = None;
    }
    checked by Slider::check_rules;
}

impl Slider {
    /// The values at its ends. Without a `range`, they suit the number's limits and present size.
    pub fn ends(&self, entry: &Entry) -> [f32; 2] {
        let (Limits { min, max }, value) = (entry.limits, entry.value.number().unwrap_or(0.0));
        let (min, max) = (min as f32, max as f32);
        let is_angle = entry.quantity == Quantity::Angle;
        // Powers of ten, so that the scale holds still under small changes.
        let reach = match value.abs() {
            _ if max - min <= 10.0 => f32::INFINITY,
            size if is_angle => 180.0 * (size / 180.0).ceil().max(1.0),
            0.0 => 1.0,
            size => 10f32.powf((size.log10() - 1e-4).ceil()).max(0.1),
        };
        self.range.unwrap_or([-reach, reach]).map(|end| end.clamp(min, max))
    }

    fn check_rules(&self) -> Result<(), Invalid> {
        self.range.map_or(Ok(()), check_range)
    }
}

impl From<&str> for Slider {
    fn from(parameter: &str) -> Self {
        Self::default().parameter(parameter)
    }
}

/// A list of sliders, each of which may be written as just its number's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Sliders(pub Vec<Slider>);

impl std::ops::Deref for Sliders {
    type Target = [Slider];

    fn deref(&self) -> &[Slider] {
        &self.0
    }
}

/// A slider's own settings are not parameters, so `position` still means the object's.
impl Parameters for Sliders {
    fn check(&self) -> Result<(), Invalid> {
        self.0.validate()
    }
}

impl Written for Sliders {
    fn notation() -> Notation {
        let slider = Notation::Either(vec![Notation::Text, Slider::notation()]);
        Notation::List(Box::new(slider), 0..=usize::MAX)
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let sliders: Vec<NameOrTable> = de::Deserialize::deserialize(from)?;
        Ok(Self(sliders.into_iter().map(|NameOrTable(slider)| slider).collect()))
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}

struct NameOrTable(Slider);

impl<'de> de::Deserialize<'de> for NameOrTable {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NameOrTable(Slider::default()))
    }
}

impl<'de> de::Visitor<'de> for NameOrTable {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(
            "a number's name, or a table such as { parameter = \"angle\", range = [0, 90] }",
        )
    }

    fn visit_str<E>(self, name: &str) -> Result<Self, E> {
        Ok(Self(name.into()))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self, A::Error> {
        Slider::read(de::value::MapAccessDeserializer::new(table)).map(Self)
    }
}
