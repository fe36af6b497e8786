//! How much room a text takes, without its font. Only the planner shapes text, and a frame later.

use crate::document::markup::{
    self, BlockKind, CELL, CODE_PADDING, CODE_SCALE, Content, LINE, Span,
};
use glam::Vec2;

/// From one line to the next, in ems.
const LINE_HEIGHT: f32 = 1.3;

/// An estimate of a text's width and height, for a font of this size and lines that wrap at `wrap`.
pub(crate) fn text_size(text: &str, size: f32, wrap: Option<f32>) -> Vec2 {
    // A spawned label is shown even if its width is not a valid one.
    let wrap = wrap.filter(|wrap| *wrap > 0.0).unwrap_or(f32::INFINITY);
    let (mut widest, mut lines) = (0.0_f32, 0.0);
    for paragraph in text.lines() {
        let mut used = 0.0;
        lines += 1.0;
        for word in paragraph.split_inclusive(' ') {
            let width = |text: &str| size * text.chars().map(advance).sum::<f32>();
            if used > 0.0 && used + width(word.trim_end()) > wrap {
                (used, lines) = (0.0, lines + 1.0);
            }
            used += width(word);
            // A long word breaks anywhere, as do scripts with no spaces.
            let excess = used - size * advance(' ') - wrap;
            if excess > 0.0 {
                let breaks = (excess / wrap).ceil();
                (used, lines, widest) = (used - breaks * wrap, lines + breaks, wrap);
            }
            widest = widest.max(used.min(wrap));
        }
    }
    Vec2::new(widest, lines * LINE_HEIGHT * size)
}

/// The same for markup, in ems, unless it has a mistake.
pub(super) fn markup_size(text: &str, wrap: Option<f32>) -> Option<Vec2> {
    let mut whole = Vec2::ZERO;
    for block in markup::parse(text).ok()? {
        let room = block.room(wrap);
        let size = match &block.kind {
            BlockKind::Line { spans, scale, .. } => *scale * line_size(spans, room / scale),
            BlockKind::Code(lines) => {
                let room = (room - 2.0 * CODE_PADDING).max(CELL) / CODE_SCALE;
                let widths = lines.iter().map(|line| CELL * line.chars().count() as f32);
                let rows: f32 = widths.clone().map(|width| (width / room).ceil().max(1.0)).sum();
                let size = Vec2::new(widths.fold(0.0, f32::max).min(room), LINE * rows);
                CODE_SCALE * size + 2.0 * CODE_PADDING
            }
            BlockKind::Display(formula) => {
                let fit = formula.fit(room);
                Vec2::new(formula.width * fit, formula.line(fit).iter().sum())
            }
        };
        whole = Vec2::new(whole.x.max(block.indent + size.x), whole.y + block.space_above + size.y);
    }
    Some(whole)
}

/// Code and maths are counted as words of the same width.
fn line_size(spans: &[Span], room: f32) -> Vec2 {
    let word = |width: f32| "n".repeat((width.min(room) / advance('n')).round() as usize);
    let (mut text, mut tallest) = (String::new(), LINE);
    for span in spans {
        match &span.content {
            Content::Text(words) => text.push_str(&words.replace(markup::VALUE_MARKS, "")),
            Content::Code(code) => text.push_str(&word(CELL * code.chars().count() as f32)),
            Content::Maths(formula) => {
                text.push_str(&word(formula.width));
                tallest = tallest.max(formula.line(formula.fit(room)).iter().sum());
            }
        }
    }
    let size = text_size(&text, 1.0, Some(room));
    Vec2::new(size.x, LINE * (size.y / LINE_HEIGHT - 1.0).max(0.0) + tallest)
}

/// In ems, for a sans-serif font.
fn advance(letter: char) -> f32 {
    match letter {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '!' | '\'' => 0.28,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' => 0.86,
        '\u{2e80}'.. => 1.0,
        _ if letter.is_uppercase() => 0.67,
        _ => 0.57,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_word_breaks_however_narrow_its_lines_are() {
        // Ten letters take 5.7 ems.
        assert_eq!(text_size("nnnnnnnnnn", 1.0, Some(2.0)), Vec2::new(2.0, 3.0 * LINE_HEIGHT));
        // Subtracting this width from the word's leaves the same `f32`.
        let narrowest = text_size(&"m".repeat(2000), 100.0, Some(0.001));
        assert!(narrowest.x == 0.001 && narrowest.y.is_finite());
        assert_eq!(text_size("word", 1.0, Some(0.0)), text_size("word", 1.0, None));
    }
}
