//! One hand at the panel: where its ray or fingertip is, and what it presses or carries.

use super::{in_metres, in_points};
use crate::avatar::Pose;
use crate::interact::cursor::Cursor;
use crate::interact::operation::{DEEPEST, LIFTS, NEAR, PRESSES};
use glam::{Vec2, Vec3};

/// Points that a press may wander and still be a click. Pulling a trigger tips the ray by about a
/// degree, and a finger that meets nothing does not go straight in.
const RAY_SLOP: f32 = 14.0;
const FINGER_SLOP: f32 = 22.0;
/// Metres that a fingertip draws back to end a tap, however deep it went.
const RECOIL: f32 = 0.012;
/// Metres that a carried panel moves for each wheel notch that a stick pushes.
const PUSH_PER_NOTCH: f32 = 0.04;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec2,
    /// Whether the fingertip is there, and not only the ray.
    pub near: bool,
}

#[derive(Clone, Default)]
pub(super) struct Contact {
    pub spot: Option<Spot>,
    pub hold: Option<PanelHold>,
    /// The fingertip's height over the panel, and the squeeze and the trigger, in the last frame.
    before: Option<(f32, [bool; 2])>,
}

/// A hand in one frame.
pub(super) struct HandSample {
    pub spot: Option<Spot>,
    /// Whether the fingertip, the squeeze and the trigger have just come down.
    pub pokes: bool,
    pub squeezed: bool,
    pub triggered: bool,
    /// Where the fingertip and the ray are on the panel's plane, even beyond its edge.
    tip: Vec2,
    ray: Option<Vec2>,
    height: f32,
}

impl Contact {
    /// Whether the panel must hold still for it.
    pub fn steadies(&self) -> bool {
        self.hold.is_some() || self.spot.is_some_and(|spot| spot.near)
    }

    pub fn sense(
        &mut self,
        cursor: &Cursor,
        panel: Pose,
        covers: impl Fn(Vec2) -> bool,
    ) -> HandSample {
        let (panel_from_world, ray) = (panel.inverse(), cursor.ray);
        let local = panel_from_world.point(cursor.fingertip.unwrap_or(ray.origin));
        let (tip, height) = (in_points(local), local.z);
        let reach = ray.to_plane(panel.position, panel.forward());
        let reach = reach.filter(|_| ray.direction.dot(panel.forward()) > 0.0);
        let ray = reach.map(|far| in_points(panel_from_world.point(ray.at(far))));

        let now = (height, [cursor.squeeze, cursor.trigger]);
        let (was_at, [had_squeeze, had_trigger]) = self.before.replace(now).unwrap_or(now);
        let pokes = was_at > PRESSES && (-DEEPEST..=PRESSES).contains(&height) && covers(tip);
        let is_near = pokes || (-NEAR..NEAR).contains(&height) && covers(tip);
        self.spot = match (&self.hold, is_near) {
            (Some(PanelHold::Moving(_)), _) => self.spot,
            (_, true) => Some(Spot { at: tip, near: true }),
            (_, false) => ray.filter(|at| covers(*at)).map(|at| Spot { at, near: false }),
        };
        let (squeezed, triggered) =
            (cursor.squeeze && !had_squeeze, cursor.trigger && !had_trigger);
        HandSample { spot: self.spot, pokes, squeezed, triggered, tip, ray, height }
    }
}

#[derive(Clone)]
pub(super) enum PanelHold {
    Pressing(Press),
    Moving(PanelGrip),
}

impl PanelHold {
    /// A controller's squeeze carries the panel from anywhere, and any button does by its handle.
    pub fn begin(
        cursor: &Cursor,
        sample: &HandSample,
        Spot { at, near }: Spot,
        is_on_handle: bool,
        panel: Pose,
    ) -> Option<Self> {
        if sample.squeezed && !cursor.one_button || sample.triggered && is_on_handle {
            let local = in_metres(at);
            let from_hand = cursor.aim.inverse().point(panel.point(local));
            return Some(Self::Moving(PanelGrip { local, from_hand }));
        }
        let deepest = sample.pokes.then_some(sample.height);
        let press = Press { start: at, pointer: at, near, deepest, slack: None };
        ((sample.pokes || sample.triggered) && !is_on_handle).then_some(Self::Pressing(press))
    }
}

#[derive(Clone)]
pub(super) struct Press {
    start: Vec2,
    pointer: Vec2,
    near: bool,
    /// The least height of the fingertip so far, unless a button made the press.
    deepest: Option<f32>,
    /// From the pointer to the hand, once it has become a drag, which so begins with no jump.
    slack: Option<Vec2>,
}

impl Press {
    /// Where the pointer is, until the hand lets go.
    pub fn advance(&mut self, cursor: &Cursor, sample: &HandSample) -> Option<Vec2> {
        let is_down = match &mut self.deepest {
            Some(deepest) => {
                *deepest = deepest.min(sample.height);
                let lifts = if self.slack.is_some() { LIFTS } else { *deepest + RECOIL };
                (-2.0 * DEEPEST..lifts).contains(&sample.height)
            }
            None => cursor.trigger,
        };
        let (hand, slop) =
            if self.near { (Some(sample.tip), FINGER_SLOP) } else { (sample.ray, RAY_SLOP) };
        if let Some(hand) = hand {
            let moved = hand - self.start;
            self.slack =
                self.slack.or((moved.length() > slop).then(|| moved.clamp_length_max(slop)));
            self.pointer = self.slack.map_or(self.start, |slack| hand - slack);
        }
        is_down.then_some(self.pointer)
    }
}

#[derive(Clone)]
pub(super) struct PanelGrip {
    /// The point that is held, in the panel's space and in that of the hand's aim.
    local: Vec3,
    from_hand: Vec3,
}

impl PanelGrip {
    /// That point in the panel's space and in the world, until the hand lets go.
    pub fn advance(&mut self, cursor: &Cursor) -> Option<(Vec3, Vec3)> {
        if cursor.push != 0.0 {
            self.from_hand.z = (self.from_hand.z - cursor.push * PUSH_PER_NOTCH).clamp(-2.0, 0.0);
        }
        (cursor.squeeze || cursor.trigger).then(|| (self.local, cursor.aim.point(self.from_hand)))
    }
}
