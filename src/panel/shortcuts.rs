//! What a press of a key does. The keys that act while held are in `gestures`.

use crate::document::View;
use crate::interact::Command;
use crate::room::Order;
use egui::{Context, Key, Modifiers};

/// Every control at a desk, under its heading, as the panel lists them.
pub(super) const HELP: &[(&str, &[(&str, &str)])] = &[
    (
        "Working",
        &[
            ("Drag", "Grab, or use the tool"),
            ("Shift + drag", "Turn an object"),
            ("Scroll while dragging", "Push or pull"),
            ("Space", "Point, for others to see"),
            ("1 to 6", "Choose a tool"),
            ("Ctrl + Z, Ctrl + Y", "Undo, redo"),
        ],
    ),
    (
        "Editing",
        &[
            ("Click", "Select"),
            ("Shift + click", "Select several"),
            ("Ctrl + A, Esc", "Select all, none"),
            ("T", "Move, turn or scale"),
            ("Ctrl while dragging", "Snap, or do not"),
            ("F", "Go to the selection"),
            ("Ctrl + D", "Duplicate"),
            ("Delete", "Delete the point, or the object"),
        ],
    ),
    (
        "Moving",
        &[
            ("Right-drag, Alt + drag", "Orbit"),
            ("The same with Shift", "Slide the view"),
            ("The same with Ctrl", "Look around"),
            ("Scroll, pinch", "Zoom"),
            ("W A S D, arrows", "Walk"),
            ("Q, E", "Go down, up"),
            ("I J K L", "Look around"),
            ("R, Home", "Return to your seat"),
        ],
    ),
    (
        "Teaching",
        &[
            ("Page Down, Page Up", "Next step, step before"),
            ("Right, left arrow", "The same, in a lesson with steps"),
        ],
    ),
    (
        "By touch",
        &[
            ("One finger", "Grab, or use the tool"),
            ("A second, while holding", "Push or pull"),
            ("Two fingers", "Orbit and zoom"),
            ("Three fingers", "Slide the view"),
        ],
    ),
    (
        "The window",
        &[
            ("Ctrl + N", "New scene"),
            ("Ctrl + O", "Open"),
            ("Ctrl + S", "Save"),
            ("Ctrl + Shift + S", "Save as"),
            ("Ctrl + E", "Export"),
            ("Ctrl + J", "Join a room"),
            ("F1 to F6", "Teaching views"),
            ("P", "Hide people"),
            ("F7", "Performance overlay"),
            ("F8", "Projector window"),
            ("F11, F12", "Full screen, screenshot"),
            ("M", "Next view of the headset"),
            ("H", "Hide the panel"),
            ("Ctrl + plus, minus", "Larger, smaller panel"),
        ],
    ),
];

/// The rows of [`HELP`] whose keys a browser keeps for itself, or that mean nothing in a page.
pub(super) const NOT_IN_A_PAGE: [&str; 5] = ["Ctrl + N", "Ctrl + J", "F8", "F11, F12", "M"];

/// What a key asks of the room or of the window.
pub enum Action {
    Command(Command),
    NextMirror,
    TogglePanel,
    ToggleMeter,
    ToggleProjector,
    ToggleFullScreen,
    LeaveFullScreen,
    Screenshot,
    Close,
    /// Hides the whole program, which only a Mac can.
    Hide,
}

/// The key at the place that has this W3C name, such as `KeyW`. egui does not tell the number pad
/// from the digits, and without Num Lock those keys are arrows, so they are left out.
pub fn key_at(code: &str) -> Option<Key> {
    Key::from_name(code.strip_prefix("Key").unwrap_or(code)).filter(|_| !code.starts_with("Numpad"))
}

/// Whether Ctrl is held, or a Mac's Command.
pub fn is_shortcut(modifiers: Modifiers) -> bool {
    modifiers.ctrl || modifiers.mac_cmd
}

/// Whether a text field or a dialog is open, and so takes the keys.
pub(super) fn panel_has_keyboard(context: &Context) -> bool {
    context.text_edit_focused() || context.memory(|it| it.top_modal_layer().is_some())
}

/// `code` is the key's place on a US keyboard, and `typed` is what it gives on this one.
pub(super) fn action(
    code: Option<Key>,
    typed: Option<char>,
    modifiers: Modifiers,
) -> Option<Action> {
    use Key::*;
    let command = |command| Some(Action::Command(command));
    let letter = typed.and_then(|typed| letter(code, typed));
    let command_alone = modifiers.mac_cmd && !(modifiers.ctrl || modifiers.shift || modifiers.alt);
    if is_shortcut(modifiers) {
        return match letter? {
            'z' if !modifiers.shift => command(Command::Undo),
            'z' | 'y' => command(Command::Redo),
            // Not with Ctrl, which is often held to look around while Q goes down.
            'q' if command_alone => Some(Action::Close),
            'h' if command_alone => Some(Action::Hide),
            _ => None,
        };
    }
    let among = |keys: &[Key]| keys.iter().position(|&other| Some(other) == code);
    if let Some(index) = among(&[Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]) {
        return command(Command::ToolAt(index));
    }
    if let Some(index) = among(&[F1, F2, F3, F4, F5, F6]).filter(|_| !modifiers.alt) {
        return command(Command::ToggleView(*View::ALL.get(index)?));
    }
    match (code, letter) {
        (Some(Home), _) | (_, Some('r')) => command(Command::ResetView),
        (_, Some('p')) => command(Command::TogglePeople),
        (_, Some('m')) => Some(Action::NextMirror),
        (_, Some('h')) => Some(Action::TogglePanel),
        (Some(F7), _) => Some(Action::ToggleMeter),
        (Some(F8), _) => Some(Action::ToggleProjector),
        (Some(F11), _) => Some(Action::ToggleFullScreen),
        (Some(Escape), _) => Some(Action::LeaveFullScreen),
        (Some(F12), _) => Some(Action::Screenshot),
        _ => None,
    }
}

/// The order that a presenter's clicker gives with this key. Some send pages, and some arrows.
pub(super) fn clicker(code: Option<Key>) -> Option<Order> {
    match code? {
        Key::PageDown | Key::ArrowRight => Some(Order::NextStep),
        Key::PageUp | Key::ArrowLeft => Some(Order::PreviousStep),
        _ => None,
    }
}

/// The Latin letter on a key, or on a keyboard that has none, the one that QWERTY has there.
fn letter(code: Option<Key>, typed: char) -> Option<char> {
    let letter = if typed.is_ascii() { typed } else { code?.name().parse().ok()? };
    Some(letter.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_what_the_panel_does() {
        let page = include_str!("../../docs/controls.md");
        for (press, does) in HELP.iter().flat_map(|(_, rows)| *rows) {
            assert!(page.contains(&format!("| {press} | {does} |")), "{press}");
        }
    }

    #[test]
    fn command_q_asks_to_close_on_any_layout_and_ctrl_q_does_not() {
        let (qwerty, french, russian) = ((Key::Q, "q"), (Key::A, "q"), (Key::Q, "й"));
        for (code, text) in [qwerty, french, russian] {
            let press = |keys| action(Some(code), text.chars().next(), keys);
            assert!(matches!(press(Modifiers::MAC_CMD), Some(Action::Close)));
            assert!(press(Modifiers::CTRL).is_none());
            assert!(press(Modifiers::NONE).is_none());
        }
    }

    #[test]
    fn undo_is_the_key_marked_z_on_any_layout() {
        let press = |code, text: &str, keys| action(Some(code), text.chars().next(), keys);
        let (qwerty, german, russian) = ((Key::Z, "z"), (Key::Y, "z"), (Key::Z, "я"));
        for (code, text) in [qwerty, german, russian] {
            for keys in [Modifiers::CTRL, Modifiers::MAC_CMD] {
                assert!(matches!(press(code, text, keys), Some(Action::Command(Command::Undo))));
                let shifted = press(code, &text.to_uppercase(), keys | Modifiers::SHIFT);
                assert!(matches!(shifted, Some(Action::Command(Command::Redo))));
            }
            assert!(press(code, text, Modifiers::NONE).is_none());
        }
    }
}
