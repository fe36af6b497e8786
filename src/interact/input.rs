//! What a person does in one frame, whatever the device.

use super::Keys;
use crate::avatar::Pose;
use glam::{Vec2, Vec3};
use std::time::Instant;

/// One frame of input. With a headset, the desk only steers the mirror's free camera.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// Present while a headset session runs.
    pub headset: Option<HeadsetInput>,
    /// Present while there is a window.
    pub desk: Option<DeskInput>,
}

/// A headset and its hands, in tracking space, whose floor is at y = 0.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct HeadsetInput {
    /// Between the eyes. Absent while tracking is lost.
    pub head: Option<Pose>,
    /// Left, then right. A hand is absent while it is untracked or the program lacks focus.
    pub hands: [Option<HandInput>; 2],
    /// Whether tracking space jumped since the last frame.
    pub recentred: bool,
    /// When this frame will be seen, which is the time that the poses are predicted for. A shell
    /// turns it into the lead of [`Client::step_ahead`](crate::client::Client::step_ahead).
    pub shown_at: Option<Instant>,
    /// Whether tracking space is a new session's, so that the person must be put back where they
    /// stood. It counts only with a head.
    pub(crate) new_space: bool,
    /// Whether the "head" is a phone in the hand, which has no body under it.
    pub(crate) handheld: bool,
}

/// A controller or a tracked hand.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct HandInput {
    /// Where things are held: a controller's grip, or between the pinching fingertips.
    pub grip: Pose,
    /// The ray that it points with.
    pub aim: Pose,
    /// The wrist, as [`crate::avatar::Hand::wrist`] has it.
    pub wrist: Pose,
    /// From the thumb to the little finger, 0 to 1.
    pub curls: [f32; 5],
    /// Squeeze or pinch, 0 to 1. It grabs.
    pub squeeze: f32,
    /// The trigger, 0 to 1. It uses the tool.
    pub trigger: f32,
    /// Whether `squeeze` is the only button that it has, and so must also use the tool.
    pub one_button: bool,
    /// The stick or pad, with +y away from the person.
    pub stick: Vec2,
    /// Whether the undo button (A or X) is down.
    pub undo: bool,
    /// Whether the redo button (B or Y) is down.
    pub redo: bool,
    /// Whether the stick is pressed in.
    pub stick_down: bool,
    /// The tip of a tracked index finger, which presses widgets. Without one, the start of `aim` does.
    pub fingertip: Option<Vec3>,
}

/// A mouse or trackpad, and a keyboard.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeskInput {
    /// The window's width over its height.
    pub aspect: f32,
    /// The pointer at each press and release since the last frame, and then as it is now, so
    /// that a slow frame loses no click.
    pub pointer: Vec<Pointer>,
    /// The drag that orbits the view, in window heights, with +y up.
    pub orbit: Vec2,
    /// The drag that slides the view, likewise.
    pub pan: Vec2,
    /// The turn of the head, likewise.
    pub look: Vec2,
    /// Wheel notches away from the person. They zoom, or push what is held.
    pub scroll: f32,
    /// The walking keys held: +x right, +y up, −z forward, each −1 to 1.
    pub walk: Vec3,
    /// Whether the key that shows a pointer to others is held.
    pub pointing: bool,
    /// Whether Shift is held, which makes a drag turn an object instead of moving it.
    pub turning: bool,
    /// The keys that are held, for a program's own systems.
    pub keys: Keys,
    /// The keys that went down since the last frame, so that a slow frame loses no tap.
    pub tapped: Keys,
    /// Whether the pointer is a finger, which takes a handle from further off than a mouse does.
    pub touch: bool,
}

/// The pointer at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pointer {
    /// From (−1, −1) at the bottom left to (1, 1). Absent over the panel or outside the window,
    /// except during a drag.
    pub at: Option<Vec2>,
    /// Whether the main button is down.
    pub down: bool,
}

impl Pointer {
    /// Where it is, and whether the main button is down.
    pub fn new(at: Option<Vec2>, down: bool) -> Self {
        Self { at, down }
    }
}
