//! XML as a stream of tags, since a tree of a mesh's would take many times its size.

use crate::formats::error::{Error, Result, refuse};
use crate::formats::{foreign, import::text::parse};
use std::str::FromStr;
use xmlparser::{ElementEnd, Token, Tokenizer};

/// Names are without their prefixes, which each exporter chooses for itself.
pub(super) enum Tag<'a> {
    Open(&'a Element<'a>),
    Close(&'a str),
}

#[derive(Default)]
pub(super) struct Element<'a> {
    pub name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Element<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value.trim())
    }

    /// A number that may be left out.
    pub fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let Some(written) = self.get(name).filter(|it| !it.is_empty()) else { return Ok(None) };
        match parse(written.as_bytes()) {
            Some(number) => Ok(Some(number)),
            None => Err(self.mistake(format_args!("`{written:.40}` for its `{name}`"))),
        }
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| self.mistake(format_args!("no `{name}`")))
    }

    /// An error for what it wrongly has.
    pub fn mistake(&self, what: impl std::fmt::Display) -> Error {
        Error::new(format!("a `{:.40}` in it has {what}; export the model again", self.name))
    }
}

/// Visits each tag in turn. An empty element is opened and then closed.
pub(super) fn tags(xml: &[u8], mut visit: impl FnMut(Tag) -> Result<()>) -> Result<()> {
    const MOST_ATTRIBUTES: usize = 256;
    foreign::check_not_utf16(xml)?;
    let (text, mut element, mut depth) = (String::from_utf8_lossy(xml), Element::default(), 0);
    for token in Tokenizer::from(&*text) {
        match token.map_err(damaged)? {
            Token::ElementStart { local, .. } => {
                (element.name, depth) = (local.as_str(), depth + 1);
                element.attributes.clear();
            }
            Token::Attribute { .. } if element.attributes.len() == MOST_ATTRIBUTES => {
                return Err(element.mistake("too many attributes"));
            }
            Token::Attribute { local, value, .. } => {
                element.attributes.push((local.as_str(), value.as_str()))
            }
            Token::ElementEnd { end: ElementEnd::Close(_, name), .. } => {
                depth -= 1;
                visit(Tag::Close(name.as_str()))?;
            }
            Token::ElementEnd { end, .. } => {
                visit(Tag::Open(&element))?;
                if end == ElementEnd::Empty {
                    depth -= 1;
                    visit(Tag::Close(element.name))?;
                }
            }
            _ => {}
        }
    }
    if depth != 0_i64 {
        refuse!("its XML is cut short; copy or export the model again");
    }
    Ok(())
}

fn damaged(error: xmlparser::Error) -> Error {
    Error::new(format!("its XML is damaged ({:.120}); export the model again", error.to_string()))
}
