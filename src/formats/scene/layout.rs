//! A scene file's text, split into its objects and what lies between them.
//!
//! Each object's text is a TOML document of its own, so a save rewrites only those that changed.

use super::patch::{self, Change};
use super::{VERSION, compact};
use crate::document::{Object, Settings};
use serde::Deserialize;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table};

/// Stands for an object among the settings. No scene file holds a NUL.
const PLACEHOLDER: &str = "\0[[object]]\n";

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The file with an empty table in place of each object.
    frame: DocumentMut,
    /// The text of each object, with the comment just above it.
    pub objects: Vec<String>,
}

impl Layout {
    /// The layout of a text that is known to be a scene, or of an empty scene.
    pub fn new(text: Option<&str>) -> Self {
        let parse = |text: &str| text.parse::<DocumentMut>().ok();
        let frame = text.and_then(parse).or_else(|| parse(&format!("version = {VERSION}\n")));
        let mut frame = frame.unwrap_or_default();
        let listed = frame.remove("object").and_then(|objects| objects.into_array_of_tables().ok());
        let (mut objects, mut placeholders) = (Vec::new(), ArrayOfTables::new());
        for mut object in listed.into_iter().flatten() {
            // A comment with a blank line below it is not about this object, and outlives it.
            let above =
                object.decor().prefix().and_then(|above| above.as_str()).unwrap_or("\n").to_owned();
            let (loose, own) = above.split_at(above.rfind("\n\n").map_or(0, |blank| blank + 1));
            object.decor_mut().set_prefix(own);
            let mut placeholder = Table::new();
            placeholder.set_position(object.position());
            placeholder.decor_mut().set_prefix(format!("{loose}\0"));
            placeholders.push(placeholder);
            objects.push(text_of(object));
        }
        frame.insert("object", Item::ArrayOfTables(placeholders));
        Self { frame, objects }
    }

    /// The text before each object and after the last, changed from the `old` settings to the `new`.
    pub fn gaps(&self, old: &Settings, new: &Settings) -> Vec<String> {
        let mut frame = self.frame.clone();
        if old != new {
            let (old, new) = (compact::full(old), compact::full(new));
            let lean = compact::lean::<Settings>(&new);
            patch::table(frame.as_table_mut(), Change { old: &old, new: &new, lean: &lean });
        }
        frame.to_string().split(PLACEHOLDER).map(String::from).collect()
    }
}

/// The object that a piece of [`Layout::objects`] describes.
pub(super) fn read_object(text: &str) -> Option<Object> {
    #[derive(Deserialize)]
    struct One {
        object: [Object; 1],
    }
    let One { object: [object] } = toml::from_str(text).ok()?;
    Some(object)
}

/// Text that reads as `object`, and is as near as can be to how it was `written`, if it was.
pub(super) fn write_object(object: &Object, written: Option<&str>) -> String {
    let old = written.and_then(read_object);
    if let Some(written) = written.filter(|_| old.as_ref() == Some(object)) {
        return written.into();
    }
    let new = compact::full(object);
    let lean = compact::lean::<Object>(&new);
    let patched = written.zip(old).and_then(|(written, old)| {
        let mut document: DocumentMut = written.parse().ok()?;
        let table = document["object"].as_array_of_tables_mut()?.get_mut(0)?;
        patch::table(table, Change { old: &compact::full(&old), new: &new, lean: &lean });
        Some(document.to_string())
    });
    // The form matters less than the meaning, so each attempt is read back.
    let is_right = |text: &String| read_object(text).as_ref() == Some(object);
    (patched.filter(is_right))
        .or_else(|| Some(afresh(lean)).filter(is_right))
        .unwrap_or_else(|| afresh(new))
}

fn afresh(mut keys: InlineTable) -> String {
    let mut table = Table::new();
    table.extend(keys.remove("name").map(|name| ("name", name)));
    table.extend(keys);
    table.decor_mut().set_prefix("\n");
    text_of(table)
}

fn text_of(object: Table) -> String {
    let mut document = DocumentMut::new();
    document.insert("object", Item::ArrayOfTables([object].into_iter().collect()));
    document.to_string()
}
