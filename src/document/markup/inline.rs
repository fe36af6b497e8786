//! Reads the emphasis, code and maths within a line.

use super::split_line;
use super::tex::{Budget, Formula};

/// What opens and closes maths, and whether it has a line to itself.
const MATHS: [(&str, &str, bool); 4] =
    [("$$", "$$", true), (r"\[", r"\]", true), ("$", "$", false), (r"\(", r"\)", false)];

pub struct Span<'a> {
    pub content: Content<'a>,
    pub is_bold: bool,
    pub is_italic: bool,
}

pub enum Content<'a> {
    Text(&'a str),
    Code(&'a str),
    Maths(Formula),
}

pub enum Ending {
    Line,
    Display(Formula),
}

/// The spans up to the end of the line or to displayed maths, which of those it was, and the rest.
pub fn read<'a>(
    text: &'a str,
    is_heading: bool,
    budget: &mut Budget,
) -> Result<(Vec<Span<'a>>, Ending, &'a str), String> {
    let mut rest = text.trim_start_matches([' ', '\t']);
    let (mut spans, mut is_bold, mut is_italic) = (Vec::new(), false, false);
    let (ending, rest) = loop {
        let (line, later) = split_line(rest);
        if line.trim().is_empty() {
            break (Ending::Line, later);
        }
        let before = text[..text.len() - rest.len()].chars().next_back();
        let (content, length) = if let Some(&(open, close, is_display)) =
            MATHS.iter().find(|(open, ..)| line.starts_with(open))
        {
            let source = up_to(&if is_display { rest } else { line }[open.len()..], close);
            let source = source.ok_or_else(|| unclosed(open, close))?;
            let formula = Formula::new(source, is_display, budget)?;
            let length = open.len() + source.len() + close.len();
            if is_display {
                break (Ending::Display(formula), &rest[length..]);
            }
            (Content::Maths(formula), length)
        } else if let Some((code, length)) = code(line) {
            (Content::Code(code), length)
        } else if let [b'\\', next, ..] = line.as_bytes()
            && next.is_ascii_punctuation()
        {
            (Content::Text(&line[1..2]), 2)
        } else {
            let stars = &line[..line.len() - line.trim_start_matches('*').len()];
            let (bold, italic) = (stars.len() >= 2, stars.len() % 2 == 1);
            let closes = (is_bold || !bold) && (is_italic || !italic);
            let closes = closes && before.is_some_and(|it| !it.is_whitespace());
            if (1..=3).contains(&stars.len()) && (closes || opens(before, stars, line)) {
                (is_bold, is_italic) = (is_bold ^ bold, is_italic ^ italic);
                rest = &rest[stars.len()..];
                continue;
            }
            let mut others = line.char_indices().skip(stars.len().max(1));
            let special = others.find(|(_, it)| matches!(it, '$' | '\\' | '`' | '*'));
            let length = special.map_or(line.trim_end().len(), |(at, _)| at);
            (Content::Text(&line[..length]), length)
        };
        spans.push(Span { content, is_bold: is_bold || is_heading, is_italic });
        rest = &rest[length..];
    };
    Ok((spans, ending, rest))
}

/// Whether the stars at the start of a line open emphasis. Those of `a*b*c` and `a * b` do not.
fn opens(before: Option<char>, stars: &str, line: &str) -> bool {
    let after = &line[stars.len()..];
    let closes = |(at, _)| after[..at].ends_with(|it: char| !it.is_whitespace());
    !before.is_some_and(|it| it.is_ascii_alphanumeric() || matches!(it, ')' | ']'))
        && after.starts_with(|it: char| !it.is_whitespace())
        && after.match_indices(stars).any(closes)
}

/// What is between the backticks at the start of a line, and its length with them.
fn code(line: &str) -> Option<(&str, usize)> {
    let inside = line.trim_start_matches('`');
    let ticks = Some(&line[..line.len() - inside.len()]).filter(|ticks| !ticks.is_empty())?;
    inside.split_once(ticks).map(|(code, _)| (code, code.len() + 2 * ticks.len()))
}

/// The TeX before `close`. A backslash hides the character after it, as in `\$` and `\\]`.
fn up_to<'a>(text: &'a str, close: &str) -> Option<&'a str> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if let Some(after) = text[at..].strip_prefix(close) {
            // The second sign of `$5 or $6` ends nothing.
            let is_price = text[..at].ends_with(' ') && after.starts_with(char::is_numeric);
            return (!is_price).then(|| &text[..at]);
        }
        if character == '\\' {
            characters.next();
        }
    }
    None
}

fn unclosed(open: &str, close: &str) -> String {
    let remedy = match open {
        "$" => r" on the same line; for a dollar sign write `\$`",
        _ => "",
    };
    format!("the maths that starts with `{open}` needs a closing `{close}`{remedy}")
}
