//! A table of formulas, as a scene file has it.

use super::syntax::{Expression, Reference};
use crate::document::checks::check_count;
use crate::parameter::{Given, Invalid, Notation, Param, Parameters, Written};
use serde::de::{self, DeserializeSeed, MapAccess};
use serde::{Deserializer, Serialize, Serializer};
use serde_json::Value as Json;
use std::{fmt, sync::Arc};

/// The most formulas in a table.
const MOST: usize = 64;
/// The most bytes in the name of one.
const LONGEST_NAME: usize = 200;

/// Formulas by name: an object's `formulas`, or a label's `fields`.
///
/// ```
/// use lissom::document::Document;
/// use lissom::prelude::*;
///
/// let ball = Object::from(Sphere::default()).name("ball").formulas([("position.y", "sin(90 * time)")]);
/// let height = Object::label("y = {=y:2}").fields([("y", "ball.position.y")]);
/// assert!(Document::new(Default::default(), [ball, height]).is_ok());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formulas(Option<Arc<Vec<Formula>>>);

#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub name: Param,
    /// The keys of the nested tables that the name was written as, so that a save keeps its form.
    keys: Vec<String>,
    pub text: String,
    parsed: Result<Arc<Expression>, String>,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Formula {
    fn new(keys: Vec<String>, text: String) -> Self {
        let parsed = Expression::parse(&text).map(Arc::new);
        Self { name: keys.join(".").into(), keys, text, parsed }
    }

    pub fn expression(&self) -> Result<&Arc<Expression>, &String> {
        self.parsed.as_ref()
    }

    pub fn references(&self) -> &[Reference] {
        self.expression().map_or(&[], |expression| &expression.references)
    }

    pub fn renamed(&self, name: Param) -> Self {
        Self { keys: vec![name.to_string()], name, ..self.clone() }
    }

    pub fn rewritten(&self, text: String) -> Self {
        if text == self.text { self.clone() } else { Self::new(self.keys.clone(), text) }
    }
}

impl Formulas {
    /// They are kept in the order of their names, since that of a file means nothing.
    pub(super) fn new(formulas: impl IntoIterator<Item = Formula>) -> Self {
        let mut all = Vec::from_iter(formulas);
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Self((!all.is_empty()).then(|| Arc::new(all)))
    }

    pub(super) fn iter(&self) -> std::slice::Iter<'_, Formula> {
        self.0.as_deref().map_or(&[][..], Vec::as_slice).iter()
    }

    pub(super) fn len(&self) -> usize {
        self.iter().len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The same with one written anew, or left out.
    #[cfg(feature = "core")]
    pub(crate) fn with(&self, name: &str, text: Option<&str>) -> Self {
        let (own, others): (Vec<_>, Vec<_>) = self.iter().partition(|it| it.name.as_str() == name);
        let keys = own.first().map_or_else(|| vec![name.into()], |own| own.keys.clone());
        let written = text.map(|text| Formula::new(keys, text.into()));
        Self::new(others.into_iter().cloned().chain(written))
    }

    /// The name and the text of each.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().map(|formula| (formula.name.as_str(), formula.text.as_str()))
    }
}

impl<N: Into<String>, T: Into<String>> FromIterator<(N, T)> for Formulas {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(pairs: I) -> Self {
        Self::new(
            pairs.into_iter().map(|(name, text)| Formula::new(vec![name.into()], text.into())),
        )
    }
}

impl<const N: usize> Given<Formulas> for [(&str, &str); N] {
    fn into_setting(self) -> Formulas {
        self.into_iter().collect()
    }
}

impl Parameters for Formulas {
    fn check(&self) -> Result<(), Invalid> {
        check_count("", self.len(), MOST)?;
        let mut before = None;
        for Formula { name, parsed, .. } in self.iter() {
            if name.as_str().len() > LONGEST_NAME {
                return Err(Invalid::new("", format!("has a key of over {LONGEST_NAME} bytes")));
            }
            if before.replace(name) == Some(name) {
                return Err(Invalid::new(name.clone(), "is given twice; keep one"));
            }
            parsed.as_ref().map_err(|problem| Invalid::new(name.clone(), problem))?;
        }
        Ok(())
    }
}

impl Serialize for Formulas {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut table = Json::Object(Default::default());
        for formula in self.iter() {
            let slot = formula.keys.iter().fold(&mut table, |table, key| {
                // Only where two names overlap, which no valid object has.
                if table.is_string() {
                    table.take();
                }
                &mut table[key]
            });
            *slot = formula.text.as_str().into();
        }
        table.serialize(to)
    }
}

impl Written for Formulas {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut found = Vec::new();
        from.deserialize_map(Nested { keys: Vec::new(), found: &mut found })?;
        Ok(Self::new(found))
    }

    fn notation() -> Notation {
        let inner = Notation::Named(Box::new(Notation::Any));
        Notation::Named(Box::new(Notation::Either(vec![Notation::Text, inner])))
    }

    fn is_absent(&self) -> bool {
        self.is_empty()
    }
}

/// TOML reads `position.y = ...` as a table in a table, and `"position.y" = ...` as one key.
struct Nested<'a> {
    keys: Vec<String>,
    found: &'a mut Vec<Formula>,
}

impl<'de> DeserializeSeed<'de> for Nested<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Nested<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.keys.is_empty() {
            true => "a table such as { radius = \"2 * t\" }",
            false => "a formula in quotes, such as \"2 * t\" or \"[0, t, 0]\"",
        })
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        if self.keys.is_empty() {
            return Err(E::invalid_type(de::Unexpected::Str(text), &self));
        }
        if self.found.len() == MOST {
            return Err(E::custom(format!("this is one formula too many; use at most {MOST}")));
        }
        self.found.push(Formula::new(self.keys, text.into()));
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        while let Some(key) = table.next_key::<String>()? {
            let keys = [&self.keys[..], &[key]].concat();
            if keys.iter().map(|key| key.len() + 1).sum::<usize>() > LONGEST_NAME + 1 {
                return Err(de::Error::custom(format!("a key here has over {LONGEST_NAME} bytes")));
            }
            table.next_value_seed(Nested { keys, found: self.found })?;
        }
        Ok(())
    }
}
