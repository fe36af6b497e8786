//! A room in memory and in virtual time, for testing a program with no device.

mod actor;

pub use actor::{Actor, Target};

use super::{App, log_to_stderr};
use crate::client::Client;
use crate::files::Opened;
use crate::jobs::Jobs;
use crate::net::{Link, Role};
use crate::scene::Scene;
use crate::session::MemoryRoom;
use actor::Seated;
use std::time::Duration;

/// The real room, controls and systems, with scripted people and a clock that only a test moves.
/// It needs no GPU, display or socket, and the same script always gives the same result.
///
/// ```
/// use lissom::prelude::*;
///
/// let mut room = App::new()
///     .with(widget::toggle("Lights", false).position([0.0, 1.4, -1.0]))
///     .simulate()?;
/// room.join("Ben").click("Lights");
/// assert_eq!(room.host().tick().value("Lights"), Some(true));
/// assert_eq!(room.mistakes(), [""; 0]);
/// # lissom::Result::Ok(())
/// ```
pub struct Simulation {
    room: MemoryRoom,
    /// The host comes first.
    people: Vec<Seated>,
    latency: Duration,
}

impl Simulation {
    /// The length of a frame.
    pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

    pub(super) fn new(opened: &Opened, app: App) -> Self {
        log_to_stderr();
        let room = MemoryRoom::new(opened.document.clone(), opened.assets.clone());
        let host = room.host("Host");
        let mut simulation = Self { room, people: Vec::new(), latency: Duration::ZERO };
        simulation.seat(host, app, Some(opened));
        simulation
    }

    /// Whoever runs the program. They are called `Host`, and start at a desk.
    pub fn host(&mut self) -> Actor<'_> {
        Actor { simulation: self, index: 0 }
    }

    /// Lets in a student at a desk who runs none of the program, as in a browser.
    pub fn join(&mut self, name: &str) -> Actor<'_> {
        self.join_with(name, App::new())
    }

    /// Lets in a student who runs an app's systems and tools, as its `join` command does.
    pub fn join_with(&mut self, name: &str, app: App) -> Actor<'_> {
        // Nobody else has a frame while they connect, so that must take no time.
        self.room.set_latency(Duration::ZERO);
        let link = self.room.join(name, Role::Student);
        self.room.set_latency(self.latency);
        self.seat(link, app, None);
        Actor { index: self.people.len() - 1, simulation: self }
    }

    /// Someone who has joined.
    ///
    /// # Panics
    /// If nobody here has this name.
    #[track_caller]
    pub fn person(&mut self, name: &str) -> Actor<'_> {
        let index = self.people.iter().position(|it| it.client.link().name() == name);
        let index = index.unwrap_or_else(|| panic!("nobody called `{name}` is in the room"));
        Actor { simulation: self, index }
    }

    /// Delays all that travels between a person and the room, in each direction.
    pub fn set_latency(&mut self, latency: Duration) {
        self.latency = latency;
        self.room.set_latency(latency);
    }

    /// Runs one frame for everyone.
    pub fn step(&mut self) {
        self.room.advance(Self::FRAME);
        self.people.iter_mut().for_each(|person| person.step(self.room.now()));
    }

    /// Runs everyone's frames for this many seconds.
    pub fn run(&mut self, seconds: f32) {
        (0..frames_in(seconds)).for_each(|_| self.step());
    }

    /// Every mistake that anyone's systems have made, as it was logged.
    pub fn mistakes(&self) -> Vec<String> {
        self.people.iter().flat_map(|person| person.client.scene().mistakes()).collect()
    }

    /// Runs until an act has reached the host, and the host's answer has reached everyone.
    fn settle(&mut self) {
        self.run(4.0 * self.latency.as_secs_f32() + 3.0 * Self::FRAME.as_secs_f32());
    }

    fn seat(&mut self, link: Link, app: App, opened: Option<&Opened>) {
        let mut client = Client::with_scene(link, Scene::with_jobs(Jobs::inline()));
        opened.into_iter().for_each(|opened| client.scene_mut().adopt(opened));
        app.install(&mut client);
        // A test may ask what a pointer is over although no system does.
        client.tick(0.0, 0.0, &Default::default()).pointers();
        self.people.push(Seated::new(client, self.room.now()));
        self.settle();
    }
}

fn frames_in(seconds: f32) -> u32 {
    (seconds / Simulation::FRAME.as_secs_f32()).round() as u32
}
