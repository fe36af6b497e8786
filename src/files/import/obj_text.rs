//! Feeds tobj the statements of an OBJ file in the narrow form that it reads correctly.
//!
//! It knows no continued lines, trailing comments or short texture coordinates, it misaligns
//! attributes that only some vertices or faces have, and its errors name no line.

use super::check_triangles;
use crate::files::Progress;
use crate::files::error::{Error, Result, refuse};
use std::io::{self, Cursor, Read, Write};

/// Ear clipping takes time that grows with the square of this.
const MOST_CORNERS: usize = 50_000;

pub(super) struct Statements<'a> {
    rest: &'a str,
    length: usize,
    progress: Progress,
    pending: Cursor<Vec<u8>>,
    /// How many positions, texture coordinates and normals have been given.
    counts: [usize; 3],
    triangles: usize,
    /// Whether the last face had texture coordinates and normals.
    face_form: [bool; 2],
    /// Whether any vertex has a colour.
    pub colored: bool,
    /// The number of the last line read.
    pub line: usize,
    /// The first line with a face that names something not yet given.
    pub line_ahead: Option<usize>,
    /// Why reading stopped.
    pub error: Option<Error>,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str, progress: Progress) -> Self {
        let has_color = |line: &str| {
            let mut words = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
            words.next() == Some("v") && words.count() >= 6
        };
        Self {
            rest: text,
            length: text.len(),
            progress,
            // All the libraries are loaded at once, so a material may be used before its `mtllib`.
            pending: Cursor::new(b"mtllib all\n".into()),
            counts: [0; 3],
            triangles: 0,
            face_form: [false; 2],
            colored: text.split(['\n', '\r']).any(has_color),
            line: 0,
            line_ahead: None,
            error: None,
        }
    }

    fn next_line(&mut self) -> &'a str {
        let end = self.rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.line += 1;
        line.trim_ascii()
    }

    fn next_statement(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let mut words = Vec::new();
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
        let comment = words.iter().position(|word| word.starts_with('#')).unwrap_or(words.len());
        let kept: &[&str] = match words[..comment] {
            ["usemtl", ..] if words.len() > 1 => &words,
            ["v", x, y, z, r, g, b, ..] => &["v", x, y, z, r, g, b],
            ["v", x, y, z, ..] if self.colored => &["v", x, y, z, "1", "1", "1"],
            ["v", x, y, z, ..] => &["v", x, y, z],
            ["vt", u] => &["vt", u, "0"],
            ["v" | "vt" | "vn", ..] => &words[..comment],
            ["f", ref corners @ ..] if corners.len() >= 3 => {
                self.check_face(corners, out)?;
                &words[..comment]
            }
            _ => return Ok(()),
        };
        if let Some(kind) = ["v", "vt", "vn"].iter().position(|key| *key == kept[0]) {
            self.counts[kind] += 1;
        }
        for word in kept {
            out.extend_from_slice(word.as_bytes());
            out.push(b' ');
        }
        out.push(b'\n');
        Ok(())
    }

    fn check_face(&mut self, corners: &[&str], out: &mut Vec<u8>) -> Result<()> {
        let line = self.line;
        if corners.len() > MOST_CORNERS {
            refuse!("the face on line {line} has over {MOST_CORNERS} corners; export triangles");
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
                    Ok(index) if index > count => _ = self.line_ahead.get_or_insert(line),
                    Ok(index) if index != 0 && index >= -count => {}
                    _ => refuse!(
                        "the face on line {line} names `{index}`, which does not exist; export it again"
                    ),
                }
                given[kind] = true;
            }
            if !given[0] || *form.get_or_insert([given[1], given[2]]) != [given[1], given[2]] {
                refuse!("the corners of the face on line {line} differ in form; export it again");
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

/// Gives one statement at a time, so that `line` is the line that tobj is reading.
impl Read for Statements<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.pending.position() == self.pending.get_ref().len() as u64
            && !self.rest.is_empty()
        {
            let mut statement = std::mem::take(&mut self.pending).into_inner();
            statement.clear();
            if let Err(error) = self.next_statement(&mut statement) {
                self.error = Some(error);
                return Err(io::ErrorKind::InvalidData.into());
            }
            self.pending = Cursor::new(statement);
            self.progress.reach(self.length - self.rest.len(), self.length);
        }
        self.pending.read(into)
    }
}
