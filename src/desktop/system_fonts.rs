//! Finds the system's fonts for the scripts that the panel's own font lacks.

use crate::jobs::{Jobs, Queue, Task};
use crate::{plan::FontSet, render};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily};
use std::collections::HashSet;

/// Each is kept in memory for good, and other people choose the names that ask for them.
const MOST_FONTS: usize = 16;

/// Each search takes the font database over from the one before, since reading it is slow.
#[derive(Default)]
pub(super) struct SystemFonts(Option<Task<Database>>);

struct Database {
    system: FontSet,
    added: HashSet<fontdb::ID>,
}

impl SystemFonts {
    pub fn load_for(&mut self, context: Context, characters: String) {
        let earlier = self.0.take();
        self.0 = Some(Jobs::default().spawn(Queue::Blocking, move || {
            let read = || Database { system: render::system_fonts(), added: HashSet::new() };
            let mut database = earlier.and_then(|task| task.join().ok()).unwrap_or_else(read);
            database.cover(&context, &characters);
            database
        }));
    }
}

impl Database {
    fn cover(&mut self, context: &Context, text: &str) {
        for character in text.chars() {
            let Some(face) = self.system.face_for(character) else { continue };
            if self.added.len() < MOST_FONTS && self.added.insert(face) {
                let add = |bytes: &[u8], index| add(context, &face.to_string(), bytes, index);
                self.system.database.with_face_data(face, add);
            }
        }
    }
}

fn add(context: &Context, name: &str, bytes: &[u8], index: u32) {
    // egui copies a font that it owns each time that another is added.
    let data = FontData { index, ..FontData::from_static(bytes.to_vec().leak()) };
    let last = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
    let families = [FontFamily::Proportional, FontFamily::Monospace].map(last);
    context.add_font(FontInsert::new(name, data, families.into()));
}
