//! Feeds tobj the statements of an OBJ file in the narrow form that it reads correctly.
//!
//! It knows no continued lines, trailing comments or short texture coordinates, it misaligns
//! attributes that only some vertices or faces have, and its errors name no line.

use super::{bad_numbers, check_triangles, offset_in, with_point};
use crate::files::Progress;
use crate::files::error::{Error, Result};
use std::collections::BTreeSet;
use std::io::{self, Cursor, Read, Write};

/// Ear clipping takes time that grows with the square of this.
const MOST_CORNERS: usize = 50_000;

pub(super) struct Statements<'a> {
    text: &'a str,
    rest: &'a str,
    /// The words of the last statement read.
    words: Vec<&'a str>,
    progress: Progress,
    pending: Cursor<Vec<u8>>,
    /// How many positions, texture coordinates and normals have been given.
    counts: [usize; 3],
    triangles: usize,
    /// Whether the last face had texture coordinates and normals.
    face_form: [bool; 2],
    /// Whether any vertex has a colour.
    pub colored: bool,
    /// The names of the materials that it uses.
    pub materials: BTreeSet<String>,
    /// The first index that names something not yet given.
    index_ahead: Option<&'a str>,
    /// Why reading stopped.
    error: Option<Error>,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str, progress: Progress) -> Self {
        let has_color = |line: &str| {
            let mut words = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
            words.next() == Some("v") && words.count() >= 6
        };
        Self {
            text,
            rest: text,
            words: Vec::new(),
            progress,
            // All the libraries are loaded at once, so a material may be used before its `mtllib`.
            pending: Cursor::new(b"mtllib all\n".into()),
            counts: [0; 3],
            triangles: 0,
            face_form: [false; 2],
            colored: text.split(['\n', '\r']).any(has_color),
            materials: BTreeSet::new(),
            index_ahead: None,
            error: None,
        }
    }

    /// Why tobj stopped, at the place where it did.
    pub fn explain(&mut self, error: tobj::LoadError) -> Error {
        use tobj::LoadError::*;
        match (self.error.take(), error, self.index_ahead, &self.words[..]) {
            (Some(own), ..) => own,
            (_, PositionParseError | NormalParseError, _, [key, words @ ..]) => {
                bad_numbers(self.text, key, words, 3)
            }
            (_, TexcoordParseError, _, [key, words @ ..]) => bad_numbers(self.text, key, words, 2),
            (_, FaceParseError, _, [key, ..]) => self.mistake(key, "this face is damaged"),
            (.., Some(index), _) => self.unknown_index(index),
            _ => Error::new(format!("it is damaged ({error}); export it again")),
        }
    }

    fn mistake(&self, word: &str, problem: impl std::fmt::Display) -> Error {
        let problem = format!("{problem}; copy or export the model again");
        Error::in_text(self.text, offset_in(self.text, word), problem)
    }

    fn unknown_index(&self, index: &str) -> Error {
        self.mistake(index, format!("this face names vertex `{index:.40}`, which does not exist"))
    }

    fn next_line(&mut self) -> &'a str {
        let end = self.rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        line.trim_ascii()
    }

    /// The words of a statement, less its comment.
    fn read_words(&mut self, words: &mut Vec<&'a str>) {
        words.clear();
        loop {
            let line = self.next_line();
            if line.starts_with('#') {
                break;
            }
            let continued = line.strip_suffix('\\');
            words.extend(continued.unwrap_or(line).split_ascii_whitespace().take(MOST_CORNERS + 2));
            if continued.is_none() || words.len() > MOST_CORNERS + 1 {
                break;
            }
        }
        // 3ds Max calls its materials `Material #25`.
        if words.first() != Some(&"usemtl") {
            words.truncate(words.iter().take_while(|word| !word.starts_with('#')).count());
        }
    }

    fn write_statement(&mut self, words: &[&'a str], out: &mut Vec<u8>) -> Result<()> {
        let is_nan = |word: &&str| word.bytes().any(|byte| matches!(byte, b'n' | b'N'));
        let kept: &[&str] = match *words {
            ["usemtl", _, ..] => {
                _ = writeln!(out, "{}", words.join(" "));
                self.materials.insert(words[1..].join(" "));
                return Ok(());
            }
            [key @ "v", ref rest @ ..] if rest.iter().any(is_nan) => {
                return Err(bad_numbers(self.text, key, rest, 3));
            }
            ["v", x, y, z, r, g, b, ..] => &["v", x, y, z, r, g, b],
            ["v", x, y, z, ..] if self.colored => &["v", x, y, z, "1", "1", "1"],
            ["v", x, y, z, ..] => &["v", x, y, z],
            // NaN has many spellings, such as `-1.#IND00`. Zeros are replaced later.
            [key @ ("vt" | "vn"), ref rest @ ..] if rest.iter().any(is_nan) => {
                &[key, "0", "0", "0"]
            }
            ["vt", u] => &["vt", u, "0"],
            ["v" | "vt" | "vn", ..] => words,
            ["f", _, _, _, ..] => {
                self.check_face(words[0], &words[1..], out)?;
                words
            }
            [key @ "f", ..] if self.rest.is_empty() && !self.text.ends_with(['\n', '\r']) => {
                return Err(self.mistake(key, "the file is cut short in this face"));
            }
            _ => return Ok(()),
        };
        if let Some(kind) = ["v", "vt", "vn"].iter().position(|key| *key == kept[0]) {
            self.counts[kind] += 1;
        }
        for word in kept {
            out.extend(word.bytes().map(with_point));
            out.push(b' ');
        }
        out.push(b'\n');
        Ok(())
    }

    fn check_face(&mut self, key: &str, corners: &[&'a str], out: &mut Vec<u8>) -> Result<()> {
        if corners.len() > MOST_CORNERS {
            let problem = format!("this face has over {MOST_CORNERS} corners; export triangles");
            return Err(Error::in_text(self.text, offset_in(self.text, key), problem));
        }
        self.triangles += corners.len() - 2;
        check_triangles(self.triangles)?;
        let mut form = None;
        for corner in corners {
            let mut given = [false; 3];
            for (kind, index) in
                corner.split('/').enumerate().take(3).filter(|(_, i)| !i.is_empty())
            {
                let count = self.counts[kind] as i64;
                match index.parse::<i32>().map(i64::from) {
                    Ok(number) if number > count => _ = self.index_ahead.get_or_insert(index),
                    Ok(number) if number != 0 && number >= -count => {}
                    _ => return Err(self.unknown_index(index)),
                }
                given[kind] = true;
            }
            if !given[0] || *form.get_or_insert([given[1], given[2]]) != [given[1], given[2]] {
                return Err(self.mistake(corner, "this corner differs in form from the first"));
            }
        }
        // A new group, so that each has an attribute at all of its vertices or at none.
        if let Some(form) = form.filter(|form| *form != self.face_form) {
            self.face_form = form;
            _ = writeln!(out, "g");
        }
        Ok(())
    }
}

/// Gives one statement at a time, so that `words` are those that tobj is reading.
impl Read for Statements<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.pending.position() == self.pending.get_ref().len() as u64
            && !self.rest.is_empty()
        {
            let mut statement = std::mem::take(&mut self.pending).into_inner();
            statement.clear();
            let mut words = std::mem::take(&mut self.words);
            self.read_words(&mut words);
            if let Err(error) = self.write_statement(&words, &mut statement) {
                self.error = Some(error);
                return Err(io::ErrorKind::InvalidData.into());
            }
            (self.pending, self.words) = (Cursor::new(statement), words);
            self.progress.reach(self.text.len() - self.rest.len(), self.text.len());
        }
        self.pending.read(into)
    }
}
