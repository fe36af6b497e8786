//! A poll's face: its question, and for each option a button that is also a bar of the chart.

use super::face::{ACCENT, Action, CAPTION, Face, GAP, IDLE, ROW, Slab};
use crate::document::Color;
use crate::document::widget::{CAPTION_SIZE, Poll};
use crate::scene::text_size::text_size;
use glam::Vec2;

/// The width of a poll that stands in no panel, in metres.
pub(super) const LONE_WIDTH: f32 = 0.8;
const QUESTION_SIZE: f32 = 1.25 * CAPTION_SIZE;
const LINE: f32 = 1.35 * QUESTION_SIZE;
/// At each end of a row: for the mark on this person's answer, and for the count.
const END: f32 = 0.07;

/// The place of the option that this person has chosen.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) struct Answered(pub usize);

pub(super) fn face(poll: &Poll, width: f32, color: Option<Color>, own: Option<Answered>) -> Face {
    let (lines, pitch) = (wrap(&poll.question, width - 4.0 * GAP), ROW + GAP);
    let heading = LINE * lines.len() as f32 + 3.0 * GAP;
    let mut face = Face::sized(width, heading + pitch * poll.options.len() as f32 + CAPTION);
    let top = face.size.y / 2.0;
    for (row, line) in lines.iter().enumerate() {
        face.caption(line, Vec2::Y * (top - GAP - LINE * (row as f32 + 0.5)), width, QUESTION_SIZE);
    }
    let votes = |place: usize| u64::from(poll.votes.get(place).copied().unwrap_or(0));
    let total: u64 = (0..poll.options.len()).map(votes).sum();
    for (place, option) in poll.options.iter().enumerate() {
        let center = Vec2::Y * (top - heading - pitch * place as f32 - ROW / 2.0);
        let half = Vec2::new(width / 2.0 - GAP, ROW / 2.0);
        face.slabs.push((Slab::key(center, half), IDLE));
        if !poll.closed {
            face.parts.push((Slab::key(center, half), Action::Answer(place as u8)));
        }
        let end = Vec2::X * (half.x - END / 2.0);
        if votes(place) > 0 {
            let length = half.x * votes(place) as f32 / total as f32;
            let bar = Slab::key(center + Vec2::X * (length - half.x), half.with_x(length));
            face.slabs.push((Slab { layer: 0.7, ..bar }, color.unwrap_or(ACCENT)));
            face.caption(&votes(place).to_string(), center + end, END, CAPTION_SIZE);
        }
        if own == Some(Answered(place)) {
            face.slabs.push((Slab::pill(center - end, Vec2::splat(0.011), 1.4), Color::WHITE));
        }
        face.caption(option, center, 2.0 * (half.x - END), CAPTION_SIZE);
    }
    let count = if total == 1 { "1 answer".into() } else { format!("{total} answers") };
    let foot = if poll.closed { format!("{count} · closed") } else { count };
    face.caption(&foot, Vec2::Y * (CAPTION / 2.0 - top), width, 0.8 * CAPTION_SIZE);
    face
}

/// Breaks at spaces. A longer word is left to shrink.
fn wrap(question: &str, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in question.split_whitespace() {
        let joined = lines.last().map(|line| format!("{line} {word}"));
        match joined.filter(|line| text_size(line, QUESTION_SIZE, None).x <= width) {
            Some(line) => _ = lines.last_mut().map(|last| *last = line),
            None => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_counts_that_a_file_can_give_add_up() {
        let (options, votes) = (vec!["yes".into(), "no".into()], vec![u32::MAX; 2]);
        let face = face(&Poll { options, votes, ..Poll::default() }, LONE_WIDTH, None, None);
        assert_eq!(&*face.captions.last().unwrap().text, "8589934590 answers");
    }
}
