//! The keys of a table, each shown as its notation suggests.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::{Node, longest};
use crate::document::Asset;
use crate::panel::style;
use crate::parameter::{Data, Notation};
use crate::room::plain_text;
use egui::{Button, Ui};
use serde_json::{Value as Json, json};

/// Text that may have several lines.
const PARAGRAPHS: [&str; 2] = ["text", "notes"];
/// What a room writes for itself.
const WRITTEN_BY_ROOM: [&str; 2] = ["votes", "copy"];

/// The order in which a table's keys are shown.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    Row,
    Section,
    /// A button that adds it.
    Offer,
}

fn look(node: &Node) -> Look {
    let is_file = node.field.is_some_and(|field| field.declared.is_file);
    match longest(node.notation) {
        _ if node.entry().is_some() => Look::Row,
        Notation::Text if is_file && node.json.is_none() => Look::Offer,
        Notation::Text | Notation::Words(_) | Notation::Any => Look::Row,
        Notation::List(item, _) if matches!(**item, Notation::Words(_)) => Look::Row,
        Notation::Named(_) => Look::Section,
        _ if node.json.is_some() => Look::Section,
        _ => Look::Offer,
    }
}

impl Form<'_> {
    /// A table's common keys, and a fold with the rest.
    pub fn table(&mut self, ui: &mut Ui, table: &Node) {
        let mut keys = table.keys();
        keys.retain(|key| !super::paths::shows_or_hides(table, key));
        let name = table.field.map_or("", |field| field.key);
        let folded = layout::folded(name);
        let (rare, common): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|it| folded.contains(&it.key()));
        self.keys(ui, &common);
        self.curve(ui, table);
        self.more(ui, table, &rare);
    }

    /// A fold with the keys that are seldom needed. It starts open if one has been added.
    pub fn more(&mut self, ui: &mut Ui, table: &Node, keys: &[Node]) {
        if !keys.is_empty() {
            let is_used = keys.iter().any(|key| key.is_optional() && key.json.is_some());
            let at = table.path.join("more");
            self.fold(ui, &at, Heading::rest("more", is_used), |form, ui| form.keys(ui, keys));
        }
    }

    /// Shows the keys that are there, and then offers those that are not.
    pub fn keys(&mut self, ui: &mut Ui, keys: &[Node]) {
        let with = |wanted: Look| {
            keys.iter()
                .filter(move |key| look(key) == wanted && !WRITTEN_BY_ROOM.contains(&key.key()))
        };
        with(Look::Row).chain(with(Look::Section)).for_each(|key| self.key(ui, key));
        if with(Look::Offer).next().is_some() {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
                ui.spacing_mut().button_padding.x = 5.0;
                with(Look::Offer).for_each(|key| self.offer(ui, key));
            });
        }
        with(Look::Offer).for_each(|key| self.show_problem(ui, &key.path));
    }

    /// One key that is there, or one item of a list.
    pub fn key(&mut self, ui: &mut Ui, node: &Node) {
        if let Some(entry) = node.entry() {
            return self.value(ui, node, &entry);
        }
        match longest(node.notation) {
            Notation::Text if node.field.is_some_and(|it| it.declared.is_file) => {
                self.file(ui, node)
            }
            Notation::Text if node.path.as_str() == "play.clip" => self.clip(ui, node),
            Notation::Text => self.text(ui, node),
            Notation::Any => self.data(ui, node),
            Notation::Words(words) => self.word(ui, node, words),
            Notation::List(item, _) => match **item {
                Notation::Words(words) => self.words(ui, node, words),
                _ => self.list(ui, node),
            },
            Notation::Named(_) => self.named(ui, node),
            _ => {
                let title = style::words(node.key());
                self.table_section(ui, node, Heading::inner(&title, true));
            }
        }
    }

    pub fn table_section(&mut self, ui: &mut Ui, node: &Node, heading: Heading) {
        let buttons = |form: &mut Self, ui: &mut Ui| form.end_buttons(ui, node);
        self.section(ui, &node.path, heading, buttons, |form, ui| {
            form.pattern_link(ui, node);
            if node.text().is_none() {
                form.table(ui, node);
            }
        });
    }

    /// Offers the scene's named patterns in place of the object's own.
    fn pattern_link(&mut self, ui: &mut Ui, node: &Node) {
        let document = &self.overview.document;
        let is_used = |(_, object): (_, &std::sync::Arc<crate::document::Object>)| {
            object.patterns().any(|(used, _)| used.param() == node.path)
        };
        if !self.selected.is_some_and(is_used) || document.pattern_names().next().is_none() {
            return;
        }
        let shown = |name: Option<&str>| plain_text(name.unwrap_or("none"), 60);
        let names = || [None].into_iter().chain(document.pattern_names().map(Some));
        let options = || names().map(|name| (name, shown(name))).collect();
        let chosen = layout::choice(ui, "named pattern", &shown(node.text()), options);
        if let Some(name) = chosen.filter(|name| *name != node.text()) {
            let copy = || Data::new(node.text().and_then(|name| document.pattern(name)));
            self.write(&node.path, Some(name.map_or_else(copy, Into::into).json().clone()));
        }
    }

    fn text(&mut self, ui: &mut Ui, node: &Node) {
        let (path, is_long) = (&node.path, PARAGRAPHS.contains(&node.key()));
        self.row(ui, node, |form, ui| {
            let hint = if node.is_optional() && node.json.is_none() { "none" } else { "" };
            form.text_field(
                ui,
                path,
                [node.text().unwrap_or_default(), hint],
                is_long,
                |form, typed| {
                    let typed = if is_long { typed } else { typed.trim() };
                    // Where empty text would be a mistake, it means none.
                    form.write(path, Some(typed.into()))
                        || typed.is_empty() && node.is_optional() && form.write(path, None)
                },
            );
        });
    }

    /// A shared value: JSON, or else text.
    fn data(&mut self, ui: &mut Ui, node: &Node) {
        let read = |typed: &str| serde_json::from_str::<Json>(typed);
        let present = match node.text().filter(|text| read(text).is_err()) {
            Some(text) => text.to_owned(),
            None => node.json.map(Json::to_string).unwrap_or_default(),
        };
        self.row(ui, node, |form, ui| {
            form.text_field(ui, &node.path, [&present, ""], false, |form, typed| {
                match read(typed) {
                    Err(error) if typed.trim_start().starts_with(['[', '{', '"']) => {
                        form.report(&node.path, Err(format!("this is not JSON: {error}")))
                    }
                    json => form.write(&node.path, Some(json.unwrap_or_else(|_| typed.into()))),
                }
            });
        });
        style::hint(ui, "A number, text, true or false, or a list or table in JSON.");
    }

    fn file(&mut self, ui: &mut Ui, node: &Node) {
        let asset = Asset::from(node.text().unwrap_or_default());
        let name = plain_text(self.overview.files.name_of(&asset).unwrap_or("a file"), 60);
        self.row(ui, node, |form, ui| {
            let button = Button::new(style::in_order(&name)).right_text("…").truncate();
            if ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
                form.write(&node.path, Some(json!("")));
            }
        });
    }

    /// A word that is left out, or is no parameter.
    fn word(&mut self, ui: &mut Ui, node: &Node, words: &'static [&'static str]) {
        self.row(ui, node, |form, ui| {
            let options = || words.iter().map(|word| (*word, style::words(word))).collect();
            let present = style::words(node.text().unwrap_or("not set"));
            if let Some(word) = layout::combo(ui, &present, options) {
                form.write(&node.path, Some(word.into()));
            }
        });
    }

    /// A list of words, each of which is in it or not.
    fn words(&mut self, ui: &mut Ui, node: &Node, words: &'static [&'static str]) {
        self.row(ui, node, |form, ui| {
            let chips = words.iter().map(|word| (Json::from(*word), style::words(word)));
            form.set_of(ui, node, chips);
        });
    }

    /// A list that has some of these items, in their order.
    pub fn set_of(
        &mut self,
        ui: &mut Ui,
        node: &Node,
        all: impl Iterator<Item = (Json, String)> + Clone,
    ) {
        let has =
            |item: &Json| node.json.and_then(Json::as_array).is_some_and(|it| it.contains(item));
        let chips = all.clone().map(|(item, caption)| (item.clone(), caption, has(&item)));
        if let Some(clicked) = layout::chips(ui, chips) {
            let items = all.map(|(item, _)| item).filter(|item| has(item) != (*item == clicked));
            self.write(&node.path, Some(items.collect()));
        }
    }
}
