//! The state machine of one hand or pointer: hovering, grabbing and using the tool.

use super::attachment::Attachment;
use super::cursor::{Cursor, Grabbable, Target};
use super::drag::Drag;
use super::gesture::GestureTracker;
use super::locomotion::TeleportArc;
use super::operation::{Aim, Operation, Progress};
use super::pointer::{PointerTracker, Sample};
use super::stroke::{Stroke, under_eraser};
use super::{carry::Carry, command::Tool, pulse::Pulse, tool_state::ToolState};
use crate::document::{Edit, Id};
use crate::geometry::Track;
use crate::scene::{EntityHit, Grip, Scene};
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
    Operating(Operation),
}

#[derive(Debug, Default)]
pub(super) struct Interactor {
    pub state: State,
    pub hovered: Option<Target>,
    /// The widget that it is at, which comes before `hovered`.
    pub aim: Option<Aim>,
    pub pointer: PointerTracker,
    pub gestures: GestureTracker,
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
            State::Operating(operation) => Some(operation.aim.point),
            State::Idle | State::Teleporting(_) => None,
        }
    }

    /// The point that it drags or carries.
    fn held(&self) -> Option<Vec3> {
        self.focus()
            .filter(|_| matches!(self.state, State::Dragging { .. } | State::Carrying { .. }))
    }

    /// Notes the buttons, and returns whether the squeeze and the trigger have just gone down.
    fn presses(&mut self, cursor: &Cursor) -> [bool; 2] {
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
        self.gestures.unhover();
        self.pointer.lose();
        (self.cursor, self.hovered, self.aim) = (None, None, None);
    }

    /// Follows a cursor that is on the wrist menu, and says whether it has just pressed.
    pub fn use_menu(&mut self, cursor: &Cursor, tools: &ToolState) -> bool {
        (self.hovered, self.aim) = (None, None);
        self.gestures.unhover();
        self.track(cursor, None, true, tools);
        self.presses(cursor).contains(&true)
    }

    /// Keeps what it holds in place although tracking space has jumped.
    pub fn reanchor(&mut self, cursor: &Cursor, tools: &mut ToolState, link: &mut Link) {
        self.pointer.forget_motion();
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
        let fingertip_before = self.cursor.and_then(|before| before.fingertip);
        let presses = self.presses(cursor);
        let is_letting_go = self.gestures.is_letting_go(cursor);
        let asks = tools.tracks_hover || is_letting_go || presses.contains(&true);
        let over = asks.then(|| cursor.over(scene)).flatten();
        self.gestures.hover(over.filter(|_| tools.tracks_hover), cursor, link, scene);
        if self.is_idle() {
            self.look(cursor, fingertip_before, tools, scene);
            self.begin(cursor, presses, over, tools, (link, scene));
        }
        if let State::Operating(operation) = &mut self.state {
            let (progress, point) = (operation.advance(cursor, tools, link), operation.aim.point);
            self.track(cursor, over, true, tools);
            return self.follow_operation(progress, point, tools, link);
        }
        let goes_on = self.advance(cursor, tools, link, scene);
        self.track(cursor, over, false, tools);
        let click = self.gestures.click_point(self.held(), over);
        if !goes_on {
            if let State::Teleporting(arc) = self.state {
                tools.destination = Some(arc.landing());
            }
            self.end_state(tools, link);
        }
        // After the last edit, so that whoever hears of the release finds the object free.
        if self.gestures.is_letting_go(cursor) {
            click.into_iter().for_each(|point| self.gestures.click(point, link));
            self.gestures.release(link);
        } else if self.pulse == Some(Pulse::REFUSAL) {
            self.gestures.cancel(link);
        }
    }

    fn track(
        &mut self,
        cursor: &Cursor,
        over: Option<EntityHit>,
        on_widget: bool,
        tools: &ToolState,
    ) {
        let (time, held, free_depth) = (tools.time, self.held(), tools.brush_depth);
        let motion =
            self.pointer.follow(cursor, &Sample { time, over, held, free_depth, on_widget });
        self.gestures.follow(cursor, motion);
    }

    /// Finds the handle, the object or the widget that a press would take.
    fn look(
        &mut self,
        cursor: &Cursor,
        fingertip_before: Option<Vec3>,
        tools: &ToolState,
        scene: &Scene,
    ) {
        let target = cursor.target(scene, tools.tool() == Tool::Grab || !cursor.one_button);
        // A handle shows through what hides it, and so comes first, unless a finger is at the widget.
        let on_handle = target.as_ref().is_some_and(|it| matches!(it.what, Grabbable::Grip(_)));
        let aim = Aim::find(cursor, fingertip_before, scene).filter(|aim| aim.near || !on_handle);
        let is_new = match (&aim, &target) {
            (Some(aim), _) => {
                !self.aim.as_ref().is_some_and(|old| old.control.is_same(&aim.control))
            }
            (_, Some(target)) => !self.hovered.as_ref().is_some_and(|old| old.is_same(target)),
            (None, None) => false,
        };
        if is_new {
            self.pulse = Some(Pulse::HOVER);
        }
        (self.hovered, self.aim) = (target, aim);
    }

    /// Starts what a fresh press asks for.
    fn begin(
        &mut self,
        cursor: &Cursor,
        [squeezed, triggered]: [bool; 2],
        over: Option<EntityHit>,
        tools: &mut ToolState,
        (link, scene): (&mut Link, &Scene),
    ) {
        if let Some(aim) = self.aim.take_if(|aim| triggered || aim.pokes) {
            self.gestures.cancel(link);
            self.gestures.grab((aim.control.entity, aim.point), cursor, false, (link, scene));
            (self.hovered, self.pulse) = (None, Some(Pulse::GRAB));
            return self.state = State::Operating(Operation::begin(aim));
        }
        let grabs = squeezed || triggered && tools.tool() == Tool::Grab;
        let target = self.hovered.take_if(|_| grabs);
        let taken = target.as_ref().and_then(|it| Some((scene.entity(it.id())?, it.point)));
        // A widget is clicked only by using it, so that a click means that it has had its effect.
        let touched = over.filter(|_| self.aim.is_none()).map(|hit| (hit.entity, hit.point));
        if let Some(hit) =
            taken.or(touched).filter(|_| grabs || triggered && tools.tool() == Tool::Own)
        {
            self.gestures.grab(hit, cursor, squeezed, (link, scene));
        }
        match target {
            Some(target) => {
                self.grab(Attachment::new(cursor, &target, squeezed), target, tools, link)
            }
            None if triggered => self.use_tool(cursor, tools, scene),
            None => {}
        }
        self.aim.take_if(|_| !matches!(self.state, State::Idle));
    }

    fn follow_operation(
        &mut self,
        progress: Progress,
        point: Vec3,
        tools: &mut ToolState,
        link: &mut Link,
    ) {
        match progress {
            Progress::Going => {}
            Progress::Clicked => self.gestures.click(point, link),
            Progress::Ended { clicked } => {
                self.end_state(tools, link);
                if clicked {
                    self.gestures.click(point, link);
                }
                self.gestures.release(link);
            }
            Progress::Refused => {
                self.pulse = Some(Pulse::REFUSAL);
                self.finish(tools, link);
            }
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
    fn advance(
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

    fn end_state(&mut self, tools: &mut ToolState, link: &mut Link) {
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
