//! Every key of the scene file's schema is set through the panel, by a pointer and typed text.
//!
//! The walk knows the schema and the ways of a person, and nothing of how the panel is made. It
//! looks for a key by its name, tries what a person would, and sees whether that key has changed.

use super::*;
use crate::interact::Command;
use crate::panel::style::{title, words};
use crate::parameter::Data;
use serde_json::Value as Json;
use std::collections::BTreeSet;

/// The keys that no person sets, and why.
const EXCEPTIONS: [(&str, &str); 3] = [
    ("version", "it is the format's, and a save writes it"),
    ("object.copy", "the room writes it on the copies that it makes of an exercise"),
    ("object.poll.votes", "the room counts them"),
];

/// Keys without which some others do not apply.
const PREREQUISITES: [&str; 6] = ["box", "model", "label", "button", "through", "follow"];

const SCENE: &str = "[[step]]\n[[step]]\n[[object]]\nname = 'other'";

/// The keys of the tables that a schema allows, in lists and under the author's own names too.
fn properties(schema: &Json) -> Vec<(&str, &Json)> {
    let own = schema["properties"].as_object().into_iter().flatten();
    let forms = schema["anyOf"].as_array().into_iter().flatten();
    let inner = forms.chain(schema.get("items")).chain(schema.get("additionalProperties"));
    own.map(|(key, it)| (key.as_str(), it)).chain(inner.flat_map(properties)).collect()
}

fn all_keys(schema: &Json, outer: &str, found: &mut BTreeSet<String>) {
    for (key, inner) in properties(schema) {
        let path = format!("{outer}{key}");
        all_keys(inner, &format!("{path}."), found);
        found.insert(path);
    }
}

/// All that is written for a key, in any item of the lists on the way to it.
fn written<'a>(json: &'a Json, keys: &[&str]) -> Vec<&'a Json> {
    match (json, keys) {
        (_, []) => vec![json],
        (Json::Array(items), _) if !items.iter().all(Json::is_number) => {
            items.iter().flat_map(|item| written(item, keys)).collect()
        }
        (Json::Object(table), ["parameters", rest @ ..]) if !rest.is_empty() => {
            let named = table.get("parameters").and_then(Json::as_object).into_iter().flatten();
            named.flat_map(|(_, it)| written(it, rest)).collect()
        }
        (Json::Object(table), [key, rest @ ..]) => {
            table.get(*key).map_or(Vec::new(), |it| written(it, rest))
        }
        // A save has these in their shorthand.
        (Json::String(_), ["follow" | "clip"]) | (Json::Number(_) | Json::Array(_), ["value"]) => {
            vec![json]
        }
        _ => Vec::new(),
    }
}

/// One thing that a person might try.
#[derive(Clone, Debug)]
enum Try {
    Click(Pos2),
    /// Clicks, and then the last place where these words stand, or else another entry of the menu.
    Choose(Pos2, Option<String>),
    Type(Pos2, &'static str),
}

struct Walk {
    ada: Seat,
    /// The keys that it has yet to set.
    missing: BTreeSet<String>,
    /// The keys of each table of which it has set them all.
    walked: Vec<Data>,
}

impl Walk {
    fn at(&self, path: &str) -> Vec<Json> {
        let (document, keys) = (self.ada.document(), Vec::from_iter(path.split('.')));
        let (whole, keys) = match &keys[..] {
            ["object", keys @ ..] => (Data::new(document.objects().last().unwrap().1), keys),
            keys => (Data::new(document.settings()), keys),
        };
        written(whole.json(), keys).into_iter().cloned().collect()
    }

    fn places(&self, words: &str) -> impl Iterator<Item = Rect> {
        self.ada.texts.iter().filter(move |(text, _)| text == words).map(|(_, place)| *place)
    }

    /// The same, at the start of a line.
    fn captions(&self, words: &str) -> impl Iterator<Item = Rect> {
        self.places(words).filter(|place| place.left() < 80.0)
    }

    /// What might set a key, from the likeliest.
    fn tries(&self, key: &str, outer: &str) -> Vec<Try> {
        let at = |words: &str| Vec::from_iter(self.places(words).map(|place| place.center()));
        let beside = |caption: &str| {
            let field = |place: Rect| Pos2::new(place.left() + 118.0, place.center().y);
            Vec::from_iter(self.captions(caption).map(field))
        };
        let choose = |places: Vec<Pos2>, entry: Option<&str>| {
            Vec::from_iter(places.into_iter().map(|it| Try::Choose(it, entry.map(Into::into))))
        };
        let typing = |places: Vec<Pos2>, text| {
            Vec::from_iter(places.into_iter().map(|it| Try::Type(it, text)))
        };
        let clicks = |words: &str| Vec::from_iter(at(words).into_iter().map(Try::Click));
        let last_fields = |caption: &str| {
            let last = |row: Rect| {
                let is_beside =
                    |it: &&Rect| it.y_range().contains(row.center().y) && it.left() > row.right();
                let fields = self.ada.texts.iter().filter(|(text, _)| {
                    text.starts_with(|it: char| it.is_ascii_digit() || "-#".contains(it))
                });
                Some(fields.map(|(_, place)| place).rfind(is_beside)?.center())
            };
            Vec::from_iter(self.captions(caption).filter_map(last))
        };
        let follows = || ["follows", "start follows"].map(beside).concat();
        let parent = outer.trim_end_matches('.').rsplit('.').next().unwrap();
        let special = match (parent, key) {
            ("", "step") => clicks("Add a step"),
            ("object", "deform") => choose(at("Add a deformer…"), Some("Bend")),
            ("object", "sliders") => choose(at("+ slider…"), Some("position x")),
            ("object", "animate") => choose(at("+ animation…"), Some("position x")),
            ("object", "formulas") => choose(at("+ formula…"), Some("position x")),
            ("object", "ik") | ("ik", "joints") => {
                choose(at("Add a limb that ends at…"), Some("Wrist"))
            }
            ("object", "steps") => clicks("2"),
            ("object", "fields") => typing(beside("new field"), "t"),
            ("object", _) if crate::document::Shape::KEYS.contains(&key) => {
                choose(beside("shape"), Some(&title(key)))
            }
            ("deform", "mask") => clicks("+ sphere mask"),
            ("deform", _) if crate::geometry::DeformerKind::KEYS.contains(&key) => {
                choose(at("Add a deformer…"), Some(&title(key)))
            }
            ("mask", "box" | "gradient") => clicks(&format!("+ {key} mask")),
            (_, "bezier") => {
                [choose(beside("path"), Some("Bézier")), clicks("+ add a point")].concat()
            }
            (_, "through") => {
                [choose(beside("path"), Some("through points")), clicks("+ add a point")].concat()
            }
            (_, "polyline") => choose(beside("path"), Some("polyline")),
            ("revolve", "radii" | "heights") | (_, "profile") => clicks("+ add a point"),
            (_, "options" | "ramp") => clicks("+ add one"),
            (_, "offsets") => typing(last_fields("0"), "0.2"),
            (_, "parameters") => typing(beside("new parameter"), "depth"),
            (_, "parameter") => typing(beside("parameter"), "position.y"),
            ("choice", "value") => typing(beside("value"), "Two"),
            (_, "follow") => choose(follows(), Some("other")),
            (_, "offset") => {
                typing([last_fields("0"), last_fields(&words(parent))].concat(), "0.2")
            }
            _ => Vec::new(),
        };
        let caption = &words(key);
        let numbers = ["0.3", "2", "3", "#123456"].map(|text| typing(last_fields(caption), text));
        let usual = [choose(beside(caption), None), typing(beside(caption), "new")];
        [special, clicks(&format!("+ {caption}")), numbers.concat(), usual.concat()].concat()
    }

    fn attempt(&mut self, attempt: &Try, path: &str) {
        let before = self.ada.texts.clone();
        match *attempt {
            Try::Click(place) => _ = self.ada.tap(place),
            Try::Type(place, text) => _ = self.ada.tap(place).type_over(text),
            Try::Choose(place, ref entry) => {
                let document = self.ada.document().clone();
                self.ada.tap(place);
                let is_wanted = |new: &&(String, Rect)| match entry {
                    Some(entry) => new.0 == *entry,
                    None => before
                        .iter()
                        .all(|old| old.0 != new.0 || !old.1.y_range().contains(place.y)),
                };
                let mut fresh = self.ada.texts.iter().filter(|it| !before.contains(it));
                let chosen = fresh.rfind(is_wanted).map(|(_, place)| place.center());
                if let Some(chosen) = chosen
                    .filter(|_| *self.ada.document() == document && !self.ada.is_asked_for_file())
                {
                    self.ada.tap(chosen);
                }
            }
        }
        if self.ada.is_asked_for_file() {
            let file = match path.rsplit('.').next().unwrap() {
                "model" => "arm.glb",
                "shader" => "flutes.glsl",
                "file" => "cells.glsl",
                _ => "studio.png",
            };
            self.ada.answer_with(file);
        }
        egui::Popup::close_all(&self.ada.context);
    }

    fn undo_to(&mut self, document: &Document) {
        if self.ada.document() == document {
            return;
        }
        // A scene with no tools has no undo.
        if !self.ada.document().settings().interface.tools {
            let restore = crate::document::Edit::Settings(document.settings().clone());
            self.ada.participant.command(Command::Edit(restore));
        }
        while self.ada.document() != document {
            assert!(self.ada.overview().can_undo, "a change could not be undone");
            self.ada.participant.command(Command::Undo);
        }
        self.ada.send(Event::PointerGone).send(Event::PointerGone);
    }

    /// Changes a key, and leaves it changed.
    fn set(&mut self, outer: &str, key: &str) -> bool {
        let path = format!("{outer}{key}");
        if outer.ends_with("mask.") && ["box", "gradient"].contains(&key) {
            self.ada.click_beside("mask", "×");
        }
        let (before, document) = (self.at(&path), self.ada.unfold().document().clone());
        self.tries(key, outer).iter().any(|attempt| {
            self.attempt(attempt, &path);
            let now = self.at(&path);
            let is_set = now != before && !now.is_empty();
            if !is_set {
                self.undo_to(&document);
            }
            is_set
        })
    }

    /// Reaches what it can of a table that is there, and goes back to how things were.
    fn table(&mut self, schema: &Json, outer: &str) {
        let document = self.ada.document().clone();
        for (key, inner) in properties(schema) {
            let path = format!("{outer}{key}");
            // A table that is always there, such as the sun, is no more than its keys.
            let keys = properties(inner);
            let is_there = || !keys.is_empty() && self.at(&path).iter().any(Json::is_object);
            if self.missing.contains(&path) && (is_there() || self.set(outer, key)) {
                self.missing.remove(&path);
                self.enter(inner, &format!("{path}."));
            }
            self.undo_to(&document);
        }
    }

    /// A table that stands in many places, such as a pattern or a point, is walked in the first.
    fn enter(&mut self, schema: &Json, outer: &str) {
        let keys = Data::new(properties(schema));
        if self.walked.contains(&keys) {
            return self.missing.retain(|path| !path.starts_with(outer));
        }
        self.walk(schema, outer);
        if !self.missing.iter().any(|path| path.starts_with(outer)) {
            self.walked.push(keys);
        }
    }

    /// Reaches a table's keys, and then again with each key that others apply only beside.
    fn walk(&mut self, schema: &Json, outer: &str) {
        self.table(schema, outer);
        let document = self.ada.document().clone();
        for (key, _) in
            properties(schema).into_iter().filter(|(key, _)| PREREQUISITES.contains(key))
        {
            let is_own =
                |path: &String| path.strip_prefix(outer).is_some_and(|it| !it.contains('.'));
            if self.missing.iter().any(is_own) && self.set(outer, key) {
                self.table(schema, outer);
            }
            self.undo_to(&document);
        }
    }
}

impl Seat {
    /// A click that waits no longer than it must.
    fn tap(&mut self, pos: Pos2) -> &mut Self {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.send(Event::PointerMoved(pos))
            .pass(RawInput { events: vec![event(true), event(false)], ..RawInput::default() });
        self.send(Event::PointerGone).send(Event::PointerGone)
    }

    fn type_over(&mut self, text: &str) -> &mut Self {
        let key = |modifiers, key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        };
        let events = vec![key(Modifiers::COMMAND, Key::A), Event::Text(text.into())];
        self.pass(RawInput { events, ..RawInput::default() });
        self.tap(Pos2::new(1000.0, 300.0))
    }

    /// Opens every section, and puts away what was wrong with earlier changes.
    pub(super) fn unfold(&mut self) -> &mut Self {
        let is_closed = |text: &str| ["›", "OK", "Discard"].contains(&text);
        for _ in 0..100 {
            let Some((_, place)) = self.texts.iter().rfind(|(text, _)| is_closed(text)) else {
                return self;
            };
            self.tap(place.center());
        }
        panic!("a section does not open, among {:?}", self.texts)
    }

    fn is_asked_for_file(&self) -> bool {
        self.shows("Cancel")
    }

    /// Chooses one of the files that the manual's scenes use, and waits until it has been read.
    pub(super) fn answer_with(&mut self, file: &str) -> &mut Self {
        let before = self.document().clone();
        self.rest().enter(&format!("{}/docs/scenes/{file}", env!("CARGO_MANIFEST_DIR")));
        let is_ready =
            |seat: &Seat| !file.ends_with(".glb") || seat.overview().selected_model.is_some();
        until([self], |[seat]| *seat.document() != before && is_ready(seat));
        self
    }
}

#[test]
fn every_key_of_the_schema_is_set_through_the_panel() {
    let schema: Json = serde_json::from_str(&crate::formats::scene::json_schema()).unwrap();
    let mut walk =
        Walk { ada: Seat::new("Ada", SCENE), missing: BTreeSet::new(), walked: Vec::new() };
    all_keys(&schema, "", &mut walk.missing);
    for (path, reason) in EXCEPTIONS {
        assert!(
            walk.missing.contains(path),
            "`{path}` is no key, and is excepted because {reason}"
        );
        walk.missing.retain(|key| key != path && !key.starts_with(&format!("{path}.")));
    }
    walk.ada.window.max.y = 8000.0;
    walk.ada.context.global_style_mut(|style| style.animation_time = 0.0);

    walk.ada.rest().click("Objects").click("Add…").click("Empty");
    assert!(walk.missing.remove("object") && walk.ada.document().len() == 2);
    walk.walk(&schema["properties"]["object"], "object.");
    walk.ada.click("Scene");
    walk.walk(&schema, "");
    assert!(walk.missing.is_empty(), "the panel does not reach {:#?}", walk.missing);
}
