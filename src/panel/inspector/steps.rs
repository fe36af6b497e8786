//! A lesson's steps. Objects name them by number, so those numbers follow as steps move.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::Node;
use super::rewrite::{Description, ListEdit};
use crate::document::{Document, Edit, Object, Settings};
use crate::interact::Command;
use crate::panel::style;
use crate::parameter::{Data, Invalid};
use crate::room::{Order, plain_text};
use egui::Ui;
use serde_json::json;
use std::sync::Arc;

/// The new numbers of an object's steps that are still there, from `count` of them.
fn moved(object: &Object, edit: &ListEdit, count: usize) -> Vec<u32> {
    let places = object.steps.iter().map(|number| (*number as usize).min(count).saturating_sub(1));
    let mut steps: Vec<_> =
        places.filter_map(|it| edit.moved(it)).map(|it| it as u32 + 1).collect();
    steps.sort_unstable();
    steps.dedup();
    steps
}

/// The edits that keep each object in its steps. With no steps it would be in all, so one whose
/// only step goes is put in the step before.
fn renumbering(document: &Document, edit: &ListEdit, count: usize) -> Vec<Edit> {
    let heir = match *edit {
        ListEdit::Remove(place) if count > 1 => Some(place.max(1) as u32),
        _ => None,
    };
    let edits =
        document.objects().filter(|(_, it)| !it.steps.is_empty()).filter_map(|(id, object)| {
            let mut steps = moved(object, edit, count);
            steps.extend(heir.filter(|_| steps.is_empty()));
            let is_changed = steps != object.steps;
            is_changed.then(|| Edit::Assign {
                id,
                param: "steps".into(),
                data: Some(Data::new(steps)),
            })
        });
    edits.collect()
}

impl Form<'_> {
    pub fn steps(&mut self, ui: &mut Ui, steps: &Node) {
        let (count, item) = steps.items();
        (0..count).for_each(|index| self.step(ui, steps, index, &item(index)));
        if count == 0 {
            style::hint(ui, "Steps make a scene a lesson. Each shows its own objects.");
        }
        let added = ui.button("Add a step").clicked();
        // What is made next belongs to the step that is shown, but a class must not be moved on.
        if added
            && self.edit_list(&steps.path, ListEdit::Insert(count, json!({})))
            && self.overview.people.len() == 1
        {
            self.requests.send(Order::Step(count as u32 + 1));
        }
    }

    fn step(&mut self, ui: &mut Ui, steps: &Node, index: usize, step: &Node) {
        let (number, title) = (index as u32 + 1, step.get("title").and_then(|it| it.text()));
        let title = format!("{number}. {}", plain_text(title.unwrap_or("Untitled"), 60));
        let is_shown = number == self.overview.step();
        let buttons = |form: &mut Self, ui: &mut Ui| {
            let removed = layout::sign(ui, "×").clicked().then_some(ListEdit::Remove(index));
            if let Some(edit) = form.arrows(ui, step).or(removed) {
                let outcome = form.rearrange(steps, &edit);
                form.report(&steps.path, outcome.map_err(|invalid| invalid.to_string()));
            }
        };
        self.section(ui, &step.path, Heading::inner(&title, is_shown), buttons, |form, ui| {
            form.table(ui, step);
            ui.horizontal_wrapped(|ui| {
                if !is_shown && ui.button("Go to this step").clicked() {
                    form.requests.send(Order::Step(number));
                }
                step.get("view").iter().for_each(|view| form.use_my_view(ui, view));
            });
        });
    }

    fn rearrange(&mut self, steps: &Node, edit: &ListEdit) -> Result<(), Invalid> {
        let (document, count) = (&self.overview.document, self.settings.step.len());
        let mut settings = Settings::clone(self.settings);
        settings.rewrite(&|json| edit.apply(json, &steps.path))?;
        let edits = renumbering(document, edit, count);
        let loses_all =
            |object: &Object| !object.steps.is_empty() && moved(object, edit, count).is_empty();
        let orphans = document.objects().filter(|(_, object)| loses_all(object)).count();
        if let (&ListEdit::Remove(place), 1.., 2..) = (edit, orphans, count) {
            let what =
                if orphans == 1 { "The object".into() } else { format!("The {orphans} objects") };
            let heir = if place == 0 { "next step" } else { "step before" };
            let question = format!(
                "Delete step {}?\n\n{what} that only it shows will move to the {heir}.",
                place + 1
            );
            let all = [Edit::Settings(Arc::new(settings))].into_iter().chain(edits);
            self.requests.ask(question, "Delete step", Command::Edits(all.collect()));
            return Ok(());
        }
        self.send_settings(settings, edits)?;
        let shown = self.overview.step().saturating_sub(1) as usize;
        if let Some(place) = edit.moved(shown).filter(|place| *place != shown) {
            self.requests.send(Order::Step(place as u32 + 1));
        }
        Ok(())
    }

    /// The steps that show the selected object.
    pub fn steps_of_object(&mut self, ui: &mut Ui, node: &Node) {
        let numbers = 1..=self.settings.step.len();
        self.row(ui, node, |form, ui| match numbers.is_empty() {
            true => style::hint(ui, "Add them under Scene."),
            false => form.set_of(ui, node, numbers.clone().map(|it| (json!(it), it.to_string()))),
        });
        if node.json.is_none() && !numbers.is_empty() {
            style::hint(ui, "With none chosen, every step shows it.");
        }
    }
}
