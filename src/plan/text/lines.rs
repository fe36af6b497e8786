//! Breaks text into lines (Unicode's annex 14), and orders each from left to right (annex 9).

use super::shaper::{Font, ShapedGlyph, Shaper};
use std::ops::Range;
use unicode_bidi::{BidiInfo, Level};

/// From one tab stop to the next, in spaces.
const TAB: f32 = 8.0;

/// What a line may end after: a word, or one blank.
struct Segment {
    level: Level,
    is_blank: bool,
    /// In the order of reading.
    glyphs: Vec<ShapedGlyph>,
}

pub(super) fn width_of(glyphs: &[ShapedGlyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.advance).sum()
}

/// Gives the glyphs of a part of a paragraph, which may run from right to left.
pub(super) type Shape<'a> = &'a mut dyn FnMut(Range<usize>, bool) -> Vec<ShapedGlyph>;

/// The glyphs of each line of plain text from left to right, wrapped at `width` ems.
pub(super) fn lines(shaper: &mut Shaper, text: &str, width: f32) -> Vec<Vec<ShapedGlyph>> {
    let of_paragraph = |paragraph: &str| {
        let mut shape = |part: Range<usize>, is_rtl| {
            shaper.shape(&paragraph[part].replace('\t', " "), Font::Regular, is_rtl)
        };
        paragraph_lines(paragraph, &mut shape, width)
    };
    text.replace("\r\n", "\n").split(['\n', '\r']).flat_map(of_paragraph).collect()
}

/// The same for one paragraph, in any fonts.
pub(super) fn paragraph_lines(text: &str, shape: Shape, width: f32) -> Vec<Vec<ShapedGlyph>> {
    wrap(segments(shape, text), width).iter().map(|line| left_to_right(line)).collect()
}

fn segments(shape: Shape, paragraph: &str) -> Vec<Segment> {
    let (bidi, mut levels) = (BidiInfo::new(paragraph, None), Vec::<Level>::new());
    for part in &bidi.paragraphs {
        levels.extend(&bidi.reordered_levels(part, part.range.clone())[part.range.clone()]);
    }
    let (mut segments, mut start, mut x) = (Vec::new(), 0, 0.0);
    for run in levels.chunk_by(Level::eq) {
        let level = run[0];
        for piece in pieces(&paragraph[start..][..run.len()]) {
            let mut glyphs = shape(start..start + piece.len(), level.is_rtl());
            start += piece.len();
            if let ("\t", [space]) = (piece, &mut glyphs[..]) {
                let step = TAB * space.advance;
                space.advance = ((x / step).floor() + 1.0) * step - x;
            }
            x += width_of(&glyphs);
            segments.push(Segment { level, is_blank: piece.trim().is_empty(), glyphs });
        }
    }
    segments
}

/// The words of `text`, and each blank between them.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (end, _) in unicode_linebreak::linebreaks(text) {
        let word = text[start..end].trim_end();
        pieces.extend(Some(word).filter(|word| !word.is_empty()));
        pieces.extend(text[start + word.len()..end].split_inclusive(|_| true));
        start = end;
    }
    pieces
}

/// Fills each line greedily. A word that is wider than a whole line is split between its glyphs.
fn wrap(segments: Vec<Segment>, width: f32) -> Vec<Vec<Segment>> {
    let (mut lines, mut line, mut x) = (Vec::new(), Vec::<Segment>::new(), 0.0);
    let mut end_line = |line: &mut Vec<Segment>| {
        lines.extend((!line.is_empty()).then(|| std::mem::take(line)));
        0.0
    };
    for segment in segments {
        let wanted = width_of(&segment.glyphs);
        if x + wanted <= width || segment.is_blank && x <= width {
            x += wanted;
            line.push(segment);
        } else if wanted > width {
            x = end_line(&mut line);
            for cluster in segment.glyphs.chunk_by(|a, b| a.cluster == b.cluster) {
                if x + width_of(cluster) > width {
                    x = end_line(&mut line);
                }
                x += width_of(cluster);
                line.push(Segment { glyphs: cluster.into(), ..segment });
            }
        } else {
            line.pop_if(|last| last.is_blank);
            x = end_line(&mut line);
            if !segment.is_blank {
                x += wanted;
                line.push(segment);
            }
        }
    }
    if !line.is_empty() || lines.is_empty() {
        lines.push(line);
    }
    lines
}

fn left_to_right(line: &[Segment]) -> Vec<ShapedGlyph> {
    let levels: Vec<_> = line.iter().map(|segment| segment.level).collect();
    let mut glyphs = Vec::new();
    for segment in BidiInfo::reorder_visual(&levels).into_iter().map(|index| &line[index]) {
        match segment.level.is_rtl() {
            true => glyphs.extend(segment.glyphs.iter().rev()),
            false => glyphs.extend(&segment.glyphs),
        }
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use super::super::FontSet;
    use super::*;

    /// Each line as it is seen, with `?` for what is not one Latin letter or a space.
    fn seen(text: &str, width: f32) -> Vec<String> {
        let mut shaper = Shaper::new(FontSet::default());
        let letters: Vec<_> = ('a'..='z').chain([' ']).map(String::from).collect();
        let ids: Vec<_> =
            letters.iter().map(|it| shaper.shape(it, Font::Regular, false)[0].id).collect();
        let letter = |glyph: &ShapedGlyph| {
            ids.iter().position(|&id| id == glyph.id).map_or("?", |at| &letters[at])
        };
        let lines = lines(&mut shaper, text, width);
        lines.iter().map(|line| line.iter().map(letter).collect()).collect()
    }

    #[test]
    fn lines_end_at_newlines_then_between_words_then_inside_them() {
        assert_eq!(seen("a\r\n\nb\rc\n", f32::INFINITY), ["a", "", "b", "c", ""]);
        assert_eq!(seen("on on on", 3.0), ["on on", "on"]);
        assert_eq!(seen("nnnnnnn", 2.0), ["nnn", "nnn", "n"]);
        assert_eq!(seen("no", 0.0), ["n", "o"]);
    }

    #[test]
    fn an_accent_stays_with_its_letter() {
        assert_eq!(seen("q\u{301}q\u{301}", 0.0), ["q?", "q?"]);
    }

    #[test]
    fn right_to_left_text_is_wrapped_first_and_reversed_second() {
        // U+202E forces right to left, up to U+202C. Each shows as a space with no width.
        let shown = |width| seen("ab \u{202e}cd ef\u{202c} gh", width).join("/").replace(' ', "");
        assert_eq!(shown(f32::INFINITY), "abfedcgh");
        assert_eq!(shown(3.0), "abdc/fegh");
    }

    #[test]
    fn a_tab_reaches_the_next_stop() {
        let mut shaper = Shaper::new(FontSet::default());
        let mut width = |text| width_of(&lines(&mut shaper, text, f32::INFINITY)[0]);
        assert!((width("a\t") - TAB * width(" ")).abs() < 1e-5);
    }
}
