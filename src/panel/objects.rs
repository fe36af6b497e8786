//! The top of the Objects page: the list, and adding, duplicating and deleting.

use super::style::{self, ROW};
use super::{presets, requests::Requests};
use crate::document::{Edit, Id, Object, Shape};
use crate::interact::{Command, Overview};
use crate::room::{Lock, plain_text};
use crate::scene::ViewFilter;
use egui::{Button, ScrollArea, Ui};
use glam::Vec3;

/// The rows in view while an object's parameters need the rest of the drawer.
const FEW_ROWS: f32 = 4.5;
/// From an object to its duplicate, so that both can be seen.
const ASIDE: Vec3 = Vec3::new(0.15, 0.0, 0.0);

#[derive(Default)]
pub(super) struct List {
    /// The selection that has been scrolled into view.
    revealed: Option<Id>,
}

impl List {
    pub fn show(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        ui.add_enabled_ui(overview.may_edit(), |ui| {
            ui.horizontal(|ui| buttons(ui, overview, requests))
        });
        let student = (!overview.teaches()).then(|| overview.me().name.clone());
        let (step, showing) = (overview.step(), overview.showing.clone());
        let objects = ViewFilter { step, showing, student, ..ViewFilter::default() }
            .objects(&overview.document);
        let most = ui.available_height() - 2.0 * ROW;
        let height =
            if overview.selected.is_some() { (FEW_ROWS * ROW).min(most / 3.0) } else { most };
        let mut list = ScrollArea::vertical().id_salt("objects").auto_shrink([false, true]);
        if std::mem::replace(&mut self.revealed, overview.selected) != overview.selected
            && let Some(place) = objects.iter().position(|(id, _)| Some(*id) == overview.selected)
        {
            list =
                list.vertical_scroll_offset(((place as f32 + 0.5) * ROW - height / 2.0).max(0.0));
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list.min_scrolled_height(0.0).max_height(height).show_rows(
                ui,
                ROW,
                objects.len(),
                |ui, rows| {
                    for &(id, object) in objects.iter().skip(rows.start).take(rows.len()) {
                        let (selected, holder) =
                            (overview.selected == Some(id), overview.holder(&Lock::new(id, "")));
                        let is_titled = object.name.is_some()
                            || object.drawn_by.is_some()
                            || matches!(object.shape, Shape::Label(_));
                        let aside = if is_titled && holder.is_none() { kind(object) } else { "" };
                        let item = style::item(ui, selected, &caption(object), aside);
                        holder
                            .into_iter()
                            .for_each(|holder| style::tag(ui, item.rect.shrink(4.0), holder));
                        if item.clicked() {
                            requests.send(Command::Select(Some(id).filter(|_| !selected)));
                        }
                    }
                },
            );
        });
        ui.separator();
    }
}

fn buttons(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    ui.menu_button("Add…", |ui| {
        for (key, shape) in presets::shapes() {
            if ui.button(style::title(key)).clicked() {
                requests
                    .send(Command::Add(presets::object(shape, overview.eye, overview.ink).into()));
            }
        }
    });
    if ui.add_enabled(overview.selected.is_some(), Button::new("Duplicate")).clicked() {
        duplicate(overview, requests);
    }
    if ui.add_enabled(overview.selected.is_some(), Button::new("Delete")).clicked() {
        delete(overview, requests);
    }
}

/// Grabbing selects too, so these act only where the selection can be seen.
pub(super) fn take_shortcuts(
    context: &egui::Context,
    overview: &Overview,
    is_open: bool,
    requests: &mut Requests,
) {
    use egui::{Key, Modifiers};
    let pressed =
        |modifiers, key| is_open && context.input_mut(|it| it.consume_key(modifiers, key));
    if pressed(Modifiers::COMMAND, Key::D) {
        duplicate(overview, requests);
    }
    if pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::COMMAND, Key::Backspace) {
        delete(overview, requests);
    }
}

fn duplicate(overview: &Overview, requests: &mut Requests) {
    if let Some(object) = overview.selected.and_then(|id| overview.document.get(id)) {
        let mut copy = Object::clone(object);
        copy.transform.position += ASIDE;
        requests.send(Command::Add(copy.into()));
    }
}

pub(super) fn delete(overview: &Overview, requests: &mut Requests) {
    overview.selected.into_iter().for_each(|id| requests.send(Command::Edit(Edit::Remove { id })));
}

/// What to call an object in one line.
pub(super) fn caption(object: &Object) -> String {
    const LONGEST: usize = 80;
    match (&object.name, &object.drawn_by, &object.shape) {
        (Some(name), ..) => plain_text(name, LONGEST),
        (_, Some(author), _) => format!("stroke by {}", plain_text(author, LONGEST)),
        (.., Shape::Label(label)) => format!("“{}”", plain_text(&label.text, LONGEST)),
        _ => kind(object).into(),
    }
}

fn kind(object: &Object) -> &'static str {
    Some(object.shape.key()).filter(|key| !key.is_empty()).unwrap_or("empty")
}
