//! Feeds tobj the statements of an OBJ file in the narrow form that it reads correctly.
//!
//! It knows no continued lines, trailing comments or short texture coordinates, it misaligns
//! attributes that only some vertices or faces have, and its errors name no line.

use super::{loose::Tally, syntax::read_statement};
use crate::formats::error::{Error, Result};
use crate::formats::import::polygon::MOST_CORNERS;
use crate::formats::import::text::{self, bad_numbers, error_at, exact, mistake_at, with_point};
use crate::formats::{Progress, names::readable};
use glam::DVec3;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, Cursor, Read, Write};

pub(super) struct Statements<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    /// The words of the last statement read.
    words: Vec<&'a [u8]>,
    /// tobj takes only UTF-8, so it is given each material's number for a name.
    materials: &'a HashMap<Vec<u8>, usize>,
    /// tobj reads single precision, so it is given positions from here.
    origin: DVec3,
    progress: Progress,
    pub tally: Tally,
    pending: Cursor<Vec<u8>>,
    /// How many positions, texture coordinates and normals have been given.
    counts: [usize; 3],
    /// Whether the last face had texture coordinates and normals.
    face_form: [bool; 2],
    /// Whether any vertex has a colour.
    pub colored: bool,
    /// The names of the materials that it uses but does not have.
    pub unknown_materials: BTreeSet<Vec<u8>>,
    /// The first index that names something not yet given.
    index_ahead: Option<&'a [u8]>,
    /// Why reading stopped.
    error: Option<Error>,
}

impl<'a> Statements<'a> {
    pub fn new(
        text: &'a [u8],
        materials: &'a HashMap<Vec<u8>, usize>,
        origin: DVec3,
        progress: Progress,
    ) -> Self {
        let has_color = |line: &[u8]| {
            let mut words = text::words(line).take_while(|word| !word.starts_with(b"#"));
            matches!(words.next(), Some(b"v")) && words.count() >= 6
        };
        Self {
            text,
            rest: text,
            words: Vec::new(),
            materials,
            origin,
            progress,
            tally: Tally::default(),
            // All the libraries are loaded at once, so a material may be used before its `mtllib`.
            pending: Cursor::new(b"mtllib all\n".into()),
            counts: [0; 3],
            face_form: [false; 2],
            colored: text::lines(text).any(has_color),
            unknown_materials: BTreeSet::new(),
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

    fn mistake(&self, word: &[u8], problem: impl std::fmt::Display) -> Error {
        mistake_at(self.text, word, problem)
    }

    fn unknown_index(&self, index: &[u8]) -> Error {
        let shown = readable(index);
        self.mistake(index, format!("this face names vertex `{shown:.40}`, which does not exist"))
    }

    fn write_statement(&mut self, words: &[&'a [u8]], out: &mut Vec<u8>) -> Result<()> {
        let is_nan = |word: &&[u8]| word.iter().any(|byte| matches!(byte, b'n' | b'N'));
        let kept: &[&[u8]] = match *words {
            [b"usemtl", _, ..] => {
                let name = words[1..].join(&b' ');
                match self.materials.get(&name[..]) {
                    Some(number) => _ = writeln!(out, "usemtl {number}"),
                    None => {
                        _ = writeln!(out, "usemtl none");
                        self.unknown_materials.insert(name);
                    }
                }
                return Ok(());
            }
            [key @ b"v", ref rest @ ..] if rest.iter().any(is_nan) => {
                return Err(bad_numbers(self.text, key, rest, 3));
            }
            [b"v", x, y, z, r, g, b, ..] => &[b"v", x, y, z, r, g, b],
            [b"v", x, y, z, ..] if self.colored => &[b"v", x, y, z, b"1", b"1", b"1"],
            [b"v", x, y, z, ..] => &[b"v", x, y, z],
            // NaN has many spellings, such as `-1.#IND00`. Zeros are replaced later.
            [key @ (b"vt" | b"vn"), ref rest @ ..] if rest.iter().any(is_nan) => {
                &[key, b"0", b"0", b"0"]
            }
            [b"vt", u] => &[b"vt", u, b"0"],
            [b"v" | b"vt" | b"vn", ..] => words,
            [b"f", _, _, _, ..] => {
                self.check_face(words[0], &words[1..], out)?;
                words
            }
            [key @ b"f", ..]
                if self.rest.is_empty() && !matches!(self.text, [.., b'\n' | b'\r']) =>
            {
                return Err(self.mistake(key, "the file is cut short in this face"));
            }
            _ => return Ok(()),
        };
        if let Some(kind) = ["v", "vt", "vn"].iter().position(|key| key.as_bytes() == kept[0]) {
            self.counts[kind] += 1;
        }
        let mut kept = kept;
        if self.origin != DVec3::ZERO
            && kept[0] == b"v"
            && let Some(point) = exact(&kept[1..])
        {
            let [x, y, z] = (point - self.origin).as_vec3().to_array();
            _ = write!(out, "v {x} {y} {z} ");
            kept = &kept[4..];
        }
        for word in kept {
            out.extend(String::from_utf8_lossy(word).bytes().map(with_point));
            out.push(b' ');
        }
        out.push(b'\n');
        Ok(())
    }

    fn check_face(&mut self, key: &[u8], corners: &[&'a [u8]], out: &mut Vec<u8>) -> Result<()> {
        if corners.len() > MOST_CORNERS {
            let problem = format!("this face has over {MOST_CORNERS} corners; export triangles");
            return Err(error_at(self.text, key, problem));
        }
        let mut form = None;
        for corner in corners {
            let mut given = [false; 3];
            for (kind, index) in corner
                .split(|&byte| byte == b'/')
                .enumerate()
                .take(3)
                .filter(|(_, i)| !i.is_empty())
            {
                let count = self.counts[kind] as i64;
                match String::from_utf8_lossy(index).parse::<i32>().map(i64::from) {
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
            read_statement(&mut self.rest, &mut words);
            self.tally.add(&words);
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
