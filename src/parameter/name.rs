//! The dotted names of parameters.

use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};

/// The full name of one parameter of an object, such as `tube.bezier.2` or `deform.0.bend.angle`.
///
/// The empty name stands for the whole object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Param(Arc<str>);

impl Param {
    /// The name of a whole object.
    pub fn whole() -> Self {
        Self::default()
    }

    /// Whether this names a whole object.
    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The parts between the dots.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        let mut keys = self.0.split('.');
        if self.is_whole() {
            keys.next();
        }
        keys
    }

    /// The name of `inner`, a parameter inside this one.
    pub fn join(&self, inner: impl fmt::Display) -> Self {
        Self(format!("{self}.{inner}").trim_matches('.').into())
    }

    /// Whether `inner` is this parameter or a part of it.
    pub fn contains(&self, inner: &Param) -> bool {
        let mut keys = inner.keys();
        self.keys().all(|key| keys.next() == Some(key))
    }

    /// Whether changing one could change the other.
    pub fn overlaps(&self, other: &Param) -> bool {
        self.contains(other) || other.contains(self)
    }
}

impl From<&str> for Param {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<String> for Param {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// One step of a [`Param`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// A field.
    Name(&'a str),
    /// A place in a list, from 0.
    Index(usize),
}

impl Key<'_> {
    pub(super) fn is(self, text: &str) -> bool {
        match self {
            Key::Name(name) => name == text,
            Key::Index(index) => parse_index(text) == Some(index),
        }
    }
}

/// Reads only the plain spelling, so that `2` and `02` cannot be two locks on one value.
pub(super) fn parse_index(text: &str) -> Option<usize> {
    let plain = text == "0" || !text.starts_with(['0', '+']);
    text.parse().ok().filter(|_| plain)
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Name(name) => f.write_str(name),
            Key::Index(index) => index.fmt(f),
        }
    }
}
