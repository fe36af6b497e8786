//! One person's controls: their devices, their tool and their history.

use super::actor::{Activity, Actor};
use super::carry::Carry;
use super::desk::Desk;
use super::drag::Drag;
use super::headset::Wearer;
use super::history::{Direction, History};
use super::reach::Grabbable;
use super::stroke::Brush;
use super::{Command, Input, RoomCommand, Tool, Touch, editor, look_at, seat_pose};
use crate::avatar::{Pose, Presence, Proportions, Side};
use crate::document::{Camera, Color, Edit, Id, View};
use crate::net::Link;
use crate::parameter::{Param, Value};
use crate::room::{Event, Hold, Lock, Order};
use crate::scene::{DrawList, Grip, KnobState, Scene, color_of_seat};
use glam::Vec3;

/// A buzz in a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pulse {
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub seconds: f32,
}

impl Pulse {
    /// On reaching something that can be grabbed.
    pub const HOVER: Self = Self { strength: 0.15, seconds: 0.01 };
    /// On taking hold.
    pub const GRAB: Self = Self { strength: 0.5, seconds: 0.03 };
    /// On finding that someone else has it.
    pub const REFUSAL: Self = Self { strength: 1.0, seconds: 0.2 };
}

/// What both hands work with.
pub(super) struct Shared {
    pub tool: Tool,
    pub ink: Color,
    pub author: String,
    pub brush_depth: f32,
    pub selected: Option<Id>,
    pub history: History,
    pub carries: Vec<Carry>,
    /// Where a hop has just landed.
    pub destination: Option<Vec3>,
    /// Asked for by buttons and the wrist menu.
    pub commands: Vec<Command>,
}

impl Shared {
    pub fn brush(&self) -> Brush {
        let (flat, author) = (self.tool == Tool::Ribbon, self.author.clone());
        Brush { flat, ink: self.ink, author, depth: self.brush_depth }
    }
}

/// Turns one person's [`Input`] and [`Command`]s into requests, drags and edits on their link.
pub struct Controls {
    pub(super) shared: Shared,
    pub(super) views: Vec<View>,
    actors: [Actor; 2],
    desk: Desk,
    wearer: Wearer,
    in_headset: bool,
    adjusting: Option<Drag>,
    marks_selection: bool,
    complaint: Option<&'static str>,
}

impl Controls {
    /// Someone in their seat, holding nothing.
    pub fn new(link: &Link) -> Self {
        let shared = Shared {
            tool: Tool::Grab,
            ink: color_of_seat(link.seat() as u32),
            author: link.name().into(),
            brush_depth: 1.0,
            selected: None,
            history: History::default(),
            carries: Vec::new(),
            destination: None,
            commands: Vec::new(),
        };
        let mut controls = Self {
            shared,
            views: Vec::new(),
            actors: Default::default(),
            desk: Desk::at(Pose::IDENTITY),
            wearer: Wearer::default(),
            in_headset: false,
            adjusting: None,
            marks_selection: false,
            complaint: None,
        };
        controls.take_seat(link);
        controls
    }

    /// Acts on one frame of input, `elapsed` seconds after the last.
    pub fn update(&mut self, input: &Input, elapsed: f32, link: &mut Link, scene: &Scene) {
        if std::mem::replace(&mut self.in_headset, input.headset.is_some()) != self.in_headset {
            self.actors.iter_mut().for_each(|actor| actor.lose(&mut self.shared, link));
        }
        let (shared, right) = (&mut self.shared, Side::Right as usize);
        match (&input.headset, &input.desk) {
            (Some(headset), desk) => {
                self.wearer.update(headset, elapsed, &mut self.actors, shared, (link, scene));
                desk.iter().for_each(|desk| self.desk.steer(desk, desk.scroll, elapsed, scene));
            }
            (None, Some(desk)) => {
                self.desk.update(desk, elapsed, &mut self.actors[right], shared, (link, scene))
            }
            (None, None) => self.actors[right].lose(shared, link),
        }
        for command in std::mem::take(&mut self.shared.commands) {
            self.command(command, link);
        }
    }

    /// Carries out a command, or hands back one that is for whoever owns the link.
    pub fn command(&mut self, command: Command, link: &mut Link) -> Option<RoomCommand> {
        match command {
            Command::Undo => self.step(Direction::Undo, link),
            Command::Redo => self.step(Direction::Redo, link),
            Command::Tool(tool) => self.shared.tool = tool,
            Command::Ink(ink) => self.shared.ink = ink,
            Command::Select(id) => self.shared.selected = id,
            Command::MarkSelection(marks) => self.marks_selection = marks,
            Command::Add(object) => {
                let id = *self.shared.selected.insert(link.new_id());
                let object = editor::newcomer(*object, link);
                self.edit(Edit::Add { id, object }, link);
            }
            Command::Edit(edit) => self.edit(edit, link),
            Command::Change(id, change) => {
                self.settle(link);
                editor::changed(id, &change, link).into_iter().for_each(|it| self.edit(it, link));
            }
            Command::Adjust { id, param, value } => self.adjust(id, param, value, link),
            Command::Settle => self.settle(link),
            Command::ToggleView(view) => match self.views.iter().position(|shown| *shown == view) {
                Some(index) => _ = self.views.remove(index),
                None => self.views.push(view),
            },
            Command::ResetView => self.take_seat(link),
            Command::Teach(order) => link.teach(order),
            Command::Gather => {
                let Pose { position, orientation } = self.eye();
                link.teach(Order::Gather { position, orientation });
            }
            Command::Room(command) => return Some(command),
        }
        None
    }

    /// Follows what the room has done.
    pub fn notice(&mut self, event: &Event, link: &mut Link) {
        match *event {
            Event::Gather(eye) => {
                // Everyone sees what the teacher sees, from beside and behind them.
                let beside = seat_pose(link.seat().max(1) as u32);
                self.wearer.stand_at(super::locomotion::footing(eye) * beside);
                self.desk = Desk::at(eye);
            }
            Event::SceneReplaced => self.start_afresh(link),
            _ => {}
        }
    }

    /// Lets go of everything where it is.
    pub fn release(&mut self, link: &mut Link) {
        self.actors.iter_mut().for_each(|actor| actor.lose(&mut self.shared, link));
        self.settle(link);
    }

    /// Controls for another room, which keep what this person has chosen for themselves.
    pub(crate) fn moved_to(&self, link: &Link) -> Self {
        Self { views: self.views.clone(), marks_selection: self.marks_selection, ..Self::new(link) }
    }

    /// Lets go of everything, and forgets the objects, whose ids are about to mean nothing.
    pub(crate) fn start_afresh(&mut self, link: &mut Link) {
        self.release(link);
        (self.shared.history, self.shared.selected) = (History::default(), None);
    }

    pub(super) fn touch(&self) -> Touch {
        match &self.actors[Side::Right as usize] {
            _ if self.in_headset => Touch::Nothing,
            pointer if !pointer.is_idle() => Touch::Busy,
            pointer if pointer.hovered.is_some() => Touch::Over,
            _ => Touch::Nothing,
        }
    }

    /// The person's body, for the others to see.
    pub fn presence(&self) -> Presence {
        match self.in_headset {
            true => self.wearer.presence(&self.actors),
            false => self.desk.presence(&self.actors[Side::Right as usize]),
        }
    }

    /// Where the person's eyes are.
    pub fn eye(&self) -> Pose {
        if self.in_headset { self.wearer.head() } else { self.desk_eye() }
    }

    /// The window's viewpoint, which is a free camera while a headset is worn.
    pub fn desk_eye(&self) -> Pose {
        self.desk.camera.pose()
    }

    /// Where the headset's play area is in the room.
    pub fn world_from_tracking(&self) -> Pose {
        self.wearer.world_from_tracking
    }

    /// The teaching views that this person has switched on.
    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// The buzzes since this was last asked, for the left and right hand.
    pub fn take_pulses(&mut self) -> [Option<Pulse>; 2] {
        self.actors.each_mut().map(|actor| actor.pulse.take())
    }

    /// Why the last command did nothing, if it did not.
    pub fn take_complaint(&mut self) -> Option<&'static str> {
        self.complaint.take()
    }

    /// What a handle is to this person.
    pub fn state_of(&self, grip: &Grip, link: &Link) -> KnobState {
        let hovers = |actor: &Actor| match actor.hovered.as_ref().map(|target| &target.what) {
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
            Hold::Free if self.actors.iter().any(hovers) => KnobState::Hovered,
            Hold::Free => KnobState::Free,
        }
    }

    /// Adds the handles, and this person's own rays, marks and menu, to a draw list.
    pub fn draw(&self, link: &Link, scene: &Scene, list: &mut DrawList) {
        let eye = self.eye().position;
        scene.draw_grips(eye, |grip| self.state_of(grip, link), list);
        for actor in &self.actors {
            let mark = match (&actor.activity, &actor.hovered) {
                (Activity::Carrying { leash, .. }, _) => (leash.point(), KnobState::Mine),
                (_, Some(target)) if matches!(target.what, Grabbable::Object(_)) => {
                    (target.point, KnobState::Hovered)
                }
                _ => continue,
            };
            scene.knobs().draw(mark.0, mark.1, eye, list);
        }
        match self.in_headset {
            true => self.wearer.draw(&self.actors, &self.shared, scene, list),
            false => self.desk.draw(&self.actors[Side::Right as usize], &self.shared, scene, list),
        }
        if let Some(id) = self.shared.selected.filter(|_| self.marks_selection) {
            scene.draw_selection(id, list);
        }
    }

    fn take_seat(&mut self, link: &Link) {
        let seat = seat_pose(link.seat() as u32);
        let Camera { eye, look_at: target, .. } = link.document().settings().view;
        let view = look_at(eye, target.unwrap_or(eye + Vec3::NEG_Z));
        let standing =
            Pose { position: seat.position.with_y(Proportions::USUAL_EYE_HEIGHT), ..seat };
        self.desk = Desk::at(if link.seat() == 0 { view } else { standing });
        self.wearer.stand_at(seat);
    }

    fn step(&mut self, direction: Direction, link: &mut Link) {
        self.settle(link);
        if self.shared.history.step(link, direction).is_err() {
            self.complaint = Some("that object is being held; try again when it is free");
        }
    }

    fn edit(&mut self, edit: Edit, link: &mut Link) {
        self.settle(link);
        match editor::obstacle(&edit, link) {
            None => self.shared.history.submit(link, edit),
            obstacle => self.complaint = obstacle,
        }
    }

    fn adjust(&mut self, id: Id, param: Param, value: Value, link: &mut Link) {
        if self
            .adjusting
            .as_ref()
            .is_some_and(|drag| (drag.lock.id, &drag.lock.param) != (id, &param))
        {
            self.settle(link);
        }
        let drag = self.adjusting.get_or_insert_with(|| Drag::begin(link, id, param.clone()));
        if drag.is_alive(link) {
            drag.set(link, &param, value);
        }
    }

    fn settle(&mut self, link: &mut Link) {
        if let Some(drag) = self.adjusting.take() {
            drag.end(link, &mut self.shared.history);
        }
    }
}
