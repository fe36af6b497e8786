//! One person in a room, with no device: input goes in, and a draw list comes out.

use super::errands::{Errands, Outcome};
use super::live::{Live, Revision};
use super::notices::Notices;
use super::tick::{System, Tick};
use super::{LESSONS, report::Report};
use crate::avatar::Pose;
use crate::files::{Opened, Source};
use crate::interact::{Command, Controls, Input, Overview, Pulse, RoomCommand};
use crate::net::{self, Door, Link, Status};
use crate::scene::{DrawList, Guest, Scene, color_of_seat};
use std::{path::PathBuf, sync::Arc, time::Instant};

/// Seconds. A longer frame counts as this long, so that a stall does not fling a walker away.
const LONGEST_FRAME: f32 = 0.5;
/// Metres. Someone's head that is nearer than this to the eyes would fill the view.
const PERSONAL_SPACE: f32 = 0.35;

/// What a device shows and does for one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// What to draw. Let go of it before the next frame, and its memory is used again.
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
    last_frame: Instant,
    notices: Notices,
    errands: Errands,
    report: Option<Report>,
    live: Option<Live>,
    systems: Vec<System>,
}

impl Participant {
    /// Someone who has just come in through this link.
    pub fn new(link: Link) -> Self {
        Self {
            controls: Controls::new(&link),
            link,
            scene: Scene::new(),
            source: Source::default(),
            draw_list: Arc::default(),
            last_frame: Instant::now(),
            notices: Notices::default(),
            errands: Errands::default(),
            report: None,
            live: None,
            systems: Vec::new(),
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
        self.live = Live::watch(opened);
    }

    /// Calls a function in every frame, after any that were added before.
    pub fn add_system(&mut self, system: impl FnMut(&mut Tick<'_>) + Send + 'static) {
        self.systems.push(Box::new(system));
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
        let elapsed = (self.last_frame - since).as_secs_f32().min(LONGEST_FRAME);
        self.finish_errands();
        self.link.pump();
        self.reload();
        for event in self.link.events() {
            self.controls.notice(&event, &mut self.link);
            self.report.iter_mut().for_each(|report| report.count(&event));
            event.message().into_iter().for_each(|message| self.notices.say(message));
        }
        self.controls.update(input, elapsed, &mut self.link, &self.scene);
        self.controls
            .take_complaint()
            .into_iter()
            .for_each(|complaint| self.notices.say(complaint.into()));
        self.scene.sync(self.link.document(), self.link.assets());
        let (time, scene, room) = (self.link.time(), &mut self.scene, &mut self.link);
        let mut tick = Tick { time, elapsed, input, scene, room };
        self.systems.iter_mut().for_each(|system| system(&mut tick));
        self.link.publish(self.controls.presence());
        self.seat_guests(input.headset.is_some(), elapsed);
        let shown_at = input.headset.and_then(|headset| headset.shown_at);
        let ahead = shown_at.map(|at| at.saturating_duration_since(self.last_frame));
        self.scene.update(self.link.time() + ahead.unwrap_or_default().as_secs_f64());
        self.draw(input);
        if let Some(report) = &mut self.report {
            report.keep(input, &self.link, &self.scene, &self.controls);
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
        let started = match self.controls.command(command, &mut self.link) {
            None => Ok(()),
            Some(RoomCommand::Open(path)) => self.errands.open(path),
            Some(RoomCommand::Join { address, code, name }) => {
                self.errands.join(address, &code, name)
            }
            Some(RoomCommand::Host) => {
                self.link.start_hosting(Door::default()).map_err(|e| e.to_string())
            }
            Some(RoomCommand::SaveCopy(path)) => {
                let (document, assets) = (self.link.finished().clone(), self.link.assets().clone());
                self.errands.save_copy(self.source.clone(), document, assets, path)
            }
        };
        started.unwrap_or_else(|problem| self.notices.say(problem));
    }

    /// What the panel shows.
    pub fn overview(&self) -> Overview {
        Overview {
            progress: self.progress(),
            notices: self.notices.recent().map(|notice| notice.to_string()).collect(),
            lessons: LESSONS.iter().map(|lesson| lesson.name).collect(),
            ..self.controls.overview(&self.link)
        }
    }

    /// Lets go of everything, leaves the room, and waits until whatever is being saved has been.
    pub fn leave(&mut self) -> Result<(), net::Error> {
        self.controls.release(&mut self.link);
        self.errands.wait_for_saves();
        self.link.close()
    }

    fn progress(&self) -> Option<(String, Option<f32>)> {
        let fetching = || self.link.progress().map(|progress| (progress.to_string(), None));
        let loading =
            || self.scene.loading().map(|done| ("loading models and images".into(), Some(done)));
        self.errands.progress().or_else(fetching).or_else(loading)
    }

    fn finish_errands(&mut self) {
        match self.errands.finished() {
            None => {}
            Some(Outcome::Said(message)) => self.notices.say(message),
            Some(Outcome::Joined(link)) => self.move_to(*link),
            Some(Outcome::Opened(opened)) => {
                self.controls.release(&mut self.link);
                match self.link.status() {
                    Status::Ended(_) => {
                        self.move_to(Link::alone(
                            opened.document.clone(),
                            opened.assets.clone(),
                            self.link.name(),
                        ));
                    }
                    _ => self.link.switch(opened.document.clone(), &opened.assets),
                }
                self.watch(&opened);
                self.adopt(*opened);
            }
        }
    }

    fn reload(&mut self) {
        let Some(live) = &mut self.live else { return };
        if live.has_reading() {
            let room = self.link.finished().clone();
            let held: Vec<_> = self.link.holders().map(|(lock, _)| lock.id).collect();
            if let Some(Revision { opened, edits }) =
                live.revision(&room, &held, || self.link.new_id())
            {
                self.link.share(&opened.assets);
                edits.into_iter().for_each(|edit| self.link.submit(edit));
                return self.adopt(opened);
            }
        }
        live.problem().into_iter().for_each(|problem| self.notices.say(problem.into()));
    }

    fn move_to(&mut self, link: Link) {
        self.controls.release(&mut self.link);
        self.controls = Controls::new(&link);
        (self.scene, self.source, self.live) = (Scene::new(), Source::default(), None);
        self.errands.close(std::mem::replace(&mut self.link, link));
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
        if Arc::get_mut(&mut self.draw_list).is_none() {
            self.draw_list = Arc::default();
        }
        let list = Arc::make_mut(&mut self.draw_list);
        self.scene.draw(self.controls.views(), list);
        self.controls.draw(&self.link, &self.scene, list);
        self.notices.post_invitation(&self.link, list);
        if input.headset.is_some() {
            self.notices.float_before(self.controls.eye(), progress, list);
        }
    }
}
