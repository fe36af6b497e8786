//! The page's pointer and key events, for the panel and for the scene. Places are canvas pixels.

use super::seat::Seat;
use crate::panel::{self, Action};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, os::OperatingSystem};
use glam::Vec2;
use wasm_bindgen::prelude::*;

/// In the order of their bits in the DOM's `buttons`.
const BUTTONS: [PointerButton; 3] =
    [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];

/// What a finger or a pen has done.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Start,
    Move,
    End,
    Cancel,
}

#[wasm_bindgen]
impl Seat {
    /// Says what kind of device this is, before any event has shown it.
    #[wasm_bindgen(js_name = describeDevice)]
    pub fn describe_device(&mut self, user_agent: &str, has_coarse_pointer: bool) {
        self.desk.context.set_os(OperatingSystem::from_user_agent(user_agent));
        self.desk.expects_touch = has_coarse_pointer;
    }

    /// Each event tells these, as a page does not see keys that change while it lacks the focus.
    pub fn modifiers(&mut self, alt: bool, shift: bool, ctrl: bool, mac_cmd: bool) {
        let modifiers = Modifiers { alt, shift, ctrl, mac_cmd, command: ctrl || mac_cmd };
        if modifiers != self.desk.gestures.modifiers() {
            self.desk.gestures.set_modifiers(modifiers);
            self.desk.input.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    /// The mouse is here, and its `buttons` have changed from one mask to another, or have not.
    pub fn mouse(&mut self, x: f32, y: f32, before: u8, after: u8) {
        let (desk, pixel) = (&mut self.desk, Vec2::new(x, y));
        desk.expects_touch = false;
        // A drag that began in the scene must not hover over the panel's buttons as it passes.
        if !desk.gestures.dragging() {
            desk.input.events.push(Event::PointerMoved(desk.point(pixel)));
        }
        desk.gestures.move_pointer(pixel, &desk.context);
        for (bit, button) in
            BUTTONS.into_iter().enumerate().filter(|(bit, _)| (before ^ after) >> bit & 1 == 1)
        {
            let pressed = after >> bit & 1 == 1;
            match pressed {
                true => self.desk.gestures.press_button(button, &self.desk.context),
                false => self.desk.gestures.release_button(button),
            }
            self.click(pixel, button, pressed);
        }
    }

    /// The mouse has left the canvas.
    #[wasm_bindgen(js_name = mouseLeft)]
    pub fn mouse_left(&mut self) {
        self.desk.gestures.leave_window();
        self.desk.input.events.push(Event::PointerGone);
    }

    /// `is_primary` is for the first finger down, which is the one that the panel follows.
    pub fn touch(&mut self, finger: u32, phase: Phase, x: f32, y: f32, is_primary: bool) {
        let (desk, pixel) = (&mut self.desk, Vec2::new(x, y));
        let phases = [TouchPhase::Start, TouchPhase::Move, TouchPhase::End, TouchPhase::Cancel];
        let (phase, pos) = (phases[phase as usize], desk.point(pixel));
        let in_scene = desk.gestures.touch(finger.into(), phase, pixel, &desk.context);
        if !is_primary || in_scene && phase == TouchPhase::Move {
            return;
        }
        // This one tells egui that there is a touch screen, on which a drag scrolls.
        let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(finger.into()));
        let touch = Event::Touch { device_id, id, phase, pos, force: None };
        desk.input.events.extend([touch, Event::PointerMoved(pos)]);
        match phase {
            TouchPhase::Start => self.click(pixel, PointerButton::Primary, true),
            TouchPhase::Move => {}
            TouchPhase::End | TouchPhase::Cancel => {
                self.click(pixel, PointerButton::Primary, false);
                self.desk.input.events.push(Event::PointerGone);
            }
        }
    }

    /// In CSS pixels, with +y for a wheel that turns away from the person.
    pub fn wheel(&mut self, x: f32, y: f32) {
        let (unit, modifiers) = (MouseWheelUnit::Point, self.desk.gestures.modifiers());
        let (delta, phase) = (egui::vec2(x, y), TouchPhase::Move);
        self.desk.input.events.push(Event::MouseWheel { unit, delta, phase, modifiers });
        // A browser gives about 100 for a notch, where a window gives 60.
        self.desk.gestures.scroll_pixels(0.6 * Vec2::new(x, y));
    }

    /// Two fingers on a trackpad have spread by this fraction.
    pub fn pinch(&mut self, fraction: f32) {
        self.desk.gestures.pinch(fraction);
    }

    /// `code` and `name` are the DOM's `code` and `key`. Says whether the browser should keep out.
    pub fn key(&mut self, code: &str, name: &str, pressed: bool, repeat: bool) -> bool {
        let (desk, physical_key) = (&mut self.desk, panel::key_at(code));
        let (modifiers, key) = (desk.gestures.modifiers(), Key::from_name(name).or(physical_key));
        let has_focus = desk.context.memory(|memory| memory.focused().is_some());
        let is_ours = key.is_some_and(|key| is_ours(key, modifiers, has_focus));
        if pressed && !is_ours {
            desk.gestures.release_key(physical_key);
            return false;
        }
        desk.input.events.extend(key.map(|key| Event::Key {
            key,
            physical_key,
            pressed,
            repeat,
            modifiers,
        }));
        match (pressed, repeat) {
            (false, _) => desk.gestures.release_key(physical_key),
            (true, true) => desk.gestures.repeat_key(physical_key, &desk.context),
            (true, false) => {
                match desk.gestures.press_key(physical_key, name.parse().ok(), &desk.context) {
                    Some(Action::Command(command)) => self.command(command),
                    Some(Action::TogglePanel) => desk.panel.hidden = !desk.panel.hidden,
                    Some(Action::ToggleMeter) => desk.panel.toggle_meter(),
                    _ => {}
                }
            }
        }
        self.lay_out();
        is_ours
    }

    /// Text for the panel's field, which replaces the last `erased` characters.
    pub fn text(&mut self, erased: usize, text: String) {
        let (key, modifiers) = (Key::Backspace, Modifiers::NONE);
        let backspace =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.desk.input.events.extend((0..erased).flat_map(|_| [true, false].map(backspace)));
        self.desk.input.events.push(Event::Text(text));
    }

    /// Copies or cuts what is selected in the panel's field.
    pub fn copy(&mut self, cuts: bool) {
        self.desk.input.events.push(if cuts { Event::Cut } else { Event::Copy });
        self.lay_out();
    }

    /// No release will come for what is held now.
    pub fn blur(&mut self) {
        self.modifiers(false, false, false, false);
        self.desk.gestures.lose_focus();
    }

    /// Says whether the page fills the screen.
    #[wasm_bindgen(js_name = noteFullScreen)]
    pub fn note_full_screen(&mut self, full: bool) {
        self.desk.full_screen = full;
    }
}

impl Seat {
    /// The panel answers at once, as a browser opens a dialog or a keyboard only within the event.
    fn click(&mut self, pixel: Vec2, button: PointerButton, pressed: bool) {
        let (pos, modifiers) = (self.desk.point(pixel), self.desk.gestures.modifiers());
        self.desk.input.events.push(Event::PointerButton { pos, button, pressed, modifiers });
        self.lay_out();
    }
}

/// The browser keeps its own shortcuts, and Shift + Tab leads out of a panel that has no focus.
fn is_ours(key: Key, modifiers: Modifiers, has_focus: bool) -> bool {
    use Key::*;
    let edits = matches!(key, A | ArrowLeft | ArrowRight | Backspace | Delete | Home | End);
    match key {
        F11 | F12 => false,
        Tab => !panel::is_shortcut(modifiers) && (has_focus || !modifiers.shift),
        _ if panel::is_shortcut(modifiers) => edits || matches!(key, Z | Y | O | S | D | E),
        _ => !modifiers.alt || has_focus,
    }
}
