//! Gathers the mouse, the trackpad, fingers and the held keys between one frame and the next.

use super::key_codes::{button_code, key_code};
use super::shortcuts::{self, Action};
use super::touches::{Step, Touches};
use crate::interact::{DeskInput, KeyCode, Keys, Overview, Pointer, Touch};
use egui::{Context, Key, Modifiers, PointerButton, TouchPhase};
use glam::{Vec2, Vec3};
use std::collections::HashSet;

/// A trackpad's pixels in one notch of a wheel.
const NOTCH_PIXELS: f32 = 60.0;
/// Notches for a spread by a factor of e, which keeps what is under two fingers under them.
const PINCH_NOTCHES: f32 = 8.0;
/// How fast the keys turn the head, in window heights a second.
const LOOK_SPEED: f32 = 0.8;
/// Clicks beyond this many in one frame are dropped, in case frames have stopped.
const MOST_CLICKS: usize = 64;

/// What moving the pointer does while a button is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Drag {
    Grab,
    Orbit,
    Pan,
    Look,
}

/// Turns the events that the panel does not take into a [`DeskInput`] for each frame.
#[derive(Debug, Default)]
pub struct Gestures {
    /// The window, and the pointer from its top left, in pixels.
    size: Vec2,
    position: Option<Vec2>,
    /// Whether the pointer is over the panel or outside the window.
    elsewhere: bool,
    drag: Option<(PointerButton, Drag)>,
    modifiers: Modifiers,
    held: HashSet<Key>,
    /// The right and the middle one, while they are down.
    mouse_buttons: Keys,
    touches: Touches,
    /// Whether a finger was used since the mouse last was.
    is_touch: bool,
    /// Whether this person moves a lesson from step to step.
    presents: bool,
    gathered: DeskInput,
}

impl Gestures {
    pub fn resize(&mut self, size: Vec2) {
        if size.min_element() > 0.0 {
            self.size = size;
        }
    }

    pub fn set_modifiers(&mut self, modifiers: Modifiers) {
        self.modifiers = modifiers;
    }

    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// Whether a drag began in the scene, and so owns the pointer wherever it goes.
    pub fn dragging(&self) -> bool {
        self.drag.is_some() || !self.touches.is_idle()
    }

    /// Whether this person is using their fingers, and not a mouse.
    pub fn is_touch(&self) -> bool {
        self.is_touch
    }

    /// Learns whether the pointer holds something, and whether there are steps to go through.
    pub fn follow(&mut self, overview: &Overview) {
        self.touches.holding = overview.touch == Touch::Busy;
        self.presents = overview.presents();
    }

    /// Notes a finger, and says whether it is the scene's. One that lands on the panel is not.
    pub fn touch(&mut self, finger: u64, phase: TouchPhase, at: Vec2, context: &Context) -> bool {
        self.is_touch = true;
        if phase == TouchPhase::Start && (self.dragging() || !panel_covers(context, at)) {
            self.touches.land(finger, at);
        }
        let is_ours = self.touches.has(finger);
        match phase {
            TouchPhase::Start => {}
            TouchPhase::Move => self.touches.slide(finger, at, self.size.min_element()),
            TouchPhase::End | TouchPhase::Cancel => {
                self.touches.lift(finger, phase == TouchPhase::End)
            }
        }
        self.take_touches();
        is_ours
    }

    fn take_touches(&mut self) {
        for step in std::mem::take(&mut self.touches.steps) {
            match step {
                Step::Press(at) => {
                    self.move_to(at, false);
                    self.press(PointerButton::Primary);
                }
                Step::Move(to) => self.move_to(to, false),
                Step::Release => {
                    self.release_button(PointerButton::Primary);
                    // A finger does not hover.
                    self.leave_window();
                }
                Step::Orbit(by) => self.gathered.orbit += self.in_heights(by),
                Step::Pan(by) => self.gathered.pan += self.in_heights(by),
                Step::Spread(factor) => self.gathered.scroll += PINCH_NOTCHES * factor.ln(),
            }
        }
    }

    /// `position` is in pixels from the top left.
    pub fn move_pointer(&mut self, position: Vec2, context: &Context) {
        self.is_touch = false;
        self.move_to(position, panel_covers(context, position));
    }

    fn move_to(&mut self, position: Vec2, over_panel: bool) {
        let moved = self.in_heights(position - self.position.unwrap_or(position));
        let outside = position.min_element() < 0.0 || position.cmpge(self.size).any();
        (self.position, self.elsewhere) = (Some(position), over_panel || outside);
        match self.drag {
            Some((_, Drag::Orbit)) => self.gathered.orbit += moved,
            Some((_, Drag::Pan)) => self.gathered.pan += moved,
            Some((_, Drag::Look)) => self.gathered.look += moved,
            Some((_, Drag::Grab)) | None => {}
        }
    }

    pub fn leave_window(&mut self) {
        self.elsewhere = true;
    }

    pub fn press_button(&mut self, button: PointerButton, context: &Context) {
        // The panel may have opened or closed under a pointer that has not moved.
        self.position.into_iter().for_each(|position| self.move_pointer(position, context));
        self.press(button);
    }

    fn press(&mut self, button: PointerButton) {
        if let Some(key) = button_code(button).filter(|_| !self.elsewhere) {
            self.mouse_buttons.set(key, true);
            self.gathered.tapped.set(key, true);
        }
        if self.elsewhere || self.drag.is_some() {
            return;
        }
        // Alt makes the main button steer the view, for trackpads that cannot drag with another.
        let drag = match button {
            PointerButton::Primary if !self.modifiers.alt => Drag::Grab,
            PointerButton::Primary | PointerButton::Secondary if self.modifiers.shift => Drag::Pan,
            PointerButton::Primary | PointerButton::Secondary if self.modifiers.ctrl => Drag::Look,
            PointerButton::Primary | PointerButton::Secondary => Drag::Orbit,
            PointerButton::Middle => Drag::Pan,
            _ => return,
        };
        self.drag = Some((button, drag));
        if drag == Drag::Grab {
            self.record(self.pointer());
        }
    }

    pub fn release_button(&mut self, button: PointerButton) {
        button_code(button).into_iter().for_each(|key| self.mouse_buttons.set(key, false));
        let at = self.pointer().at;
        if let Some((_, Drag::Grab)) = self.drag.take_if(|(began, _)| *began == button) {
            self.record(Pointer { at, down: false });
        }
    }

    /// A trackpad's scroll, in pixels.
    pub fn scroll_pixels(&mut self, pixels: Vec2) {
        self.scroll(pixels / NOTCH_PIXELS);
    }

    /// Up and down zooms, and sideways, as two fingers can, orbits.
    pub fn scroll(&mut self, notches: Vec2) {
        if notches.is_finite() && (!self.elsewhere || self.dragging()) {
            self.gathered.scroll += notches.y;
            self.gathered.orbit += self.in_heights(Vec2::X * notches.x * NOTCH_PIXELS);
        }
    }

    /// Two fingers spread by this fraction.
    pub fn pinch(&mut self, fraction: f32) {
        self.scroll(Vec2::Y * PINCH_NOTCHES * fraction);
    }

    /// Notes a key that has gone down, and says what it asks for. `code` is its place on a US
    /// keyboard, and `typed` is what it gives on this one. A key's repeats are not presses.
    pub fn press_key(
        &mut self,
        code: Option<Key>,
        typed: Option<char>,
        context: &Context,
    ) -> Option<Action> {
        let action = shortcuts::action(code, typed, self.modifiers);
        if shortcuts::panel_has_keyboard(context) {
            // These two stand in for a Mac's menu, which works during typing too.
            return action.filter(|action| matches!(action, Action::Close | Action::Hide));
        }
        if let Some(order) = shortcuts::clicker(code).filter(|_| self.presents) {
            return Some(Action::Command(order.into()));
        }
        self.repeat_key(code, context);
        if let Some(key) = code.filter(|key| self.held.contains(key)).and_then(key_code) {
            self.gathered.tapped.set(key, true);
        }
        action
    }

    /// Notes a key that is still down.
    pub fn repeat_key(&mut self, code: Option<Key>, context: &Context) {
        // The S of a shortcut is not a step backwards.
        if shortcuts::is_shortcut(self.modifiers) {
            self.release_key(code);
        } else if !shortcuts::panel_has_keyboard(context) {
            self.held.extend(code.filter(|_| !self.presents || shortcuts::clicker(code).is_none()));
        }
    }

    pub fn release_key(&mut self, code: Option<Key>) {
        self.held.retain(|held| Some(*held) != code);
    }

    /// No release will arrive for what is held as the window loses focus.
    pub fn lose_focus(&mut self) {
        self.touches.cancel();
        self.take_touches();
        self.held.clear();
        (self.modifiers, self.mouse_buttons) = (Modifiers::NONE, Keys::default());
        if let Some((button, _)) = self.drag {
            self.release_button(button);
        }
    }

    /// All that happened in the `seconds` since the last call.
    pub fn take(&mut self, seconds: f32) -> DeskInput {
        use Key::*;
        self.touches.advance(seconds);
        self.take_touches();
        let mut input = std::mem::take(&mut self.gathered);
        input.touch = self.is_touch;
        input.aspect = if self.size.y > 0.0 { self.size.x / self.size.y } else { 1.0 };
        input.pointer.push(self.pointer());
        input.walk = Vec3::new(
            self.axis(&[A, ArrowLeft], &[D, ArrowRight]),
            self.axis(&[Q], &[E]),
            self.axis(&[W, ArrowUp], &[S, ArrowDown]),
        );
        let look = Vec2::new(self.axis(&[J], &[L]), self.axis(&[K], &[I]));
        input.look += look * LOOK_SPEED * seconds;
        input.pointing = self.held.contains(&Space);
        input.turning = self.modifiers.shift;
        input.keys = self.mouse_buttons;
        self.held.iter().filter_map(|key| key_code(*key)).for_each(|key| input.keys.set(key, true));
        let Modifiers { shift, ctrl, alt, .. } = self.modifiers;
        for (key, down) in [(KeyCode::Shift, shift), (KeyCode::Ctrl, ctrl), (KeyCode::Alt, alt)] {
            input.keys.set(key, down);
        }
        input
    }

    fn pointer(&self) -> Pointer {
        let down = matches!(self.drag, Some((_, Drag::Grab)));
        let shown = self.position.filter(|_| (down || !self.elsewhere) && self.size.y > 0.0);
        Pointer { at: shown.map(|at| (2.0 * at / self.size - 1.0) * Vec2::new(1.0, -1.0)), down }
    }

    fn record(&mut self, pointer: Pointer) {
        if self.gathered.pointer.len() < 2 * MOST_CLICKS {
            self.gathered.pointer.push(pointer);
        }
    }

    fn axis(&self, less: &[Key], more: &[Key]) -> f32 {
        let held = |keys: &[Key]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        held(more) - held(less)
    }

    fn in_heights(&self, pixels: Vec2) -> Vec2 {
        Vec2::new(pixels.x, -pixels.y) / self.size.y.max(1.0)
    }
}

/// Asked of the last layout, since a click may follow a move before there is another.
fn panel_covers(context: &Context, pixel: Vec2) -> bool {
    let point = egui::pos2(pixel.x, pixel.y) / context.pixels_per_point();
    context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background)
}

#[cfg(test)]
mod tests {
    use super::*;
    use PointerButton::{Middle, Primary, Secondary};

    fn centred() -> Gestures {
        let mut gestures = Gestures::default();
        gestures.resize(Vec2::new(400.0, 200.0));
        gestures.move_to(Vec2::new(200.0, 100.0), false);
        gestures
    }

    fn pointer(x: f32, y: f32, down: bool) -> Pointer {
        Pointer { at: Some(Vec2::new(x, y)), down }
    }

    #[test]
    fn held_keys_reach_a_programs_systems() {
        let mut gestures = centred();
        for key in [Key::Z, Key::Num0, Key::Minus, Key::Quote, Key::F9, Key::ArrowUp, Key::Tab] {
            gestures.press_key(Some(key), None, &Context::default());
        }
        gestures.press(Secondary);
        gestures.release_key(Some(Key::Tab));
        let mut expected: super::Keys = ['z', '0', '-', '\''].into_iter().collect();
        for key in [KeyCode::F(9), KeyCode::Up, KeyCode::MouseRight] {
            expected.set(key, true);
        }
        let input = gestures.take(0.0);
        assert_eq!(input.keys, expected);
        expected.set(KeyCode::Tab, true);
        assert_eq!((input.tapped, gestures.take(0.0).tapped), (expected, Default::default()));
    }

    #[test]
    fn a_whole_drag_between_two_frames_keeps_both_its_ends() {
        let mut gestures = centred();
        gestures.press(Primary);
        gestures.move_to(Vec2::new(300.0, 50.0), true);
        gestures.release_button(Primary);
        let over_panel = Pointer::default();
        let expected = [pointer(0.0, 0.0, true), pointer(0.5, 0.5, false), over_panel];
        assert_eq!(gestures.take(0.0).pointer, expected);
        assert_eq!(gestures.take(0.0).pointer, [over_panel]);
    }

    #[test]
    fn each_way_of_dragging_steers_its_own_part_of_the_view() {
        use Modifiers as Keys;
        let (orbit, pan, look) = (0, 1, 2);
        for (button, keys, steered) in [
            (Secondary, Keys::NONE, orbit),
            (Primary, Keys::ALT, orbit),
            (Middle, Keys::NONE, pan),
            (Secondary, Keys::SHIFT, pan),
            (Primary, Keys::ALT | Keys::SHIFT, pan),
            (Secondary, Keys::CTRL, look),
            (Primary, Keys::ALT | Keys::CTRL, look),
        ] {
            let mut gestures = centred();
            gestures.set_modifiers(keys);
            gestures.press(button);
            gestures.move_to(Vec2::new(300.0, 50.0), false);
            let input = gestures.take(0.0);
            let mut expected = [Vec2::ZERO; 3];
            expected[steered] = Vec2::new(0.5, 0.25);
            assert_eq!([input.orbit, input.pan, input.look], expected, "{button:?} with {keys:?}");
            assert!(input.pointer.iter().all(|pointer| !pointer.down));
        }
    }

    #[test]
    fn the_panel_keeps_its_clicks_and_its_scrolling() {
        let mut gestures = centred();
        gestures.move_to(Vec2::new(10.0, 10.0), true);
        gestures.press(Primary);
        gestures.scroll(Vec2::Y);
        gestures.move_to(Vec2::new(200.0, 100.0), false);
        let input = gestures.take(0.0);
        assert_eq!((input.pointer, input.scroll), (vec![pointer(0.0, 0.0, false)], 0.0));
    }

    #[test]
    fn losing_focus_ends_the_drag_and_the_walk() {
        let mut gestures = centred();
        gestures.press(Primary);
        gestures.press_key(Some(Key::W), None, &Context::default());
        assert_eq!(gestures.take(0.0).walk, Vec3::NEG_Z);
        gestures.lose_focus();
        let input = gestures.take(0.0);
        assert!(input.walk == Vec3::ZERO && input.pointer.iter().all(|pointer| !pointer.down));
    }

    #[test]
    fn a_minimised_window_keeps_its_shape() {
        let mut gestures = centred();
        gestures.resize(Vec2::ZERO);
        let input = gestures.take(0.0);
        assert_eq!((input.aspect, input.pointer), (2.0, vec![pointer(0.0, 0.0, false)]));
    }
}
