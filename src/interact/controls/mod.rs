//! One person's controls: their devices, their tool and their history.

mod class;
mod edits;
mod marks;
mod panel;
mod program;
mod seeing;
mod selection;

use super::command::{Command, RoomCommand};
use super::cursor::Grabbable;
use super::desk::DeskRig;
use super::drag::Drag;
use super::headset::HeadsetRig;
use super::history::{Direction, History};
use super::interactor::{Interactor, State};
use super::overview::{Overview, PersonOverview, Stages, Touch};
use super::seats::{place_of, seat_pose, standing_at};
use super::{KeyCode, tool_state::ToolState, toolbar::Toolbar};
use super::{camera::look_at, editor, input::Input, locomotion::floor_pose, pulse::Pulse};
use crate::avatar::{Pose, Presence, Side};
use crate::document::{Camera, View};
use crate::room::{Event, Hold, Lock, Order, Role};
use crate::scene::{DrawList, Grip, KnobState, Scene, color_of_seat};
use crate::session::Link;
use glam::Vec3;

/// Turns one person's [`Input`] and [`Command`]s into requests, drags and edits on their link.
pub(crate) struct Controls {
    tools: ToolState,
    views: Vec<View>,
    interactors: [Interactor; 2],
    desk: DeskRig,
    headset: HeadsetRig,
    in_headset: bool,
    /// The window's width over its height, as it last was.
    aspect: f32,
    /// The locks on what the panel is dragging, and on the points that go with it.
    adjusting: Vec<Drag>,
    /// Whether the panel is adding edits to one step to undo.
    has_open_step: bool,
    marks_selection: bool,
    class: class::ClassControls,
    hides_people: bool,
    /// The place that they were last given, and their role then.
    place: Option<(u32, Role)>,
}

impl Controls {
    /// Someone in their seat, holding nothing.
    pub fn new(link: &Link) -> Self {
        let tools = ToolState {
            toolbar: Toolbar::default(),
            ink: color_of_seat(link.seat() as u32),
            author: link.name().into(),
            brush_depth: 1.0,
            editing: Default::default(),
            history: History::default(),
            carries: Vec::new(),
            destination: None,
            commands: Vec::new(),
            private_changes: Vec::new(),
            refusal: None,
            time: 0.0,
            tracks_hover: true,
        };
        let mut controls = Self {
            tools,
            views: Vec::new(),
            interactors: Default::default(),
            desk: DeskRig::at(Pose::IDENTITY),
            headset: HeadsetRig::default(),
            in_headset: false,
            aspect: 1.0,
            adjusting: Vec::new(),
            has_open_step: false,
            marks_selection: false,
            class: Default::default(),
            hides_people: false,
            place: None,
        };
        controls.take_seat(link);
        controls
    }

    /// Acts on one frame of input, `elapsed` seconds after the last.
    pub fn update(&mut self, input: &Input, elapsed: f32, link: &mut Link, scene: &Scene) {
        self.tools.time += f64::from(elapsed);
        self.aspect = input.desk.as_ref().map_or(self.aspect, |desk| desk.aspect);
        self.keep_place(link);
        self.tools.toolbar.offer_built_in(&link.document().settings().interface);
        self.tools.editing.selection.keep_those_in(link.document(), link.step());
        self.tools.editing.inverts_snapping =
            input.desk.as_ref().is_some_and(|desk| desk.keys.contains(KeyCode::Ctrl));
        self.interactors.iter_mut().for_each(|interactor| interactor.pointer.begin_frame());
        if std::mem::replace(&mut self.in_headset, input.headset.is_some()) != self.in_headset {
            self.interactors
                .iter_mut()
                .for_each(|interactor| interactor.lose(&mut self.tools, link));
        }
        self.follow_class(input.desk.as_ref(), elapsed, link);
        let (tools, right) = (&mut self.tools, Side::Right as usize);
        match (&input.headset, &input.desk) {
            (Some(headset), desk) => {
                self.headset.update(headset, elapsed, &mut self.interactors, tools, (link, scene));
                desk.iter().for_each(|desk| self.desk.steer(desk, desk.scroll, elapsed, scene));
            }
            (None, Some(desk)) => {
                self.desk.update(desk, elapsed, &mut self.interactors[right], tools, (link, scene))
            }
            (None, None) => self.interactors[right].lose(tools, link),
        }
        for command in std::mem::take(&mut self.tools.commands) {
            self.command(command, link, scene);
        }
        self.tools.editing.eye = self.eye().position;
        self.tools.editing.marks_have_depth = self.in_headset;
    }

    /// Carries out a command, or hands back one that is for whoever owns the link.
    pub fn command(
        &mut self,
        command: Command,
        link: &mut Link,
        scene: &Scene,
    ) -> Option<RoomCommand> {
        let mut result = Ok(());
        match command {
            Command::Undo => result = self.step(Direction::Undo, link),
            Command::Redo => result = self.step(Direction::Redo, link),
            Command::Tool(tool) => self.tools.toolbar.choose_tool(tool),
            Command::ToolAt(place) => self.tools.toolbar.choose(place),
            Command::Ink(ink) => self.tools.ink = ink,
            Command::Select(id) => self.tools.editing.selection.set(id),
            Command::MarkSelection(marks) => self.marks_selection = marks,
            Command::Add(object) => result = self.add(*object, link),
            Command::AddInView(object) => result = self.add_in_view(*object, link, scene),
            Command::Edit(edit) => result = self.edit(edit, link),
            Command::Edits(edits) => result = self.edit_by(link, |_| Some(edits)),
            Command::EditInStep(edit) => {
                result = editor::check(&edit, link)
                    .map(|()| self.tools.history.submit_in_step(link, edit));
                self.has_open_step |= result.is_ok();
            }
            Command::Editing(command) => result = self.edit_command(command, link, scene),
            Command::Change(id, change) => {
                result =
                    self.edit_by(link, |it| Some(Vec::from_iter(editor::changed(id, &change, it))))
            }
            Command::Reparent(id, parent) => {
                result = self.edit_by(link, |it| it.edits_to_reparent(id, parent))
            }
            Command::Follow(id, point, target) => {
                result = self.edit_by(link, |it| it.edits_to_follow(id, &point, target))
            }
            Command::Adjust { id, param, value } => self.adjust(id, param, value, link),
            Command::Settle => self.settle(link),
            Command::ToggleView(view) => match self.views.iter().position(|shown| *shown == view) {
                Some(index) => _ = self.views.remove(index),
                None => self.views.push(view),
            },
            Command::ResetView => {
                self.take_seat(link);
                // A teacher's place in a lesson is the step's viewpoint.
                self.class.guide.follow(link.role() == Role::Teacher);
            }
            Command::Class(command) => self.class_command(command, link),
            Command::TogglePeople => self.hides_people = !self.hides_people,
            Command::Teach(order) => link.teach(order),
            Command::Gather => {
                let Pose { position, orientation } = self.eye();
                link.teach(Order::Gather { position, orientation });
            }
            Command::Room(command) => return Some(command),
        }
        self.tools.report(result);
        None
    }

    /// Follows what the room has done.
    pub fn handle_event(&mut self, event: &Event, link: &mut Link) {
        match *event {
            Event::Gather(eye) => {
                // Everyone sees what the teacher sees, from beside and behind them.
                let beside = seat_pose(place_of(link).max(1));
                self.headset.stand_at(floor_pose(eye) * beside);
                self.desk = DeskRig::at(eye);
                self.class.guide.follow(link.class().class.leader.is_some());
            }
            Event::SceneReplaced => self.start_afresh(link),
            _ => {}
        }
    }

    /// Lets go of everything where it is.
    pub fn release(&mut self, link: &mut Link) {
        self.interactors.iter_mut().for_each(|interactor| interactor.lose(&mut self.tools, link));
        self.settle(link);
    }

    /// Controls for another room, which keep what this person has chosen for themselves.
    pub fn moved_to(&self, link: &Link) -> Self {
        let (views, marks_selection) = (self.views.clone(), self.marks_selection);
        let mut moved = Self { views, marks_selection, ..Self::new(link) };
        moved.tools.editing.options = self.tools.editing.options;
        moved.hides_people = self.hides_people;
        moved.headset.panel = self.headset.panel.clone();
        moved.tools.toolbar = self.tools.toolbar.clone();
        moved
    }

    /// Lets go of everything, and forgets the objects, whose ids are about to mean nothing.
    pub fn start_afresh(&mut self, link: &mut Link) {
        self.release(link);
        self.tools.history = History::default();
        self.tools.editing.selection.set(None);
        self.place = None;
    }

    fn touch(&self) -> Touch {
        match &self.interactors[Side::Right as usize] {
            _ if self.in_headset => Touch::Nothing,
            Interactor { state: State::Operating(_), .. } | Interactor { aim: Some(_), .. } => {
                Touch::Widget
            }
            pointer if !pointer.is_idle() => Touch::Busy,
            pointer if pointer.hovered.is_some() => Touch::Over,
            _ => Touch::Nothing,
        }
    }

    /// The person's body, for the others to see.
    pub fn presence(&self) -> Presence {
        match self.in_headset {
            true => self.headset.presence(&self.interactors),
            false => self.desk_presence(),
        }
    }

    /// Where the person's eyes are.
    pub fn eye(&self) -> Pose {
        if self.in_headset { self.headset.head() } else { self.desk_eye() }
    }

    /// The window's viewpoint, which is a free camera while a headset is worn.
    pub fn desk_eye(&self) -> Pose {
        self.desk.camera.pose()
    }

    /// Where the headset's play area is in the room.
    pub fn world_from_tracking(&self) -> Pose {
        self.headset.world_from_tracking
    }

    /// The teaching views that this person has switched on, and those that the teacher shows to all.
    pub fn views(&self) -> &[View] {
        &self.class.views
    }

    /// The haptic pulses since this was last asked, for the left and right hand.
    pub fn take_pulses(&mut self) -> [Option<Pulse>; 2] {
        self.interactors.each_mut().map(|interactor| interactor.pulse.take())
    }

    /// Why the last command did nothing, if it did not.
    pub fn take_refusal(&mut self) -> Option<editor::Refusal> {
        self.tools.refusal.take()
    }

    /// What a handle is to this person.
    pub fn state_of(&self, grip: &Grip, link: &Link) -> KnobState {
        let hovers = |interactor: &Interactor| match interactor
            .hovered
            .as_ref()
            .map(|target| &target.what)
        {
            Some(Grabbable::Grip(own)) => {
                (own.id, &own.handle.param) == (grip.id, &grip.handle.param)
            }
            _ => false,
        };
        match link.hold(&Lock { id: grip.id, param: grip.handle.param.clone() }) {
            Hold::Asking | Hold::Mine => KnobState::Mine,
            Hold::Theirs(holder) => {
                let seat = link.others().find(|person| person.id == holder).map_or(0, |p| p.seat);
                KnobState::Theirs(color_of_seat(seat as u32).linear())
            }
            Hold::Free if self.interactors.iter().any(hovers) => KnobState::Hovered,
            Hold::Free => KnobState::Free,
        }
    }

    /// Adds the handles, and this person's own rays, marks and menu, to a draw list.
    pub fn draw(&self, link: &Link, scene: &Scene, list: &mut DrawList) {
        let eye = self.eye().position;
        scene.draw_grips(eye, |grip| self.state_of(grip, link), list);
        for interactor in &self.interactors {
            if let State::Operating(operation) = &interactor.state {
                scene.draw_outline(&operation.aim.control, true, list);
            } else if let Some(aim) = &interactor.aim {
                scene.draw_outline(&aim.control, false, list);
                continue;
            }
            let mark = match (&interactor.state, &interactor.hovered) {
                (State::Carrying { attachment, .. }, _) => (attachment.point(), KnobState::Mine),
                (_, Some(target)) if matches!(target.what, Grabbable::Object(_)) => {
                    (target.point, KnobState::Hovered)
                }
                _ => continue,
            };
            scene.knobs().draw(mark.0, mark.1, eye, list);
        }
        list.begin_personal();
        match self.in_headset {
            true => self.headset.draw(&self.interactors, &self.tools, scene, list),
            false => {
                self.desk.draw(&self.interactors[Side::Right as usize], &self.tools, scene, list)
            }
        }
        self.draw_editing(link, scene, list);
    }

    /// The room and these controls. What only the client or its shell knows is left empty.
    pub fn overview(&self, link: &Link) -> Overview {
        let people = link.people().map(|person| PersonOverview {
            id: person.id,
            name: person.name.into(),
            color: color_of_seat(person.seat as u32),
            role: person.role,
            holding: link
                .holders()
                .filter(|(_, holder)| *holder == person.id)
                .map(|(lock, _)| lock.clone())
                .collect(),
        });
        let selection = self.selection().ids().iter().copied();
        let selection: Vec<_> = selection.filter(|id| link.document().get(*id).is_some()).collect();
        Overview {
            document: link.document().clone(),
            people: people.collect(),
            rules: link.rules(),
            class: link.class().clone(),
            showing: self.showing(link).clone(),
            following: self.is_following(link),
            selected: selection.last().copied(),
            selection,
            selected_point: self.selection().point.clone(),
            edit_options: self.tools.editing.options,
            selected_bounds: None,
            selected_model: None,
            eye: self.desk_eye(),
            tool: self.tools.tool(),
            toolbar: self.tools.toolbar.clone(),
            ink: self.tools.ink,
            views: self.views.clone(),
            hides_people: self.hides_people,
            can_undo: self.tools.history.can(Direction::Undo),
            can_redo: self.tools.history.can(Direction::Redo),
            status: link.status(),
            invitation: link.invitation().map(|to| (to.address, to.code.to_string())),
            web_link: link.web_link(),
            addresses: Vec::new(),
            teacher_code: None,
            changed: false,
            autosaved: false,
            keeps_backups: false,
            touch: self.touch(),
            stages: Stages::default(),
            problem: None,
            recovered: None,
            progress: None,
            notices: Vec::new(),
            files: Default::default(),
            lessons: Vec::new(),
        }
    }

    fn take_seat(&mut self, link: &Link) {
        let (place, _) = *self.place.insert((place_of(link), link.role()));
        let Camera { eye, look_at: target, .. } = link.document().settings().view;
        let view = look_at(eye, target.unwrap_or(eye + Vec3::NEG_Z));
        self.desk = DeskRig::at(if place == 0 { view } else { standing_at(place) });
        self.headset.stand_clear_of_panel(seat_pose(place));
    }
}
