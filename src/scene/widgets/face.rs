//! What each kind of widget is made of: rounded slabs and captions on a plane, with +Y up.

use crate::document::widget::{CAPTION_SIZE, Choice, SliderWidget};
use crate::document::{Color, Shape};
use crate::parameter::{Data, Param};
use crate::scene::sliders::decimals;
use crate::scene::text_size::text_size;
use glam::Vec2;
use serde_json::Value as Json;
use std::sync::Arc;

/// The height of a button, in metres. A fingertip finds it, and so does a ray from across a room.
pub(super) const ROW: f32 = 0.066;
/// The height of a caption above a slider or a choice.
pub(super) const CAPTION: f32 = 0.044;
/// Between two options.
pub(super) const GAP: f32 = 0.008;
/// The width of a widget that stands in no panel.
pub(super) const LONE_WIDTH: f32 = 0.36;

pub(super) const BOARD: Color = Color::hex(0x1b2029);
pub(super) const IDLE: Color = Color::hex(0x3a4352);
const OFF: Color = Color::hex(0x707a8a);
pub(super) const ACCENT: Color = Color::hex(0x2671d9);

/// What using a part does to its face's parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// Nothing: programs hear the click.
    Press,
    /// It takes this value.
    Set(Data),
    /// Nothing: it answers a poll with the option at this place.
    Answer(u8),
    /// It takes a number by where the part is held, between two ends that lie `reach` from its middle.
    Slide { ends: [f32; 2], step: Option<f32>, reach: f32 },
}

/// A rectangle with round corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub center: Vec2,
    pub half: Vec2,
    pub radius: f32,
    /// Later layers lie in front. A part that can be used is at 0.
    pub layer: f32,
}

impl Slab {
    pub(super) fn pill(center: Vec2, half: Vec2, layer: f32) -> Self {
        Self { center, half, radius: half.min_element(), layer }
    }

    pub(super) fn key(center: Vec2, half: Vec2) -> Self {
        Self { center, half, radius: 0.014_f32.min(half.min_element()), layer: 0.0 }
    }

    pub(super) fn board(size: Vec2) -> Self {
        let half = size / 2.0;
        Self { center: Vec2::ZERO, half, radius: 0.022_f32.min(half.min_element()), layer: -3.0 }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        (point - self.center).abs().cmple(self.half).all()
    }
}

pub(super) struct Caption {
    pub text: Arc<str>,
    pub center: Vec2,
    pub size: f32,
}

/// One widget, as it is drawn and used.
#[derive(Default)]
pub(in crate::scene) struct Face {
    pub(super) size: Vec2,
    /// The parameter of its object that it shows.
    pub(super) param: Param,
    pub(super) slabs: Vec<(Slab, Color)>,
    pub(super) captions: Vec<Caption>,
    pub(super) parts: Vec<(Slab, Action)>,
}

impl Face {
    /// That of a widget or a value, which is captioned `name` unless it has a label.
    pub(super) fn of(shape: &Shape, name: &str, width: f32, color: Option<Color>) -> Self {
        let accent = color.unwrap_or(ACCENT);
        let caption = |label: &Option<String>| label.clone().unwrap_or_else(|| name.into());
        let face = match shape {
            Shape::Button(button) => Self::button(&caption(&button.label), width, accent),
            Shape::Toggle(it) => Self::toggle(&caption(&it.label), it.value, width, accent),
            Shape::Slider(slider) => Self::slider(&caption(&slider.label), slider, width, accent),
            Shape::Choice(choice @ Choice { label, options, .. }) => {
                Self::choice(&caption(label), options, choice.chosen(), width, accent)
            }
            Shape::Value(data) => Self::readout(name, data, width),
            _ => Self::default(),
        };
        Self { param: Param::from(shape.key()).join("value"), ..face }
    }

    /// That of a flag or a choice among an object's parameters. A flag has no `words`.
    pub fn of_parameter(param: Param, name: &str, words: &[&str], chosen: usize) -> Self {
        let face = match words.get(chosen) {
            None => Self::toggle(name, chosen > 0, LONE_WIDTH, ACCENT),
            Some(word) => Self::choice(name, words, word, LONE_WIDTH, ACCENT),
        };
        Self { param, ..face.on_own_board() }
    }

    pub fn height(&self) -> f32 {
        self.size.y
    }

    /// Captions need something dark behind them.
    pub(super) fn on_own_board(mut self) -> Self {
        self.size += 2.0 * GAP;
        self.slabs.push((Slab::board(self.size), BOARD));
        self
    }

    pub(super) fn sized(width: f32, height: f32) -> Self {
        Self { size: Vec2::new(width, height), ..Self::default() }
    }

    fn button(caption: &str, width: f32, accent: Color) -> Self {
        let mut face = Self::sized(width, ROW);
        face.key(Slab::key(Vec2::ZERO, face.size / 2.0), accent, Action::Press);
        face.caption(caption, Vec2::ZERO, width, CAPTION_SIZE);
        face
    }

    fn toggle(caption: &str, on: bool, width: f32, accent: Color) -> Self {
        const TRACK: Vec2 = Vec2::new(0.036, 0.019);
        let mut face = Self::sized(width, ROW);
        face.key(Slab::key(Vec2::ZERO, face.size / 2.0), IDLE, Action::Set((!on).into()));
        let track = Vec2::X * (width / 2.0 - TRACK.x - 0.014);
        let thumb = track + Vec2::X * (TRACK.x - TRACK.y) * if on { 1.0 } else { -1.0 };
        face.slabs.push((Slab::pill(track, TRACK, 1.0), if on { accent } else { OFF }));
        face.slabs.push((Slab::pill(thumb, Vec2::splat(TRACK.y - 0.004), 2.0), Color::WHITE));
        let taken = 2.0 * TRACK.x + 0.014;
        face.caption(caption, Vec2::NEG_X * taken / 2.0, width - taken, CAPTION_SIZE);
        face
    }

    fn choice(
        caption: &str,
        options: &[impl AsRef<str>],
        chosen: &str,
        width: f32,
        accent: Color,
    ) -> Self {
        const SIZE: f32 = 0.9 * CAPTION_SIZE;
        const HEIGHT: f32 = 0.056;
        let needs = options.iter().map(|it| text_size(it.as_ref(), SIZE, None).x + 3.0 * GAP);
        let fitting = (width / needs.fold(HEIGHT, f32::max)).max(1.0) as usize;
        let rows = options.len().div_ceil(fitting).max(1);
        let mut face = Self::sized(width, CAPTION + rows as f32 * (HEIGHT + GAP) - GAP);
        let top = face.heading(caption);
        for (row, options) in options.chunks(options.len().div_ceil(rows).max(1)).enumerate() {
            let pitch = Vec2::new((width + GAP) / options.len() as f32, HEIGHT + GAP);
            let half = (pitch - GAP) / 2.0;
            for (column, option) in options.iter().map(AsRef::as_ref).enumerate() {
                let corner = Vec2::new(column as f32, row as f32) * pitch + half;
                let center = Vec2::new(corner.x - width / 2.0, top - corner.y);
                let color = if option == chosen { accent } else { IDLE };
                face.key(Slab::key(center, half), color, Action::Set(option.into()));
                face.caption(option, center, 2.0 * half.x, SIZE);
            }
        }
        face
    }

    fn slider(caption: &str, slider: &SliderWidget, width: f32, accent: Color) -> Self {
        const THUMB: f32 = 0.018;
        let SliderWidget { range: ends @ [left, right], value, step, .. } = *slider;
        let mut face = Self::sized(width, CAPTION + 2.0 * THUMB + GAP);
        let digits = |number: f32| number.to_string().split('.').nth(1).map_or(0, str::len);
        let decimals = step.map_or(decimals(ends), |step| digits(step).max(digits(left)).min(6));
        let below = face.heading(&format!("{caption}  {value:.decimals$}"));
        let (middle, reach) = (Vec2::Y * (below - THUMB - GAP / 2.0), width / 2.0 - THUMB - GAP);
        let filled = 2.0 * reach * ((value - left) / (right - left)).clamp(0.0, 1.0);
        let track = |length: f32, layer| {
            let center = middle + Vec2::X * (length / 2.0 - reach);
            Slab::pill(center, Vec2::new(length / 2.0, 0.0) + 0.005, layer)
        };
        let thumb = Slab::pill(middle + Vec2::X * (filled - reach), Vec2::splat(THUMB), 3.0);
        let area = Slab::key(middle, Vec2::new(width / 2.0, THUMB + GAP / 2.0));
        face.key(area, BOARD, Action::Slide { ends, step, reach });
        face.slabs.extend([(track(2.0 * reach, 1.0), OFF), (track(filled, 2.0), accent)]);
        face.slabs.push((thumb, Color::WHITE));
        face
    }

    /// A table has a line for each of its first entries, as a table of scores wants.
    fn readout(name: &str, data: &Data, width: f32) -> Self {
        const MOST_LINES: usize = 12;
        let line = |name: &str, json| format!("{name}:  {}", plain(json));
        let lines = match data.json().as_object() {
            None => vec![line(name, data.json())],
            Some(table) => {
                let entries = table.iter().map(|(key, inner)| line(key, inner));
                [name.to_owned()].into_iter().chain(entries.take(MOST_LINES)).collect()
            }
        };
        let mut face = Self::sized(width, CAPTION * lines.len() as f32);
        for (row, line) in lines.iter().enumerate() {
            let center = Vec2::Y * (face.size.y / 2.0 - CAPTION * (row as f32 + 0.5));
            face.caption(line, center, width, CAPTION_SIZE);
        }
        face
    }

    pub(super) fn key(&mut self, slab: Slab, color: Color, action: Action) {
        self.slabs.push((slab, color));
        self.parts.push((slab, action));
    }

    /// Puts a caption along the top, and gives the height at which the rest begins.
    fn heading(&mut self, caption: &str) -> f32 {
        let top = self.size.y / 2.0;
        self.caption(caption, Vec2::Y * (top - 0.45 * CAPTION), self.size.x, CAPTION_SIZE);
        top - CAPTION
    }

    /// One line. It shrinks to fit, and past half its size it is cut.
    pub(super) fn caption(&mut self, text: &str, center: Vec2, width: f32, size: f32) {
        let mut text = crate::room::plain_text(text, 200);
        let fit = |text: &str| (width - 2.0 * GAP) / text_size(text, size, None).x;
        if fit(&text) < 0.5 {
            while fit(&text) < 0.52 && text.pop().is_some() {}
            text.push('…');
        }
        let size = size * fit(&text).clamp(0.5, 1.0);
        self.captions.push(Caption { text: text.into(), center, size });
    }
}

/// As a person would write it: no quotes or brackets, and at most three decimals.
fn plain(json: &Json) -> String {
    let list =
        |items: &mut dyn Iterator<Item = String>| items.take(100).collect::<Vec<_>>().join(", ");
    match json {
        Json::Null => "–".into(),
        Json::String(text) => text.clone(),
        Json::Number(number) if number.is_f64() => {
            let fixed = format!("{:.3}", number.as_f64().unwrap_or_default());
            fixed.trim_end_matches('0').trim_end_matches('.').into()
        }
        Json::Array(items) => list(&mut items.iter().map(plain)),
        Json::Object(table) => {
            list(&mut table.iter().map(|(key, it)| format!("{key} {}", plain(it))))
        }
        other => other.to_string(),
    }
}
