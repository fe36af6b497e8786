//! What a press of a key does. The keys that act while held are in `controls`.

use crate::document::View;
use crate::interact::{Command, Tool};
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

/// Every control at a desk, as the panel lists them.
pub(super) const HELP: &[(&str, &str)] = &[
    ("Drag", "Grab, or use the tool"),
    ("Shift + drag", "Turn an object"),
    ("Right drag, Alt + drag", "Orbit"),
    ("… with Shift, or middle drag", "Slide the view"),
    ("… with Ctrl, or I J K L", "Look around"),
    ("Wheel, pinch", "Zoom, or push what is held"),
    ("W A S D, arrows", "Walk"),
    ("Q, E", "Go down, up"),
    ("R, Home", "Return to your seat"),
    ("Space", "Point, for others to see"),
    ("1 to 5", "Grab, ribbon, tube, erase, go"),
    ("F1 to F6", "Wireframe, normals, frames, polygon, uv, rest"),
    ("Ctrl + Z, Ctrl + Y", "Undo, redo"),
    ("M", "Change the headset's mirror"),
    ("H", "Hide the panel"),
    ("F11, F12", "Full screen, screenshot"),
];

pub(super) enum Action {
    Command(Command),
    NextMirror,
    TogglePanel,
    ToggleFullScreen,
    LeaveFullScreen,
    Screenshot,
}

/// Whether Ctrl is held, or a Mac's Command.
pub(super) fn is_shortcut(modifiers: ModifiersState) -> bool {
    modifiers.control_key() || modifiers.super_key()
}

pub(super) fn action(event: &KeyEvent, modifiers: ModifiersState) -> Option<Action> {
    let PhysicalKey::Code(code) = event.physical_key else { return None };
    for_key(code, &event.logical_key, modifiers)
}

fn for_key(code: KeyCode, key: &Key, modifiers: ModifiersState) -> Option<Action> {
    use KeyCode::*;
    let command = |command| Some(Action::Command(command));
    let letter = letter(code, key);
    if is_shortcut(modifiers) {
        return match letter? {
            'z' if !modifiers.shift_key() => command(Command::Undo),
            'z' | 'y' => command(Command::Redo),
            _ => None,
        };
    }
    let among = |keys: &[KeyCode]| keys.iter().position(|&other| other == code);
    if let Some(index) = among(&[Digit1, Digit2, Digit3, Digit4, Digit5]) {
        return command(Command::Tool(*Tool::ALL.get(index)?));
    }
    if let Some(index) = among(&[F1, F2, F3, F4, F5, F6]).filter(|_| !modifiers.alt_key()) {
        return command(Command::ToggleView(*View::ALL.get(index)?));
    }
    match (code, letter) {
        (Home, _) | (_, Some('r')) => command(Command::ResetView),
        (_, Some('m')) => Some(Action::NextMirror),
        (_, Some('h')) => Some(Action::TogglePanel),
        (F11, _) => Some(Action::ToggleFullScreen),
        (Escape, _) => Some(Action::LeaveFullScreen),
        (F12, _) => Some(Action::Screenshot),
        _ => None,
    }
}

/// The Latin letter on a key, or on a keyboard that has none, the one that QWERTY has there.
fn letter(code: KeyCode, key: &Key) -> Option<char> {
    let Key::Character(text) = key else { return None };
    match (text.chars().next()?, code) {
        (typed, _) if typed.is_ascii() => Some(typed.to_ascii_lowercase()),
        (_, KeyCode::KeyH) => Some('h'),
        (_, KeyCode::KeyM) => Some('m'),
        (_, KeyCode::KeyR) => Some('r'),
        (_, KeyCode::KeyY) => Some('y'),
        (_, KeyCode::KeyZ) => Some('z'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_is_the_key_marked_z_on_any_layout() {
        let press = |code, text: &str, keys| for_key(code, &Key::Character(text.into()), keys);
        let (qwerty, german, russian) =
            ((KeyCode::KeyZ, "z"), (KeyCode::KeyY, "z"), (KeyCode::KeyZ, "я"));
        for (code, text) in [qwerty, german, russian] {
            for keys in [ModifiersState::CONTROL, ModifiersState::SUPER] {
                assert!(matches!(press(code, text, keys), Some(Action::Command(Command::Undo))));
                let shifted = press(code, &text.to_uppercase(), keys | ModifiersState::SHIFT);
                assert!(matches!(shifted, Some(Action::Command(Command::Redo))));
            }
            assert!(press(code, text, ModifiersState::empty()).is_none());
        }
    }
}
