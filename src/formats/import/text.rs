//! The lines, words and numbers of text formats. They state no encoding, so words stay bytes.

use crate::formats::{error::Error, names::readable};
use glam::DVec3;
use std::{borrow::Cow, fmt::Display, str::FromStr};

pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b'\n' | b'\r'))
}

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(super) fn unquoted(mut name: &[u8]) -> &[u8] {
    while let [b'"', rest @ ..] | [rest @ .., b'"'] = name {
        name = rest;
    }
    name
}

pub(super) fn lossy_text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(without_bom(bytes))
}

/// An error at `part`, which is a slice of `text`.
pub(super) fn error_at(text: &[u8], part: &[u8], problem: impl AsRef<str>) -> Error {
    let before =
        String::from_utf8_lossy(&text[..part.as_ptr().addr() - text.as_ptr().addr()]).len();
    Error::in_text(&String::from_utf8_lossy(text), before, problem)
}

/// [`error_at`], with the remedy for a damaged file.
pub(super) fn mistake_at(text: &[u8], part: &[u8], problem: impl Display) -> Error {
    error_at(text, part, format!("{problem}; copy or export the model again"))
}

/// Exporters in many languages write `0,5`. Spaces part the numbers, so it can mean nothing else.
pub(super) fn with_point(byte: u8) -> u8 {
    if byte == b',' { b'.' } else { byte }
}

pub(super) fn parse<T: FromStr>(word: &[u8]) -> Option<T> {
    let word = str::from_utf8(word).ok()?;
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

pub(super) fn number(word: &[u8]) -> Option<f32> {
    parse(word)
}

/// The point that some words begin with, in double precision.
pub(super) fn exact(words: &[&[u8]]) -> Option<DVec3> {
    let [x, y, z] = words.first_chunk()?.map(parse);
    Some(DVec3::new(x?, y?, z?))
}

/// The error for a line of `text` whose `key` is not followed by `count` finite numbers.
pub(super) fn bad_numbers(text: &[u8], key: &[u8], words: &[&[u8]], count: usize) -> Error {
    let (at, problem) = match words.iter().find(|word| !number(word).is_some_and(f32::is_finite)) {
        Some(&word) => (word, format!("`{:.40}` is not a number such as 1.5", readable(word))),
        None => {
            (key, format!("`{}` needs {count} numbers, but has {}", readable(key), words.len()))
        }
    };
    mistake_at(text, at, problem)
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
