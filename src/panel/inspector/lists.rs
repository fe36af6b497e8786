//! Lists and tables of names: adding to them, removing from them and reordering them.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::{Node, outer};
use super::rewrite::{self, ListEdit};
use crate::document::Curve;
use crate::interact::EditCommand;
use crate::panel::style;
use crate::parameter::Param;
use egui::Ui;
use serde_json::{Value as Json, json};

/// A list with more items than this starts closed.
const SHORT_LIST: usize = 8;
/// Lists whose length another rule decides.
const FIXED: [&str; 2] = ["offsets", "joints"];

fn is_fixed(list: &Param) -> bool {
    list.keys().next_back().is_some_and(|key| FIXED.contains(&key))
}

/// Whether it is the points of a path or a profile, which must be added on the curve.
fn is_curve(list: &Param) -> bool {
    list.keys().next_back().is_some_and(Curve::is_key)
}

impl Form<'_> {
    pub fn list(&mut self, ui: &mut Ui, list: &Node) {
        self.titled_list(ui, list, &style::words(list.key()));
    }

    pub fn titled_list(&mut self, ui: &mut Ui, list: &Node, title: &str) {
        let (count, item) = list.items();
        let title = format!("{title} ({count})");
        self.fold(ui, &list.path, Heading::inner(&title, count <= SHORT_LIST), |form, ui| {
            for index in 0..count {
                let place = egui::Rect::from_min_size(
                    ui.cursor().min,
                    egui::vec2(1.0, style::row_height(ui)),
                );
                // A stroke has thousands of points, of which few are in view.
                match count <= 100 || ui.is_rect_visible(place) {
                    true => form.key(ui, &item(index)),
                    false => _ = ui.allocate_space(place.size()),
                }
            }
            let add = if is_curve(&list.path) { "+ add a point" } else { "+ add one" };
            if !is_fixed(&list.path) && ui.add(style::quiet_button(add)).clicked() {
                form.insert_after(&item(count.saturating_sub(1)));
            }
        });
    }

    /// Changes a list. Sliders, animations and formulas stay with their items.
    pub fn edit_list(&mut self, list: &Param, edit: ListEdit) -> bool {
        let [(path, edit), (name, same)] = [0; 2].map(|_| (list.clone(), edit.clone()));
        self.rewrite(
            list,
            move |json| edit.apply(json, &path),
            move |it| same.renumbered(&name, it),
        )
    }

    fn insert_after(&mut self, item: &Node) {
        let (list, (index, count)) = (outer(&item.path), item.place.unwrap_or_default());
        if let Some(id) = self.id().filter(|_| is_curve(&list)) {
            return self.requests.send(EditCommand::InsertPoint(id, Some(item.path.clone())));
        }
        let new = match item.json {
            // Options must differ.
            Some(Json::String(text)) if item.entry().is_none() => {
                json!(format!("{text} {}", count + 1))
            }
            json => json.cloned().unwrap_or_default(),
        };
        self.edit_list(&list, ListEdit::Insert(index + 1, new));
    }

    /// What can be done with an item that is one row.
    pub fn item_menu(&mut self, ui: &mut Ui, item: &Node) {
        let list = outer(&item.path);
        let Some((index, count)) = item.place.filter(|_| !is_fixed(&list)) else { return };
        if ui.button("Insert after").clicked() {
            self.insert_after(item);
        }
        for (caption, other) in [("Move up", index.wrapping_sub(1)), ("Move down", index + 1)] {
            if other < count && !is_curve(&list) && ui.button(caption).clicked() {
                self.edit_list(&list, ListEdit::Swap(index, other));
            }
        }
        if ui.button("Remove").clicked() {
            match self.id().filter(|_| is_curve(&list)) {
                Some(id) => self.requests.send(EditCommand::RemovePoint(id, item.path.clone())),
                None => _ = self.edit_list(&list, ListEdit::Remove(index)),
            }
        }
    }

    /// The button that removes an item, or a key that may be left out.
    pub fn end_buttons(&mut self, ui: &mut Ui, node: &Node) {
        let is_named = node.field.is_none() && !node.path.is_whole();
        let may_go = node.place.is_some() || is_named || node.is_optional() && node.json.is_some();
        if may_go && layout::sign(ui, "×").clicked() {
            match node.place {
                Some((index, _)) => self.edit_list(&outer(&node.path), ListEdit::Remove(index)),
                None => self.write(&node.path, None),
            };
        }
    }

    /// The arrows in an item's heading. Gives the change that was asked for.
    pub fn arrows(&mut self, ui: &mut Ui, item: &Node) -> Option<ListEdit> {
        let (index, count) = item.place?;
        let arrows = [("↓", index + 1), ("↑", index.wrapping_sub(1))].map(|(arrow, other)| {
            let clicked =
                ui.add_enabled_ui(other < count, |ui| layout::sign(ui, arrow)).inner.clicked();
            clicked.then_some(ListEdit::Swap(index, other))
        });
        arrows.into_iter().flatten().next()
    }

    /// A shader's parameters, whose names are the author's own.
    pub fn named(&mut self, ui: &mut Ui, table: &Node) {
        let title = style::words(table.key());
        self.fold(ui, &table.path, Heading::inner(&title, true), |form, ui| {
            for entry in table.named() {
                form.table_section(ui, &entry, Heading::inner(entry.key(), true));
            }
            let path = table.path.clone();
            form.new_name(ui, &table.path, "new parameter", move |form, at, name| {
                let name = name.to_owned();
                let add = move |json: &mut Json| {
                    let outer = rewrite::find(json, &outer(&path))?.as_object_mut()?;
                    let table = outer.entry(path.keys().next_back()?).or_insert(json!({}));
                    table.as_object_mut()?.entry(&name).or_insert(json!(0));
                    Some(())
                };
                form.rewrite(at, add, Some)
            });
        });
    }

    /// A row in which a name is typed, to add an entry to a table.
    pub fn new_name(
        &mut self,
        ui: &mut Ui,
        table: &Param,
        caption: &str,
        add: impl FnOnce(&mut Self, &Param, &str) -> bool,
    ) {
        let at = table.join("+");
        self.scope(ui, at.as_str(), |form, ui| {
            style::row(ui, caption, |ui| {
                form.text_field(ui, &at, ["", "its name"], false, |form, name| match name.trim() {
                    "" => form.report(&at, Ok(())),
                    name => add(form, &at, name),
                });
            });
            form.show_problem(ui, &at);
        });
    }
}
