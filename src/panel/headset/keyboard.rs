//! The keyboard that appears below the panel while a field takes text.

use super::keys::{Key, Keys};
use egui::Key::{ArrowLeft, ArrowRight, Backspace, Enter};
use egui::{Event, Modifiers, Pos2, Rect, vec2};

/// A row's width in keys, and its height in points.
const COLUMNS: f32 = 11.0;
const ROW: f32 = 40.0;
const MARGIN: f32 = 4.0;

const DIGITS: &str = "1234567890-";
/// By whether Symbols and Shift are on.
const LETTERS: [[[&str; 3]; 2]; 2] = [
    [["qwertyuiop", "asdfghjkl", "zxcvbnm,._"], ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM,._"]],
    [["+*/^()=<>%", "[]{}\\$#:;", "!?'\"@&|~`."], ["áàâäãåæçéè", "êëíîïñóôö", "õøœßúùûü°."]],
];

#[derive(Default)]
pub(super) struct Keyboard {
    shift: bool,
    symbols: bool,
}

impl Keyboard {
    /// Lays it out from its top left corner.
    pub fn lay_out(&self, corner: Pos2, width: f32, keys: &mut Keys) {
        let letters =
            |row: &'static str| row.chars().map(|it| (it.to_string(), Key::Letter(it), 1.0));
        let named = |caption: &str, key, columns: f32| (caption.to_owned(), key, columns);
        let [top, middle, bottom] = LETTERS[usize::from(self.symbols)][usize::from(self.shift)];
        let rows: [Vec<_>; _] = [
            letters(DIGITS).collect(),
            letters(top).chain([named("Del", Key::Named(Backspace), 1.0)]).collect(),
            letters(middle).chain([named("Enter", Key::Named(Enter), 2.0)]).collect(),
            [named("Shift", Key::Shift, 1.0)].into_iter().chain(letters(bottom)).collect(),
            vec![
                named("Symbols", Key::Symbols, 2.0),
                named("Clear", Key::Clear, 1.5),
                named("Space", Key::Letter(' '), 3.5),
                named("Left", Key::Named(ArrowLeft), 1.25),
                named("Right", Key::Named(ArrowRight), 1.25),
                named("Done", Key::Done, 1.5),
            ],
        ];
        let size = vec2(width, rows.len() as f32 * ROW + 2.0 * MARGIN);
        keys.add_card(Rect::from_min_size(corner, size));
        let column = (width - 2.0 * MARGIN) / COLUMNS;
        for (number, row) in rows.into_iter().enumerate() {
            let mut next = corner + vec2(MARGIN, MARGIN + number as f32 * ROW);
            for (caption, key, columns) in row {
                let place = Rect::from_min_size(next, vec2(columns * column, ROW));
                let is_lit = key == Key::Shift && self.shift || key == Key::Symbols && self.symbols;
                keys.add(place, caption, key, is_lit);
                next = place.right_top();
            }
        }
    }

    /// Shift lasts for one letter.
    pub fn press(&mut self, key: Key, events: &mut Vec<Event>) {
        let mut tap = |key, modifiers| {
            let event =
                |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            events.extend([true, false].map(event));
        };
        match key {
            Key::Named(key) => tap(key, Modifiers::NONE),
            Key::Clear => {
                tap(egui::Key::A, Modifiers::COMMAND);
                tap(Backspace, Modifiers::NONE);
            }
            Key::Letter(letter) => {
                events.push(Event::Text(letter.into()));
                self.shift = false;
            }
            Key::Shift => self.shift = !self.shift,
            Key::Symbols => self.symbols = !self.symbols,
            Key::Pin | Key::Done | Key::Blank => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_every_character_of_a_formula_a_label_or_a_link() {
        let all = LETTERS.as_flattened().as_flattened().concat() + DIGITS;
        assert_eq!(('!'..='~').filter(|it| !all.contains(*it)).collect::<String>(), "");
        for rows in LETTERS.as_flattened() {
            assert_eq!(rows.map(|row| row.chars().count()), [10, 9, 10]);
        }
    }
}
