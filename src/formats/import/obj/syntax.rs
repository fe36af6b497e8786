//! Splits OBJ and MTL files into statements.

use crate::formats::import::polygon::MOST_CORNERS;
use crate::formats::import::text::{lines, words};

/// The first word and what follows it, if anything does.
pub(super) fn first_word(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (word, rest) = line.split_at(line.iter().position(|byte| matches!(byte, b' ' | b'\t'))?);
    Some((word, rest.trim_ascii_start()))
}

/// What comes before `mark`, or else all of it.
pub(super) fn before<'a>(text: &'a [u8], mark: &[u8]) -> &'a [u8] {
    &text[..text.windows(mark.len()).position(|part| part == mark).unwrap_or(text.len())]
}

/// Moves past the next statement of an OBJ file, and gives its words, less its comment.
pub(super) fn read_statement<'a>(rest: &mut &'a [u8], statement: &mut Vec<&'a [u8]>) {
    statement.clear();
    loop {
        let line = next_line(rest);
        if line.starts_with(b"#") {
            break;
        }
        // In Shift JIS, GBK and Big5, the second byte of a character may be that of a backslash.
        let continued = line.strip_suffix(b"\\").filter(|it| it.last().is_none_or(u8::is_ascii));
        statement.extend(words(continued.unwrap_or(line)).take(MOST_CORNERS + 2));
        if continued.is_none() || statement.len() > MOST_CORNERS + 1 {
            break;
        }
    }
    // 3ds Max calls its materials `Material #25`.
    if !matches!(statement[..], [b"usemtl", ..]) {
        statement.truncate(statement.iter().take_while(|word| !word.starts_with(b"#")).count());
    }
}

fn next_line<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let (line, after) = rest.split_at(lines(rest).next().map_or(0, <[u8]>::len));
    *rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
    line.trim_ascii()
}
