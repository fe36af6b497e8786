//! What a hand or pointer can be doing: how each begins, goes on and ends.

use super::Interactor;
use crate::document::{Edit, Id};
use crate::geometry::Track;
use crate::interact::cursor::{Cursor, Grabbable, Target};
use crate::interact::stroke::{Stroke, under_eraser};
use crate::interact::{Pulse, Tool, locomotion::TeleportArc, tool_state::ToolState};
use crate::interact::{attachment::Attachment, carry::Carry, drag::Drag, operation::Operation};
use crate::scene::{Grip, Scene};
use crate::session::Link;
use glam::Vec3;

#[derive(Debug, Default)]
pub(in crate::interact) enum State {
    #[default]
    Idle,
    Dragging {
        drag: Drag,
        grip: Grip,
        attachment: Attachment,
    },
    Carrying {
        id: Id,
        attachment: Attachment,
    },
    Drawing(Stroke),
    Erasing(Option<Vec3>),
    Pointing(Vec3),
    Teleporting(TeleportArc),
    Operating(Operation),
}

impl Interactor {
    pub(super) fn grab(
        &mut self,
        attachment: Attachment,
        target: Target,
        tools: &mut ToolState,
        link: &mut Link,
    ) {
        self.pulse = Some(Pulse::GRAB);
        self.state = match target.what {
            Grabbable::Grip(grip) => {
                tools.selected = Some(grip.id);
                let drag = Drag::begin(link, grip.id, grip.handle.param.clone());
                State::Dragging { drag, grip, attachment }
            }
            Grabbable::Object(id) => {
                tools.selected = Some(id);
                if !tools.carries.iter().any(|carry| carry.id() == id) {
                    tools.carries.push(Carry::begin(link, id));
                }
                State::Carrying { id, attachment }
            }
        };
    }

    pub(super) fn use_tool(&mut self, cursor: &Cursor, tools: &mut ToolState, scene: &Scene) {
        self.hovered = None;
        self.state = match tools.tool() {
            Tool::Grab if cursor.grip.is_some() => State::Pointing(cursor.ray.origin),
            Tool::Grab => {
                tools.selected = scene.pick(cursor.ray, |_| true).map(|hit| hit.id);
                State::Idle
            }
            Tool::Ribbon | Tool::Tube => State::Drawing(Stroke::begin(tools.brush(), cursor)),
            Tool::Own => State::Idle,
            Tool::Erase => State::Erasing(None),
            Tool::Teleport => State::Teleporting(TeleportArc::along(cursor.ray)),
        };
    }

    /// Returns false once it is time to go back to idle.
    pub(super) fn advance(
        &mut self,
        cursor: &Cursor,
        tools: &mut ToolState,
        link: &mut Link,
        scene: &Scene,
    ) -> bool {
        match &mut self.state {
            State::Idle | State::Operating(_) => {}
            State::Dragging { drag, .. } if !drag.is_alive(link) => {
                self.pulse = Some(Pulse::REFUSAL);
                return false;
            }
            State::Dragging { drag, grip, attachment } => {
                let point = attachment.follow(cursor).position;
                if let Some(value) = current_track(grip, scene).value_at(point) {
                    drag.set(link, &grip.handle.param, grip.limits.clamp(value));
                }
                return attachment.is_held(cursor);
            }
            State::Carrying { id, attachment } => {
                let pose = attachment.follow(cursor);
                let Some(carry) = tools.carries.iter_mut().find(|carry| carry.id() == *id) else {
                    return false;
                };
                if !carry.is_alive(link) {
                    self.pulse = Some(Pulse::REFUSAL);
                    return false;
                }
                carry.follow(cursor, pose, link, scene);
                return attachment.is_held(cursor);
            }
            State::Drawing(stroke) => stroke.follow(cursor, link),
            State::Erasing(point) => {
                let found = under_eraser(cursor, link.document(), scene);
                *point = found.map(|(_, point)| point);
                if let Some((id, _)) = found {
                    tools.history.submit(link, Edit::Remove { id });
                    self.pulse = Some(Pulse::GRAB);
                }
            }
            State::Pointing(point) => *point = cursor.spot(scene),
            State::Teleporting(arc) => *arc = TeleportArc::along(cursor.ray),
        }
        cursor.trigger
    }

    /// Ends whatever it is doing, although its button may still be down.
    pub fn finish(&mut self, tools: &mut ToolState, link: &mut Link) {
        self.end_state(tools, link);
        self.gestures.cancel(link);
    }

    pub(super) fn end_state(&mut self, tools: &mut ToolState, link: &mut Link) {
        match std::mem::take(&mut self.state) {
            State::Dragging { drag, .. } => drag.end(link, &mut tools.history),
            State::Carrying { id, .. } => {
                let side = self.cursor.map(|cursor| cursor.side);
                let put_down = |carry: &mut Carry| {
                    carry.id() == id && side.is_none_or(|side| carry.let_go(side, link))
                };
                let freed = tools.carries.extract_if(.., put_down).next();
                if let Some(carry) = freed {
                    carry.end(link, &mut tools.history);
                }
            }
            State::Drawing(stroke) => stroke.end(link, &mut tools.history),
            State::Operating(operation) => operation.end(tools, link),
            _ => {}
        }
    }
}

/// A point stays in the hand while its object moves. Other tracks may depend on the value being
/// dragged, so they stay as they were grabbed.
fn current_track(grabbed: &Grip, scene: &Scene) -> Track {
    let same = |grip: &&Grip| grip.id == grabbed.id && grip.handle.param == grabbed.handle.param;
    match scene.grips().iter().find(same).map(|grip| grip.handle.track) {
        Some(track @ Track::Space(_)) => track,
        _ => grabbed.handle.track,
    }
}
