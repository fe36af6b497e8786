//! How much room a text takes, without its font. Only the planner shapes text, and a frame later.

use glam::Vec2;

/// From one line to the next, in ems.
const LINE_HEIGHT: f32 = 1.3;

/// An estimate of a text's width and height, for a font of this size and lines that wrap at `wrap`.
pub(crate) fn text_size(text: &str, size: f32, wrap: Option<f32>) -> Vec2 {
    let wrap = wrap.unwrap_or(f32::INFINITY);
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
            while used - size * advance(' ') > wrap {
                (used, lines, widest) = (used - wrap, lines + 1.0, wrap);
            }
            widest = widest.max(used.min(wrap));
        }
    }
    Vec2::new(widest, lines * LINE_HEIGHT * size)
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
