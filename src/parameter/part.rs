//! A place in a tree of parameters, with what it declares and what it inherits.

use super::{Declaration, Entry, Key, Kind, Limits, Notation, Param, Parameters, Quantity, Value};

/// One node of a description.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub key: Key<'a>,
    pub node: &'a dyn Parameters,
    pub limits: Limits,
    quantity: Quantity,
    declared: Option<&'static Declaration>,
}

impl<'a> Part<'a> {
    /// A whole description.
    pub fn root(node: &'a dyn Parameters) -> Self {
        Self {
            key: Key::Name(""),
            node,
            limits: Limits::ANY,
            quantity: Quantity::Other,
            declared: None,
        }
    }

    /// The part with this key.
    pub fn child(&self, wanted: &str) -> Option<Self> {
        let mut found = None;
        self.node.parts(&mut |key, node, limits| {
            if key.is(wanted) {
                found = Some(self.inner(key, node, limits));
            }
        });
        found
    }

    /// Visits each of its parts.
    pub fn each(&self, mut visit: impl FnMut(Self)) {
        self.node.parts(&mut |key, node, limits| visit(self.inner(key, node, limits)));
    }

    /// Its value under its full name, if it has one.
    pub fn entry(&self, param: Param) -> Option<Entry> {
        Some(Entry {
            param,
            value: self.node.value()?,
            limits: self.limits,
            kind: self.node.kind(),
            quantity: self.quantity,
        })
    }

    /// What a scene file may write for it, if it is a field.
    pub fn notation(&self) -> Option<Notation> {
        Some((self.declared?.notation)())
    }

    /// For a flag or a choice that is not set: off, or the first choice.
    pub fn unset_entry(&self, param: Param) -> Option<Entry> {
        let (value, kind) = match self.notation()? {
            Notation::Flag => (Value::Flag(false), Kind::Plain),
            Notation::Words(words) => (Value::Choice(0), Kind::Choice(words)),
            _ => return None,
        };
        Some(Entry { param, value, limits: self.limits, kind, quantity: self.quantity })
    }

    pub fn has_parts(&self) -> bool {
        let mut any = false;
        self.node.parts(&mut |_, _, _| any = true);
        any
    }

    fn inner(&self, key: Key<'a>, node: &'a dyn Parameters, limits: Option<Limits>) -> Self {
        let declared = match key {
            Key::Name(name) => self.node.declaration(name),
            Key::Index(_) => None,
        };
        let inherited =
            if self.quantity == Quantity::Rotation { Quantity::Angle } else { self.quantity };
        let quantity = declared.and_then(|it| it.quantity).unwrap_or(inherited);
        Self { key, node, limits: limits.unwrap_or(self.limits), quantity, declared }
    }
}

#[cfg_attr(not(feature = "core"), allow(dead_code, reason = "only the panel asks"))]
impl Part<'_> {
    /// Its parts, with each value under one name only, so that a control and a handle share a lock.
    pub fn children(&self) -> Vec<Self> {
        let mut children = Vec::new();
        self.each(|part| children.push(part));
        children.retain(|part| !part.declared.is_some_and(|declared| declared.is_alias));
        children
    }

    /// The names of its start values, each of which [`start`](super::start()) takes.
    pub fn starts(&self) -> &'static [&'static str] {
        self.declared.map_or(&[], |declared| declared.starts)
    }
}
