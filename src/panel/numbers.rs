//! Numbers as people read and type them, with their units.

use crate::parameter::{Entry, Limits, Quantity};
use egui::{DragValue, Response, Ui};

/// A field that is narrower than this, in points, has no room for a word after its number.
const ROOM_FOR_UNIT: f32 = 64.0;

/// What a number is measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Unstated,
    Metres,
    Degrees,
    Seconds,
}

impl Unit {
    /// The unit that a setting's declaration states, as its quantity or in its documentation.
    pub fn of(entry: &Entry, about: &str) -> Self {
        let about = about.to_lowercase();
        match entry.quantity {
            Quantity::Angle | Quantity::Rotation => Self::Degrees,
            _ if about.contains("per second") => Self::Unstated,
            _ if about.contains("metres") => Self::Metres,
            _ if about.contains("in seconds") || about.starts_with("seconds for") => Self::Seconds,
            _ => Self::Unstated,
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Unstated => "",
            Self::Metres => " m",
            Self::Degrees => "°",
            Self::Seconds => " s",
        }
    }

    /// Reads a number, which may have a decimal comma and a unit of the same kind.
    pub fn parse(self, typed: &str) -> Option<f64> {
        let plain = typed.trim().to_lowercase().replace(',', ".").replace('−', "-");
        let digits = plain.trim_end_matches(|it: char| it.is_alphabetic() || it == '°');
        let divisor = match (self, &plain[digits.len()..]) {
            (_, "") | (Self::Degrees, "°" | "deg") | (Self::Seconds, "s") => 1.0,
            (Self::Seconds, "ms") => 1000.0,
            // Many lengths, such as a path's points, state no unit.
            (Self::Metres | Self::Unstated, "m") => 1.0,
            (Self::Metres | Self::Unstated, "cm") => 100.0,
            (Self::Metres | Self::Unstated, "mm") => 1000.0,
            _ => return None,
        };
        let number: f64 = digits.trim_end().parse().ok()?;
        Some(number / divisor).filter(|number| number.is_finite())
    }
}

/// A number that can be dragged, or clicked and typed over.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub limits: Limits,
    pub unit: Unit,
}

impl Number {
    pub fn show(
        self,
        ui: &mut Ui,
        value: &mut f64,
        width: f32,
        speed: f64,
        whole: bool,
    ) -> Response {
        let (Self { limits, unit }, spacing) = (self, ui.spacing_mut());
        (spacing.interact_size.x, spacing.button_padding.x) = (width, 2.0);
        let text = move |value: f64| {
            let digits = if whole { value.round().to_string() } else { short(value) };
            let has_room = width >= ROOM_FOR_UNIT && digits.len() <= 5 || unit == Unit::Degrees;
            digits + if has_room { unit.suffix() } else { "" }
        };
        let shown = text(*value);
        let field = DragValue::new(value).speed(speed).range(limits.min..=limits.max);
        let field = if whole { field.fixed_decimals(0) } else { field };
        let field = field.clamp_existing_to_range(false).update_while_editing(false);
        // Text that was left as it stood is not an edit, although it is rounded.
        let parse = |typed: &str| unit.parse(typed).filter(|_| typed != shown);
        ui.add(field.custom_formatter(move |value, _| text(value)).custom_parser(parse))
    }
}

/// About four digits.
fn short(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as i32;
    let scale = 10f64.powi(decimals);
    ((value * scale).round() / scale + 0.0).to_string()
}
