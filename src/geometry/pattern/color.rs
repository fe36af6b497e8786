//! Colours, as people write them.

use crate::parameter::{Kind, Parameters, Value, written_by_serde};
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

/// An sRGB colour with a byte for each of red, green and blue, written `"#d9822b"` or `"#f80"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// `#000000`.
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#ffffff`.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// The colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// The nearest colour to sRGB values from 0 to 1.
    pub fn from_srgb(srgb: Vec3) -> Self {
        Self(srgb.to_array().map(|part| (part * 255.0).round() as u8))
    }

    /// The nearest colour to amounts of light from 0 to 1.
    pub fn from_linear(linear: Vec3) -> Self {
        Self::from_srgb(linear.map(|part| match part {
            ..=0.003_130_8 => 12.92 * part,
            _ => 1.055 * part.powf(1.0 / 2.4) - 0.055,
        }))
    }

    /// Its sRGB values, from 0 to 1.
    pub fn srgb(self) -> Vec3 {
        Vec3::from_array(self.0.map(f32::from)) / 255.0
    }

    /// Its amounts of light, from 0 to 1, which is what shading works with.
    pub fn linear(self) -> Vec3 {
        decode_srgb(self.srgb())
    }
}

pub(super) fn decode_srgb(srgb: Vec3) -> Vec3 {
    srgb.map(|part| match part {
        ..=0.040_45 => part / 12.92,
        _ => ((part + 0.055) / 1.055).powf(2.4),
    })
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

/// Text that is not a colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{}` is not a colour; write 6 or 3 hexadecimal digits, as in \"#d9822b\" or \"#f80\"",
    .0.escape_debug()
)]
pub struct NotAColor(String);

impl FromStr for Color {
    type Err = NotAColor;

    fn from_str(typed: &str) -> Result<Self, NotAColor> {
        let text = typed.trim();
        let digits = text.strip_prefix('#').unwrap_or(text).chars();
        let digits: Option<Vec<u8>> = digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok(Self([red * 17, green * 17, blue * 17])),
            Some(six @ [_, _, _, _, _, _]) => Ok(Self([0, 2, 4].map(|i| six[i] * 16 + six[i + 1]))),
            _ => Err(NotAColor(typed.chars().take(32).collect())),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Hex;

        impl de::Visitor<'_> for Hex {
            type Value = Color;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a colour in quotes, such as \"#d9822b\"")
            }

            fn visit_str<E: de::Error>(self, typed: &str) -> Result<Color, E> {
                typed.parse().map_err(E::custom)
            }
        }

        from.deserialize_str(Hex)
    }
}

written_by_serde!(Color, Notation::Color);

impl crate::parameter::ContentHash for Color {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl std::hash::Hasher) {
        let [red, green, blue] = self.0;
        state.write_u32(u32::from_le_bytes([red, green, blue, 0]));
    }
}

/// A value is rounded to bytes as it is set, so that a saved colour is the one that was seen.
impl Parameters for Color {
    fn value(&self) -> Option<Value> {
        Some(Value::Vector(self.srgb()))
    }

    fn assign(&mut self, value: Value) -> bool {
        match value {
            Value::Vector(srgb) if srgb.is_finite() => *self = Self::from_srgb(srgb),
            _ => return false,
        }
        true
    }

    fn kind(&self) -> Kind {
        Kind::Color
    }
}
