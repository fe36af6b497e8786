//! One person's frame, from [`Input`] to a draw list, with no device, clock, file or thread.
//!
//! A shell owns a [`Client`], gives it the time and the input of each frame, and draws the
//! [`Frame`] that it returns. `app::Participant` is the native shell.
//!
//! ```
//! use lissom::document::{Assets, Document, Object, Settings};
//! use lissom::{client::Client, geometry::Sphere, interact::Input, net::Link};
//! use std::time::Duration;
//!
//! let ball = Object::from(Sphere::default()).name("ball");
//! let scene = Document::new(Settings::default(), [ball]).unwrap();
//! let mut client = Client::new(Link::alone_seeded(scene, Assets::new(), "Ada", 1));
//! client.add_system(|tick| _ = tick.set("ball", "position.y", tick.time as f32));
//! for frame in 1..=90 {
//!     client.step(Duration::from_secs(frame) / 90, &Input::default());
//! }
//! let (_, ball) = client.link().document().objects().next().unwrap();
//! assert!((ball.transform.position.y - 1.0).abs() < 1e-3);
//! ```

mod files;
mod frame;
mod headset_panel;
mod notices;
mod people;
mod redraw;
mod report;
mod save_point;
mod shell;
mod stopwatch;
mod systems;
mod tick;

#[cfg(any(feature = "app", all(feature = "web", target_arch = "wasm32")))]
pub(crate) use files::SaveTicket;
pub use frame::Frame;
pub use tick::Tick;
#[doc(hidden)]
pub use {
    notices::Cause,
    redraw::{Redraw, SceneView},
    tick::System,
};

use crate::interact::command::{Command, RoomCommand};
use crate::interact::{Activity, Controls, Input, Overview, Stages};
use crate::profile::zone;
use crate::scene::{DrawList, Scene, pool::Pool};
use crate::session::{Event, Link, Rejection, Role, Status};
use notices::Notices;
use report::Counts;
use save_point::SavePoint;
use std::{sync::Arc, time::Duration};
use stopwatch::Stopwatch;

/// Seconds. A longer frame counts as this long, so that a stall does not fling a walker away.
const LONGEST_FRAME: f32 = 0.5;

/// A link to a room, the scene that mirrors it, and one person's controls.
pub struct Client {
    link: Link,
    scene: Scene,
    controls: Controls,
    systems: Vec<systems::Scheduled>,
    events: tick::FrameEvents,
    requests: tick::Requests,
    room_commands: Vec<RoomCommand>,
    notices: Notices,
    panels: headset_panel::Panels,
    draw_list: Arc<DrawList>,
    list_pool: Pool<DrawList>,
    /// On the link's clock.
    last_step: Option<Duration>,
    /// The lesson's, as of the last frame.
    lesson_step: u32,
    save_point: SavePoint,
    files: files::Files,
    /// Whether this person has opened a scene that is not yet the room's.
    switching: bool,
    /// What the shell is doing in the background.
    shell_activity: Option<Activity>,
    counts: Counts,
    stopwatch: Stopwatch,
    stages: Stages,
}

impl Client {
    /// Someone who has just come in through this link.
    pub fn new(link: Link) -> Self {
        Self::with_scene(link, Scene::new())
    }

    /// Like [`Self::new`], with the scene that is to mirror the room.
    pub fn with_scene(mut link: Link, scene: Scene) -> Self {
        link.report_all();
        Self {
            controls: Controls::new(&link),
            save_point: SavePoint::now(&link),
            link,
            scene,
            systems: Vec::new(),
            events: Default::default(),
            requests: Default::default(),
            room_commands: Vec::new(),
            notices: Notices::default(),
            panels: Default::default(),
            draw_list: Arc::default(),
            list_pool: Pool::default(),
            last_step: None,
            lesson_step: 0,
            files: Default::default(),
            switching: false,
            shell_activity: None,
            counts: Counts::default(),
            stopwatch: Stopwatch::default(),
            stages: Stages::default(),
        }
    }

    /// The room.
    pub fn link(&self) -> &Link {
        &self.link
    }

    /// The room, to edit between frames. Its events are the client's to take.
    pub fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    /// The world, as of the last frame.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The world, to change between frames.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Runs one frame: room, edits, systems, draw list. A steady frame allocates nothing.
    ///
    /// `now` is the time since the link opened, as [`Link::pump_at`] takes it.
    pub fn step(&mut self, now: Duration, input: &Input) -> Frame {
        self.step_ahead(now, Duration::ZERO, input)
    }

    /// Like [`Self::step`], for a frame that will be seen `lead` after `now`, as a headset's is.
    /// Animations are drawn as they will be by then.
    pub fn step_ahead(&mut self, now: Duration, lead: Duration, input: &Input) -> Frame {
        zone!("frame");
        let since = now.saturating_sub(self.last_step.replace(now).unwrap_or(now));
        let elapsed = since.as_secs_f32().min(LONGEST_FRAME);
        self.lay_out_panel_if_due();
        self.panels.time += f64::from(elapsed);
        self.notices.advance(since);
        self.counts.frames += 1;
        self.stopwatch.lap();

        self.receive(now);
        self.stages.room = self.stopwatch.lap();

        if input.headset.is_none() {
            self.controls.panel_mut().hide();
        }
        self.controls.update(input, elapsed, &mut self.link, &self.scene);
        if let Some(refusal) = self.controls.take_refusal() {
            self.notices.say(refusal.into());
        }
        self.stages.edits = self.stopwatch.lap();

        self.update_scene(input, elapsed, lead);
        self.stages.scene = self.stopwatch.lap();

        self.draw(input);
        self.stages.draw_list = self.stopwatch.lap();
        Frame {
            draw_list: self.draw_list.clone(),
            world_from_tracking: self.controls.world_from_tracking(),
            desk_eye: self.controls.desk_eye(),
            haptics: self.controls.take_pulses(),
            quit: self.requests.quit,
        }
    }

    /// Carries out what a key or a button asks for, or hands back a command that needs the
    /// shell's files or sockets.
    pub fn command(&mut self, command: Command) -> Option<RoomCommand> {
        // A scene with no tools offers no undo, although its program may.
        let is_step = matches!(command, Command::Undo | Command::Redo);
        if is_step && !self.controls.toolbar().is_shown() { None } else { self.carry_out(command) }
    }

    fn carry_out(&mut self, command: Command) -> Option<RoomCommand> {
        let command = self.controls.command(command, &mut self.link, &self.scene)?;
        if matches!(command, RoomCommand::Dismiss) {
            return (!self.notices.dismiss()).then_some(command);
        }
        self.notices.set_problem(Cause::Command, None);
        match command {
            RoomCommand::Open(_) if self.link.role() != Role::Teacher && !self.is_cut_off() => {
                self.notices.say(Rejection::NotTeacher.to_string());
            }
            RoomCommand::TeacherCode(code) => match code.parse() {
                Ok(code) => self.link.present_code(code),
                Err(mistake) => {
                    self.notices.set_problem(Cause::Command, Some(&mistake.to_string()))
                }
            },
            for_the_shell => return Some(for_the_shell),
        }
        None
    }

    /// A snapshot for a user interface. What only the shell knows is left empty.
    pub fn overview(&self) -> Overview {
        let overview = self.controls.overview(&self.link);
        Overview {
            selected_bounds: overview.selected.and_then(|id| self.scene.rest_bounds(id)),
            selected_model: overview
                .selected
                .and_then(|id| self.scene.model_of(overview.document.get(id)?)),
            changed: !self.save_point.holds(&self.link),
            files: self.files.overview.clone(),
            progress: self.activity(),
            notices: self.notices.recent().map(|notice| notice.to_string()).collect(),
            problem: self.notices.problem().map(Into::into),
            stages: self.stages,
            ..overview
        }
    }

    /// What this person sees, as the JSON that `--report` writes. `input` is the last frame's.
    pub fn report(&self, input: &Input) -> String {
        let mut report =
            report::build(&self.counts, input, &self.link, &self.scene, &self.controls);
        report["panel"] = self.panels.report(input.headset.is_some(), &self.controls);
        report.to_string()
    }

    /// Whether the room is out of reach, for now or for good.
    pub fn is_cut_off(&self) -> bool {
        matches!(self.link.status(), Status::Reconnecting | Status::Ended(_))
    }

    fn receive(&mut self, now: Duration) {
        zone!("room");
        self.link.pump_at(now);
        self.events.room = self.link.events();
        for event in &self.events.room {
            self.controls.handle_event(event, &mut self.link);
            self.counts.add(event);
            self.notices.handle_event(event);
            if *event == Event::SceneReplaced {
                self.files.follow(self.link.finished(), self.switching, &self.save_point);
                self.save_point = SavePoint::now(&self.link);
                if std::mem::take(&mut self.switching) {
                    self.controls.command(Command::ResetView, &mut self.link, &self.scene);
                }
            }
        }
    }

    fn update_scene(&mut self, input: &Input, elapsed: f32, lead: Duration) {
        let link = &self.link;
        let student = (link.role() == Role::Student).then(|| link.name());
        self.scene.set_filter(
            (link.step(), self.controls.showing(link)),
            student,
            &link.class().answers,
        );
        self.scene.sync(link.document(), link.assets());
        self.scene.show_handles_of(self.controls.opened_object(link));
        if std::mem::replace(&mut self.lesson_step, link.step()) != link.step()
            && input.headset.is_some()
        {
            // A headset's panel may be closed.
            let heading = link.document().settings().step_heading(link.step());
            heading.into_iter().for_each(|heading| self.notices.show(heading));
        }
        if let Some(notice) = self.scene.take_notice() {
            self.notices.say(notice.into());
        }
        self.scene.take_warning().into_iter().for_each(|warning| self.notices.show(warning));
        self.gather_events(input);
        self.run_systems(self.link.time(), elapsed, input);
        self.link.publish(self.controls.presence());
        self.pose_avatars(input.headset.is_some_and(|headset| !headset.handheld), elapsed);
        // Once the list lets go of the shapes, their memory can be used again.
        self.list_pool.writable(&mut self.draw_list).clear_but_chunks();
        self.scene.update(self.link.time() + lead.as_secs_f64());
    }

    fn draw(&mut self, input: &Input) {
        let activity = self.activity();
        let list = self.list_pool.writable(&mut self.draw_list);
        self.scene.draw_lesson(self.controls.views(), list);
        people::draw(&self.link, &self.controls, &mut self.scene, list);
        self.controls.draw(&self.link, &self.scene, list);
        if let Some(headset) = &input.headset {
            self.panels.draw(headset, &self.controls, &self.link, list);
            self.notices.draw_invitation(&self.link, list);
            self.notices.show_hint(&self.link.document().settings().interface);
            // A panel that is in view shows the same messages.
            if !self.controls.panel().is_in_view() {
                self.notices.draw_hud(self.controls.eye(), activity, list);
            }
        } else {
            // The room may have another code by the time that a headset is back.
            self.notices.forget_invitation();
        }
    }

    fn activity(&self) -> Option<Activity> {
        let fetching = || self.link.progress().map(crate::interact::fetching);
        let loading =
            || self.scene.loading().map(|done| ("loading models and images".into(), Some(done)));
        self.shell_activity.clone().or_else(fetching).or_else(loading)
    }
}
