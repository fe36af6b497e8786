//! Turns WebXR's input sources into two hands.

use crate::avatar::{Pose, Side};
use crate::interact::HandInput;
use crate::interact::hand::{Controller, Pinch, combine};
use crate::interact::joints::Joints;
use glam::Vec2;

// Places in the `xr-standard` mapping. The last two are A or X and B or Y wherever there is a stick.
const TRIGGER: usize = 0;
const SQUEEZE: usize = 1;
const PAD_CLICK: usize = 2;
const STICK_CLICK: usize = 3;
const UNDO: usize = 4;
const REDO: usize = 5;

/// How far along its ray a touch of a screen holds and draws, in metres.
const TOUCH_REACH: f32 = 0.3;

/// What sort of thing an input source is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Controller,
    /// A bare hand with a ray and a select action of its own, as on a Quest.
    Hand,
    /// A bare hand that is only joints, as on a Vision Pro.
    Joints,
    /// A ray from the eyes or through a screen, which may exist only while it is pressed.
    Pointer,
}

impl Kind {
    /// From `targetRayMode`, and `profiles` with commas between them.
    pub fn of(mode: &str, profiles: &str, has_joints: bool) -> Self {
        let has = |prefix| profiles.split(',').any(|profile| profile.starts_with(prefix));
        match mode {
            "tracked-pointer" if has("generic-hand-select") => Self::Hand,
            "tracked-pointer" if has("generic-hand") && !has_joints => Self::Hand,
            "tracked-pointer" if has_joints && !has("generic-trigger") => Self::Joints,
            "tracked-pointer" => Self::Controller,
            _ => Self::Pointer,
        }
    }
}

/// One input source in one frame.
pub(super) struct InputSource {
    /// Its place in `inputSources`.
    pub index: usize,
    pub side: Option<Side>,
    pub kind: Kind,
    pub controller: Controller,
    pub joints: Option<Joints>,
}

/// `buttons` and `axes` are empty unless the source has the `xr-standard` mapping.
pub(super) fn controller(
    kind: Kind,
    (aim, grip): (Pose, Option<Pose>),
    selecting: bool,
    (buttons, axes): (&[f32], &[f32]),
) -> Controller {
    let reach = if kind == Kind::Pointer { TOUCH_REACH } else { 0.0 };
    let grip = grip.unwrap_or(Pose { position: aim.position + aim.forward() * reach, ..aim });
    // A Quest gives a bare hand that mapping too, with its menu and swipes where A and B would be.
    if kind != Kind::Controller || buttons.len() <= SQUEEZE {
        return Controller { grip, aim, squeeze: selecting.into(), ..Controller::default() };
    }
    let down = |button: usize| buttons.get(button).is_some_and(|&value| value > 0.5);
    let (stick, has_stick) = match *axes {
        [_, _, x, y, ..] => (Vec2::new(x, -y), true),
        [x, y] if down(PAD_CLICK) => (Vec2::new(x, -y), false),
        _ => (Vec2::ZERO, false),
    };
    Controller {
        grip,
        aim,
        squeeze: buttons[SQUEEZE],
        trigger: Some(buttons[TRIGGER]),
        stick,
        undo: has_stick && down(UNDO),
        redo: has_stick && down(REDO),
        stick_down: down(if has_stick { STICK_CLICK } else { PAD_CLICK }),
    }
}

#[derive(Default)]
pub(super) struct Hands {
    /// This frame's.
    pub sources: Vec<InputSource>,
    /// The index of the source that each hand was last read from.
    pub indices: [Option<usize>; 2],
    pinches: [Pinch; 2],
    /// A pointer as it was in the last frame.
    pointers: [Option<HandInput>; 2],
}

impl Hands {
    /// Uses up this frame's sources.
    pub fn read(&mut self, head: Option<Pose>) -> [Option<HandInput>; 2] {
        // A Vision Pro adds a pointer for each pinch of a hand that is already tracked.
        if self.sources.iter().any(|source| source.joints.is_some()) {
            self.sources.retain(|source| source.kind != Kind::Pointer);
        }
        let mut chosen = [None, None];
        self.sources.sort_by_key(|source| (source.side.is_none(), source.kind as u8));
        for source in self.sources.drain(..) {
            let spare =
                if chosen[Side::Right as usize].is_none() { Side::Right } else { Side::Left };
            chosen[source.side.unwrap_or(spare) as usize].get_or_insert(source);
        }
        Side::BOTH.map(|side| self.hand(side, chosen[side as usize].as_ref(), head))
    }

    fn hand(
        &mut self,
        side: Side,
        source: Option<&InputSource>,
        head: Option<Pose>,
    ) -> Option<HandInput> {
        let at = side as usize;
        self.indices[at] = source.map(|source| source.index);
        let pointer = self.pointers[at].take();
        let Some(InputSource { kind, controller, joints, .. }) = source else {
            self.pinches[at] = Pinch::default();
            // A pointer vanishes as it is released, so the release has to be made up.
            return pointer.map(|pointer| HandInput { squeeze: 0.0, ..pointer });
        };
        let controller = Some(*controller).filter(|_| *kind != Kind::Joints);
        let hand = self.pinches[at].steady(combine(side, controller, joints.as_ref(), head)?);
        self.pointers[at] = (*kind == Kind::Pointer).then_some(hand);
        Some(hand)
    }
}
