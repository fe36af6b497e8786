//! Reads a label's markup: the part of Markdown that a board needs, with TeX maths.
//!
//! Unlike Markdown, each line stays a line, and indentation never makes code. Lengths are in ems.

mod inline;
mod tex;

pub use inline::{Content, Span};
pub use tex::Formula;

use inline::Ending;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// From one baseline to the next.
pub const LINE: f32 = 1.25;
/// From the top of a line. It is the bundled font's, so that no other font shifts the line.
pub const BASELINE: f32 = 0.989;
/// The advance of the monospaced font.
pub const CELL: f32 = 0.6;
/// Of the plate behind code.
pub const CODE_PADDING: f32 = 0.45;
/// The size of code, by that of the text around it.
pub const CODE_SCALE: f32 = 0.9;
/// Unicode's isolates, which stand around a value that has been filled in. They are not seen, and
/// they make it one argument in TeX.
pub const VALUE_MARKS: [char; 2] = ['\u{2068}', '\u{2069}'];
/// The sizes of headings, from `#` on.
const HEADINGS: [f32; 3] = [1.5, 1.2, 1.0];
const BULLETS: [&str; 2] = ["•", "–"];
const DEEPEST_LIST: usize = 6;
/// From one tab stop to the next, in columns.
const TAB: usize = 4;
const FENCE: &str = "```";
/// The room that an empty line leaves.
const EMPTY_LINE: f32 = 0.7;

pub struct Block<'a> {
    pub kind: BlockKind<'a>,
    /// From the left edge. Only what belongs to a list has any.
    pub indent: f32,
    pub space_above: f32,
}

impl Block<'_> {
    /// The width that it has in a text that wraps at `width`. It has some however deep its list is.
    pub fn room(&self, width: Option<f32>) -> f32 {
        (width.unwrap_or(f32::INFINITY) - self.indent).max(1.0)
    }
}

pub enum BlockKind<'a> {
    /// A line of the text, which may wrap. Its bullet or number hangs to its left.
    Line {
        spans: Vec<Span<'a>>,
        scale: f32,
        marker: Option<String>,
    },
    /// Lines whose tabs have become spaces.
    Code(Vec<String>),
    Display(Formula),
}

impl BlockKind<'_> {
    /// The least room above it and below it.
    fn margins(&self) -> [f32; 2] {
        match self {
            Self::Line { marker: Some(_), .. } => [0.2, 0.2],
            Self::Line { scale, .. } if *scale > 1.0 => [0.5, 0.3],
            Self::Line { .. } => [0.0, 0.0],
            Self::Code(_) | Self::Display(_) => [0.5, 0.5],
        }
    }
}

/// The latest item of a list that has not ended.
struct Item {
    /// Of its marker, in the text.
    column: usize,
    indent: f32,
    /// As it is written and as it is shown.
    number: Option<(u32, u32)>,
}

#[derive(Default)]
struct Reader<'a> {
    blocks: Vec<Block<'a>>,
    /// The outermost first.
    items: Vec<Item>,
    /// That the empty lines since the last block leave.
    space: f32,
    budget: tex::Budget,
}

/// The blocks of a text, or what is wrong with it, as the end of a sentence about it.
pub fn parse(text: &str) -> Result<Vec<Block<'_>>, String> {
    let (mut reader, mut rest) = (Reader::default(), text);
    while !rest.is_empty() {
        let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
        rest = reader.line(rest).map_err(|it| format!("has a mistake in its line {line}: {it}"))?;
    }
    Ok(reader.blocks)
}

/// Whether [`parse`] accepts a text. A label that moves is checked in every frame, so the hashes
/// of some that passed are kept.
pub fn check(text: &str) -> Result<(), String> {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    static PASSED: [[AtomicU64; 4]; 128] = [const { [const { AtomicU64::new(0) }; _] }; _];
    let hash = HASHER.hash_one(text);
    let set = &PASSED[hash as usize % PASSED.len()];
    if !set.iter().any(|known| known.load(Relaxed) == hash) {
        parse(text)?;
        set.iter().fold(hash, |newer, slot| slot.swap(newer, Relaxed));
    }
    Ok(())
}

impl<'a> Reader<'a> {
    /// Reads the first line, and any others that belong with it. Gives the rest.
    fn line(&mut self, text: &'a str) -> Result<&'a str, String> {
        let (line, later) = split_line(text);
        if line.trim().is_empty() {
            self.space += EMPTY_LINE;
            return Ok(later);
        }
        let margin = line.len() - line.trim_start().len();
        let (column, mut rest) = (expand_tabs(&line[..margin]).chars().count(), &text[margin..]);
        let sibling = self.items.iter().position(|item| item.column >= column);
        let sibling = sibling.and_then(|first| self.items.drain(first..).next());

        let line = &line[margin..];
        if line.strip_prefix(FENCE).is_some_and(|language| !language.contains('`')) {
            return self.code(later, column);
        }
        let (mut marker, mut heading) = (None, None);
        if let Some((word, _)) = line.split_once([' ', '\t']) {
            marker = self.start_item(word, column, sibling)?;
            let is_heading = word.bytes().all(|it| it == b'#');
            heading = is_heading.then(|| HEADINGS[word.len().min(HEADINGS.len()) - 1]);
            if marker.is_some() || is_heading {
                rest = &rest[word.len()..];
            }
        }
        loop {
            let (spans, ending, after) = inline::read(rest, heading.is_some(), &mut self.budget)?;
            if !spans.is_empty() || marker.is_some() {
                let scale = heading.unwrap_or(1.0);
                self.push(BlockKind::Line { spans, scale, marker: marker.take() });
            }
            let Ending::Display(formula) = ending else { return Ok(after) };
            self.push(BlockKind::Display(formula));
            rest = after;
        }
    }

    /// The marker to show, if this first word of a line is one.
    fn start_item(
        &mut self,
        word: &str,
        column: usize,
        sibling: Option<Item>,
    ) -> Result<Option<String>, String> {
        // A line that starts with a year is no item.
        let digits = word.strip_suffix(['.', ')']).filter(|digits| digits.len() <= 2);
        let digits = digits.filter(|digits| digits.bytes().all(|it| it.is_ascii_digit()));
        let number = digits.and_then(|digits| digits.parse().ok()).map(|written: u32| {
            // In Markdown every item may be written as `1.`.
            let before = sibling.and_then(|item| item.number).filter(|it| it.0 == written);
            (written, before.map_or(written, |(_, shown)| shown + 1))
        });
        let (marker, step) = match (word, number) {
            (_, Some((_, shown))) => (format!("{shown}{}", &word[word.len() - 1..]), 1.5),
            ("-" | "*" | "+" | "•", _) => (BULLETS[self.items.len() % BULLETS.len()].into(), 1.1),
            _ => return Ok(None),
        };
        if self.items.len() == DEEPEST_LIST {
            return Err(format!("lists may be at most {DEEPEST_LIST} deep"));
        }
        self.items.push(Item { column, indent: self.indent() + step, number });
        Ok(Some(marker))
    }

    /// Reads the lines up to the closing fence, less the indentation of the opening one.
    fn code(&mut self, mut rest: &'a str, column: usize) -> Result<&'a str, String> {
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let line;
            (line, rest) = split_line(rest);
            if line.trim() == FENCE {
                self.push(BlockKind::Code(lines));
                return Ok(rest);
            }
            let line = expand_tabs(line.trim_end());
            let margin = line.bytes().take(column).take_while(|&it| it == b' ').count();
            lines.push(line[margin..].into());
        }
        Err(format!("this code has no end; put {FENCE} on a line of its own after it"))
    }

    fn indent(&self) -> f32 {
        self.items.last().map_or(0.0, |item| item.indent)
    }

    fn push(&mut self, kind: BlockKind<'a>) {
        let least = std::mem::take(&mut self.space).max(kind.margins()[0]);
        let space_above = self.blocks.last().map_or(0.0, |last| last.kind.margins()[1].max(least));
        self.blocks.push(Block { kind, indent: self.indent(), space_above });
    }
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

fn expand_tabs(line: &str) -> String {
    let (mut expanded, mut column) = (String::new(), 0);
    for character in line.chars() {
        let (shown, count) =
            if character == '\t' { (' ', TAB - column % TAB) } else { (character, 1) };
        expanded.extend(std::iter::repeat_n(shown, count));
        column += count;
    }
    expanded
}
