//! What went wrong with a file, and where.

use std::fmt;

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written, with the remedy.
///
/// An error in a text file is shown as `FILE:LINE:COLUMN: problem`, followed by that line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    problem: String,
    place: Option<Box<Place>>,
}

/// A spot in a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file, as it was named. It is empty for a model that was decoded from its bytes alone.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line, or as much of it as fits a terminal, above a mark under the spot.
    pub excerpt: String,
}

impl Error {
    /// The cause and the remedy.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// Where it is, if it is in a text file.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }

    pub(crate) fn new(problem: impl AsRef<str>) -> Self {
        Self { problem: printable(problem.as_ref()), place: None }
    }

    /// The same error, with the thing that it is about in front.
    pub(super) fn about(self, subject: impl fmt::Display) -> Self {
        Self { place: self.place, ..Self::new(format!("{subject}: {}", self.problem)) }
    }

    /// An error at a byte of a model's text, whose file is not known yet.
    pub(super) fn in_text(text: &str, offset: usize, problem: impl AsRef<str>) -> Self {
        Self::new(problem).at(Place::new("", text, offset))
    }

    /// The same error, with the file that it is in.
    pub(crate) fn in_file(mut self, name: impl fmt::Display) -> Self {
        let Some(place) = &mut self.place else { return self.about(format_args!("`{name}`")) };
        place.file = printable(&name.to_string());
        self
    }

    /// The same error, at a place that may in turn have led to the one that it had.
    pub(super) fn at(mut self, place: Place) -> Self {
        match self.place.replace(Box::new(place)) {
            Some(inner) => self.about(inner),
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}\n{}", self.problem, place.excerpt),
            None => f.write_str(&self.problem),
        }
    }
}

impl std::error::Error for Error {}

impl Place {
    /// The place of the byte at `offset` in `text`.
    pub(super) fn new(file: &str, text: &str, offset: usize) -> Self {
        const SHOWN_EACH_SIDE: usize = 60;
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        // Some exporters end their lines with a carriage return alone.
        let line = before.matches(if text.contains('\n') { '\n' } else { '\r' }).count() + 1;
        let left = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let right = after.split(['\n', '\r']).next().unwrap_or_default();
        let column = left.chars().count() + 1;

        let hidden = (column - 1).saturating_sub(SHOWN_EACH_SIDE);
        let ellipsis = |cut: bool| if cut { "…" } else { "" };
        let left = ellipsis(hidden > 0).chars().chain(left.chars().skip(hidden));
        let left = printable(&left.collect::<String>());
        let cut = right.chars().nth(SHOWN_EACH_SIDE).is_some();
        let right = printable(&right.chars().take(SHOWN_EACH_SIDE).collect::<String>());
        let (margin, indent) = (line.to_string().len(), left.chars().count());
        let excerpt =
            format!(" {line} | {left}{right}{}\n {:margin$} | {:indent$}^", ellipsis(cut), "", "");
        Self { file: printable(file), line, column, excerpt }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { file, line, .. } if file.is_empty() => write!(f, "line {line}"),
            Self { file, line, column, .. } => write!(f, "{file}:{line}:{column}"),
        }
    }
}

/// Messages quote files, whose control characters must not reach a terminal.
pub(super) fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_whitespace() { ' ' } else { char::REPLACEMENT_CHARACTER };
    text.chars().map(|c| if c.is_control() { shown(c) } else { c }).collect()
}

/// Returns early with a formatted [`Error`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::formats::Error::new(format!($($message)*)))
    };
}
pub(crate) use refuse;
