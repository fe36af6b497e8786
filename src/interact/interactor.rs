//! The state machine of one hand or pointer: hovering, grabbing and using the tool.

use super::attachment::Attachment;
use super::cursor::{Cursor, Grabbable, Target};
use super::drag::Drag;
use super::locomotion::TeleportArc;
use super::stroke::{Stroke, under_eraser};
use super::{carry::Carry, command::Tool, pulse::Pulse, tool_state::ToolState};
use crate::document::{Edit, Id};
use crate::geometry::Track;
use crate::scene::{Grip, Scene};
use crate::session::Link;
use glam::Vec3;

#[derive(Debug, Default)]
pub(super) enum State {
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
}

#[derive(Debug, Default)]
pub(super) struct Interactor {
    pub state: State,
    pub hovered: Option<Target>,
    /// As of the last update, unless it is lost.
    pub cursor: Option<Cursor>,
    pub pulse: Option<Pulse>,
    /// The squeeze and the trigger, as last seen. Only a fresh press starts something.
    down: [bool; 2],
}

impl Interactor {
    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::Idle)
    }

    /// The point that it is working on.
    pub fn focus(&self) -> Option<Vec3> {
        match &self.state {
            State::Dragging { attachment, .. } | State::Carrying { attachment, .. } => {
                Some(attachment.point())
            }
            State::Drawing(stroke) => Some(stroke.tip()),
            State::Erasing(point) => *point,
            State::Pointing(point) => Some(*point),
            State::Idle | State::Teleporting(_) => None,
        }
    }

    /// Notes the buttons, and returns whether the squeeze and the trigger have just gone down.
    pub fn presses(&mut self, cursor: &Cursor) -> [bool; 2] {
        let down = [cursor.squeeze, cursor.trigger];
        let was_down = std::mem::replace(&mut self.down, down);
        self.cursor = Some(*cursor);
        [down[0] && !was_down[0], down[1] && !was_down[1]]
    }

    /// Notes a pointer's button while the pointer is elsewhere.
    pub fn note_button(&mut self, down: bool) {
        self.down = [false, down];
    }

    /// Lets go of everything where it last was, as when tracking or focus is lost.
    pub fn lose(&mut self, tools: &mut ToolState, link: &mut Link) {
        self.finish(tools, link);
        (self.cursor, self.hovered) = (None, None);
    }

    /// Keeps what it holds in place although tracking space has jumped.
    pub fn reanchor(&mut self, cursor: &Cursor, tools: &mut ToolState, link: &mut Link) {
        match &mut self.state {
            State::Dragging { attachment, .. } | State::Carrying { attachment, .. } => {
                attachment.reanchor(cursor)
            }
            _ => self.finish(tools, link),
        }
    }

    pub fn update(
        &mut self,
        cursor: &Cursor,
        tools: &mut ToolState,
        link: &mut Link,
        scene: &Scene,
    ) {
        let [squeezed, triggered] = self.presses(cursor);
        if self.is_idle() {
            let target = cursor.target(scene, tools.tool == Tool::Grab || !cursor.one_button);
            let is_new =
                |target: &Target| !self.hovered.as_ref().is_some_and(|old| old.is_same(target));
            if target.as_ref().is_some_and(is_new) {
                self.pulse = Some(Pulse::HOVER);
            }
            self.hovered = target;
            let grabs = squeezed || triggered && tools.tool == Tool::Grab;
            match self.hovered.take_if(|_| grabs) {
                Some(target) => {
                    self.grab(Attachment::new(cursor, &target, squeezed), target, tools, link)
                }
                None if triggered => self.use_tool(cursor, tools, scene),
                None => {}
            }
        }
        if !self.advance(cursor, tools, link, scene) {
            if let State::Teleporting(arc) = self.state {
                tools.destination = Some(arc.landing());
            }
            self.finish(tools, link);
        }
    }

    fn grab(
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

    fn use_tool(&mut self, cursor: &Cursor, tools: &mut ToolState, scene: &Scene) {
        self.hovered = None;
        self.state = match tools.tool {
            Tool::Grab if cursor.grip.is_some() => State::Pointing(cursor.ray.origin),
            Tool::Grab => {
                tools.selected = scene.pick(cursor.ray, |_| true).map(|hit| hit.id);
                State::Idle
            }
            Tool::Ribbon | Tool::Tube => State::Drawing(Stroke::begin(tools.brush(), cursor)),
            Tool::Erase => State::Erasing(None),
            Tool::Teleport => State::Teleporting(TeleportArc::along(cursor.ray)),
        };
    }

    /// Returns false once it is time to go back to idle.
    fn advance(
        &mut self,
        cursor: &Cursor,
        tools: &mut ToolState,
        link: &mut Link,
        scene: &Scene,
    ) -> bool {
        match &mut self.state {
            State::Idle => {}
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

    pub fn finish(&mut self, tools: &mut ToolState, link: &mut Link) {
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
