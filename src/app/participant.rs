//! One person in a room, with no device: input goes in, and a draw list comes out.

mod rooms;
mod scene_file;

pub(super) use scene_file::Additions;

use super::errands::{self, Errands};
use super::hosting::{Flags, Recovery, Storage};
use super::notices::{Cause, Notices};
use super::tick::{System, Tick};
use super::{LESSONS, live::Live, report::Report};
use crate::avatar::Pose;
use crate::files::{Opened, Source};
use crate::interact::{Command, Controls, Input, Overview, Pulse, Stages};
use crate::net::{self, Event, Link};
use crate::profile::zone;
use crate::scene::{DrawList, Guest, Scene, color_of_seat, pool::Pool};
use scene_file::{SceneFile, Unchanged};
use std::{path::PathBuf, sync::Arc, time::Instant};

/// Seconds. A longer frame counts as this long, so that a stall does not fling a walker away.
const LONGEST_FRAME: f32 = 0.5;
/// Metres. Someone's head that is nearer than this to the eyes would fill the view.
const PERSONAL_SPACE: f32 = 0.35;

/// What a device shows and does for one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// What to draw. Once it is let go of, its memory is used again.
    pub draw_list: Arc<DrawList>,
    /// Where the headset's play area is in the room.
    pub world_from_tracking: Pose,
    /// The window's viewpoint, which is a free camera while a headset is worn.
    pub desk_eye: Pose,
    /// For the left and right hand.
    pub haptics: [Option<Pulse>; 2],
}

/// A link to a room, the scene that mirrors it, and one person's controls.
pub struct Participant {
    link: Link,
    scene: Scene,
    controls: Controls,
    /// How the scene's file was written, so that a saved copy keeps its form.
    source: Source,
    draw_list: Arc<DrawList>,
    spare_lists: Pool<DrawList>,
    last_frame: Instant,
    notices: Notices,
    errands: Errands,
    report: Option<Report>,
    file: Option<SceneFile>,
    systems: Vec<System>,
    flags: Flags,
    /// Where the work of this person's own room is kept, if they have one.
    storage: Option<Storage>,
    /// Where work goes that has no save, in whichever room.
    recovery: Option<Recovery>,
    /// The work that the last run left unsaved, until it is opened or declined.
    offer: Option<PathBuf>,
    unchanged: Unchanged,
    /// What was asked for while an errand had the link.
    postponed: Vec<Command>,
    /// What to do once a scene that this person has opened is the room's.
    after_switch: Option<Command>,
    stages: Stages,
}

impl Participant {
    /// Someone who has just come in through this link.
    pub fn new(link: Link) -> Self {
        Self {
            controls: Controls::new(&link),
            unchanged: Unchanged::now(&link),
            link,
            scene: Scene::new(),
            source: Source::default(),
            draw_list: Arc::default(),
            spare_lists: Pool::default(),
            last_frame: Instant::now(),
            notices: Notices::default(),
            errands: Errands::default(),
            report: None,
            file: None,
            systems: Vec::new(),
            flags: Flags::default(),
            storage: None,
            recovery: None,
            offer: None,
            postponed: Vec::new(),
            after_switch: None,
            stages: Stages::default(),
        }
    }

    /// Says which file the room's scene came from, which saves decoding its models again.
    pub fn adopt(&mut self, opened: Opened) {
        self.scene.adopt(&opened);
        opened.warnings.into_iter().for_each(|warning| self.notices.show(warning));
        self.source = opened.source;
    }

    /// Carries each save of this scene's files into the room, keeping what people have dragged.
    pub fn watch(&mut self, opened: &Opened) {
        self.file = Some(SceneFile::new(opened, self.storage.clone()));
    }

    /// Calls a function in every frame, after any that were added before.
    pub fn add_system(&mut self, system: impl FnMut(&mut Tick<'_>) + Send + 'static) {
        self.systems.push(Box::new(system));
    }

    /// Lets the shaders that the room sends run here.
    pub fn trust_shaders(&mut self) {
        self.scene.trust_shaders();
    }

    /// Keeps a JSON file of what this person sees, for scripts and tests to read.
    pub fn report_to(&mut self, path: PathBuf) {
        self.report = Some(Report::new(path));
    }

    /// The room.
    pub fn link(&self) -> &Link {
        &self.link
    }

    /// The world, as of the last frame.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Runs one frame: input, edits, room, scene systems, draw list.
    pub fn frame(&mut self, input: &Input) -> Frame {
        let since = std::mem::replace(&mut self.last_frame, Instant::now());
        if let Some(outcome) = self.errands.finished() {
            self.finish_errand(outcome);
        }
        // The scene holds still for the moment in which a room's sockets are opened or closed.
        if !self.errands.has_link() {
            self.advance(input, (self.last_frame - since).as_secs_f32().min(LONGEST_FRAME));
        }
        Frame {
            draw_list: self.draw_list.clone(),
            world_from_tracking: self.controls.world_from_tracking(),
            desk_eye: self.controls.desk_eye(),
            haptics: self.controls.take_pulses(),
        }
    }

    /// Carries out what a key, the panel or a dropped file asks for. It never waits for a disk.
    pub fn command(&mut self, command: Command) {
        if self.errands.has_link() {
            self.postponed.push(command);
        } else if let Some(command) = self.controls.command(command, &mut self.link) {
            self.room_command(command);
        }
    }

    /// What the panel shows.
    pub fn overview(&self) -> Overview {
        let overview = self.controls.overview(&self.link);
        Overview {
            selected_bounds: overview.selected.and_then(|id| self.scene.rest_bounds(id)),
            changed: !self.unchanged.holds(&self.link),
            recovered: self.offer.clone(),
            autosaved: self.flags.save.is_some(),
            progress: self.progress(),
            notices: self.notices.recent().map(|notice| notice.to_string()).collect(),
            problem: self.notices.problem().map(Into::into),
            lessons: LESSONS.iter().map(|lesson| (lesson.name, lesson.title())).collect(),
            stages: self.stages,
            ..overview
        }
    }

    /// Lets go of everything, leaves the room, and waits until whatever is being saved has been.
    pub fn leave(&mut self) -> Result<(), net::Error> {
        while let Some(outcome) = self.errands.wait() {
            self.finish_errand(outcome);
        }
        self.controls.release(&mut self.link);
        self.link.pump();
        self.link.events().iter().for_each(|event| self.notices.tell_of(event));
        let stranded = self.stranded_work();
        let closed = self.link.close();
        stranded.inspect(|work| log::info!("{}", work.keep()));
        closed
    }

    fn advance(&mut self, input: &Input, elapsed: f32) {
        zone!("frame");
        let mut mark = self.last_frame;
        let mut lap = || std::mem::replace(&mut mark, Instant::now()).elapsed();
        self.hear_room();
        self.stages.room = lap();

        self.controls.update(input, elapsed, &mut self.link, &self.scene);
        if let Some(refusal) = self.controls.take_refusal() {
            self.notices.say(refusal.into());
        }
        self.stages.edits = lap();

        self.scene.sync(self.link.document(), self.link.assets());
        if let Some(notice) = self.scene.take_notice() {
            self.notices.say(notice.into());
        }
        self.scene.take_warning().into_iter().for_each(|warning| self.notices.show(warning));
        let (time, scene, room) = (self.link.time(), &mut self.scene, &mut self.link);
        let mut tick = Tick { time, elapsed, input, me: self.controls.presence(), scene, room };
        self.systems.iter_mut().for_each(|system| system(&mut tick));
        self.link.publish(self.controls.presence());
        self.seat_guests(input.headset.is_some(), elapsed);
        let shown_at = input.headset.and_then(|headset| headset.shown_at);
        let ahead = shown_at.map(|at| at.saturating_duration_since(self.last_frame));
        // Once the list lets go of the shapes, they are rebuilt where they lie.
        self.spare_lists.writable(&mut self.draw_list).clear();
        self.scene.update(self.link.time() + ahead.unwrap_or_default().as_secs_f64());
        self.stages.scene = lap();

        self.draw(input);
        self.stages.draw_list = lap();
        if let Some(report) = &mut self.report {
            report.keep(input, &self.link, &self.scene, &self.controls);
        }
    }

    fn hear_room(&mut self) {
        zone!("room");
        self.link.pump();
        self.reload();
        let live = self.file.as_ref().and_then(|file| file.live.as_ref());
        self.notices.track(Cause::Scene, live.and_then(Live::problem));
        for event in self.link.events() {
            self.controls.handle_event(&event, &mut self.link);
            self.report.iter_mut().for_each(|report| report.count(&event));
            self.notices.tell_of(&event);
            if event == Event::SceneReplaced {
                self.unchanged = Unchanged::now(&self.link);
                self.after_switch.take().into_iter().for_each(|command| self.command(command));
            }
        }
    }

    fn progress(&self) -> Option<(String, Option<f32>)> {
        let fetching = || self.link.progress().map(errands::describe);
        let loading =
            || self.scene.loading().map(|done| ("loading models and images".into(), Some(done)));
        self.errands.progress().or_else(fetching).or_else(loading)
    }

    /// At a desk, the person's own arm would only be in the way of their pointer.
    fn seat_guests(&mut self, in_headset: bool, elapsed: f32) {
        let (me, eye) = (self.link.me(), self.controls.eye().position);
        let guests = self.link.people().filter_map(|person| {
            let (presence, is_me) = (person.presence?, person.id == me);
            let shown = if is_me {
                in_headset
            } else {
                presence.head.position.distance(eye) > PERSONAL_SPACE
            };
            let color = color_of_seat(person.seat as u32);
            shown.then_some(Guest { id: person.id, name: person.name, color, presence, is_me })
        });
        self.scene.seat(guests, elapsed);
    }

    fn draw(&mut self, input: &Input) {
        let progress = self.progress();
        let list = self.spare_lists.writable(&mut self.draw_list);
        self.scene.draw(self.controls.views(), list);
        self.controls.draw(&self.link, &self.scene, list);
        self.notices.post_invitation(&self.link, list);
        if input.headset.is_some() {
            self.notices.float_before(self.controls.eye(), progress, list);
        }
    }
}
