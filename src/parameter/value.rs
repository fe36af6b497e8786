//! The value of one parameter, with what it means and what it may be.

use super::Invalid;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The value of one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// A real number.
    Number(f32),
    /// A count or a seed.
    Whole(u32),
    /// A point, a direction, three angles or an sRGB colour. A pair leaves z at 0.
    Vector(Vec3),
    /// On or off.
    Flag(bool),
    /// An index into the words of [`Kind::Choice`].
    Choice(u8),
}

impl Value {
    /// Whether it is free of NaN and infinity.
    pub fn is_finite(self) -> bool {
        match self {
            Value::Number(number) => number.is_finite(),
            Value::Vector(vector) => vector.is_finite(),
            Value::Whole(_) | Value::Flag(_) | Value::Choice(_) => true,
        }
    }

    /// The value a fraction of the way to `end`. Values that cannot blend jump to `end`.
    pub fn towards(self, end: Value, fraction: f32) -> Value {
        match (self, end) {
            _ if fraction >= 1.0 => end,
            (Value::Number(a), Value::Number(b)) => Value::Number(a + (b - a) * fraction),
            (Value::Vector(a), Value::Vector(b)) => Value::Vector(a + (b - a) * fraction),
            _ => end,
        }
    }

    /// A real or whole number as a real one.
    pub fn number(self) -> Option<f32> {
        match self {
            Value::Number(number) => Some(number),
            Value::Whole(whole) => Some(whole as f32),
            _ => None,
        }
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Value::Number(number)
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Value::Vector(vector)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Flag(flag)
    }
}

/// What a value means, for whoever draws a control for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Nothing beyond what its [`Value`] says.
    Plain,
    /// An sRGB colour.
    Color,
    /// One of these words.
    Choice(&'static [&'static str]),
}

/// What a [`Kind::Plain`] value measures, as its description declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// None of those below.
    Other,
    /// An angle in degrees.
    Angle,
    /// Euler angles in degrees about x, y and z, composed as Y·X·Z. Each part is an angle.
    Rotation,
}

/// The least and greatest allowed value of a number, or of each number in a list or vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Limits {
    /// For numbers that state no limits. Products of a few such numbers still fit an `f32`.
    pub const ANY: Self = Self { min: -1e6, max: 1e6 };

    /// The nearest allowed value.
    pub fn clamp(self, value: Value) -> Value {
        let (min, max) = (self.min as f32, self.max as f32);
        match value {
            Value::Number(number) => Value::Number(number.clamp(min, max)),
            Value::Whole(whole) => Value::Whole(whole.clamp(self.min as u32, self.max as u32)),
            Value::Vector(vector) => Value::Vector(vector.map(|part| part.clamp(min, max))),
            other => other,
        }
    }

    pub(super) fn allow(self, number: f32) -> bool {
        (self.min as f32..=self.max as f32).contains(&number)
    }

    pub(super) fn check(self, value: Value) -> Result<(), Invalid> {
        let Self { min, max } = self;
        let found = match value {
            Value::Number(n) if !self.allow(n) => format!("{n:?}"),
            Value::Whole(n) if !(min..=max).contains(&n.into()) => n.to_string(),
            _ => return Ok(()),
        };
        let found = found.trim_end_matches(".0").to_lowercase();
        Err(Invalid::new("", format!("is {found}, but must be a number from {min} to {max}")))
    }
}
