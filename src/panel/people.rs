//! The People page: who is here, what they hold, and the teacher's powers.

use super::{objects, requests::Requests, style};
use crate::document::{PersonId, sort_key};
use crate::interact::{Command, Overview, PersonOverview};
use crate::room::{Lock, Order, Role, plain_text};
use egui::{Button, Label, Layout, RichText, Sense, Ui, vec2};
use std::collections::BTreeSet;

/// Each person has one line, whatever they do, and no line moves while the pointer is over the list.
#[derive(Default)]
pub(super) struct List {
    /// Teachers first, and then by name.
    rows: Vec<(PersonId, String)>,
    is_hovered: bool,
}

impl List {
    pub fn show(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        let mut people: Vec<_> = overview.people.iter().collect();
        people.sort_by_cached_key(|it| (it.role != Role::Teacher, sort_key(&it.name)));
        self.rows.retain(|_| self.is_hovered);
        people.retain(|person| self.rows.iter().all(|(id, _)| *id != person.id));
        self.rows.extend(people.into_iter().map(|person| (person.id, person.name.clone())));

        let mut authors = BTreeSet::new();
        if overview.teaches() {
            powers(ui, overview, requests);
            let objects = overview.document.objects();
            authors.extend(objects.filter_map(|(_, object)| object.drawn_by.as_deref()));
        }
        let list = ui.scope(|ui| {
            for (id, name) in &self.rows {
                let own_place = egui::UiBuilder::new().id(egui::Id::new(id));
                ui.scope_builder(own_place, |ui| {
                    match overview.people.iter().find(|it| it.id == *id) {
                        Some(person) => show_person(
                            ui,
                            person,
                            authors.remove(&*person.name),
                            overview,
                            requests,
                        ),
                        None => line(ui, |_| {}, |ui| aside(ui, &format!("{name} has left"))),
                    }
                });
            }
        });
        self.is_hovered =
            ui.rect_contains_pointer(list.response.rect) || egui::Popup::is_any_open(ui.ctx());
        if !authors.is_empty() {
            style::heading(ui, "Gone, but their strokes remain");
        }
        for author in authors {
            let name = style::in_order(&plain_text(author, 60));
            line(
                ui,
                |ui| clear_strokes(ui, author, requests),
                |ui| _ = ui.add(Label::new(name).truncate()),
            );
        }
    }
}

fn powers(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let mut rules = overview.rules;
    ui.horizontal(|ui| {
        if ui
            .checkbox(&mut rules.frozen, "Freeze editing")
            .on_hover_text("Only teachers can change the scene")
            .changed()
        {
            requests.send(Order::Freeze(rules.frozen));
        }
        ui.add_space(8.0);
        if ui
            .checkbox(&mut rules.door_closed, "Close the door")
            .on_hover_text("No new student can join")
            .changed()
        {
            requests.send(Order::CloseDoor(rules.door_closed));
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Gather everyone").on_hover_text("Brings them to your view").clicked() {
            requests.send(Command::Gather);
        }
        if ui.button("Reset the scene").clicked() {
            let warning = "Put the scene back as it was opened or last saved? Everyone's changes and strokes go.";
            requests.ask(warning, "Reset", Order::Reset);
        }
    });
    ui.separator();
}

fn show_person(
    ui: &mut Ui,
    person: &PersonOverview,
    drew: bool,
    overview: &Overview,
    requests: &mut Requests,
) {
    let is_me = person.id == overview.me().id;
    let buttons = |ui: &mut Ui| {
        if !overview.teaches() {
            return;
        }
        let has_more = drew || person.role == Role::Student;
        ui.add_enabled_ui(has_more, |ui| {
            ui.menu_button("More", |ui| more(ui, person, drew, overview, requests))
        });
        if ui.add_enabled(!is_me && !person.holding.is_empty(), Button::new("Take back")).clicked()
        {
            person.holding.iter().for_each(|lock| requests.send(Order::TakeBack(lock.clone())));
        }
    };
    line(ui, buttons, |ui| {
        let (dot, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 6.0, style::color(person.color));
        let is_raised = overview.class.class.hands.contains(&person.id);
        let name = RichText::new(style::in_order(&person.name));
        ui.add(Label::new(if is_raised { name.color(style::AMBER) } else { name }).truncate());
        let notes =
            [("hand up", is_raised), ("you", is_me), ("teacher", person.role == Role::Teacher)];
        let notes = notes.into_iter().filter(|(_, holds)| *holds).map(|(note, _)| note.into());
        let notes: Vec<_> =
            notes.chain(person.holding.iter().map(|it| held(it, overview))).collect();
        if ui.available_width() > 20.0 {
            aside(ui, &notes.join(", "));
        }
    });
}

fn aside(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(style::in_order(text)).small().weak()).truncate());
}

/// What is seldom needed, or cannot be undone.
fn more(
    ui: &mut Ui,
    person: &PersonOverview,
    drew: bool,
    overview: &Overview,
    requests: &mut Requests,
) {
    if drew {
        clear_strokes(ui, &person.name, requests);
    }
    if person.role != Role::Student {
        return;
    }
    let copies = || overview.document.copies().map(|(_, copy)| copy);
    if let Some(last) = copies().filter_map(|copy| copy.group).max() {
        ui.menu_button("Move to group", |ui| {
            for group in (1..=last + 1).filter(|group| ui.button(group.to_string()).clicked()) {
                requests.send(Order::Group(person.name.clone(), group));
            }
        });
    }
    // `Ada 2` may be an Ada who has left only answers, of which a teacher's program knows nothing.
    let stem = person.name.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok());
    let names =
        copies().flat_map(|copy| &copy.owners).map(String::as_str).chain(stem.map(|it| it.0));
    let absent: BTreeSet<_> =
        names.filter(|name| overview.people.iter().all(|it| it.name != *name)).collect();
    if !absent.is_empty() {
        ui.menu_button("Carry on as", |ui| {
            for name in absent
                .into_iter()
                .filter(|it| ui.button(style::in_order(&plain_text(it, 60))).clicked())
            {
                let (from, to) = (&person.name, plain_text(name, 60));
                let warning = format!(
                    "Is {from} really {to}, on another device? They get that name and its work."
                );
                requests.ask(warning, "Yes", Order::Rename(person.id, name.into()));
            }
        });
    }
    if ui.add(style::quiet_button("Remove")).clicked() {
        let warning = format!(
            "Send {} out of the room? Close the door too, or they can join again.",
            person.name
        );
        requests.ask(warning, "Send out", Order::Remove(person.id));
    }
}

/// The buttons get their room first, so that a long name cannot push them out.
fn line(ui: &mut Ui, buttons: impl FnOnce(&mut Ui), text: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        style::at_the_end(ui, |ui| {
            buttons(ui);
            ui.with_layout(Layout::left_to_right(egui::Align::Center), text);
        });
    });
}

fn clear_strokes(ui: &mut Ui, author: &str, requests: &mut Requests) {
    if ui.add(style::quiet_button("Clear strokes")).clicked() {
        let warning = format!("Erase all that {} has drawn?", plain_text(author, 60));
        requests.ask(warning, "Erase them", Order::ClearStrokes(author.into()));
    }
}

fn held(lock: &Lock, overview: &Overview) -> String {
    let part = plain_text(&style::words(lock.param.as_str()), 80);
    match overview.document.get(lock.id).map(|object| objects::caption(object)) {
        Some(object) if lock.param.is_whole() => format!("holds {object}"),
        Some(object) => format!("holds {object}: {part}"),
        None => format!("holds {part}"),
    }
}
