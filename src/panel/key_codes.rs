//! egui's names for keys and buttons, as a program's systems know them.

use crate::interact::KeyCode;
use egui::{Key, PointerButton};

pub(super) fn key_code(key: Key) -> Option<KeyCode> {
    Some(match key {
        Key::Space => KeyCode::Space,
        Key::Enter => KeyCode::Enter,
        Key::Escape => KeyCode::Escape,
        Key::Tab => KeyCode::Tab,
        Key::Backspace => KeyCode::Backspace,
        Key::Delete => KeyCode::Delete,
        Key::Insert => KeyCode::Insert,
        Key::Home => KeyCode::Home,
        Key::End => KeyCode::End,
        Key::PageUp => KeyCode::PageUp,
        Key::PageDown => KeyCode::PageDown,
        Key::ArrowLeft => KeyCode::Left,
        Key::ArrowRight => KeyCode::Right,
        Key::ArrowUp => KeyCode::Up,
        Key::ArrowDown => KeyCode::Down,
        // egui's symbols for these two are not the typed ones.
        Key::Minus => KeyCode::Char('-'),
        Key::Quote => KeyCode::Char('\''),
        _ => match key.symbol_or_name().parse() {
            Ok(symbol) => KeyCode::Char(symbol),
            Err(_) => KeyCode::F(key.name().strip_prefix('F')?.parse().ok()?),
        },
    })
}

pub(super) fn button_code(button: PointerButton) -> Option<KeyCode> {
    match button {
        PointerButton::Secondary => Some(KeyCode::MouseRight),
        PointerButton::Middle => Some(KeyCode::MouseMiddle),
        _ => None,
    }
}

#[test]
fn each_key_that_types_a_character_is_named_by_it() {
    let places = "KeyA Digit1 Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon \
                  Quote Comma Period Slash";
    let codes = places.split(' ').map(|place| super::key_at(place).and_then(key_code));
    for (code, typed) in codes.zip("A1`-=[]\\;',./".chars()) {
        assert_eq!(code, Some(KeyCode::Char(typed)));
    }
}
