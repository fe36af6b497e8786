//! What a hand or pointer can be doing: how each begins, goes on and ends.

use super::Interactor;
use crate::document::{Edit, Id};
use crate::interact::cursor::{Cursor, Grabbable, Target};
use crate::interact::editing::{GizmoDrag, PointDrag};
use crate::interact::stroke::{Stroke, under_eraser};
use crate::interact::{Pulse, Tool, locomotion::TeleportArc, tool_state::ToolState};
use crate::interact::{attachment::Attachment, carry::Carry, group::Group, operation::Operation};
use crate::room::{Hold, Lock};
use crate::scene::Scene;
use crate::session::Link;
use glam::Vec3;

#[derive(Debug, Default)]
#[allow(clippy::large_enum_variant, reason = "a person has only two")]
pub(in crate::interact) enum State {
    #[default]
    Idle,
    Dragging {
        drag: PointDrag,
        attachment: Attachment,
    },
    Transforming {
        drag: GizmoDrag,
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
    /// Takes hold of a handle or a mark, or of the selection if the target is an object.
    pub(super) fn grab(
        &mut self,
        attachment: Attachment,
        target: Target,
        tools: &mut ToolState,
        (link, scene): (&mut Link, &Scene),
    ) {
        self.pulse = Some(Pulse::GRAB);
        let roots = tools.editing.selection.roots(link.document());
        // Two drags would share one lock, and the first to let go would end it for both.
        let is_held = |id: &Id| matches!(link.hold(&Lock::whole(*id)), Hold::Asking | Hold::Mine);
        let is_taken = match target.what {
            Grabbable::Grip(_) => false,
            Grabbable::Object(_) => tools.editing.is_transforming,
            Grabbable::Gizmo(..) | Grabbable::Insertion(_) => roots.iter().any(is_held),
        };
        if is_taken {
            return self.pulse = Some(Pulse::REFUSAL);
        }
        let drag = match target.what {
            Grabbable::Grip(grip) => Ok(PointDrag::begin(grip, tools.tool() == Tool::Edit, link)),
            Grabbable::Insertion(at) => PointDrag::insert(&at, link, &mut tools.history),
            Grabbable::Gizmo(gizmo, part) => {
                let group = Group::hold(&roots, link, scene);
                tools.editing.is_transforming = true;
                let drag = GizmoDrag::new(group, gizmo, part, target.point, target.near);
                return self.state = State::Transforming { drag, attachment };
            }
            Grabbable::Object(id) => {
                let id = roots.first().copied().unwrap_or(id);
                if !tools.carries.iter().any(|carry| carry.group.contains(id)) {
                    tools.carries.push(Carry::new(Group::hold(&roots, link, scene)));
                }
                return self.state = State::Carrying { id, attachment };
            }
        };
        match drag {
            Ok(drag) => {
                tools.editing.selection.point = Some(drag.grip.handle.param.clone());
                self.state = State::Dragging { drag, attachment };
            }
            Err(refusal) => (tools.refusal, self.pulse) = (Some(refusal), Some(Pulse::REFUSAL)),
        }
    }

    pub(super) fn use_tool(&mut self, cursor: &Cursor, tools: &mut ToolState, scene: &Scene) {
        self.hovered = None;
        self.state = match tools.tool() {
            Tool::Grab if cursor.grip.is_some() => State::Pointing(cursor.ray.origin),
            Tool::Grab => {
                tools.editing.selection.set(scene.pick(cursor.ray, |_| true).map(|hit| hit.id));
                State::Idle
            }
            Tool::Ribbon | Tool::Tube => State::Drawing(Stroke::begin(tools.brush(), cursor)),
            Tool::Own | Tool::Edit => State::Idle,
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
        let grid = tools.grid();
        match &mut self.state {
            State::Idle | State::Operating(_) => {}
            State::Dragging { drag, .. } if !drag.is_alive(link) => {
                self.pulse = Some(Pulse::REFUSAL);
                return false;
            }
            State::Transforming { drag, .. } if !drag.group.is_alive(link) => {
                self.pulse = Some(Pulse::REFUSAL);
                return false;
            }
            State::Dragging { drag, attachment } => {
                let point = attachment.follow(cursor).position;
                if !attachment.is_still() {
                    drag.follow(point, grid, link, scene);
                }
                return attachment.is_held(cursor);
            }
            State::Transforming { drag, attachment } => {
                let point = attachment.follow(cursor).position;
                if !attachment.is_still() {
                    drag.follow(point, grid, link);
                }
                return attachment.is_held(cursor);
            }
            State::Carrying { id, attachment } => {
                let pose = attachment.follow(cursor);
                let Some(carry) = tools.carries.iter_mut().find(|carry| carry.group.contains(*id))
                else {
                    return false;
                };
                if !carry.group.is_alive(link) {
                    self.pulse = Some(Pulse::REFUSAL);
                    return false;
                }
                carry.follow((cursor, pose), grid, link, scene);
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
                    carry.group.contains(id) && side.is_none_or(|side| carry.let_go(side))
                };
                let freed = tools.carries.extract_if(.., put_down).next();
                if let Some(carry) = freed {
                    let ended = carry.group.end(link, &mut tools.history);
                    tools.report(ended);
                }
            }
            State::Transforming { drag, .. } => {
                tools.editing.is_transforming = false;
                let ended = drag.group.end(link, &mut tools.history);
                tools.report(ended);
            }
            State::Drawing(stroke) => {
                tools.editing.selection.set(stroke.end(link, &mut tools.history))
            }
            State::Operating(operation) => operation.end(tools, link),
            _ => {}
        }
    }
}
