//! Someone in a room, watched through the file that `--report` keeps.

use super::{Program, scene, wait_for};
use lissom::glam::{Vec2, Vec3};
use serde::Deserialize;
use std::process::Command;

/// The room as one client sees it.
#[derive(Debug, Deserialize)]
pub struct View {
    pub frames: u64,
    #[serde(rename = "headset")]
    pub in_headset: bool,
    pub tool: String,
    pub step: u32,
    pub play_area: PlayArea,
    pub handed_in: Option<bool>,
    pub handles: Vec<Handle>,
    /// The parts of the gizmo, and the places for new points.
    pub marks: Vec<Mark>,
    pub widgets: Vec<Widget>,
    /// This person first.
    pub people: Vec<Person>,
    pub objects: Vec<serde_json::Value>,
    pub grants: u32,
    pub refusals: u32,
    pub panel: Option<super::Panel>,
}

#[derive(Debug, Deserialize)]
pub struct PlayArea {
    pub position: Vec3,
    pub orientation: lissom::glam::Quat,
}

#[derive(Debug, Deserialize)]
pub struct Handle {
    pub position: Vec3,
    /// As [`Window::point_at`](super::Window::point_at) takes it.
    pub window: Option<Vec2>,
    pub holder: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Mark {
    pub name: String,
    pub position: Vec3,
    pub window: Option<Vec2>,
}

#[derive(Debug, Deserialize)]
pub struct Widget {
    /// The place of the option, if it answers a poll.
    pub answers: Option<u8>,
    pub position: Vec3,
}

#[derive(Debug, Deserialize)]
pub struct Person {
    pub name: String,
    pub head: Option<Vec3>,
    pub forward: Option<Vec3>,
    pub wrists: [Option<Vec3>; 2],
    pub pointing_at: [Option<Vec3>; 2],
}

impl View {
    pub fn head(&self) -> Vec3 {
        self.people[0].head.unwrap()
    }

    pub fn forward(&self) -> Vec3 {
        self.people[0].forward.unwrap()
    }

    pub fn wrists(&self) -> [Option<Vec3>; 2] {
        self.people[0].wrists
    }

    /// The last point of the first curve.
    pub fn tip(&self) -> &Handle {
        &self.handles[3]
    }
}

impl Handle {
    /// Whether it is within a pixel or two of a place in the window.
    pub fn is_at(&self, place: Vec2) -> bool {
        self.window.is_some_and(|at| at.distance(place) < 0.015)
    }
}

pub struct Client {
    pub program: Program,
    report: String,
}

impl Client {
    /// Alone in a scene, saving to `saved.toml`.
    pub fn run(text: &str, mode: &str) -> Self {
        Self::start("Solo", &["run", scene(text), "--save", "saved.toml", mode], |_| {})
    }

    pub fn run_without_display(text: &str, mode: &str) -> Self {
        let arguments = ["run", scene(text), "--save", "saved.toml", mode];
        Self::start("Solo", &arguments, |command| _ = command.env_remove("DISPLAY"))
    }

    /// `mode` may be empty.
    pub fn join(name: &str, [address, code]: &[String; 2], mode: &str) -> Self {
        Self::start(name, &["join", address, code, mode], |_| {})
    }

    /// With these arguments, to which it adds the name and the report.
    pub fn start(name: &str, arguments: &[&str], adjust: impl FnOnce(&mut Command)) -> Self {
        let report = format!("{name}.json");
        let mut arguments = [arguments, &["--name", name, "--report", &report]].concat();
        arguments.retain(|argument| !argument.is_empty());
        Self::watching(Program::start(name, &arguments, adjust), report)
    }

    /// A program that was started with this `--report`.
    pub fn watching(program: Program, report: String) -> Self {
        Self { program, report }
    }

    /// Waits for the client to see something, and gives that view.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&View) -> bool) -> View {
        wait_for(what, || {
            self.program.assert_alive();
            let view: View = serde_json::from_slice(&std::fs::read(&self.report).ok()?).unwrap();
            Some(view).filter(|view| view.frames > 0 && holds(view))
        })
    }

    /// Like [`Self::until`], but gives only the view of a frame that has just run.
    #[track_caller]
    pub fn until_fresh(&mut self, what: &str, holds: impl Fn(&View) -> bool) -> View {
        let last = self.until("a frame", |_| true).frames;
        self.until(what, |view| view.frames > last && holds(view))
    }

    /// Waits for whole frames that began after now, which have so seen all input sent until now.
    #[track_caller]
    pub fn settle(&mut self) -> View {
        let next = self.until_fresh("another frame", |_| true).frames;
        self.until("more frames", |view| view.frames > next + 1)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let last = std::fs::read_to_string(&self.report).unwrap_or_default();
            eprintln!("--- {}: {}", self.report, last.split_whitespace().collect::<String>());
        }
    }
}
