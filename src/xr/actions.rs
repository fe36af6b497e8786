//! Reading controllers and tracked hands, and making them vibrate.

use super::emulation::Emulation;
use super::profiles::{PROFILES, Role, hand_path};
use super::space::Tracking;
use super::tracker::Tracker;
use super::{Error, System};
use crate::avatar::{Pose, Side};
use crate::interact::HandInput;
use crate::interact::hand::{self, Controller, Pinch};
use glam::Vec2;
use openxr::{Action, ActionSet, Binding, Haptic, Instance, Path, Posef};
use openxr::{Session, Space, Time, Vector2f, Vulkan};

/// Full force takes a whole fist's strength, and resting fingers give about a tenth of it. At this
/// gain a grab begins at 0.275 and ends at 0.175.
const FORCE_GAIN: f32 = 2.0;

struct Actions {
    set: ActionSet,
    grip: Action<Posef>,
    aim: Action<Posef>,
    squeeze: Action<f32>,
    squeeze_force: Action<f32>,
    trigger: Action<f32>,
    stick: Action<Vector2f>,
    pad_click: Action<bool>,
    stick_click: Action<bool>,
    undo: Action<bool>,
    redo: Action<bool>,
    vibrate: Action<Haptic>,
}

impl Actions {
    fn new(instance: &Instance, hands: &[Path]) -> Result<Self, Error> {
        let set = instance.create_action_set("hands", "Hands", 0)?;
        Ok(Self {
            grip: set.create_action("grip", "Hold", hands)?,
            aim: set.create_action("aim", "Point", hands)?,
            squeeze: set.create_action("squeeze", "Grab", hands)?,
            squeeze_force: set.create_action("squeeze_force", "Grab by force", hands)?,
            trigger: set.create_action("trigger", "Use the tool", hands)?,
            stick: set.create_action("stick", "Teleport and turn", hands)?,
            pad_click: set.create_action("pad_click", "Press the pad", hands)?,
            stick_click: set.create_action("stick_click", "Press the stick", hands)?,
            undo: set.create_action("undo", "Undo", hands)?,
            redo: set.create_action("redo", "Redo", hands)?,
            vibrate: set.create_action("vibrate", "Buzz", hands)?,
            set,
        })
    }

    fn suggest(&self, instance: &Instance) -> Result<(), Error> {
        for profile in PROFILES.iter().filter(|profile| (profile.offered)(instance.exts())) {
            let bindings = (Side::BOTH.into_iter().flat_map(|side| profile.bindings(side)))
                .map(|(role, path)| Ok(self.bind(role, instance.string_to_path(&path)?)))
                .collect::<Result<Vec<_>, Error>>()?;
            let path = instance.string_to_path(profile.path)?;
            // A runtime that does not know one kind of controller may still serve the others.
            if let Err(code) = instance.suggest_interaction_profile_bindings(path, &bindings) {
                log::warn!("the runtime refused the bindings for {}: {code}", profile.path);
            }
        }
        Ok(())
    }

    fn bind(&self, role: Role, path: Path) -> Binding<'_> {
        match role {
            Role::Grip => Binding::new(&self.grip, path),
            Role::Aim => Binding::new(&self.aim, path),
            Role::Squeeze => Binding::new(&self.squeeze, path),
            Role::SqueezeForce => Binding::new(&self.squeeze_force, path),
            Role::Trigger => Binding::new(&self.trigger, path),
            Role::Stick => Binding::new(&self.stick, path),
            Role::PadClick => Binding::new(&self.pad_click, path),
            Role::StickClick => Binding::new(&self.stick_click, path),
            Role::Undo => Binding::new(&self.undo, path),
            Role::Redo => Binding::new(&self.redo, path),
            Role::Vibrate => Binding::new(&self.vibrate, path),
        }
    }
}

struct HandBinding {
    path: Path,
    grip: Space,
    aim: Space,
    fingers: Option<Tracker>,
    emulation: Emulation,
    pinch: Pinch,
}

/// Both hands of a session.
pub(super) struct Hands {
    sources: [HandBinding; 2],
    actions: Actions,
    session: Session<Vulkan>,
}

impl Hands {
    pub fn attach(system: &System, session: &Session<Vulkan>) -> Result<Self, Error> {
        let instance = &system.instance;
        let [left, right] = Side::BOTH.map(|side| instance.string_to_path(hand_path(side)));
        let paths = [left?, right?];
        let actions = Actions::new(instance, &paths)?;
        actions.suggest(instance)?;
        session.attach_action_sets(&[&actions.set])?;
        let source = |path, hand| -> Result<HandBinding, Error> {
            Ok(HandBinding {
                path,
                grip: actions.grip.create_space(session, path, Posef::IDENTITY)?,
                aim: actions.aim.create_space(session, path, Posef::IDENTITY)?,
                fingers: system.tracks_hands().then(|| Tracker::new(session, hand)).flatten(),
                emulation: Emulation::default(),
                pinch: Pinch::default(),
            })
        };
        let sources =
            [source(paths[0], openxr::Hand::LEFT)?, source(paths[1], openxr::Hand::RIGHT)?];
        Ok(Self { sources, actions, session: session.clone() })
    }

    /// Takes this frame's buttons from the runtime.
    pub fn sync(&self) -> Result<(), Error> {
        Ok(self.session.sync_actions(&[(&self.actions.set).into()])?)
    }

    pub fn read(
        &mut self,
        side: Side,
        tracking: &Tracking,
        head: Option<Pose>,
        time: Time,
    ) -> Result<Option<HandInput>, Error> {
        let source = &self.sources[side as usize];
        let (joints, fingers) = match &source.fingers {
            Some(fingers) => fingers.locate(&tracking.space, time)?.unzip(),
            None => (None, None),
        };
        let controller = self.controller(source, tracking, time)?;
        let source = &mut self.sources[side as usize];
        let controller = source.emulation.strip(controller, fingers);
        let hand = hand::combine(side, controller, joints.as_ref(), head);
        Ok(hand.map(|hand| source.pinch.steady(hand)))
    }

    /// None once its actions are inactive, since those report no release.
    fn controller(
        &self,
        source: &HandBinding,
        tracking: &Tracking,
        time: Time,
    ) -> Result<Option<Controller>, Error> {
        let (actions, session, hand) = (&self.actions, &self.session, source.path);
        let squeeze = actions.squeeze.state(session, hand)?;
        let force = actions.squeeze_force.state(session, hand)?;
        if !(squeeze.is_active || force.is_active) || !actions.grip.is_active(session, hand)? {
            return Ok(None);
        }
        let Some(grip) = tracking.locate(&source.grip, time)? else { return Ok(None) };
        let trigger = actions.trigger.state(session, hand)?;
        let stick = actions.stick.state(session, hand)?.current_state;
        let pad_click = actions.pad_click.state(session, hand)?;
        let thumb_rests = pad_click.is_active && !pad_click.current_state;
        Ok(Some(Controller {
            grip,
            aim: tracking.locate(&source.aim, time)?.unwrap_or(grip),
            squeeze: squeeze.current_state.max(FORCE_GAIN * force.current_state),
            trigger: trigger.is_active.then_some(trigger.current_state),
            stick: if thumb_rests { Vec2::ZERO } else { Vec2::new(stick.x, stick.y) },
            undo: actions.undo.state(session, hand)?.current_state,
            redo: actions.redo.state(session, hand)?.current_state,
            stick_down: actions.stick_click.state(session, hand)?.current_state
                || pad_click.current_state,
        }))
    }

    pub fn vibrate(&self, side: Side, strength: f32, seconds: f32) -> Result<(), Error> {
        let vibration = openxr::HapticVibration::new()
            .amplitude(strength.clamp(0.0, 1.0))
            .frequency(openxr::FREQUENCY_UNSPECIFIED)
            .duration(openxr::Duration::from_nanos((seconds * 1e9) as i64));
        let hand = self.sources[side as usize].path;
        Ok(self.actions.vibrate.apply_feedback(&self.session, hand, &vibration)?)
    }
}
