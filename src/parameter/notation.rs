//! What may be written for each key, for schemas, hints and the panel.
#![cfg_attr(not(feature = "core"), allow(dead_code, reason = "only scene files and the panel ask"))]

use super::written::declarations;
use super::{Declaration, Limits, Parameters, Table, Value, Written};
use std::ops::RangeInclusive;

/// The forms in which a value may be written.
pub(crate) enum Notation {
    Number,
    Whole,
    Flag,
    Text,
    Color,
    Words(&'static [&'static str]),
    /// A list with a length in this range.
    List(Box<Notation>, RangeInclusive<usize>),
    Either(Vec<Notation>),
    Table(Vec<Field>),
    /// A table whose keys are the author's own.
    Named(Box<Notation>),
    /// A flag, a number, text, or any list or table of those.
    Any,
}

/// One key of a table.
pub(crate) struct Field {
    pub key: &'static str,
    /// The lines of its documentation.
    pub about: &'static [&'static str],
    pub notation: Notation,
    pub limits: Option<Limits>,
    pub default: Option<Value>,
    pub is_optional: bool,
    pub declared: &'static Declaration,
}

impl Notation {
    pub fn list<T: Written>(lengths: RangeInclusive<usize>) -> Self {
        Self::List(Box::new(T::notation()), lengths)
    }

    /// One number, or a list of them.
    pub fn numbers(lengths: RangeInclusive<usize>) -> Self {
        Self::Either(vec![Self::Number, Self::list::<f32>(lengths)])
    }

    pub fn table<T: Table + Parameters>() -> Self {
        Self::of_table(&declarations(T::declare), &T::default())
    }

    fn of_table(declared: &[&'static Declaration], default: &dyn Parameters) -> Self {
        let field = |&declared: &&'static Declaration| Field {
            key: declared.key,
            about: declared.about,
            notation: (declared.notation)(),
            limits: None,
            default: None,
            is_optional: false,
            declared,
        };
        let mut fields: Vec<_> = declared.iter().map(field).collect();
        default.parts(&mut |key, part, limits| {
            if let Some(field) = fields.iter_mut().find(|field| key.is(field.key)) {
                (field.limits, field.default) = (limits, part.value());
                field.is_optional = part.is_optional();
            }
        });
        Self::Table(fields)
    }

    /// The keys of the table that it is or lists, if any.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Table(fields) => fields,
            Self::List(item, _) => item.fields(),
            Self::Either(forms) => forms.last().map_or(&[], Self::fields),
            _ => &[],
        }
    }

    /// What may be written for a key of that table.
    pub fn of(&self, key: &str) -> Option<&Notation> {
        self.fields().iter().find(|field| field.key == key).map(|field| &field.notation)
    }
}
