//! The top of the Objects page: the list, and adding, duplicating and deleting.

use super::presets;
use super::requests::{Addition, Requests};
use super::style;
use crate::document::{Id, Object, Shape};
use crate::interact::{Command, EditCommand, Overview, Tool};
use crate::room::{Lock, plain_text};
use crate::scene::ViewFilter;
use egui::{Button, ScrollArea, Ui};
use std::collections::HashMap;
use std::sync::Arc;

/// The rows in view while an object's parameters need the rest of the drawer.
const FEW_ROWS: f32 = 4.5;
/// Points by which a child stands in from its parent, for up to this many generations.
const INDENT: f32 = 12.0;
const MOST_INDENTS: usize = 6;

#[derive(Default)]
pub(super) struct List {
    /// The selection that has been scrolled into view.
    revealed: Option<Id>,
}

/// An object, and how many ancestors it has in the list.
type Row<'a> = (Id, &'a Arc<Object>, usize);

impl List {
    pub fn show(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        ui.add_enabled_ui(overview.may_edit(), |ui| {
            ui.horizontal(|ui| buttons(ui, overview, requests))
        });
        let student = (!overview.teaches()).then(|| overview.me().name.clone());
        let (step, showing) = (overview.step(), overview.showing.clone());
        let filter = ViewFilter { step, showing, student, ..ViewFilter::default() };
        let rows = as_tree(&filter.objects(&overview.document));
        let row = style::row_height(ui);
        let most = ui.available_height() - 2.0 * row;
        let height =
            if overview.selected.is_some() { (FEW_ROWS * row).min(most / 3.0) } else { most };
        let mut list = ScrollArea::vertical().id_salt("objects").auto_shrink([false, true]);
        if std::mem::replace(&mut self.revealed, overview.selected) != overview.selected
            && let Some(place) = rows.iter().position(|(id, ..)| Some(*id) == overview.selected)
        {
            list =
                list.vertical_scroll_offset(((place as f32 + 0.5) * row - height / 2.0).max(0.0));
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list.min_scrolled_height(0.0).max_height(height).show_rows(
                ui,
                row,
                rows.len(),
                |ui, shown| {
                    for &row in rows.iter().skip(shown.start).take(shown.len()) {
                        ui.horizontal(|ui| show_row(ui, row, overview, requests));
                    }
                },
            );
        });
        ui.separator();
    }
}

/// Each object is followed by its children.
fn as_tree<'a>(objects: &[(Id, &'a Arc<Object>)]) -> Vec<Row<'a>> {
    let named =
        objects.iter().filter_map(|(_, object)| Some((object.name.as_deref()?, Vec::new())));
    let (mut children, mut waiting): (HashMap<_, _>, _) = (named.collect(), Vec::new());
    for &(id, object) in objects.iter().rev() {
        match object.parent.as_deref().and_then(|parent| children.get_mut(parent)) {
            Some(siblings) => siblings.push((id, object)),
            None => waiting.push((id, object, 0)),
        }
    }
    let mut rows = Vec::new();
    while let Some(row @ (_, object, depth)) = waiting.pop() {
        let own = object.name.as_deref().and_then(|name| children.remove(name)).unwrap_or_default();
        waiting.extend(own.into_iter().map(|(id, child)| (id, child, depth + 1)));
        rows.push(row);
    }
    rows
}

fn show_row(ui: &mut Ui, (id, object, depth): Row, overview: &Overview, requests: &mut Requests) {
    ui.add_space(INDENT * depth.min(MOST_INDENTS) as f32);
    let holder = overview.holder(&Lock::whole(id));
    let is_titled = object.name.is_some()
        || object.drawn_by.is_some()
        || matches!(object.shape, Shape::Label(_));
    let aside = if is_titled && holder.is_none() { kind(object) } else { "" };
    let item = style::item(ui, overview.selection.contains(&id), &caption(object), aside);
    holder.into_iter().for_each(|holder| style::tag(ui, item.rect.shrink(4.0), holder));
    if !item.clicked() {
        return;
    }
    let adds = overview.edit_options.adds && overview.tool == Tool::Edit;
    match adds || ui.input(|it| it.modifiers.shift || it.modifiers.command) {
        true => requests.send(EditCommand::Toggle(id)),
        false => requests.send(Command::Select(Some(id).filter(|_| overview.selection != [id]))),
    }
    if overview.tool == Tool::Grab {
        requests.send(Command::Tool(Tool::Edit));
    }
}

fn buttons(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    ui.menu_button("Add…", |ui| add_menu(ui, overview, requests));
    let commands = [
        ("Duplicate", EditCommand::Duplicate),
        ("Delete", EditCommand::Delete),
        ("Go to", EditCommand::Frame),
    ];
    for (caption, command) in commands {
        if ui.add_enabled(overview.selected.is_some(), Button::new(caption)).clicked() {
            requests.send(command);
        }
    }
    if style::at_the_end(ui, |ui| ui.button("All")).clicked() {
        requests.send(EditCommand::SelectAll);
    }
}

/// In columns, so that all of it fits a phone or a headset with no scrolling.
fn add_menu(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    ui.set_width(300.0);
    let (widgets, others): (Vec<_>, Vec<_>) =
        presets::shapes().partition(|(_, it)| it.is_interface());
    let (solids, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|(_, it)| it.generated().is_some());
    ui.columns(3, |columns| {
        let lists = [("Shapes", solids), ("More", others), ("Widgets", widgets)];
        for (ui, (heading, shapes)) in columns.iter_mut().zip(lists) {
            style::heading(ui, heading);
            for (key, shape) in shapes {
                if ui.button(style::title(key)).clicked() {
                    let object = presets::object(shape, overview.eye, overview.ink);
                    requests.send(Command::AddInView(object.into()));
                }
            }
        }
        for addition in Addition::ALL {
            if columns[1].button(addition.caption()).clicked() {
                requests.add_from_file(addition);
            }
        }
    });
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
