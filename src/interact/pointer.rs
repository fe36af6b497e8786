//! A hand or a mouse as a program sees it: in room space, and the same for every device.

use super::{cursor::Cursor, keys::ButtonState};
use crate::avatar::Side;
use crate::scene::{EntityHit, Ray};
use glam::{Quat, Vec2, Vec3};
use std::collections::VecDeque;

/// Seconds. A velocity is taken over this long, which steadies it and still catches a throw.
const VELOCITY_WINDOW: f64 = 0.06;

/// A controller, a bare hand, a mouse or a finger on a screen, in room space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pointer3d {
    /// Which hand. A mouse or a finger is the right.
    pub side: Side,
    /// What it points along.
    pub ray: Ray,
    /// Where it works: the point that it holds, or else a hand's grip. A mouse's tip lies on what
    /// it is over, and stays at that depth while its button is down.
    pub tip: Vec3,
    /// Of a hand's grip, or of the view. −Z is forward.
    pub orientation: Quat,
    /// Of its tip, in metres a second.
    pub velocity: Vec3,
    /// The object, label or widget that its tip touches, or else the nearest along its ray.
    pub over: Option<EntityHit>,
    /// The trigger, a pinch, the main mouse button or a finger. A press that a widget or the panel
    /// takes does not show here.
    pub trigger: ButtonState,
    /// The grip button, or a pinch.
    pub squeeze: ButtonState,
    /// A or X.
    pub primary: ButtonState,
    /// B or Y.
    pub secondary: ButtonState,
    /// The stick, pressed in.
    pub stick_button: ButtonState,
    /// The stick or pad, with +y away from the person.
    pub stick: Vec2,
}

impl Pointer3d {
    fn buttons(&mut self) -> [&mut ButtonState; 5] {
        let Self { trigger, squeeze, primary, secondary, stick_button, .. } = self;
        [trigger, squeeze, primary, secondary, stick_button]
    }
}

/// Follows one cursor from frame to frame.
#[derive(Debug, Default)]
pub(super) struct PointerTracker {
    /// One that is lost stays to the end of the frame, so that its releases are heard.
    pub pointer: Option<Pointer3d>,
    is_lost: bool,
    /// The latest tips, with their times.
    trail: VecDeque<(f64, Vec3)>,
    was_holding: bool,
    /// Of a mouse's tip, along its view, while its button is down.
    depth: Option<f32>,
    /// Whether the trigger went down on a widget or the panel, and is still down.
    trigger_is_taken: bool,
}

/// What is known of a cursor at one moment, beyond its own pose.
pub(super) struct Sample {
    pub time: f64,
    pub over: Option<EntityHit>,
    /// The point that it drags or carries.
    pub held: Option<Vec3>,
    /// How far in front of a desk's eye the tip is, over nothing.
    pub free_depth: f32,
    pub on_widget: bool,
}

impl PointerTracker {
    pub fn begin_frame(&mut self) {
        if std::mem::take(&mut self.is_lost) {
            self.pointer = None;
        }
        let buttons = self.pointer.iter_mut().flat_map(Pointer3d::buttons);
        buttons.for_each(ButtonState::begin_frame);
    }

    pub fn lose(&mut self) {
        self.pointer.iter_mut().flat_map(Pointer3d::buttons).for_each(|button| button.note(false));
        (self.is_lost, self.depth) = (true, None);
        self.forget_motion();
    }

    /// The next tip does not continue the last, as after a teleport.
    pub fn forget_motion(&mut self) {
        self.trail.clear();
    }

    /// Gives the tip and its velocity.
    pub fn follow(&mut self, cursor: &Cursor, sample: &Sample) -> (Vec3, Vec3) {
        let tip = self.tip(cursor, sample);
        let velocity = self.velocity(sample.time, tip);
        self.trigger_is_taken = cursor.trigger && (self.trigger_is_taken || sample.on_widget);
        let none = ButtonState::default();
        let mut now = Pointer3d {
            side: cursor.side,
            ray: cursor.ray,
            tip,
            orientation: cursor.grip.unwrap_or(cursor.aim).orientation,
            velocity,
            over: sample.over,
            trigger: none,
            squeeze: none,
            primary: none,
            secondary: none,
            stick_button: none,
            stick: cursor.stick,
        };
        if let Some(mut before) = self.pointer {
            // A mouse is sampled again after a release, but a program wants to know where that was.
            if before.trigger.released && !cursor.trigger {
                now = before;
            }
            now.buttons()
                .into_iter()
                .zip(before.buttons())
                .for_each(|(now, before)| *now = *before);
        }
        let squeeze = cursor.squeeze && !(cursor.one_button && self.trigger_is_taken);
        let down =
            [cursor.trigger && !self.trigger_is_taken, squeeze].into_iter().chain(cursor.others);
        now.buttons().into_iter().zip(down).for_each(|(button, down)| button.note(down));
        (self.pointer, self.is_lost) = (Some(now), false);
        (tip, velocity)
    }

    fn tip(&mut self, cursor: &Cursor, sample: &Sample) -> Vec3 {
        if std::mem::replace(&mut self.was_holding, sample.held.is_some()) != self.was_holding {
            self.forget_motion();
        }
        if let Some(grip) = cursor.grip {
            return sample.held.unwrap_or(grip.position);
        }
        let slant = cursor.ray.direction.dot(cursor.aim.forward());
        if cursor.trigger && self.depth.is_none() {
            self.forget_motion();
        }
        let depth = self.depth.or(sample.over.map(|hit| hit.distance * slant));
        let depth = depth.unwrap_or(sample.free_depth);
        self.depth = cursor.trigger.then_some(depth);
        sample.held.unwrap_or(cursor.ray.at(depth / slant))
    }

    fn velocity(&mut self, time: f64, tip: Vec3) -> Vec3 {
        self.trail.pop_back_if(|(latest, _)| *latest >= time);
        self.trail.push_back((time, tip));
        while self.trail.get(1).is_some_and(|(second, _)| *second <= time - VELOCITY_WINDOW) {
            self.trail.pop_front();
        }
        let (since, from) = self.trail[0];
        if since < time { (tip - from) / (time - since) as f32 } else { Vec3::ZERO }
    }
}
