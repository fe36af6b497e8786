//! The People page: who is here, what they hold, and the teacher's powers.

use super::{objects, requests::Requests, style};
use crate::interact::{Command, Overview, PersonOverview};
use crate::room::{Lock, Order, Role, plain_text};
use egui::{Label, Layout, RichText, Sense, Ui, vec2};
use std::collections::BTreeSet;

pub(super) fn show(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let mut authors = BTreeSet::new();
    if overview.teaches() {
        powers(ui, overview, requests);
        authors.extend(
            overview.document.objects().filter_map(|(_, object)| object.drawn_by.as_deref()),
        );
    }
    for person in &overview.people {
        let drew = authors.remove(person.name.as_str());
        let own_place = egui::UiBuilder::new().id(egui::Id::new(person.id));
        ui.scope_builder(own_place, |ui| show_person(ui, person, drew, overview, requests));
    }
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
            let warning = "Put the scene back as it was opened? Everyone's changes and strokes go.";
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
        if overview.teaches()
            && person.role == Role::Student
            && ui.add(style::quiet_button("Remove")).clicked()
        {
            let warning = format!(
                "Send {} out of the room? Close the door too, or they can join again.",
                person.name
            );
            requests.ask(warning, "Send out", Order::Remove(person.id));
        }
        if drew {
            clear_strokes(ui, &person.name, requests);
        }
        let notes = [("you", is_me), ("teacher", person.role == Role::Teacher)];
        let notes: Vec<_> =
            notes.into_iter().filter_map(|(note, holds)| holds.then_some(note)).collect();
        ui.label(RichText::new(notes.join(", ")).small().weak());
    };
    line(ui, buttons, |ui| {
        let (dot, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 6.0, style::color(person.color));
        ui.add(Label::new(style::in_order(&person.name)).truncate());
    });
    for lock in &person.holding {
        let take_back = |ui: &mut Ui| {
            if overview.teaches() && !is_me && ui.button("Take back").clicked() {
                requests.send(Order::TakeBack(lock.clone()));
            }
        };
        line(ui, take_back, |ui| {
            ui.add_space(20.0);
            ui.add(
                Label::new(RichText::new(style::in_order(&held(lock, overview))).size(13.0).weak())
                    .truncate(),
            );
        });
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
