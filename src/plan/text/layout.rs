//! Shapes text into placed glyphs, from the bundled font or, when it lacks some, the system's too.

use super::field::{EM, Field};
use cosmic_text::fontdb::{self, Database};
use cosmic_text::{Align, Attrs, Buffer, CacheKey, CacheKeyFlags, Family, FontSystem, Metrics};
use cosmic_text::{Shaping, SwashCache};
use glam::Vec2;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

const FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-Medium.otf");
/// A name that no installed font has.
const FAMILY: &str = "Lissom";
/// From one baseline to the next, in ems.
const LINE: f32 = 1.25;
/// From the top of a line. It is the bundled font's, so that no other font shifts the line.
const BASELINE: f32 = 0.989;
const MOST_FIELDS: usize = 4096;

/// Text as glyphs, in ems from its middle with y down.
pub(super) struct Layout {
    pub size: Vec2,
    /// Each with its top left corner.
    pub glyphs: Vec<(Vec2, Arc<Field>)>,
    /// Whether the fonts lacked some character.
    has_gaps: bool,
}

/// Each has a lock of its own, so that Latin text never waits for the system's fonts.
pub(super) struct Fonts {
    bundled: LazyLock<Mutex<Typesetter>>,
    system: LazyLock<Mutex<Typesetter>>,
}

impl Fonts {
    pub fn new() -> Self {
        Self {
            bundled: LazyLock::new(|| Typesetter::new("en".into(), Database::new())),
            system: LazyLock::new(|| {
                let (locale, installed) = FontSystem::new().into_locale_and_db();
                Typesetter::new(locale, installed)
            }),
        }
    }

    /// Lines wrap at `width` ems, and are centred.
    pub fn lay_out(&self, text: &str, width: Option<f32>) -> Layout {
        let by = |setter: &Mutex<Typesetter>| setter.lock().expect("no panic").lay_out(text, width);
        Some(by(&self.bundled)).filter(|layout| !layout.has_gaps).unwrap_or_else(|| {
            let layout = by(&self.system);
            if layout.has_gaps {
                log::warn!("no installed font can show all of {text:?}; install one, such as Noto");
            }
            layout
        })
    }
}

struct Typesetter {
    fonts: FontSystem,
    outlines: SwashCache,
    fields: HashMap<(fontdb::ID, u16), Option<Arc<Field>>>,
}

impl Typesetter {
    fn new(locale: String, mut database: Database) -> Mutex<Self> {
        let mut own = Database::new();
        own.load_font_source(fontdb::Source::Binary(Arc::new(FONT)));
        for mut face in own.faces().cloned() {
            // As the regular weight, it is joined by other scripts' regular weights.
            face.weight = fontdb::Weight::NORMAL;
            face.families = vec![(FAMILY.into(), fontdb::Language::English_UnitedStates)];
            database.push_face_info(face);
        }
        let fonts = FontSystem::new_with_locale_and_db(locale, database);
        Mutex::new(Self { fonts, outlines: SwashCache::new(), fields: HashMap::new() })
    }

    fn lay_out(&mut self, text: &str, width: Option<f32>) -> Layout {
        if self.fields.len() > MOST_FIELDS {
            self.fields.clear();
        }
        let mut buffer = Buffer::new_empty(Metrics::new(EM, EM * LINE));
        buffer.set_size(width.map(|ems| ems * EM), None);
        let font = Attrs::new().family(Family::Name(FAMILY));
        buffer.set_text(text, &font, Shaping::Advanced, Some(Align::Center));
        buffer.shape_until_scroll(&mut self.fonts, false);

        let (mut glyphs, mut size, mut has_gaps) = (Vec::new(), Vec2::ZERO, false);
        for line in buffer.layout_runs() {
            size = size.max(Vec2::new(line.line_w, line.line_top + line.line_height));
            let left = line.glyphs.iter().fold(f32::INFINITY, |left, glyph| left.min(glyph.x));
            for glyph in line.glyphs {
                has_gaps |= glyph.glyph_id == 0;
                let x = glyph.x - left - line.line_w / 2.0 + EM * glyph.x_offset;
                let pen = Vec2::new(x, line.line_top + glyph.y + EM * (BASELINE - glyph.y_offset));
                let field = self.field(glyph.font_id, glyph.glyph_id);
                glyphs.extend(field.map(|field| (pen + field.corner, field)));
            }
        }
        glyphs.iter_mut().for_each(|(at, _)| *at = (*at - Vec2::Y * size.y / 2.0) / EM);
        Layout { size: size / EM, glyphs, has_gaps }
    }

    fn field(&mut self, font: fontdb::ID, glyph: u16) -> Option<Arc<Field>> {
        let field = self.fields.entry((font, glyph)).or_insert_with(|| {
            let (weight, flags) = (fontdb::Weight::NORMAL, CacheKeyFlags::DISABLE_HINTING);
            let (key, ..) = CacheKey::new(font, glyph, EM, (0.0, 0.0), weight, flags);
            let outline = self.outlines.get_outline_commands_uncached(&mut self.fonts, key)?;
            Field::of(&outline).map(Arc::new)
        });
        field.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latin_text_wraps_without_opening_the_system_fonts() {
        let fonts = Fonts::new();
        let text = "Bézier, Łukasz, Şebnem và Nguyễn: 90° × π ≈ 4";
        let (line, wrapped) = (fonts.lay_out(text, None), fonts.lay_out(text, Some(10.0)));
        assert_eq!(line.glyphs.len(), text.chars().filter(|&it| it != ' ').count());
        assert_eq!((line.size.y, wrapped.size.y), (LINE, 3.0 * LINE));
        assert!(wrapped.size.x <= 10.0 && line.size.x > 20.0);
        assert!(LazyLock::get(&fonts.system).is_none());
    }
}
