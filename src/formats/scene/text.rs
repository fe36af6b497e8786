//! The text of a scene file: reading it, and pointing at its mistakes.

use super::{VERSION, misplaced, remedies};
use crate::document::{Object, Settings};
use crate::formats::error::{Error, Place, Result};
use crate::formats::foreign;
use crate::parameter::{Notation, Param, parameters};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[allow(dead_code, reason = "only serde fills it, so its setters go unused")]
mod declared {
    use super::*;

    parameters! {
        /// The top level of a scene file.
        pub struct TopLevel {
            /// The version of the file format.
            version: u32 = VERSION, within 1..=VERSION;
            /// The things in the scene, each under a heading `[[object]]`.
            object: Vec<Object> = Vec::new();
        }
        inline {
            /// All the rest.
            settings: Settings;
        }
    }
}

/// What may be written in a scene file.
pub(super) fn top_level() -> Notation {
    Notation::table::<declared::TopLevel>()
}

/// The keys of an object that hold a path.
const PATH_KEYS: [&str; 5] = ["model", "slide", "environment", "texture", "normal_map"];

#[derive(Clone, Debug)]
pub(super) struct SceneText {
    name: String,
    /// With no byte-order mark, and with line feeds only.
    pub text: String,
    /// Whether its lines ended in CRLF.
    pub crlf: bool,
}

impl SceneText {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let (text, sound) = match bytes.utf8_chunks().next() {
            Some(chunk) => (chunk.valid(), chunk.invalid().is_empty()),
            None => ("", true),
        };
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let scene = Self {
            name: name.into(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            crlf: text.contains("\r\n"),
        };
        if !sound || text.contains('\0') {
            if let Some(problem) = foreign::as_scene(bytes) {
                return Err(scene.error(0, problem));
            }
            let offset = scene.text.find('\0').unwrap_or(scene.text.len());
            return Err(scene
                .error(offset, "this is not UTF-8 text; save the file with the UTF-8 encoding"));
        }
        Ok(scene)
    }

    /// What it says, not yet validated.
    pub fn describe(&mut self) -> Result<(Settings, Vec<Object>)> {
        if self.text.contains('\\') {
            self.straighten_paths();
        }
        let root = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        if let Some(version) = root.get_ref().get("version") {
            self.check_version(version)?;
        }
        for key in ["object", "step"] {
            if let Some(lone) = root.get_ref().get(key).filter(|it| it.get_ref().is_table()) {
                let remedy = format!("begin each {key} with `[[{key}]]`, in double brackets");
                return Err(self.error(lone.span().start, remedy));
            }
        }
        let top = declared::TopLevel::deserialize(toml::de::Deserializer::from(root));
        let top = top.map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let root = DeTable::parse_recoverable(&self.text).0;
            let hint = misplaced::explain(root.get_ref(), offset);
            let mut problem = hint.unwrap_or_else(|| remedies::in_toml_words(error.message()));
            let value = error.span().and_then(|span| self.text.get(span)).unwrap_or_default();
            problem.extend(remedies::for_commas_in_list(value));
            self.error(offset, problem)
        })?;
        Ok((top.settings, top.object))
    }

    /// The error, placed at a parameter or else at the nearest written item that encloses it.
    pub fn locate(&self, param: &Param, error: Error) -> Error {
        error.at(self.place_of(param))
    }

    pub fn place_of(&self, param: &Param) -> Place {
        let root = DeTable::parse_recoverable(&self.text).0;
        let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
        let mut item = &root;
        let mut rest = param.as_str();
        for key in param.keys() {
            // A formula's key may have dots in it.
            if let Some(inner) = item.get_ref().get(rest) {
                item = inner;
                break;
            }
            rest = rest.split_once('.').unwrap_or_default().1;
            let index = key.parse().ok().or(["x", "y", "z"].iter().position(|axis| *axis == key));
            let inner = item.get_ref().get(key).or_else(|| item.get_ref().get(index?));
            let Some(inner) = inner else { break };
            item = inner;
        }
        Place::new(&self.name, &self.text, item.span().start)
    }

    fn error(&self, offset: usize, problem: impl AsRef<str>) -> Error {
        Error::new(problem).at(Place::new(&self.name, &self.text, offset))
    }

    fn check_version(&self, version: &Spanned<DeValue>) -> Result<()> {
        let problem = match self.text[version.span()].parse::<f64>() {
            Ok(number) if number == f64::from(VERSION) => return Ok(()),
            Ok(number) if number > f64::from(VERSION) => format!(
                "this scene is version {number}, but this Lissom reads only version {VERSION}; \
                 update Lissom"
            ),
            _ => format!("`version` is not a version of the format; write `version = {VERSION}`"),
        };
        Err(self.error(version.span().start, problem))
    }

    /// In double quotes TOML rejects `"models\pipe.glb"`, and finds a tab in `"models\tap.glb"`.
    /// No path holds a control character, so such backslashes can only be separators.
    fn straighten_paths(&mut self) {
        let (root, errors) = DeTable::parse_recoverable(&self.text);
        let mut mistakes: Vec<usize> =
            errors.iter().filter_map(|e| Some(e.span()?.start)).collect();
        mistakes.sort_unstable();
        let objects = root.get_ref().get("object").and_then(|objects| objects.get_ref().as_array());
        let objects = objects.into_iter().flat_map(|objects| objects.iter());
        let paths =
            objects.flat_map(|object| PATH_KEYS.map(|key| object.get_ref().get(key))).flatten();
        let misread = paths.filter(|path| {
            let next_mistake = mistakes.get(mistakes.partition_point(|&at| at < path.span().start));
            let rejected = next_mistake.is_some_and(|at| path.span().contains(at));
            path.get_ref().as_str().is_some_and(|path| rejected || path.contains(char::is_control))
        });
        let spans: Vec<_> = misread.map(Spanned::span).collect();
        for span in spans {
            let straight = self.text[span.clone()].replace('\\', "/");
            self.text.replace_range(span, &straight);
        }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        if let Some(problem) = foreign::as_scene(self.text.as_bytes()) {
            return self.error(0, problem);
        }
        let offset = error.span().unwrap_or_default().start;
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        if let Some(problem) = remedies::for_decimal_comma(before, after) {
            return self.error(offset, problem);
        }
        let remedy = remedies::for_syntax(error.message(), before, after);
        self.error(offset, format!("{}; {remedy}", error.message()))
    }
}
