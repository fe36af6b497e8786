//! The native shell around a [`Client`]: the wall clock, files, and the sockets of rooms.

mod panel;
mod rooms;
mod saving;
mod scene_file;

pub(super) use scene_file::Additions;

use super::hosting::{Flags, Recovery, Storage};
use super::{Lesson, report_file::ReportFile, tasks::Tasks};
use crate::client::{Client, Frame, Tick};
use crate::files::{Opened, Source};
use crate::interact::{Input, Overview, command::Command};
use crate::net::{self, Link};
use crate::scene::Scene;
use scene_file::SceneFile;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// One person in a room, on this machine's clock, disk and network, but with no device: input goes
/// in, and a draw list comes out. It is for a program with a frame loop of its own, or a test.
///
/// It wraps a [`Client`], and carries out the commands that open, save, host and join, in the
/// background.
///
/// ```
/// use lissom::app::{Participant, open_scene};
/// use lissom::interact::{Input, command::Command, command::Tool};
/// use lissom::net::Link;
///
/// let scene = open_scene(Some("hose".as_ref()))?;
/// let mut ada = Participant::new(Link::alone(scene.document, scene.assets, "Ada"));
/// ada.command(Command::Tool(Tool::Ribbon));
/// let frame = ada.frame(&Input::default());
/// assert_eq!(frame.desk_eye, ada.overview().eye);
/// ada.leave()?;
/// # lissom::Result::Ok(())
/// ```
pub struct Participant {
    client: Client,
    /// For the panel in a headset.
    pub(crate) platform: crate::desktop::NativePlatform,
    tasks: Tasks,
    /// How the scene's file was written, so that a saved copy keeps its form.
    source: Source,
    file: Option<SceneFile>,
    saving: saving::Saving,
    report: Option<ReportFile>,
    flags: Flags,
    /// Where the work of this person's own room is kept, if they have one.
    storage: Option<Storage>,
    /// Where work goes that has no save, in whichever room.
    recovery: Option<Recovery>,
    /// The work that the last run left unsaved, until it is opened or declined.
    recovered: Option<PathBuf>,
    /// Whether they asked to host while their room was still stopping.
    hosts_again: bool,
}

impl Participant {
    /// Someone who has just come in through this link.
    pub fn new(link: Link) -> Self {
        let mut client = Client::new(link.with_clock());
        client.time_stages_with(uptime);
        Self {
            client,
            platform: Default::default(),
            tasks: Tasks::default(),
            source: Source::default(),
            file: None,
            saving: Default::default(),
            report: None,
            flags: Flags::default(),
            storage: None,
            recovery: None,
            recovered: None,
            hosts_again: false,
        }
    }

    /// Says which file the room's scene came from, which saves decoding its models again.
    pub fn adopt(&mut self, opened: Opened) {
        self.client.adopt(&opened);
        self.source = opened.source;
    }

    /// Carries each save of this scene's files into the room, keeping what people have dragged.
    pub fn watch(&mut self, opened: &Opened) {
        self.file = Some(SceneFile::new(opened, self.storage.clone()));
    }

    /// Calls a function in every frame, after any that were added before.
    pub fn add_system(&mut self, system: impl FnMut(&mut Tick<'_>) + Send + 'static) {
        self.client.add_system(system);
    }

    pub(super) fn client_mut(&mut self) -> &mut Client {
        &mut self.client
    }

    /// Lets the shaders that the room sends run here.
    pub fn trust_shaders(&mut self) {
        self.client.scene_mut().trust_shaders();
    }

    /// Keeps a JSON file of what this person sees, for scripts and tests to read.
    pub fn report_to(&mut self, path: PathBuf) {
        self.report = Some(ReportFile::new(path));
    }

    /// The room.
    pub fn link(&self) -> &Link {
        self.client.link()
    }

    /// The world, as of the last frame.
    pub fn scene(&self) -> &Scene {
        self.client.scene()
    }

    /// What this person sees, as the JSON that `--report` writes. `input` is the last frame's.
    #[doc(hidden)]
    pub fn report(&self, input: &Input) -> String {
        self.client.report(input)
    }

    /// Takes in finished tasks and saved files, and then runs [`Client::step`] at the present time.
    pub fn frame(&mut self, input: &Input) -> Frame {
        if let Some(outcome) = self.tasks.poll() {
            self.finish_task(outcome);
        }
        self.reload();
        self.note_guests();
        self.lay_out_panel().into_iter().for_each(|command| self.command(command));
        self.client.set_activity(self.tasks.activity());
        let shown_at = input.headset.and_then(|headset| headset.shown_at);
        let lead = shown_at.map(|at| at.saturating_duration_since(Instant::now()));
        let frame = self.client.step_ahead(self.link().elapsed(), lead.unwrap_or_default(), input);
        self.client.take_room_commands().into_iter().for_each(|it| self.room_command(it));
        self.report.iter_mut().for_each(|file| file.update(|| self.client.report(input)));
        frame
    }

    /// Carries out what a key, the panel or a dropped file asks for. It never waits for a disk.
    pub fn command(&mut self, command: Command) {
        if let Some(command) = self.client.command(command) {
            self.room_command(command);
            self.client.set_activity(self.tasks.activity());
        }
    }

    /// A snapshot for a user interface.
    pub fn overview(&self) -> Overview {
        let server = self.link().server();
        let addresses = server.into_iter().flat_map(|server| server.addresses());
        let mut overview = self.client.overview();
        overview.files.path = self.flags.save.clone().or(overview.files.path);
        Overview {
            addresses: addresses.map(ToString::to_string).collect(),
            teacher_code: server.map(|server| server.door().teacher_code.clone()),
            recovered: self.recovered.clone(),
            autosaved: self.flags.save.is_some(),
            keeps_backups: self.storage.is_some(),
            lessons: Lesson::list(),
            ..overview
        }
    }

    /// Lets go of everything, leaves the room, and waits until whatever is being saved has been.
    pub fn leave(&mut self) -> Result<(), net::Error> {
        self.finish_tasks();
        self.client.release(self.link().elapsed());
        let unsent = self.unsent_work();
        let closed = self.client.link_mut().close();
        unsent.inspect(|work| log::info!("{}", work.keep()));
        closed
    }

    fn finish_tasks(&mut self) {
        self.hosts_again = false;
        while let Some(outcome) = self.tasks.wait() {
            self.finish_task(outcome);
        }
    }
}

impl Drop for Participant {
    /// Edits that were made while hosting stopped are saved only once the room is back in the link.
    fn drop(&mut self) {
        if self.tasks.is_stopping() {
            self.finish_tasks();
        }
    }
}

fn uptime() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
