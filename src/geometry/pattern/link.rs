//! A pattern that is written as the name of another.

use super::Pattern;
use crate::parameter::{Notation, Table, Written, given, read_erased, read_table};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};

/// A link to the scene's object of this name, whose shape is a pattern.
impl From<&str> for Pattern {
    fn from(name: &str) -> Self {
        Self { link: Some(name.into()), ..Self::default() }
    }
}

given!(Pattern: &str);

impl Pattern {
    /// The name of the pattern that it stands for, if it is a link.
    ///
    /// A link has no settings of its own. In a scene's components, it holds a copy of the named
    /// pattern's as of the last update.
    pub fn link(&self) -> Option<&str> {
        self.link.as_deref()
    }

    /// Whether all but its link is the same.
    pub(crate) fn has_settings_of(&self, other: &Self) -> bool {
        let Self { layer, seed, at, channels, tiling, animating, sliding, velocity, curl, link: _ } =
            other;
        (&self.layer, &self.curl, &self.velocity) == (layer, curl, velocity)
            && (&self.seed, &self.at, &self.channels) == (seed, at, channels)
            && (&self.tiling, &self.animating, &self.sliding) == (tiling, animating, sliding)
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Some(name) = self.link() {
            return to.serialize_str(name);
        }
        let mut table = to.serialize_map(None)?;
        self.write_keys(&mut table)?;
        table.end()
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_erased(from)
    }
}

impl Written for Pattern {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NameOrTable)
    }

    fn notation() -> Notation {
        Notation::Either(vec![Notation::Text, Notation::table::<Self>()])
    }
}

struct NameOrTable;

impl<'de> de::Visitor<'de> for NameOrTable {
    type Value = Pattern;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a table such as { frequency = ... }, or the name of a pattern")
    }

    fn visit_str<E>(self, name: &str) -> Result<Pattern, E> {
        Ok(name.into())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Pattern, A::Error> {
        read_table(de::value::MapAccessDeserializer::new(table))
    }
}
