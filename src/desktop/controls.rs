//! Gathers the mouse, the trackpad and the held keys between one frame and the next.

use crate::interact::{DeskInput, Pointer};
use glam::{Vec2, Vec3};
use std::collections::HashSet;
use winit::event::{MouseButton, MouseScrollDelta};
use winit::keyboard::{KeyCode, ModifiersState};

/// A trackpad's pixels in one notch of a wheel.
const NOTCH_PIXELS: f32 = 60.0;
/// How fast the keys turn the head, in window heights a second.
const LOOK_SPEED: f32 = 0.8;
/// Clicks beyond this many in one frame are dropped, in case frames have stopped.
const MOST_CLICKS: usize = 64;

#[rustfmt::skip]
const DIGITS_AND_LETTERS: [KeyCode; 36] = {
    use KeyCode::*;
    [
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ]
};

/// What moving the pointer does while a button is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Drag {
    Grab,
    Orbit,
    Pan,
    Look,
}

#[derive(Debug, Default)]
pub(super) struct Controls {
    /// The window, and the pointer from its top left, in pixels.
    size: Vec2,
    position: Option<Vec2>,
    /// Whether the pointer is over the panel or outside the window.
    elsewhere: bool,
    drag: Option<(MouseButton, Drag)>,
    modifiers: ModifiersState,
    held: HashSet<KeyCode>,
    gathered: DeskInput,
}

impl Controls {
    pub fn resize(&mut self, size: Vec2) {
        if size.min_element() > 0.0 {
            self.size = size;
        }
    }

    pub fn set_modifiers(&mut self, modifiers: ModifiersState) {
        self.modifiers = modifiers;
    }

    pub fn modifiers(&self) -> ModifiersState {
        self.modifiers
    }

    /// Whether a drag began in the scene, and so owns the pointer wherever it goes.
    pub fn dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn move_to(&mut self, position: Vec2, over_panel: bool) {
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

    /// The panel may have opened or closed under a pointer that has not moved.
    pub fn look_again(&mut self, covers: impl Fn(Vec2) -> bool) {
        if let Some(position) = self.position {
            self.move_to(position, covers(position));
        }
    }

    pub fn leave_window(&mut self) {
        self.elsewhere = true;
    }

    pub fn press(&mut self, button: MouseButton) {
        if self.elsewhere || self.drag.is_some() {
            return;
        }
        // Alt makes the main button steer the view, for trackpads that cannot drag with another.
        let drag = match button {
            MouseButton::Left if !self.modifiers.alt_key() => Drag::Grab,
            MouseButton::Left | MouseButton::Right if self.modifiers.shift_key() => Drag::Pan,
            MouseButton::Left | MouseButton::Right if self.modifiers.control_key() => Drag::Look,
            MouseButton::Left | MouseButton::Right => Drag::Orbit,
            MouseButton::Middle => Drag::Pan,
            _ => return,
        };
        self.drag = Some((button, drag));
        if drag == Drag::Grab {
            self.record(self.pointer());
        }
    }

    pub fn release(&mut self, button: MouseButton) {
        let at = self.pointer().at;
        if let Some((_, Drag::Grab)) = self.drag.take_if(|(began, _)| *began == button) {
            self.record(Pointer { at, down: false });
        }
    }

    /// Up and down zooms, and sideways, as two fingers can, orbits.
    pub fn scroll(&mut self, delta: MouseScrollDelta) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(by) => Vec2::new(by.x as f32, by.y as f32) / NOTCH_PIXELS,
        };
        if notches.is_finite() && (!self.elsewhere || self.dragging()) {
            self.gathered.scroll += notches.y;
            self.gathered.orbit += self.in_heights(Vec2::X * notches.x * NOTCH_PIXELS);
        }
    }

    /// Two fingers spread by this fraction.
    pub fn spread(&mut self, fraction: f32) {
        self.scroll(MouseScrollDelta::LineDelta(0.0, 8.0 * fraction));
    }

    pub fn set_key(&mut self, key: KeyCode, down: bool) {
        if down {
            self.held.insert(key);
        } else {
            self.held.remove(&key);
        }
    }

    /// No release will arrive for what is held as the window loses focus.
    pub fn let_go(&mut self) {
        self.held.clear();
        self.modifiers = ModifiersState::empty();
        if let Some((button, _)) = self.drag {
            self.release(button);
        }
    }

    /// All that happened in the `seconds` since the last call.
    pub fn take(&mut self, seconds: f32) -> DeskInput {
        use KeyCode::*;
        let mut input = std::mem::take(&mut self.gathered);
        input.aspect = if self.size.y > 0.0 { self.size.x / self.size.y } else { 1.0 };
        input.pointer.push(self.pointer());
        input.walk = Vec3::new(
            self.axis(&[KeyA, ArrowLeft], &[KeyD, ArrowRight]),
            self.axis(&[KeyQ], &[KeyE]),
            self.axis(&[KeyW, ArrowUp], &[KeyS, ArrowDown]),
        );
        let look = Vec2::new(self.axis(&[KeyJ], &[KeyL]), self.axis(&[KeyK], &[KeyI]));
        input.look += look * LOOK_SPEED * seconds;
        input.pointing = self.held.contains(&Space);
        input.turning = self.modifiers.shift_key();
        let named = DIGITS_AND_LETTERS.iter().zip(('0'..='9').chain('a'..='z'));
        input.keys =
            named.filter(|(code, _)| self.held.contains(code)).map(|(_, key)| key).collect();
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

    fn axis(&self, less: &[KeyCode], more: &[KeyCode]) -> f32 {
        let held = |keys: &[KeyCode]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        held(more) - held(less)
    }

    fn in_heights(&self, pixels: Vec2) -> Vec2 {
        Vec2::new(pixels.x, -pixels.y) / self.size.y.max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use MouseButton::{Left, Middle, Right};

    fn centred() -> Controls {
        let mut controls = Controls::default();
        controls.resize(Vec2::new(400.0, 200.0));
        controls.move_to(Vec2::new(200.0, 100.0), false);
        controls
    }

    fn pointer(x: f32, y: f32, down: bool) -> Pointer {
        Pointer { at: Some(Vec2::new(x, y)), down }
    }

    #[test]
    fn held_keys_reach_a_programs_systems() {
        let mut controls = centred();
        for key in [KeyCode::KeyZ, KeyCode::Digit0, KeyCode::Tab] {
            controls.set_key(key, true);
        }
        assert_eq!(controls.take(0.0).keys, ['z', '0'].into_iter().collect());
    }

    #[test]
    fn a_whole_drag_between_two_frames_keeps_both_its_ends() {
        let mut controls = centred();
        controls.press(Left);
        controls.move_to(Vec2::new(300.0, 50.0), true);
        controls.release(Left);
        let over_panel = Pointer::default();
        let expected = [pointer(0.0, 0.0, true), pointer(0.5, 0.5, false), over_panel];
        assert_eq!(controls.take(0.0).pointer, expected);
        assert_eq!(controls.take(0.0).pointer, [over_panel]);
    }

    #[test]
    fn each_way_of_dragging_steers_its_own_part_of_the_view() {
        use ModifiersState as Keys;
        let (orbit, pan, look) = (0, 1, 2);
        for (button, keys, steered) in [
            (Right, Keys::empty(), orbit),
            (Left, Keys::ALT, orbit),
            (Middle, Keys::empty(), pan),
            (Right, Keys::SHIFT, pan),
            (Left, Keys::ALT | Keys::SHIFT, pan),
            (Right, Keys::CONTROL, look),
            (Left, Keys::ALT | Keys::CONTROL, look),
        ] {
            let mut controls = centred();
            controls.set_modifiers(keys);
            controls.press(button);
            controls.move_to(Vec2::new(300.0, 50.0), false);
            let input = controls.take(0.0);
            let mut expected = [Vec2::ZERO; 3];
            expected[steered] = Vec2::new(0.5, 0.25);
            assert_eq!([input.orbit, input.pan, input.look], expected, "{button:?} with {keys:?}");
            assert!(input.pointer.iter().all(|pointer| !pointer.down));
        }
    }

    #[test]
    fn the_panel_keeps_its_clicks_and_its_scrolling() {
        let mut controls = centred();
        controls.move_to(Vec2::new(10.0, 10.0), true);
        controls.press(Left);
        controls.scroll(MouseScrollDelta::LineDelta(0.0, 1.0));
        controls.move_to(Vec2::new(200.0, 100.0), false);
        let input = controls.take(0.0);
        assert_eq!((input.pointer, input.scroll), (vec![pointer(0.0, 0.0, false)], 0.0));
    }

    #[test]
    fn losing_focus_ends_the_drag_and_the_walk() {
        let mut controls = centred();
        controls.press(Left);
        controls.set_key(KeyCode::KeyW, true);
        assert_eq!(controls.take(0.0).walk, Vec3::NEG_Z);
        controls.let_go();
        let input = controls.take(0.0);
        assert!(input.walk == Vec3::ZERO && input.pointer.iter().all(|pointer| !pointer.down));
    }

    #[test]
    fn a_minimised_window_keeps_its_shape() {
        let mut controls = centred();
        controls.resize(Vec2::ZERO);
        let input = controls.take(0.0);
        assert_eq!((input.aspect, input.pointer), (2.0, vec![pointer(0.0, 0.0, false)]));
    }
}
