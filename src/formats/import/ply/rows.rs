//! Reads the rows of one of a PLY file's tables, in any of its three encodings.

use super::header::{Element, Encoding, Kind};
use crate::formats::error::{Error, Result};
use crate::formats::import::text::{self, mistake_at, parse};
use crate::formats::names::readable;

/// A place in a table. A row is only split up, and its numbers are converted when they are asked for.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    pub element: &'a Element<'a>,
    /// What follows the current row.
    rest: &'a [u8],
    file: &'a [u8],
    encoding: Encoding,
    done: u64,
    /// The bytes of each property in the current row, after any length, and how many numbers they hold.
    fields: Vec<(&'a [u8], usize)>,
}

impl<'a> Rows<'a> {
    /// The table that `rest` begins with, if that is long enough for it.
    pub fn new(
        file: &'a [u8],
        encoding: Encoding,
        element: &'a Element<'a>,
        rest: &'a [u8],
    ) -> Result<Self> {
        let rows = Self { element, rest, file, encoding, done: 0, fields: Vec::new() };
        let most = (rest.len() + usize::from(encoding == Encoding::Text)) / rows.least_size();
        if element.count > most as u64 {
            return Err(rows.cut_short("has room for", most as u64));
        }
        Ok(rows)
    }

    pub fn count(&self) -> usize {
        self.element.count as usize
    }

    /// A row's bytes when its lists are empty.
    fn least_size(&self) -> usize {
        let kinds = self.element.properties.iter().map(|it| it.length.unwrap_or(it.kind));
        kinds.map(|kind| if self.encoding == Encoding::Text { 2 } else { kind.size() }).sum()
    }

    /// What follows the table.
    pub fn end(mut self) -> Result<&'a [u8]> {
        if self.encoding == Encoding::Text {
            while self.done < self.element.count {
                self.line()?;
                self.done += 1;
            }
        } else if self.element.properties.iter().all(|property| property.length.is_none()) {
            return Ok(&self.rest[self.count() * self.least_size()..]);
        }
        while self.advance()? {}
        Ok(self.rest)
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if self.done == self.element.count {
            return Ok(false);
        }
        self.fields.clear();
        match self.encoding {
            Encoding::Text => self.split_line()?,
            _ => self.split_bytes().ok_or_else(|| self.cut_short("holds", self.done))?,
        }
        self.done += 1;
        Ok(true)
    }

    fn split_bytes(&mut self) -> Option<()> {
        for property in &self.element.properties {
            let count = match property.length {
                Some(kind) => {
                    let length = self.rest.split_off(..kind.size())?;
                    self.binary(length, kind) as usize
                }
                None => 1,
            };
            let bytes = self.rest.split_off(..count.checked_mul(property.kind.size())?)?;
            self.fields.push((bytes, count));
        }
        Some(())
    }

    fn line(&mut self) -> Result<&'a [u8]> {
        let rest = self.rest.trim_ascii_start();
        let line = text::lines(rest).next().filter(|line| !line.is_empty());
        let line = line.ok_or_else(|| self.cut_short("holds", self.done))?;
        self.rest = &rest[line.len()..];
        Ok(line)
    }

    fn split_line(&mut self) -> Result<()> {
        let mut line = self.line()?;
        for property in &self.element.properties {
            let count = match property.length {
                Some(_) => self.text(self.words(&mut line, 1)?)? as usize,
                None => 1,
            };
            let words = self.words(&mut line, count)?;
            self.fields.push((words, count));
        }
        Ok(())
    }

    /// Takes so many words from the start of a line.
    fn words(&self, line: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
        let all = line.trim_ascii_start();
        for _ in 0..count {
            *line = line.trim_ascii_start();
            if line.is_empty() {
                return Err(self.mistake(line, "this line has too few numbers"));
            }
            *line = &line[line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len())..];
        }
        Ok(&all[..all.len().saturating_sub(line.len())])
    }

    /// How many numbers a property has in this row.
    pub fn length(&self, property: usize) -> usize {
        self.fields[property].1
    }

    /// The numbers of a list in this row.
    pub fn list(&self, property: usize, numbers: &mut Vec<f64>) -> Result<()> {
        let ((bytes, _), kind) = (self.fields[property], self.element.properties[property].kind);
        numbers.clear();
        if self.encoding != Encoding::Text {
            numbers.extend(bytes.chunks_exact(kind.size()).map(|bytes| self.binary(bytes, kind)));
            return Ok(());
        }
        text::words(bytes).try_for_each(|word| self.text(word).map(|it| numbers.push(it)))
    }

    /// The numbers of some properties in this row.
    pub fn numbers<const N: usize>(&self, properties: [usize; N]) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for (number, at) in numbers.iter_mut().zip(properties) {
            *number = match (self.fields[at], self.encoding) {
                ((word, 1), Encoding::Text) => self.text(word)?,
                ((bytes, 1), _) => self.binary(bytes, self.element.properties[at].kind),
                _ => return Err(self.problem("it has a list where one number should be")),
            };
        }
        Ok(numbers)
    }

    fn binary(&self, bytes: &[u8], kind: Kind) -> f64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match self.encoding {
            Encoding::BigEndian => bytes.iter().fold(0, push),
            _ => bytes.iter().rfold(0, push),
        };
        match kind {
            Kind::Float(4) => f32::from_bits(bits as u32).into(),
            Kind::Float(_) => f64::from_bits(bits),
            Kind::Unsigned(_) => bits as f64,
            Kind::Signed(size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
        }
    }

    fn text(&self, word: &[u8]) -> Result<f64> {
        // Windows spells NaN `-1.#IND`, `1.#QNAN` or `-nan(ind)`.
        let is_nan = || word.contains(&b'#') || word.ends_with(b"(ind)");
        parse(word).or_else(|| is_nan().then_some(f64::NAN)).ok_or_else(|| {
            self.mistake(word, &format!("`{:.40}` is not a number such as 1.5", readable(word)))
        })
    }

    /// An error about the current row.
    pub fn problem(&self, problem: &str) -> Error {
        match (self.encoding, self.fields.first()) {
            (Encoding::Text, Some((start, _))) => self.mistake(start, problem),
            _ => {
                let (name, number) = (readable(self.element.name), self.done.saturating_sub(1));
                Error::new(format!("{name:.40} {number}: {problem}; export the model again"))
            }
        }
    }

    fn mistake(&self, at: &[u8], problem: &str) -> Error {
        mistake_at(self.file, at, problem)
    }

    fn cut_short(&self, verb: &str, found: u64) -> Error {
        let (name, count) = (readable(self.element.name), self.element.count);
        Error::new(format!(
            "it is cut short or damaged: it claims {count} of `{name:.40}`, but {verb} {found}; \
             copy or export it again"
        ))
    }
}
