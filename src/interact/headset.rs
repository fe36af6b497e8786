//! A person in a headset: two hands, sticks, buttons and the panel.

use super::command::{Command, Tool};
use super::cursor::Cursor;
use super::input::{HandInput, HeadsetInput};
use super::interactor::{Interactor, State};
use super::locomotion::{Move, Stick, TeleportArc, floor_pose};
use super::panel_surface::PanelSurface;
use super::tool_state::ToolState;
use crate::avatar::{Hand, Pose, Presence, Proportions, Side};
use crate::scene::{DrawList, Ray, Scene};
use crate::session::Link;
use glam::Vec3;

/// Wheel notches a second that a stick pushes by.
const PUSH_RATE: f32 = 16.0;
/// Metres a second at which the body grows to a head held higher, and shrinks to one held lower.
/// So a jump or a crouch changes little, and a headset that was lifted overhead is forgotten.
const GROWTH_RATE: f32 = 0.1;
const SHRINK_RATE: f32 = 0.004;
/// Someone whose eyes are lower than this is taken to be sitting.
const SHORTEST_STANDING: f32 = 1.35;

#[derive(Default)]
struct Buttons {
    squeeze: bool,
    trigger: bool,
    undo: bool,
    redo: bool,
    stick: Stick,
}

#[derive(Default)]
pub(super) struct HeadsetRig {
    pub world_from_tracking: Pose,
    /// The same, when the hands were last read.
    last_place: Pose,
    /// In tracking space, where it was last seen.
    head: Option<Pose>,
    eye_height: f32,
    hands: [Option<HandInput>; 2],
    buttons: [Buttons; 2],
    pub panel: PanelSurface,
}

impl HeadsetRig {
    pub fn head(&self) -> Pose {
        self.world_from_tracking * self.tracked_head()
    }

    fn tracked_head(&self) -> Pose {
        let standing = Pose { position: Vec3::Y * Proportions::USUAL_EYE_HEIGHT, ..Pose::IDENTITY };
        self.head.unwrap_or(standing)
    }

    /// Puts the person, wherever they are in their play area, on this spot and facing its way.
    pub fn stand_at(&mut self, spot: Pose) {
        self.world_from_tracking =
            floor_pose(spot) * floor_pose(self.head.unwrap_or_default()).inverse();
    }

    /// The same, for a request from the panel, which would otherwise hide what the spot faces.
    pub fn stand_clear_of_panel(&mut self, spot: Pose) {
        match self.panel.head_turned_past() {
            Some(head) => self.world_from_tracking = floor_pose(spot) * floor_pose(head).inverse(),
            None => self.stand_at(spot),
        }
    }

    /// The view to the right of the panel, while the person looks at that.
    pub fn view_past_panel(&self) -> Option<Pose> {
        Some(self.world_from_tracking * self.panel.head_turned_past()?)
    }

    pub fn update(
        &mut self,
        input: &HeadsetInput,
        elapsed: f32,
        interactors: &mut [Interactor; 2],
        tools: &mut ToolState,
        (link, scene): (&mut Link, &Scene),
    ) {
        let stood = self.head.and(input.head).filter(|_| input.new_space).map(|_| self.head());
        self.measure(input.head, elapsed);
        if let Some(spot) = stood {
            self.stand_at(spot);
        }
        let before = std::mem::replace(&mut self.hands, input.hands);
        let left = input.hands[0].filter(|_| interactors[0].is_idle());
        let seen = (self.tracked_head(), left.map(|hand| hand.wrist));
        self.panel.follow(self.world_from_tracking, seen, input.recentred || stood.is_some());
        if input.recentred {
            tools.carries.iter_mut().for_each(|carry| carry.reanchor());
        }
        if std::mem::replace(&mut self.last_place, self.world_from_tracking) != self.last_place {
            // A carried object comes along, but a handle or a stroke would be torn across the room.
            let carries =
                |interactor: &Interactor| matches!(interactor.state, State::Carrying { .. });
            interactors.iter_mut().for_each(|interactor| interactor.pointer.forget_motion());
            for interactor in interactors.iter_mut().filter(|interactor| !carries(interactor)) {
                interactor.finish(tools, link);
            }
        }
        let mut movement = None;
        for side in Side::BOTH {
            let (interactor, buttons) =
                (&mut interactors[side as usize], &mut self.buttons[side as usize]);
            let Some(hand) = input.hands[side as usize] else {
                interactor.lose(tools, link);
                self.panel.lose(side);
                *buttons = Buttons::default();
                continue;
            };
            // Between a controller and a bare hand, the grip jumps by some centimetres.
            if before[side as usize].is_some_and(|before| before.one_button != hand.one_button) {
                interactor.lose(tools, link);
            }
            let (cursor, history_step) =
                buttons.read(side, &hand, self.world_from_tracking, elapsed);
            tools.commands.extend(history_step.filter(|_| tools.toolbar.is_shown()));
            if input.recentred {
                interactor.reanchor(&cursor, tools, link);
            }
            // A teleport's arc may sweep across the panel, and goes on.
            let is_free = if interactor.is_idle() && !matches!(buttons.stick, Stick::Aiming(_)) {
                let could_grab = || cursor.target(scene, false).is_some();
                !self.panel.touch(&cursor, could_grab, &mut interactor.pulse)
            } else {
                self.panel.lose(side);
                true
            };
            match is_free {
                true => interactor.update(&cursor, tools, link, scene),
                false => interactor.use_panel(&cursor, tools),
            }
            let may_move = link.document().settings().interface.locomotion;
            match is_free && interactor.is_idle() && may_move {
                true => movement = buttons.stick.update(hand.stick, cursor.ray).or(movement),
                false => buttons.stick = Stick::Latched,
            }
        }
        if let Some(movement) = movement.or(tools.destination.take().map(Move::To)) {
            self.world_from_tracking =
                movement.apply(self.world_from_tracking, self.head().position);
        }
    }

    fn measure(&mut self, head: Option<Pose>, elapsed: f32) {
        let Some(head) = head else { return };
        let (height, known) = (head.position.y, self.eye_height);
        let upright = height >= SHORTEST_STANDING && head.forward().y.abs() < 0.5;
        self.eye_height = match (self.head.replace(head), upright) {
            (None, true) => height,
            (None, false) => Proportions::USUAL_EYE_HEIGHT,
            (_, true) => {
                known + (height - known).max(-SHRINK_RATE * elapsed).min(GROWTH_RATE * elapsed)
            }
            (_, false) => known,
        };
    }

    pub fn presence(&self, interactors: &[Interactor; 2]) -> Presence {
        let hand = |side: Side| {
            let (hand, interactor) = (self.hands[side as usize]?, &interactors[side as usize]);
            let grip = self.world_from_tracking.point(hand.grip.position);
            let pointing_at = interactor.focus().filter(|point| point.distance(grip) > 0.25);
            Some(Hand {
                wrist: self.world_from_tracking * hand.wrist,
                curls: hand.curls,
                pointing_at,
            })
        };
        Presence { head: self.head(), hands: Side::BOTH.map(hand), eye_height: self.eye_height }
    }

    /// Draws what only the wearer needs: rays, the brush's tip, and the teleport's arc.
    pub fn draw(
        &self,
        interactors: &[Interactor; 2],
        tools: &ToolState,
        scene: &Scene,
        list: &mut DrawList,
    ) {
        const PALE: Vec3 = Vec3::new(0.55, 0.75, 1.0);
        let knobs = scene.knobs();
        for (interactor, buttons) in interactors.iter().zip(&self.buttons) {
            let Some(Cursor { side, grip: Some(grip), ray, .. }) = interactor.cursor else {
                continue;
            };
            if let (Stick::Aiming(arc), _) | (_, &State::Teleporting(arc)) =
                (buttons.stick, &interactor.state)
            {
                draw_arc(arc, PALE, scene, list);
            }
            if let Some((spot, is_near)) = self.panel.spot(side) {
                list.items.push(knobs.ball(spot, 0.0025, Vec3::ONE));
                list.items
                    .extend((!is_near).then(|| knobs.rod([ray.at(0.05), spot], 0.0012, PALE)));
                continue;
            }
            if matches!(tools.tool(), Tool::Ribbon | Tool::Tube) {
                list.items.push(knobs.ball(grip.position, 0.01, tools.ink.linear()));
            }
            let operated = match &interactor.state {
                State::Idle => None,
                State::Operating(operation) => Some(&operation.aim),
                _ => continue,
            };
            let on_widget = operated.or(interactor.aim.as_ref()).map(|aim| (aim.point, aim.near));
            let on_target = interactor.hovered.as_ref().map(|target| (target.point, target.near));
            // A program's objects can be clicked too, so the ray shows which one it is over.
            let over = interactor.pointer.pointer.and_then(|pointer| pointer.over);
            let end = match on_widget.or(on_target) {
                Some((_, true)) => continue,
                Some((point, false)) => point,
                None => over.map_or(ray.at(0.25), |hit| hit.point),
            };
            list.items.push(knobs.rod([ray.at(0.05), end], 0.0012, PALE));
        }
    }
}

fn draw_arc(arc: TeleportArc, color: Vec3, scene: &Scene, list: &mut DrawList) {
    const BEADS: usize = 24;
    let bead = |index| scene.knobs().ball(arc.at(index as f32 / BEADS as f32), 0.012, color);
    list.items.extend((1..BEADS).map(bead));
    list.items.push(scene.knobs().ring(arc.landing() + Vec3::Y * 0.02, Vec3::Y, 0.25, color));
}

impl Buttons {
    /// Gives the cursor, and the undo or redo that has just been asked for.
    fn read(
        &mut self,
        side: Side,
        hand: &HandInput,
        place: Pose,
        elapsed: f32,
    ) -> (Cursor, Option<Command>) {
        // Two thresholds, so that a trembling finger does not let go.
        let down = |was: bool, amount: f32| amount > if was { 0.35 } else { 0.55 };
        self.squeeze = down(self.squeeze, hand.squeeze);
        self.trigger = down(self.trigger, hand.trigger);
        let pressed = |was: &mut bool, is: bool| !std::mem::replace(was, is) && is;
        let undo = pressed(&mut self.undo, hand.undo).then_some(Command::Undo);
        let redo = pressed(&mut self.redo, hand.redo).then_some(Command::Redo);
        let aim = place * hand.aim;
        let cursor = Cursor {
            side,
            grip: Some(place * hand.grip),
            aim,
            ray: Ray { origin: aim.position, direction: aim.forward() },
            squeeze: self.squeeze,
            trigger: self.trigger || hand.one_button && self.squeeze,
            one_button: hand.one_button,
            push: if hand.stick.y.abs() > 0.2 { hand.stick.y * PUSH_RATE * elapsed } else { 0.0 },
            turning: false,
            precise: false,
            fingertip: Some(place.point(hand.fingertip.unwrap_or(hand.aim.position))),
            others: [hand.undo, hand.redo, hand.stick_down],
            stick: hand.stick,
        };
        (cursor, undo.or(redo))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Quat;

    #[test]
    fn the_body_is_sized_by_standing_and_not_by_putting_the_headset_on() {
        let mut rig = HeadsetRig::default();
        let mut stay = |height: f32, pitch: f32, seconds: u32| {
            let head = Pose::new(Vec3::Y * height, Quat::from_rotation_x(pitch));
            (0..10 * seconds).for_each(|_| rig.measure(Some(head), 0.1));
            rig.eye_height
        };
        assert_eq!(stay(0.8, 0.0, 5), Proportions::USUAL_EYE_HEIGHT, "on a table");
        assert!(stay(1.9, 0.0, 1) < 1.71, "lifted overhead");
        assert!((stay(1.48, 0.0, 60) - 1.48).abs() < 1e-4, "worn");
        assert!((stay(1.4, -1.0, 60) - 1.48).abs() < 1e-4, "bending over");
        assert!((stay(1.1, 0.0, 60) - 1.48).abs() < 1e-4, "seated");
    }
}
