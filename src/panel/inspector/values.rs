//! One row: a caption that explains itself when it is clicked, a field, and buttons at the end.

use super::form::Form;
use super::layout;
use super::node::{Node, outer};
use super::rewrite;
use crate::panel::{numbers::Unit, style};
use crate::parameter::{Entry, Notation, Value};
use crate::room::Lock;
use egui::{Popup, Ui};
use serde_json::json;

impl Form<'_> {
    pub fn row(&mut self, ui: &mut Ui, node: &Node, field: impl FnOnce(&mut Self, &mut Ui)) {
        self.scope(ui, node.path.as_str(), |form, ui| {
            let (mut dots, is_item) = (None, node.place.is_some());
            let caption = layout::row(ui, &style::words(node.key()), is_item, |ui| {
                let has_button = is_item || node.is_optional() && node.json.is_some();
                let spare = if has_button {
                    style::row_height(ui) + ui.spacing().item_spacing.x
                } else {
                    0.0
                };
                ui.allocate_ui(
                    egui::vec2(ui.available_width() - spare, style::row_height(ui)),
                    |ui| {
                        ui.take_available_width();
                        field(form, ui);
                    },
                );
                ui.spacing_mut().button_padding.x = 0.0;
                match is_item {
                    true => dots = Some(layout::sign(ui, "…")),
                    false => form.end_buttons(ui, node),
                }
            });
            let lock = form.id().zip(node.parameter()).map(|(id, it)| Lock::new(id, it.param));
            if let Some(holder) = lock.and_then(|lock| form.overview.holder(&lock)) {
                style::tag(ui, dots.as_ref().unwrap_or(&caption).rect, holder);
            }
            for opener in
                dots.into_iter().chain([caption.on_hover_cursor(egui::CursorIcon::PointingHand)])
            {
                Popup::menu(&opener).show(|ui| layout::entries(ui, |ui| form.row_menu(ui, node)));
            }
            form.show_problem(ui, &node.path);
        });
    }

    fn row_menu(&mut self, ui: &mut Ui, node: &Node) {
        if node.place.is_none() {
            style::hint(ui, node.about());
        }
        self.point_menu(ui, node);
        self.item_menu(ui, node);
        self.length_menu(ui, node);
        self.controls_menu(ui, node);
    }

    /// A number, a vector, a colour, a flag or a choice.
    pub fn value(&mut self, ui: &mut Ui, node: &Node, entry: &Entry) {
        let parameter = self.selected.filter(|_| node.parameter().is_some());
        let is_taken = parameter.is_some_and(|(id, object)| {
            let is_held = self.overview.holder(&Lock::new(id, entry.param.clone())).is_some();
            is_held || object.driven().covers(&entry.param)
        });
        self.row(ui, node, |form, ui| {
            if is_taken {
                ui.disable();
            }
            let unit = Unit::of(entry, &node.about());
            let Some(adjusted) = form.adjustment.widget(ui, form.id(), entry, node.length(), unit)
            else {
                return;
            };
            match parameter {
                Some((id, _)) => form.requests.send(adjusted.command(id, entry.param.clone())),
                None => {
                    form.is_dragged = adjusted.is_dragged;
                    form.write_value(node, adjusted.value);
                    form.is_dragged = false;
                }
            }
        });
        self.followed(ui, node);
        self.formulas_for(ui, node);
    }

    fn write_value(&mut self, node: &Node, value: Value) {
        let (path, written) = (node.path.clone(), node.written(value));
        if node.entry().is_some_and(|present| node.written(present.value) == written) {
            return;
        }
        // A lattice with other points starts with none of them moved.
        let stale = (node.key() == "resolution").then(|| outer(&path).join("offsets"));
        let change = move |json: &mut _| {
            stale.iter().try_for_each(|stale| rewrite::write(json, stale, None))?;
            rewrite::write(json, &path, Some(written.clone()))
        };
        self.rewrite(&node.path, change, Some);
    }

    /// Offers one number for every dimension, or one for each.
    fn length_menu(&mut self, ui: &mut Ui, node: &Node) {
        let (Notation::Either(forms), Some(json)) = (node.notation, node.json) else { return };
        if !matches!(&forms[..], [Notation::Number, Notation::List(_, lengths)] if *lengths.start() == 1)
        {
            return;
        }
        let numbers = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
        for (length, caption) in [(1, "One number"), (2, "Two numbers"), (3, "Three numbers")] {
            if length != numbers.len() && ui.button(caption).clicked() {
                let longer = numbers.iter().chain(numbers.last().into_iter().cycle());
                self.write(&node.path, Some(json!(Vec::from_iter(longer.take(length)))));
            }
        }
    }
}
