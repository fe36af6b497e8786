//! Lays out markup: breaks its blocks into rows, and then stacks those.

use super::layout::Typesetter;
use super::lines::{paragraph_lines, width_of};
use super::shaper::{Font, ShapedGlyph};
use crate::document::Align;
use crate::document::markup::{BASELINE, CELL, CODE_PADDING, CODE_SCALE, LINE, VALUE_MARKS};
use crate::document::markup::{Block, BlockKind, Content, Formula, Span};
use glam::Vec2;
use std::ops::Range;

/// From a bullet or a number to its item.
const MARKER_GAP: f32 = 0.4;
/// How many more columns the rest of a wrapped line of code is indented by.
const CODE_HANG: usize = 2;
/// That of Inter's own italic, which is little more than a slanted upright.
const SLANT: f32 = 0.166;

enum Piece<'a> {
    Glyph {
        glyph: ShapedGlyph,
        is_italic: bool,
    },
    /// With the scale at which it fits.
    Maths(&'a Formula, f32),
}

impl Piece<'_> {
    fn width(&self) -> f32 {
        match self {
            Self::Glyph { glyph, .. } => glyph.advance,
            Self::Maths(formula, fit) => formula.width * fit,
        }
    }
}

/// One line as it is seen.
struct Row<'a> {
    pieces: Vec<Piece<'a>>,
    /// Where its baseline starts if it is set to the left, from the text's top left corner.
    start: Vec2,
    scale: f32,
    align: Align,
}

impl Row<'_> {
    fn right(&self) -> f32 {
        self.start.x + self.scale * self.pieces.iter().map(Piece::width).sum::<f32>()
    }
}

#[derive(Default)]
struct Column<'a> {
    rows: Vec<Row<'a>>,
    /// The top left corner and the height of each block of code.
    code: Vec<(Vec2, f32)>,
    height: f32,
    widest: f32,
}

impl<'a> Column<'a> {
    fn add(&mut self, pieces: Vec<Piece<'a>>, left: f32, scale: f32, align: Align) -> &Row<'a> {
        let (mut above, mut below) = (BASELINE, LINE - BASELINE);
        for piece in &pieces {
            if let Piece::Maths(formula, fit) = piece {
                let line = formula.line(*fit);
                (above, below) = (above.max(line[0]), below.max(line[1]));
            }
        }
        let row = Row { pieces, start: Vec2::new(left, self.height + scale * above), scale, align };
        (self.height, self.widest) = (row.start.y + scale * below, self.widest.max(row.right()));
        self.rows.push_mut(row)
    }
}

impl Typesetter {
    pub fn set_blocks(&mut self, blocks: &[Block], width: Option<f32>, align: Align) {
        let mut column = Column::default();
        for block @ &Block { ref kind, indent, space_above } in blocks {
            column.height += space_above;
            let room = block.room(width);
            match kind {
                BlockKind::Line { spans, scale, marker } => {
                    let align = if indent > 0.0 { Align::Left } else { align };
                    let mut marker = marker.as_deref();
                    for pieces in self.wrap_spans(spans, room / scale) {
                        let start = column.add(pieces, indent, *scale, align).start;
                        column.rows.extend(marker.take().map(|it| self.marker(it, start)));
                    }
                }
                BlockKind::Code(lines) => self.add_code(lines, indent, room, &mut column),
                BlockKind::Display(formula) => {
                    let pieces = vec![Piece::Maths(formula, formula.fit(room))];
                    column.add(pieces, indent, 1.0, Align::Center);
                }
            }
        }

        let size = Vec2::new(align.box_width(true, column.widest, width), column.height);
        self.layout.size = size;
        let plate = |&(corner, height): &(Vec2, f32)| {
            [corner - size / 2.0, Vec2::new(size.x - corner.x, height)]
        };
        self.layout.code_plates = column.code.iter().map(plate).collect();
        for row in &column.rows {
            let shift = row.align.share() * (size.x - row.right());
            self.set_row(row, row.start + Vec2::X * shift - size / 2.0);
        }
    }

    fn set_row(&mut self, row: &Row, mut pen: Vec2) {
        for piece in &row.pieces {
            match piece {
                Piece::Glyph { glyph, is_italic } => {
                    if let Some(mark) = self.set_glyph(glyph, pen, row.scale).filter(|_| *is_italic)
                    {
                        mark.slant = SLANT;
                        mark.corner.x += SLANT * (pen.y - mark.corner.y);
                    }
                }
                Piece::Maths(formula, fit) => self.set_formula(formula, pen, row.scale * fit),
            }
            pen.x += row.scale * piece.width();
        }
    }

    /// A bullet or a number, for the item whose first baseline starts at `item`.
    fn marker(&mut self, text: &str, item: Vec2) -> Row<'static> {
        let glyphs = self.shaper.shape(text, Font::Regular, false);
        let start = item - Vec2::X * (width_of(&glyphs) + MARKER_GAP);
        Row { pieces: upright(glyphs), start, scale: 1.0, align: Align::Left }
    }

    fn wrap_spans<'a>(&mut self, spans: &'a [Span], room: f32) -> Vec<Vec<Piece<'a>>> {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for span in spans {
            starts.push(text.len());
            text.push_str(&match span.content {
                // A line could otherwise break between a value and its unit.
                Content::Text(words) | Content::Code(words) => words.replace(VALUE_MARKS, ""),
                // Maths breaks from its neighbours as a letter does.
                Content::Maths(_) => "x".into(),
            });
        }
        let text = text.replace(['\t', '\r'], " ");
        let span_at = |at: usize| starts.partition_point(|&start| start <= at) - 1;
        let mut shape = |mut part: Range<usize>, is_rtl| {
            let mut glyphs = Vec::new();
            while !part.is_empty() {
                let index = span_at(part.start);
                let end = starts.get(index + 1).map_or(part.end, |&next| next.min(part.end));
                let shaped = self.shape_span(&spans[index], &text[part.start..end], is_rtl, room);
                let in_text =
                    |it: ShapedGlyph| ShapedGlyph { cluster: part.start + it.cluster, ..it };
                glyphs.extend(shaped.into_iter().map(in_text));
                part.start = end;
            }
            glyphs
        };
        let piece = |glyph: ShapedGlyph| match &spans[span_at(glyph.cluster)] {
            Span { content: Content::Maths(formula), .. } => {
                Piece::Maths(formula, formula.fit(room))
            }
            span => Piece::Glyph { glyph, is_italic: span.is_italic },
        };
        let lines = paragraph_lines(&text, &mut shape, room);
        lines.into_iter().map(|line| line.into_iter().map(piece).collect()).collect()
    }

    /// The glyphs of a part of a span. Maths has one, which only holds its place.
    fn shape_span(&mut self, span: &Span, part: &str, is_rtl: bool, room: f32) -> Vec<ShapedGlyph> {
        let font = match span.content {
            Content::Code(_) => Font::Monospace,
            _ if span.is_bold => Font::Bold,
            _ => Font::Regular,
        };
        let mut glyphs = self.shaper.shape(part, font, is_rtl);
        if let Content::Maths(formula) = &span.content {
            glyphs[0].advance = formula.width.min(room);
        }
        glyphs
    }

    fn add_code(&mut self, lines: &[String], indent: f32, room: f32, column: &mut Column) {
        let (top, room) = (column.height, (room - 2.0 * CODE_PADDING) / CODE_SCALE);
        column.height += CODE_PADDING;
        for line in lines {
            let mut glyphs = self.shaper.shape(line, Font::Monospace, false);
            // What another font supplies keeps to the columns too.
            for glyph in glyphs.iter_mut().filter(|glyph| glyph.advance > 0.0) {
                glyph.advance = CELL * (glyph.advance / CELL).round().max(1.0);
            }
            let margin = line.len() - line.trim_start_matches(' ').len();
            let hang = (CELL * (margin + CODE_HANG) as f32).min(room / 2.0);
            let mut left = 0.0;
            loop {
                let rest = glyphs.split_off(code_break(line, &glyphs, room - left));
                let start = indent + CODE_PADDING + CODE_SCALE * left;
                let right = column.add(upright(glyphs), start, CODE_SCALE, Align::Left).right();
                column.widest = column.widest.max(right + CODE_PADDING);
                (glyphs, left) = (rest, hang);
                if glyphs.is_empty() {
                    break;
                }
            }
        }
        column.height += CODE_PADDING;
        column.code.push((Vec2::new(indent, top), column.height - top));
    }
}

/// How many glyphs of a line of code go in a row: up to a space if it has one, and never none.
fn code_break(line: &str, glyphs: &[ShapedGlyph], room: f32) -> usize {
    let mut x = 0.0;
    let overflows = |glyph: &ShapedGlyph| {
        x += glyph.advance;
        x > room
    };
    let Some(most) = glyphs.iter().position(overflows) else { return glyphs.len() };
    let is_space = |at: usize| line.as_bytes()[glyphs[at].cluster] == b' ';
    let margin = (0..most).take_while(|&at| is_space(at)).count();
    (margin..=most).rfind(|&at| is_space(at)).map_or(most.max(1), |space| space + 1)
}

fn upright<'a>(glyphs: Vec<ShapedGlyph>) -> Vec<Piece<'a>> {
    glyphs.into_iter().map(|glyph| Piece::Glyph { glyph, is_italic: false }).collect()
}
