//! One key of a description: what may be written for it, what is, and its parameter.

use crate::document::Color;
use crate::parameter::{Data, Entry, Field, Kind, Limits, Notation, Param, Part, Quantity, Value};
use glam::Vec3;
use serde_json::Value as Json;

#[derive(Clone)]
pub(super) struct Node<'a> {
    /// The keys that lead to it in the [long form](super::rewrite::Description).
    pub path: Param,
    pub notation: &'static Notation,
    /// Its own declaration, or that of the list that it is in.
    pub field: Option<&'static Field>,
    /// Nothing, if it is left out.
    pub json: Option<&'a Json>,
    /// Its parameter and that one's name, unless it is none, like a slider's range.
    pub part: Option<(Part<'a>, Param)>,
    /// Its place in a list, and the length of that.
    pub place: Option<(usize, usize)>,
    pub limits: Limits,
}

/// The form in which a table is edited, if it has several.
pub(super) fn longest(notation: &Notation) -> &Notation {
    match notation {
        Notation::Either(forms) => forms.last().unwrap_or(notation),
        _ => notation,
    }
}

pub(super) fn is_point(notation: &Notation) -> bool {
    matches!(notation, Notation::Either(_)) && notation.of("follow").is_some()
}

/// The name of the table or list that holds this one.
pub(super) fn outer(path: &Param) -> Param {
    path.as_str().rsplit_once('.').unwrap_or_default().0.into()
}

impl<'a> Node<'a> {
    pub fn root(notation: &'static Notation, json: &'a Json, part: Part<'a>) -> Self {
        let (path, part) = (Param::whole(), Some((part, Param::whole())));
        Self {
            path,
            notation,
            field: None,
            json: Some(json),
            part,
            place: None,
            limits: Limits::ANY,
        }
    }

    pub fn key(&self) -> &str {
        self.path.keys().next_back().unwrap_or_default()
    }

    /// Its documentation, as plain text.
    pub fn about(&self) -> String {
        self.field.map_or(String::new(), |field| field.about.concat().trim().replace('`', ""))
    }

    pub fn is_optional(&self) -> bool {
        self.place.is_none() && self.field.is_some_and(|field| field.is_optional)
    }

    pub fn text(&self) -> Option<&'a str> {
        self.json?.as_str()
    }

    /// The keys of this table, without the variants that it does not have.
    pub fn keys(&self) -> Vec<Self> {
        let fields = self.notation.fields().iter().filter(|field| !field.declared.is_alias);
        let all = fields.map(|field| (field, self.inner(field.key, &field.notation, Some(field))));
        let offered = all.filter(|(field, node)| !field.declared.is_variant || node.json.is_some());
        offered.map(|(_, node)| node).collect()
    }

    /// One key of this table.
    pub fn get(&self, key: &str) -> Option<Self> {
        let field = self.notation.fields().iter().find(|field| field.key == key)?;
        Some(self.inner(key, &field.notation, Some(field)))
    }

    /// The entries of a table whose keys are the author's own.
    pub fn named(&self) -> Vec<Self> {
        let (Notation::Named(item), Some(Json::Object(table))) = (self.notation, self.json) else {
            return Vec::new();
        };
        table.keys().map(|name| self.inner(name, item, None)).collect()
    }

    /// The items of this list, each made only if it is asked for.
    pub fn items(&self) -> (usize, impl Fn(usize) -> Self + '_) {
        let parts = self.part.as_ref().map_or(Vec::new(), |(part, _)| part.children());
        let count = self.json.and_then(Json::as_array).map_or(parts.len(), Vec::len);
        let item = move |index: usize| Self {
            path: self.path.join(index),
            notation: if let Notation::List(item, _) = self.notation {
                item
            } else {
                self.notation
            },
            json: self.json.and_then(|json| json.get(index)),
            part: self
                .part
                .as_ref()
                .and_then(|(_, param)| Some((*parts.get(index)?, param.join(index)))),
            place: Some((index, count)),
            field: self.field,
            limits: self.limits,
        };
        (count, item)
    }

    pub fn inner(
        &self,
        key: &str,
        notation: &'static Notation,
        field: Option<&'static Field>,
    ) -> Self {
        let part = self.part.as_ref().and_then(|(part, param)| match part.node.value() {
            // A shader's parameter is a table in a file, but goes by its own name.
            Some(_) if key == "value" => Some((*part, param.clone())),
            _ => Some((part.child(key)?, param.join(key))),
        });
        let limits = field.and_then(|field| field.limits).unwrap_or(self.limits);
        let json = self.json.and_then(|json| json.get(key));
        Self { path: self.path.join(key), notation, field, json, part, place: None, limits }
    }

    /// Its value, if it is a parameter that has one.
    pub fn parameter(&self) -> Option<Entry> {
        let (part, param) = self.part.as_ref()?;
        part.entry(param.clone())
    }

    /// Its value, if that fits in one row, whether or not it is a parameter.
    pub fn entry(&self) -> Option<Entry> {
        if matches!(longest(self.notation), Notation::Table(_)) && !is_point(self.notation) {
            return None;
        }
        self.parameter().or_else(|| {
            let number = |json: &Json| json.as_f64().map(|number| number as f32);
            let value = match (self.notation, self.json?) {
                (Notation::Number, json) => Value::Number(number(json)?),
                (Notation::Whole, json) => Value::Whole(json.as_u64()? as u32),
                (Notation::Flag, json) => Value::Flag(json.as_bool()?),
                (Notation::List(_, lengths), json) if *lengths.end() <= 3 => {
                    let part = |index| json.get(index).and_then(number).unwrap_or_default();
                    Value::Vector(Vec3::from_array([0, 1, 2].map(part)))
                }
                _ => return None,
            };
            let (param, limits) = (self.path.clone(), self.limits);
            Some(Entry { param, value, limits, kind: Kind::Plain, quantity: Quantity::Other })
        })
    }

    /// How many numbers it has, if it is a vector.
    pub fn length(&self) -> usize {
        match self.notation {
            Notation::List(_, lengths) => *lengths.end(),
            _ => self.json.and_then(Json::as_array).map_or(3, Vec::len),
        }
    }

    /// One of its values as a file would have it.
    pub fn written(&self, value: Value) -> Json {
        let data = match (value, self.notation) {
            (Value::Vector(srgb), Notation::Color) => Color::from_srgb(srgb).into(),
            (Value::Choice(index), Notation::Words(words)) => words[usize::from(index)].into(),
            (Value::Vector(vector), notation) => {
                let is_whole =
                    matches!(notation, Notation::List(it, _) if matches!(**it, Notation::Whole));
                let vector = if is_whole { vector.round() } else { vector };
                Data::new(&vector.to_array()[..self.length()])
            }
            _ => Data::from(value),
        };
        data.json().clone()
    }
}
