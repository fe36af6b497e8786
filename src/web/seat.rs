//! One person in a page: a [`Client`], with the page's clock, canvas and input.

use super::{canvas::Canvas, desk::Desk, jobs, now, page::Page};
use crate::client::{Client, Frame};
use crate::formats::Lesson;
use crate::interact::{Command, HeadsetInput, Input, Overview, RoomCommand};
use crate::plan::Options;
use crate::scene::Scene;
use crate::session::{Link, Role, Status};
use crate::webgl::Renderer;
use glam::UVec2;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

/// What a frame gives to decoding models and laying out text.
const JOB_TIME: Duration = Duration::from_millis(3);
/// With no frame for this long, the room is served without one.
const IDLE_PERIOD: Duration = Duration::from_millis(100);

/// What the page's script drives.
#[wasm_bindgen]
pub struct Seat {
    pub(super) client: Client,
    /// Absent while there is no WebGL context.
    pub(super) renderer: Option<Renderer>,
    pub(super) desk: Desk,
    pub(super) canvas: Canvas,
    pub(super) page: Page,
    pub(super) files: super::files::Files,
    /// The page's title, if it is not the one that it came with.
    title: Option<String>,
    /// What this person has typed as the teacher's code, until the room has judged it.
    claimed_code: Option<String>,
    /// The last frame's.
    input: Input,
    is_hidden: bool,
    stepped: Duration,
    pumped: Duration,
}

impl Seat {
    pub(super) fn new(link: Link, page: Page) -> Self {
        let mut client = Client::with_scene(link, Scene::with_jobs(jobs::deferred()));
        client.time_stages_with(now);
        Self {
            client,
            renderer: None,
            desk: Desk::default(),
            canvas: Canvas::default(),
            page,
            files: Default::default(),
            title: None,
            claimed_code: None,
            input: Input::default(),
            is_hidden: false,
            stepped: now(),
            pumped: now(),
        }
    }

    /// Runs one frame that will be seen `lead` from now, with a headset's input or else the desk's.
    pub(super) fn step(&mut self, headset: Option<HeadsetInput>, lead: Duration) -> Frame {
        let time = now();
        let seconds = (time - self.stepped).as_secs_f32().min(0.1);
        (self.stepped, self.pumped) = (time, time);
        let desk = self.desk.gestures.take(seconds);
        let at_desk = headset.is_none() && !self.is_hidden;
        self.input = Input { headset, desk: at_desk.then_some(desk) };
        let frame = self.client.step_ahead(time, lead, &self.input);
        let is_teacher = self.teaches();
        self.claimed_code.take_if(|_| is_teacher).inspect(|code| self.page.keep_code(code));
        jobs::run_for(JOB_TIME);
        frame
    }

    pub(super) fn command(&mut self, command: Command) {
        if let Command::Room(RoomCommand::TeacherCode(code)) = &command {
            self.claimed_code = Some(code.clone());
        }
        if let Some(command) = self.client.command(command) {
            self.room_command(command);
        }
    }

    pub(super) fn overview(&self) -> Overview {
        Overview { lessons: Lesson::list(), ..self.client.overview() }
    }

    /// Lays out the panel, and carries out what the person has asked of it.
    pub(super) fn lay_out(&mut self) {
        let overview = self.overview();
        let title = crate::panel::window_title(&overview);
        if title != self.title {
            self.page.set_title(title.as_deref());
            self.title = title;
        }
        for command in self.desk.lay_out(&overview, &self.page) {
            self.command(command);
        }
    }
}

#[wasm_bindgen]
impl Seat {
    /// Gives it a context to draw on: at first, and each time that a lost one is restored.
    pub fn attach(&mut self, gl: WebGl2RenderingContext) -> Result<(), JsError> {
        self.detach();
        self.renderer = Some(Renderer::new(gl, Options::default(), jobs::deferred())?);
        self.desk.restart_textures();
        Ok(())
    }

    /// Says that the context has been lost.
    pub fn detach(&mut self) {
        (self.renderer, self.canvas) = (None, Canvas::default());
    }

    /// The canvas's size in its own pixels, and how many of those make a CSS pixel.
    pub fn resize(&mut self, width: u32, height: u32, scale: f32) {
        self.desk.resize(UVec2::new(width, height), scale);
        self.canvas = Canvas::default();
    }

    /// Runs and draws one frame at the desk, and says whether the picture lacks nothing.
    pub fn frame(&mut self) -> Result<bool, JsError> {
        if self.desk.needs_layout() {
            self.lay_out();
        }
        let frame = self.step(None, Duration::ZERO);
        let Some(renderer) = &mut self.renderer else { return Ok(false) };
        Ok(self.canvas.draw(frame, renderer, &mut self.desk, &self.page)?)
    }

    /// Keeps this person's place and leases while frames are late, or have stopped.
    pub fn idle(&mut self) {
        if now() < self.pumped + IDLE_PERIOD {
            return;
        }
        if self.is_hidden {
            self.step(None, Duration::ZERO);
        } else {
            self.pumped = now();
            self.client.link_mut().pump_at(self.pumped);
        }
    }

    /// A seat that is out of sight lets go of everything, and stays in the room.
    #[wasm_bindgen(js_name = setHidden)]
    pub fn set_hidden(&mut self, hidden: bool) {
        self.is_hidden = hidden;
        if hidden {
            self.desk.gestures.lose_focus();
            self.step(None, Duration::ZERO);
            self.client.release(now());
            self.keep_unsaved_work();
        }
    }

    /// Shows a message for a while.
    pub fn notify(&mut self, message: String) {
        self.client.notify(message);
    }

    /// Whether this person has a teacher's powers.
    pub fn teaches(&self) -> bool {
        self.client.link().role() == Role::Teacher
    }

    /// Whether leaving the page would lose work that no room and no download has.
    #[wasm_bindgen(js_name = hasUnsavedWork)]
    pub fn has_unsaved_work(&self) -> bool {
        !matches!(self.client.link().status(), Status::Joined(_)) && self.overview().changed
    }

    /// The JSON that `--report` writes.
    pub fn report(&mut self) -> String {
        self.client.set_window_captions(self.desk.captions.get_or_insert_default().clone());
        self.client.report(&self.input)
    }
}
