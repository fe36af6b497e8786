//! The fields in a label's text: `{=name}`, or `{=name:3}` for three decimals.
//!
//! Only a name that the object lists under `fields` is one, so all other text is as it is written.

use super::syntax::is_in_word;
use crate::document::Object;
use crate::parameter::Invalid;
use std::ops::Range;

struct Field<'a> {
    name: &'a str,
    /// What follows the colon.
    format: Option<&'a str>,
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene fills one in"))]
    at: Range<usize>,
}

impl Field<'_> {
    fn decimals(&self) -> Option<usize> {
        self.format.map_or(Some(2), |digit| digit.parse().ok().filter(|_| digit.len() == 1))
    }
}

/// Everything that looks like a field.
fn fields(text: &str) -> impl Iterator<Item = Field<'_>> {
    text.match_indices("{=").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let (inside, _) =
            rest.split_at(rest.find(['{', '}']).filter(|&at| rest[at..].starts_with('}'))?);
        let (name, format) = inside.split_once(':').map_or((inside, None), |it| (it.0, Some(it.1)));
        let (name, format) = (name.trim(), format.map(str::trim));
        (!name.is_empty()).then_some(Field { name, format, at: start..start + inside.len() + 3 })
    })
}

impl Object {
    fn field_index(&self, name: &str) -> Option<usize> {
        let index = self.fields.iter().position(|formula| formula.name.as_str() == name)?;
        Some(self.formulas.len() + index)
    }

    pub(super) fn check_fields(&self) -> Result<(), Invalid> {
        if self.fields.is_empty() {
            return Ok(());
        }
        let text = self.label_text().ok_or(Invalid::new("fields", "applies only to a `label`"))?;
        let mut names = self.fields.iter().map(|formula| formula.name.as_str());
        if let Some(name) = names.clone().find(|it| it.is_empty() || !it.chars().all(is_in_word)) {
            let problem = "needs a name of letters, digits and `_`";
            return Err(Invalid::new(name, problem).inside("fields"));
        }
        let (listed, others): (Vec<_>, Vec<_>) =
            fields(text).partition(|field| self.field_index(field.name).is_some());
        let unused = names.find(|name| listed.iter().all(|field| field.name != *name));
        let problem =
            match (listed.iter().find(|it| it.decimals().is_none()), others.first(), unused) {
                (Some(Field { name, .. }), ..) => {
                    format!("needs 0 to 9 decimals after the colon, as in `{{={name}:2}}`")
                }
                (_, Some(other), Some(unused)) => format!(
                    "shows `{}`, which is not among its `fields`; did you mean `{{={unused}}}`?",
                    other.name.escape_debug()
                ),
                _ => return Ok(()),
            };
        Err(Invalid::new("label.text", problem))
    }
}

#[cfg(feature = "scene")]
mod filling {
    use super::super::{evaluate::Evaluation, functions::Amount};
    use crate::document::{Id, Label, Object, Shape, markup::VALUE_MARKS};
    use std::fmt::Write;

    impl Evaluation {
        /// Replaces `text` with what a label says now, if it has fields.
        pub fn fill(&self, id: Id, object: &Object, text: &mut String) {
            let Some(written) = object.label_text().filter(|_| !object.fields.is_empty()) else {
                return;
            };
            text.clear();
            let is_markup = matches!(&object.shape, Shape::Label(label) if label.markup);
            let mut copied = 0;
            for field in super::fields(written) {
                let Some(index) = object.field_index(field.name) else { continue };
                text.push_str(&written[copied..field.at.start]);
                copied = field.at.end;
                let decimals = field.decimals().unwrap_or_default();
                text.extend(is_markup.then_some(VALUE_MARKS[0]));
                match self.results.get(&(id, index)).copied().unwrap_or(Amount::UNKNOWN) {
                    Amount::Number(number) => show(number, decimals, text),
                    Amount::Point(point) => {
                        for (before, number) in ["(", ", ", ", "].iter().zip(point.to_array()) {
                            text.push_str(before);
                            show(number, decimals, text);
                        }
                        text.push(')');
                    }
                }
                text.extend(is_markup.then_some(VALUE_MARKS[1]));
            }
            text.push_str(&written[copied..]);
            let end = text.char_indices().nth(Label::MOST_CHARACTERS);
            text.truncate(end.map_or(text.len(), |(at, _)| at));
        }
    }

    fn show(number: f64, decimals: usize, text: &mut String) {
        let start = text.len();
        _ = match number.abs() {
            ..1e9 => write!(text, "{number:.decimals$}"),
            _ if number.is_finite() => write!(text, "{number:.decimals$e}"),
            _ => write!(text, "?"),
        };
        // A sign on zero would flicker.
        if text[start..].strip_prefix('-').is_some_and(|it| it.trim_matches(['0', '.']).is_empty())
        {
            text.remove(start);
        }
    }
}
