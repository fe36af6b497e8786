//! The buttons below the panel. They are not egui's, whose presses take the focus from a field and
//! do not get past a dialog.

use super::in_window;
use crate::interact::PanelEvent;
use crate::panel::style::{ACCENT, DIM, HOVERED, PAPER, RAISED, TEXT};
use egui::{Align2, Context, FontId, LayerId, Order, Painter, Pos2, Rect};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Pin,
    Letter(char),
    Named(egui::Key),
    Shift,
    Symbols,
    Clear,
    Done,
    /// The edge of a card, which only keeps a press from egui.
    Blank,
}

struct Button {
    /// With its share of the gaps, so that no press falls between two.
    place: Rect,
    caption: String,
    key: Key,
    is_lit: bool,
}

#[derive(Default)]
pub(super) struct Keys {
    cards: Vec<Rect>,
    buttons: Vec<Button>,
    pointer: Option<Pos2>,
    pressed: Option<Pos2>,
}

impl Keys {
    pub fn clear(&mut self) {
        self.cards.clear();
        self.buttons.clear();
    }

    pub fn add_card(&mut self, place: Rect) {
        self.cards.push(place);
    }

    pub fn add(&mut self, place: Rect, caption: impl Into<String>, key: Key, is_lit: bool) {
        self.buttons.push(Button { place, caption: caption.into(), key, is_lit });
    }

    /// Gives the key that an event presses.
    pub fn follow(&mut self, event: PanelEvent) -> Option<Key> {
        match event {
            PanelEvent::Move(at) => self.pointer = Some(in_window(at)),
            PanelEvent::Leave => self.pointer = None,
            PanelEvent::Release | PanelEvent::Cancel => self.pressed = None,
            PanelEvent::Scroll(_) => {}
            PanelEvent::Press(at) => {
                let at = *self.pressed.insert(in_window(at));
                let top = self.cards.iter().map(Rect::top).reduce(f32::min)?;
                let button = self.buttons.iter().find(|button| button.place.contains(at));
                return (at.y >= top).then(|| button.map_or(Key::Blank, |button| button.key));
            }
        }
        None
    }

    /// `handle` is the part of a card that moves the panel.
    pub fn paint(&self, context: &Context, handle: Rect) {
        let layer = LayerId::new(Order::Debug, "keys".into());
        let painter = Painter::new(context.clone(), layer, Rect::EVERYTHING);
        let is_at = |at: Option<Pos2>, place: Rect| at.is_some_and(|at| place.contains(at));
        let write = |place: Rect, caption: &str, size, color| {
            let font = FontId::proportional(size);
            painter.text(place.center(), Align2::CENTER_CENTER, caption, font, color);
        };
        self.cards.iter().for_each(|card| _ = painter.rect_filled(*card, 10, PAPER));
        if is_at(self.pointer, handle) {
            painter.rect_filled(handle.shrink(2.0), 6, HOVERED);
        }
        write(handle, "Drag here to move", 14.0, DIM);
        for &Button { place, ref caption, key, is_lit } in &self.buttons {
            let fill = match is_lit || is_at(self.pressed, place) {
                true => ACCENT,
                false if is_at(self.pointer, place) => HOVERED,
                false => RAISED,
            };
            painter.rect_filled(place.shrink(2.0), 6, fill);
            let is_letter = matches!(key, Key::Letter(letter) if letter != ' ');
            write(place, caption, if is_letter { 18.0 } else { 14.0 }, TEXT);
        }
    }
}
