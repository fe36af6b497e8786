//! What a description says about each of its keys.

use super::{Limits, Notation, Quantity, Written};

/// One key of a table. `parameters!` makes a constant list of these for each struct.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "core"), allow(dead_code, reason = "only the panel asks"))]
pub struct Declaration {
    pub(crate) key: &'static str,
    /// The lines of its documentation.
    pub(crate) about: &'static [&'static str],
    pub(crate) notation: fn() -> Notation,
    /// Without them, it has its parent's.
    pub(crate) limits: Option<Limits>,
    /// Without one, it is an angle if it is a part of a rotation.
    pub(crate) quantity: Option<Quantity>,
    /// The names of its start values.
    pub(crate) starts: &'static [&'static str],
    /// Whether it is only a second name for values that another key holds.
    pub(crate) is_alias: bool,
    /// Whether it is one of several keys, of which a table has only one.
    pub(crate) is_variant: bool,
    pub(crate) is_file: bool,
}

impl Declaration {
    pub(crate) const fn new<T: Written>(key: &'static str, about: &'static [&'static str]) -> Self {
        Self {
            key,
            about,
            notation: T::notation,
            limits: None,
            quantity: None,
            starts: &[],
            is_alias: false,
            is_variant: false,
            is_file: T::IS_FILE,
        }
    }

    pub(crate) const fn within(self, min: f64, max: f64) -> Self {
        Self { limits: Some(Limits { min, max }), ..self }
    }

    pub(crate) const fn quantity(self, quantity: Quantity) -> Self {
        Self { quantity: Some(quantity), ..self }
    }

    pub(crate) const fn starts(self, starts: &'static [&'static str]) -> Self {
        Self { starts, ..self }
    }

    pub(crate) const fn alias(self) -> Self {
        Self { is_alias: true, ..self }
    }

    pub(crate) const fn variant(self) -> Self {
        Self { is_variant: true, ..self }
    }

    pub(crate) fn find(all: &'static [Self], key: &str) -> Option<&'static Self> {
        all.iter().find(|declared| declared.key == key)
    }
}
