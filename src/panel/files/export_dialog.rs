//! The dialog that says what to export, and in which format.

use super::{Ending, form, names};
use crate::document::Id;
use crate::formats::ExportOptions;
use crate::interact::Overview;
use crate::panel::style;
use crate::room::plain_text;
use egui::{Context, Key, Modifiers, Ui};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Format {
    pub ending: &'static str,
    caption: &'static str,
    prints: bool,
}

pub(super) const FORMATS: [Format; 5] = [
    Format { ending: "glb", caption: "GLB, with materials", prints: false },
    Format { ending: "stl", caption: "STL", prints: true },
    Format { ending: "3mf", caption: "3MF", prints: true },
    Format { ending: "obj", caption: "OBJ", prints: false },
    Format { ending: "html", caption: "A web page with live handles, to hand in", prints: false },
];
const STL: usize = 1;
const PAGE: usize = 4;

#[derive(Default)]
pub(super) struct ExportDialog {
    format: usize,
    only_selection: bool,
    prints: bool,
    height: String,
    /// What a page's download is called, once the person has typed it.
    name: Option<String>,
}

impl ExportDialog {
    pub fn open(&mut self, overview: &Overview) {
        self.only_selection &= !overview.selection.is_empty();
        self.name = None;
    }

    /// Ends with the file's name, without a folder.
    pub fn show(
        &mut self,
        context: &Context,
        overview: &Overview,
        is_page: bool,
    ) -> Option<Ending<(String, ExportOptions)>> {
        form::show(context, "Export", 340.0, |ui| {
            let only = self.choose_objects(ui, overview);
            self.choose_format(ui);
            let height = self.choose_print(ui);
            let object = only.first().filter(|_| only.len() == 1);
            let object = object.and_then(|id| overview.document.get(*id)?.name.as_deref());
            let suggested = || object.map_or_else(|| names::scene_stem(overview), names::file_stem);
            let mut name = self.name.clone().unwrap_or_else(suggested);
            if is_page {
                style::heading(ui, "File");
                let field = style::row(ui, "Name", |ui| ui.add(style::text_field(&mut name))).1;
                self.name = field.changed().then(|| name.clone()).or(self.name.take());
            }
            let verb = if is_page { "Download" } else { "Choose a file…" };
            let options = ExportOptions { only, print: self.prints, height: height.flatten() };
            let name = format!("{}.{}", names::file_stem(&name), FORMATS[self.format].ending);
            form::buttons(ui, verb, height.is_some()).then_some((name, options))
        })
    }

    fn choose_objects(&mut self, ui: &mut Ui, overview: &Overview) -> Vec<Id> {
        let selection = overview.selection.clone();
        let caption = match selection[..] {
            [] => "Only the selection".into(),
            [id] => match overview.document.get(id).and_then(|it| it.name.as_deref()) {
                Some(name) => style::in_order(&format!("Only “{}”", plain_text(name, 30))),
                None => "Only the selected object".into(),
            },
            _ => format!("Only the {} selected objects", selection.len()),
        };
        let can_choose = !selection.is_empty() && self.format != PAGE;
        self.only_selection &= can_choose;
        style::heading(ui, "Objects");
        ui.radio_value(&mut self.only_selection, false, "The whole scene");
        ui.add_enabled_ui(can_choose, |ui| ui.radio_value(&mut self.only_selection, true, caption));
        if self.only_selection { selection } else { Vec::new() }
    }

    fn choose_format(&mut self, ui: &mut Ui) {
        style::heading(ui, "Format");
        ui.horizontal_wrapped(|ui| {
            for (index, format) in FORMATS.into_iter().enumerate() {
                ui.radio_value(&mut self.format, index, format.caption);
            }
        });
        self.prints &= FORMATS[self.format].prints;
    }

    /// Gives the print's height, if it has one, or nothing if what was typed will not do.
    fn choose_print(&mut self, ui: &mut Ui) -> Option<Option<f32>> {
        style::heading(ui, "For a 3D printer");
        ui.checkbox(&mut self.prints, "Ready to print");
        if self.prints && !FORMATS[self.format].prints {
            self.format = STL;
        }
        let field = style::text_field(&mut self.height).hint_text("its true size");
        let row = |ui: &mut Ui| style::row(ui, "Height in mm", |ui| ui.add(field)).1;
        // Enter is how a screen's keyboard is put away, so here it does not end the dialog.
        if style::entered(&ui.add_enabled_ui(self.prints, row).inner) {
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        }
        let typed = self.height.trim().trim_end_matches("mm").trim().replace(',', ".");
        let height = match typed.parse() {
            _ if !self.prints || typed.is_empty() => Some(None),
            Ok(height) if ExportOptions::HEIGHTS.contains(&height) => Some(Some(height)),
            _ => None,
        };
        let (least, most) = ExportOptions::HEIGHTS.into_inner();
        match height {
            Some(_) => style::hint(ui, "In millimetres, with z up, and centred on the bed."),
            None => {
                _ = ui.colored_label(style::ALARM, format!("Give a number from {least} to {most}."))
            }
        }
        height
    }
}
