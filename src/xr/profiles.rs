//! Which part of which controller does what.

use crate::avatar::Side;
use openxr::InstanceExtensions;

/// Something that a hand can do or feel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Grip,
    Aim,
    Squeeze,
    /// Bound in its place where `squeeze/value` is a touch sensor, which holding alone would press.
    SqueezeForce,
    Trigger,
    Stick,
    /// Bound where the stick is a pad, which a resting thumb would otherwise steer.
    PadClick,
    StickClick,
    Undo,
    Redo,
    Vibrate,
}

pub(super) struct Profile {
    pub path: &'static str,
    pub offered: fn(&InstanceExtensions) -> bool,
    /// The parts that both hands have, in groups.
    both: &'static [&'static [Part]],
    /// The parts of the left hand alone, and of the right.
    each: [&'static [Part]; 2],
}

type Part = (Role, &'static str);

impl Profile {
    /// The full path of each part of one hand.
    pub fn bindings(&self, side: Side) -> impl Iterator<Item = (Role, String)> {
        let parts = self.both.iter().copied().flatten().chain(self.each[side as usize]);
        parts.map(move |(role, part)| (*role, format!("{}/{part}", hand_path(side))))
    }
}

pub(super) fn hand_path(side: Side) -> &'static str {
    [openxr::USER_HAND_LEFT, openxr::USER_HAND_RIGHT][side as usize]
}

const HELD: &[Part] = &[
    (Role::Grip, "input/grip/pose"),
    (Role::Aim, "input/aim/pose"),
    (Role::Vibrate, "output/haptic"),
];
const TRIGGER: Part = (Role::Trigger, "input/trigger/value");
const THUMBSTICK: &[Part] =
    &[(Role::Stick, "input/thumbstick"), (Role::StickClick, "input/thumbstick/click")];
const SQUEEZE_VALUE: Part = (Role::Squeeze, "input/squeeze/value");
const SQUEEZE_FORCE: Part = (Role::SqueezeForce, "input/squeeze/force");
const SQUEEZE_CLICK: Part = (Role::Squeeze, "input/squeeze/click");
const A_AND_B: &[Part] = &[(Role::Undo, "input/a/click"), (Role::Redo, "input/b/click")];
const MENUS: [&[Part]; 2] =
    [&[(Role::Undo, "input/menu/click")], &[(Role::Redo, "input/menu/click")]];

pub(super) const PROFILES: &[Profile] = &[
    Profile {
        path: "/interaction_profiles/khr/simple_controller",
        offered: |_| true,
        both: &[HELD, &[(Role::Squeeze, "input/select/click")]],
        each: MENUS,
    },
    Profile {
        path: "/interaction_profiles/oculus/touch_controller",
        offered: |_| true,
        both: &[HELD, &[SQUEEZE_VALUE, TRIGGER], THUMBSTICK],
        each: [&[(Role::Undo, "input/x/click"), (Role::Redo, "input/y/click")], A_AND_B],
    },
    Profile {
        path: "/interaction_profiles/valve/index_controller",
        offered: |_| true,
        both: &[HELD, &[SQUEEZE_FORCE, TRIGGER], THUMBSTICK, A_AND_B],
        each: [&[], &[]],
    },
    Profile {
        path: "/interaction_profiles/htc/vive_controller",
        offered: |_| true,
        both: &[
            HELD,
            &[SQUEEZE_CLICK, TRIGGER],
            &[(Role::Stick, "input/trackpad"), (Role::PadClick, "input/trackpad/click")],
        ],
        each: MENUS,
    },
    Profile {
        path: "/interaction_profiles/microsoft/motion_controller",
        offered: |_| true,
        both: &[HELD, &[SQUEEZE_CLICK, TRIGGER], THUMBSTICK],
        each: MENUS,
    },
    Profile {
        path: "/interaction_profiles/khr/generic_controller",
        offered: |extensions| extensions.khr_generic_controller.is_some(),
        both: &[
            HELD,
            &[SQUEEZE_VALUE, TRIGGER],
            THUMBSTICK,
            &[(Role::Undo, "input/primary/click"), (Role::Redo, "input/secondary/click")],
        ],
        each: [&[], &[]],
    },
    Profile {
        path: "/interaction_profiles/ext/hand_interaction_ext",
        offered: |extensions| extensions.ext_hand_interaction.is_some(),
        both: &[&[
            (Role::Grip, "input/grip/pose"),
            (Role::Aim, "input/aim/pose"),
            (Role::Squeeze, "input/pinch_ext/value"),
        ]],
        each: [&[], &[]],
    },
];
