//! Turns typeset maths into distance fields: its glyphs, its rules and its stretched symbols.

use super::field::{Field, LARGEST, SPREAD};
use super::field_cache::FieldKey;
use super::layout::{Mark, Typesetter};
use super::outline::{quadratic, straight};
use super::shaper::Font;
use crate::document::Color;
use crate::document::markup::Formula;
use glam::{DVec2, Vec2, Vec3};
use ratex_font::{FontId, katex_ttf_glyph_char};
use ratex_types::display_item::DisplayItem;
use ratex_types::path_command::PathCommand;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, pen::PathElement};
use skrifa::{FontRef, MetadataProvider};
use std::hash::{DefaultHasher, Hash, Hasher};

/// KaTeX's fonts, which `scripts/fonts` puts in one file.
const FONTS: &[u8] = include_bytes!("../../../assets/fonts/LissomMaths.ttc");
/// Texels in an em. It is more than for text, whose strokes are thicker.
const EM: f32 = 96.0;
/// Added to each side of a stroke, in ems. TeX's hairlines would be lost on a projector.
const WEIGHT: f32 = 0.007;
/// The thickness of a line that is given by its middle, in ems.
const STROKE: f32 = 0.046;
/// The most that a stretched symbol covers, so that a label's all fit the atlas.
const PATH_TEXELS: f32 = 32_768.0;
/// The thickness of the bar whose field every rule stretches, in texels.
const BAR: u32 = 3;

impl Typesetter {
    /// `pen` is where its baseline starts.
    pub fn set_formula(&mut self, formula: &Formula, pen: Vec2, scale: f32) {
        let (origin, em) = (pen - Vec2::Y * scale * formula.height, scale * Formula::SCALE);
        let at = |x: f64, y: f64| origin + em * point(x, y);
        for item in &formula.items {
            let first = self.layout.marks.len();
            let color = match *item {
                DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
                    let font = FontId::parse(font).unwrap_or(FontId::MainRegular);
                    let character = katex_ttf_glyph_char(font, char_code);
                    self.set_symbol(face_index(font), character, at(x, y), em * scale as f32);
                    color
                }
                DisplayItem::Line { x, y, width, thickness, color, .. } => {
                    let size = point(width, thickness) + Vec2::Y * 2.0 * WEIGHT;
                    self.set_rule(at(x + width / 2.0, y), em * size);
                    color
                }
                DisplayItem::Rect { x, y, width, height, color } => {
                    self.set_rule(at(x + width / 2.0, y + height / 2.0), em * point(width, height));
                    color
                }
                DisplayItem::Path { x, y, ref commands, fill, color } => {
                    self.set_path(commands, fill, at(x, y), em);
                    color
                }
            };
            if color != Formula::INK {
                let srgb = Vec3::new(color.r, color.g, color.b).max(Vec3::ZERO).min(Vec3::ONE);
                let linear = Color::from_srgb(srgb).linear().extend(color.a.clamp(0.0, 1.0));
                self.layout.marks[first..].iter_mut().for_each(|mark| mark.color = Some(linear));
            }
        }
    }

    fn set_symbol(&mut self, face: u32, character: char, pen: Vec2, em: f32) {
        let make = || Some(Field::of(&outline(face, character)?)?.thickened(WEIGHT * EM));
        match self.fields.get(FieldKey::Symbol(face, character), make) {
            Some(field) => self.layout.marks.push(Mark::new(field, pen, em / EM)),
            // The text's fonts stand in, as they do for other scripts in `\text`.
            None => {
                for glyph in self.shaper.shape(&character.to_string(), Font::Regular, false) {
                    self.set_glyph(&glyph, pen, em / Formula::SCALE);
                }
            }
        }
    }

    /// Its long edges are smooth. Its ends, which are a pixel or two, are those of its quad.
    fn set_rule(&mut self, middle: Vec2, size: Vec2) {
        let is_upright = size.y > size.x;
        let field =
            self.fields.get(FieldKey::Bar { is_upright }, || Some(Field::of_bar(BAR, is_upright)));
        let Some(field) = field.filter(|_| size.min_element() > 0.0) else { return };
        let size = size * (field.size.as_vec2() / BAR as f32).max(Vec2::ONE);
        self.layout.marks.push(Mark {
            corner: middle - size / 2.0,
            size,
            ..Mark::new(field, middle, 0.0)
        });
    }

    fn set_path(&mut self, commands: &[PathCommand], is_filled: bool, origin: Vec2, em: f32) {
        let contours = if is_filled { filled(commands) } else { stroked(commands) };
        let points = || contours.iter().flatten().flatten().copied();
        let (Some(low), Some(high)) = (points().reduce(Vec2::min), points().reduce(Vec2::max))
        else {
            return;
        };
        let longest = (LARGEST - 4.0 * SPREAD) / (high - low).max_element();
        let density = EM.min(longest).min((PATH_TEXELS / (high - low).element_product()).sqrt());
        let texels = |point: Vec2| (point - low) * density * Vec2::new(1.0, -1.0);
        let mut hasher = DefaultHasher::new();
        points().for_each(|it| (16.0 * texels(it)).round().as_ivec2().hash(&mut hasher));
        let make = || {
            let mut outline = Vec::new();
            for curves in &contours {
                let start = texels(curves[0][0]);
                outline.push(PathElement::MoveTo { x: start.x, y: start.y });
                outline.extend(curves.iter().map(|curve| {
                    let [_, [cx0, cy0], [cx1, cy1], [x, y]] = curve.map(|it| texels(it).to_array());
                    PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y }
                }));
                outline.push(PathElement::Close);
            }
            Some(Field::of(&outline)?.thickened(WEIGHT * density))
        };
        let field = self.fields.get(FieldKey::Path(hasher.finish()), make);
        self.layout.marks.extend(field.map(|it| Mark::new(it, origin + em * low, em / density)));
    }
}

/// The place in [`FONTS`] of a face, or of the one most like it.
fn face_index(font: FontId) -> u32 {
    use FontId::*;
    match font {
        MainRegular | CjkRegular | CjkFallback | EmojiFallback => 0,
        MainBold | SansSerifBold => 1,
        MainItalic | SansSerifItalic => 2,
        MathItalic => 3,
        MathBoldItalic | MainBoldItalic => 4,
        AmsRegular => 5,
        CaligraphicRegular => 6,
        ScriptRegular => 7,
        FrakturRegular | FrakturBold => 8,
        SansSerifRegular => 9,
        TypewriterRegular => 10,
        Size1Regular => 11,
        Size2Regular => 12,
        Size3Regular => 13,
        Size4Regular => 14,
    }
}

/// From a face, or else from the regular one. It is in texels with y up.
fn outline(face: u32, character: char) -> Option<Vec<PathElement>> {
    [face, face_index(FontId::MainRegular)].into_iter().find_map(|face| {
        let (font, mut path) = (FontRef::from_index(FONTS, face).ok()?, Vec::new());
        let glyph = font.outline_glyphs().get(font.charmap().map(character)?)?;
        glyph
            .draw(DrawSettings::unhinted(Size::new(EM), LocationRef::default()), &mut path)
            .ok()?;
        Some(path)
    })
}

fn point(x: f64, y: f64) -> Vec2 {
    DVec2::new(x, y).as_vec2()
}

/// Cubic Bézier curves that join end to end. It has at least one.
type Contour = Vec<[Vec2; 4]>;

fn filled(commands: &[PathCommand]) -> Vec<Contour> {
    let (mut contours, mut pen) = (vec![Contour::new()], Vec2::ZERO);
    for command in commands {
        let curve = match *command {
            PathCommand::MoveTo { x, y } => {
                pen = point(x, y);
                contours.push(Contour::new());
                continue;
            }
            PathCommand::Close => continue,
            PathCommand::LineTo { x, y } => straight(pen, point(x, y)),
            PathCommand::QuadTo { x1, y1, x, y } => quadratic(pen, point(x1, y1), point(x, y)),
            PathCommand::CubicTo { x1, y1, x2, y2, x, y } => {
                [pen, point(x1, y1), point(x2, y2), point(x, y)]
            }
        };
        pen = curve[3];
        contours.last_mut().into_iter().for_each(|contour| contour.push(curve));
    }
    contours.retain(|contour| !contour.is_empty());
    contours
}

/// A band along the chord of each curve. TeX strokes only lines, as in `\cancel`.
fn stroked(commands: &[PathCommand]) -> Vec<Contour> {
    let band = |[from, .., to]: [Vec2; 4]| {
        let aside = (to - from).perp().normalize_or_zero() * STROKE / 2.0;
        let corners = [from + aside, to + aside, to - aside, from - aside];
        corners.array_windows().map(|&[a, b]| straight(a, b)).collect()
    };
    filled(commands).into_iter().flatten().map(band).collect()
}
