//! Shapes text into placed glyphs, from the bundled fonts or, when they lack some, the system's too.

use super::field::{EM, Field};
use super::field_cache::{FieldCache, FieldKey};
use super::fonts::FontSet;
use super::lines::{lines, width_of};
use super::raster::Runs;
use super::shaper::{ShapedGlyph, Shaper};
use crate::document::Align;
use crate::document::markup::{self, BASELINE, LINE};
use crate::scene::Text;
use glam::{Vec2, Vec4};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

/// All that a layout depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub text: Arc<str>,
    /// The bits of the width at which lines wrap, in ems.
    pub width: Option<u32>,
    pub align: Align,
    pub is_markup: bool,
}

impl Request {
    pub fn of(text: &Text) -> Self {
        let width = text.width.map(|width| width / text.size).filter(|ems| ems.is_finite());
        let (width, align, is_markup) = (width.map(f32::to_bits), text.align, text.is_markup);
        Self { text: text.text.clone(), width, align, is_markup }
    }
}

/// A glyph, a rule or a stretched symbol.
pub(super) struct Mark {
    pub field: Arc<Field>,
    /// The top left one.
    pub corner: Vec2,
    pub size: Vec2,
    /// How far it leans to the right, by its height.
    pub slant: f32,
    /// Linear RGBA, if it is not the text's.
    pub color: Option<Vec4>,
}

impl Mark {
    /// A field whose origin is at `pen`, and whose texels have this length.
    pub fn new(field: Arc<Field>, pen: Vec2, texel: f32) -> Self {
        let (corner, size) = (pen + field.corner * texel, field.size.as_vec2() * texel);
        Self { field, corner, size, slant: 0.0, color: None }
    }
}

/// Text as glyphs, in ems from its middle with y down.
#[derive(Default)]
pub(super) struct Layout {
    pub size: Vec2,
    pub marks: Vec<Mark>,
    /// The top left corner and the size of the plate behind each block of code.
    pub code_plates: Vec<[Vec2; 2]>,
    /// Whether the fonts lacked some character.
    has_gaps: bool,
}

/// Each has a lock of its own, so that Latin text never waits for the system's fonts.
pub(super) struct Fonts {
    bundled: LazyLock<Mutex<Typesetter>>,
    system: OnceLock<Mutex<Typesetter>>,
    load_system: fn() -> FontSet,
}

impl Fonts {
    pub fn new(load_system: fn() -> FontSet) -> Self {
        let bundled: LazyLock<_> = LazyLock::new(|| Typesetter::new(FontSet::default()));
        Self { bundled, system: OnceLock::new(), load_system }
    }

    pub fn lay_out(&self, request: &Request) -> Layout {
        let by = |setter: &Mutex<Typesetter>| setter.lock().expect("no panic").lay_out(request);
        Some(by(&self.bundled)).filter(|layout| !layout.has_gaps).unwrap_or_else(|| {
            let layout = by(self.system.get_or_init(|| Typesetter::new((self.load_system)())));
            if layout.has_gaps {
                let text = &request.text;
                log::warn!("no installed font can show all of {text:?}; install one, such as Noto");
            }
            layout
        })
    }
}

pub(super) struct Typesetter {
    pub shaper: Shaper,
    pub fields: FieldCache,
    /// The one that is being made.
    pub layout: Layout,
}

impl Typesetter {
    fn new(fonts: FontSet) -> Mutex<Self> {
        let (fields, layout) = Default::default();
        Mutex::new(Self { shaper: Shaper::new(fonts), fields, layout })
    }

    fn lay_out(&mut self, Request { text, width, align, is_markup }: &Request) -> Layout {
        self.fields.trim();
        self.shaper.runs().into_iter().for_each(Runs::trim);
        let width = width.map(f32::from_bits);
        // A program can write markup that no one has checked. If it is wrong, it shows as it is.
        match is_markup.then(|| markup::parse(text).ok()).flatten() {
            Some(blocks) => self.set_blocks(&blocks, width, *align),
            None => self.set_plain(text, width, *align),
        }
        std::mem::take(&mut self.layout)
    }

    fn set_plain(&mut self, text: &str, width: Option<f32>, align: Align) {
        let lines = lines(&mut self.shaper, text, width.unwrap_or(f32::INFINITY));
        let widest = lines.iter().map(|line| width_of(line)).fold(0.0, f32::max);
        let size = Vec2::new(align.box_width(false, widest, width), LINE * lines.len() as f32);
        self.layout.size = size;
        for (index, line) in lines.iter().enumerate() {
            let baseline = LINE * index as f32 + BASELINE - size.y / 2.0;
            let left = (align.share() - 0.5) * size.x - align.share() * width_of(line);
            let mut pen = Vec2::new(left, baseline);
            for glyph in line {
                self.set_glyph(glyph, pen, 1.0);
                pen.x += glyph.advance;
            }
        }
    }

    /// Gives its mark, unless it is blank.
    pub fn set_glyph(&mut self, glyph: &ShapedGlyph, pen: Vec2, scale: f32) -> Option<&mut Mark> {
        self.layout.has_gaps |= glyph.id == 0;
        let field = match glyph.face == fontdb::ID::dummy() {
            true => self.shaper.runs()?.field(glyph.id),
            false => self.fields.get(FieldKey::Glyph(glyph.face, glyph.id), || {
                Field::of(&self.shaper.outline(glyph, EM)?)
            }),
        };
        let pen = pen + scale * glyph.offset * Vec2::new(1.0, -1.0);
        Some(self.layout.marks.push_mut(Mark::new(field?, pen, scale / EM)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Raster;
    use super::*;

    fn plain(text: &str, width: Option<f32>) -> Request {
        let width = width.map(f32::to_bits);
        Request { text: text.into(), width, align: Align::Center, is_markup: false }
    }

    #[test]
    fn a_shell_draws_only_what_the_bundled_font_lacks_and_in_whole_words() {
        // A bar that is one em long for each character.
        let fonts = Fonts::new(|| {
            FontSet::drawn_by(|text, em| {
                let size = glam::UVec2::new(text.chars().count() as u32 * em as u32, 4);
                let coverage = vec![255; size.element_product() as usize];
                Some(Raster { advance: size.x as f32, corner: Vec2::ZERO, size, coverage })
            })
        });
        let widths = |text: &str| -> Vec<u32> {
            let glyphs = fonts.lay_out(&plain(text, None)).marks;
            glyphs.iter().map(|mark| mark.field.size.x / EM as u32).collect()
        };
        assert_eq!(widths("a 中文"), [0, 1, 1]);
        // The first word is on the right.
        assert_eq!(widths("سلام يا"), [2, 4]);
        assert_eq!(widths(&"ก".repeat(20)), [16, 4]);
        assert_eq!(fonts.lay_out(&plain("中文", None)).size.x, 2.0);
    }

    #[test]
    fn latin_text_wraps_without_opening_the_system_fonts() {
        let fonts = Fonts::new(|| panic!("the system's fonts were asked for"));
        let text = "Bézier, Łukasz, Şebnem và Nguyễn: 90° × π ≈ 4";
        let (line, wrapped) =
            (fonts.lay_out(&plain(text, None)), fonts.lay_out(&plain(text, Some(10.0))));
        assert_eq!(line.marks.len(), text.chars().filter(|&it| it != ' ').count());
        assert_eq!((line.size.y, wrapped.size.y), (LINE, 3.0 * LINE));
        assert!(wrapped.size.x <= 10.0 && line.size.x > 20.0);
    }
}
