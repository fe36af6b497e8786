//! One hand or pointer: what it is at, and what each press of its buttons begins.

mod state;

pub(super) use state::State;

use super::attachment::Attachment;
use super::cursor::{Cursor, Grabbable, Target};
use super::gesture::GestureTracker;
use super::operation::{Aim, Operation, Progress};
use super::pointer::{PointerTracker, Sample};
use super::{command::Tool, pulse::Pulse, tool_state::ToolState};
use crate::scene::{EntityHit, Scene};
use crate::session::Link;
use glam::Vec3;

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
            State::Dragging { attachment, .. }
            | State::Carrying { attachment, .. }
            | State::Transforming { attachment, .. } => Some(attachment.point()),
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

    /// Follows a cursor that is on the panel, whose presses begin nothing in the scene.
    pub fn use_panel(&mut self, cursor: &Cursor, tools: &ToolState) {
        (self.hovered, self.aim) = (None, None);
        self.gestures.unhover();
        self.track(cursor, None, true, tools);
        self.presses(cursor);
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
            self.look(cursor, fingertip_before, tools, (link, scene));
            self.begin(cursor, presses, over, tools, (link, scene));
        }
        if matches!(&self.state, State::Operating(it) if !scene.world().contains(it.aim.control.entity))
        {
            self.finish(tools, link);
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
        (link, scene): (&Link, &Scene),
    ) {
        let edits = tools.tool() == Tool::Edit;
        let target = match edits {
            true => tools.editing.target(cursor, link.document(), scene),
            false => cursor.target(scene, tools.tool() == Tool::Grab || !cursor.one_button),
        };
        // A handle shows through what hides it, and so comes first, unless a finger is at the widget.
        let on_handle = target.as_ref().is_some_and(|it| matches!(it.what, Grabbable::Grip(_)));
        let aim = Aim::find(cursor, fingertip_before, scene).filter(|aim| aim.near || !on_handle);
        // The Edit tool selects a widget, and does not use it.
        let aim = aim.filter(|aim| !edits || !scene.is_widget(aim.control.entity));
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
            // The toggle of an object's flag stands apart from that object.
            if scene.is_widget(aim.control.entity) {
                self.gestures.grab((aim.control.entity, aim.point), cursor, false, (link, scene));
            }
            (self.hovered, self.pulse) = (None, Some(Pulse::GRAB));
            return self.state = State::Operating(Operation::begin(aim));
        }
        if tools.tool() == Tool::Edit {
            if squeezed || triggered {
                self.begin_editing(cursor, squeezed, over, tools, (link, scene));
            }
            return;
        }
        let grabs = squeezed || triggered && tools.tool() == Tool::Grab;
        let target = self.hovered.take_if(|_| grabs);
        let taken = target.as_ref().and_then(|it| Some((scene.entity(it.id()?)?, it.point)));
        let touched = over.map(|hit| (hit.entity, hit.point));
        if let Some(hit) =
            taken.or(touched).filter(|_| grabs || triggered && tools.tool() == Tool::Own)
        {
            self.gestures.grab(hit, cursor, squeezed, (link, scene));
        }
        match target {
            Some(target) => {
                tools.editing.selection.set(target.id());
                self.grab(Attachment::new(cursor, &target, squeezed), target, tools, (link, scene))
            }
            None if triggered => self.use_tool(cursor, tools, scene),
            None => {}
        }
        self.aim.take_if(|_| !matches!(self.state, State::Idle));
    }

    /// Selects what the Edit tool has pressed on, and takes hold of it if it can be moved.
    fn begin_editing(
        &mut self,
        cursor: &Cursor,
        squeezed: bool,
        over: Option<EntityHit>,
        tools: &mut ToolState,
        (link, scene): (&mut Link, &Scene),
    ) {
        let (target, editing) = (self.hovered.take(), &mut tools.editing);
        let is_on_object = target.as_ref().is_none_or(|it| matches!(it.what, Grabbable::Object(_)));
        let pressed = over.and_then(|hit| scene.identity(hit.entity).0);
        if is_on_object && (cursor.turning || editing.options.adds) {
            return pressed.into_iter().for_each(|id| editing.selection.toggle(id));
        }
        let Some(target) = target else { return editing.selection.set(pressed) };
        match target.id() {
            Some(id) if !is_on_object || !editing.selection.contains(id) => {
                editing.selection.set([id])
            }
            _ => editing.selection.point = None,
        }
        let attachment = Attachment::new(cursor, &target, squeezed).with_slop(cursor);
        self.grab(attachment, target, tools, (link, scene));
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
}
