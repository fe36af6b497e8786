//! The panel's font, joined by the system's whenever a name needs another script.

use cosmic_text::{Attrs, Buffer, FontSystem, Metrics, Shaping};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId, Shape};
use std::collections::HashSet;
use std::sync::mpsc;

const FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-Medium.otf");
/// Each is kept in memory for good, and other people choose the names that ask for them.
const MOST_SYSTEM_FONTS: usize = 16;

#[derive(Default)]
pub(super) struct Fonts {
    seen: HashSet<char>,
    /// Takes characters that no font has yet. It starts with the first of them.
    finder: Option<mpsc::Sender<String>>,
}

impl Fonts {
    pub fn install(context: &Context) -> Self {
        let first =
            InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Highest };
        context.add_font(FontInsert::new("Inter", FontData::from_static(FONT), vec![first]));
        Self::default()
    }

    pub fn cover_what_is_shown(&mut self, context: &Context) {
        let layers: Vec<_> = context.memory(|memory| memory.layer_ids().collect());
        let mut fresh = String::new();
        context.graphics(|graphics| {
            let shapes = layers.iter().filter_map(|layer| graphics.get(*layer));
            for shape in shapes.flat_map(|list| list.all_entries()) {
                let Shape::Text(text) = &shape.shape else { continue };
                fresh.extend(
                    text.galley.text().chars().filter(|c| !c.is_ascii() && self.seen.insert(*c)),
                );
            }
        });
        fresh.retain(|c| !context.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), c)));
        if !fresh.is_empty() {
            _ = self.finder.get_or_insert_with(|| start_finder(context.clone())).send(fresh);
        }
    }
}

fn start_finder(context: Context) -> mpsc::Sender<String> {
    let (sender, wanted) = mpsc::channel::<String>();
    std::thread::spawn(move || {
        let (mut system, mut added) = (FontSystem::new(), HashSet::new());
        for text in wanted {
            let mut buffer = Buffer::new_empty(Metrics::new(14.0, 14.0));
            buffer.set_text(&text, &Attrs::new(), Shaping::Advanced, None);
            buffer.shape_until_scroll(&mut system, false);
            let glyphs = buffer.layout_runs().flat_map(|run| run.glyphs);
            for face in glyphs.filter(|glyph| glyph.glyph_id != 0).map(|glyph| glyph.font_id) {
                if added.len() < MOST_SYSTEM_FONTS && added.insert(face) {
                    system.db().with_face_data(face, |bytes, index| {
                        add(&context, &face.to_string(), bytes, index)
                    });
                }
            }
        }
    });
    sender
}

fn add(context: &Context, name: &str, bytes: &[u8], index: u32) {
    // egui copies a font that it owns each time that another is added.
    let data = FontData { index, ..FontData::from_static(bytes.to_vec().leak()) };
    let last = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
    let families = [FontFamily::Proportional, FontFamily::Monospace].map(last);
    context.add_font(FontInsert::new(name, data, families.into()));
}
