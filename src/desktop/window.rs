//! The main thread's end of the window: its event_loop, and its panel.

use super::clipboard::Clipboard;
use super::mailbox::Mailbox;
use super::platform::NativePlatform;
use super::{desk::Desk, error::Error, events, pane::Pane, projector::Projector};
use crate::interact::Overview;
use crate::panel::{self, Action, Gestures, Panel, WindowState};
use glam::Vec2;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::KeyCode;
use winit::window::{Fullscreen, WindowId};

/// A window that is ready to open. A program can make only one, and only on its main thread.
pub struct Window {
    pub(super) event_loop: EventLoop<()>,
    mailbox: Arc<Mailbox>,
    /// Nothing is sent. The other threads each hold a sender until they have finished.
    busy: (mpsc::Sender<()>, mpsc::Receiver<()>),
}

impl Window {
    /// How long the other threads are given to finish. A covered window may never let one.
    const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);

    /// Connects to the display.
    pub fn new() -> Result<Self, Error> {
        let mut builder = EventLoop::builder();
        // Its Quit would take Command-Q, and end the program without a question.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        let event_loop = builder.build().map_err(|error| match error {
            winit::error::EventLoopError::RecreationAttempt => Error::Refused(error.to_string()),
            _ => Error::no_display(),
        })?;
        Ok(Self { event_loop, mailbox: Arc::default(), busy: mpsc::channel() })
    }

    /// The end of the window that a frame loop holds, on another thread.
    pub fn desk(&self) -> Desk {
        Desk::new(self.mailbox.clone(), self.event_loop.create_proxy(), self.busy.0.clone())
    }

    /// Opens the window and serves it until it is closed, it fails, or its [`Desk`] is dropped.
    /// [`Desk::ended`] says which. `projector` opens that window too.
    pub fn run(self, title: &str, projector: bool) {
        let (busy, finished, mailbox) = (Some(self.busy.0), self.busy.1, &self.mailbox);
        let mut handler = Handler { title, projector, mailbox, busy, finished, open: None };
        let served = self.event_loop.run_app(&mut handler);
        self.mailbox.close(served.err().map(|error| Error::Refused(error.to_string())));
    }
}

struct Handler<'a> {
    title: &'a str,
    projector: bool,
    mailbox: &'a Arc<Mailbox>,
    busy: Option<mpsc::Sender<()>>,
    finished: mpsc::Receiver<()>,
    open: Option<Open>,
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(busy) = self.busy.clone().filter(|_| self.open.is_none()) else { return };
        match Pane::open(event_loop, self.title, self.mailbox.clone(), busy) {
            Ok(pane) => self.open = Some(Open::new(pane, self.title, self.projector)),
            Err(error) => self.mailbox.close(Some(error)),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        match &mut self.open {
            // A window that is hidden may get no redraw, and the projector's overlay needs one.
            Some(open) if open.projector.is_some() && self.mailbox.lock().size.x == 0 => {
                open.lay_out()
            }
            Some(open) => open.pane.window.request_redraw(),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let event = match &mut open.projector {
            Some(projector) if projector.id() == id => projector.handle(event),
            // The last events of a projector come after it has been dropped.
            _ => (open.pane.window.id() == id).then_some(event),
        };
        event.into_iter().for_each(|event| open.handle(event_loop, event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.mailbox.lock().closed {
            event_loop.exit();
        } else if let Some((open, busy)) = self.open.as_mut().zip(self.busy.as_ref()) {
            open.keep_projector(event_loop, busy);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The swapchain must go while the display is connected, and on macOS the process may end
        // straight after this, so the room must be left by then.
        self.mailbox.close(None);
        self.open.iter_mut().for_each(|open| open.projector = None);
        self.busy = None;
        let _ = self.finished.recv_timeout(Window::SHUTDOWN_TIMEOUT);
        self.open = None;
    }
}

struct Open {
    pane: Pane,
    projector: Option<Projector>,
    wants_projector: bool,
    /// The program's name, and the title with the scene's before it.
    program: String,
    title: String,
    panel: Panel,
    overview: Option<Overview>,
    clipboard: Clipboard,
    platform: NativePlatform,
}

impl Open {
    fn new(pane: Pane, title: &str, wants_projector: bool) -> Self {
        Self {
            platform: NativePlatform::in_window(pane.window.clone()),
            pane,
            projector: None,
            wants_projector,
            program: title.into(),
            title: title.into(),
            panel: Panel::default(),
            overview: None,
            clipboard: Clipboard::default(),
        }
    }

    /// Opens or closes the projector window. No failure of it ends the program.
    fn keep_projector(&mut self, event_loop: &ActiveEventLoop, busy: &mpsc::Sender<()>) {
        let ended = match &self.projector {
            Some(projector) if self.wants_projector => projector.ended(),
            Some(_) => Some(Ok(())),
            None if self.wants_projector => {
                let opened = Projector::open(event_loop, &self.program, &self.pane, busy.clone());
                opened.map(|projector| self.projector = Some(projector)).err().map(Err)
            }
            None => None,
        };
        let Some(ended) = ended else { return };
        (self.projector, self.wants_projector) = (None, false);
        if let Err(error) = ended {
            let message = format!("going on without the projector window: {error}");
            log::warn!("{message}");
            self.pane.mailbox.lock().notification = Some(message);
        }
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
        self.pane.follow(&event);
        // A drag that began in the scene must not hover over the panel's buttons as it passes.
        let in_scene = matches!(event, WindowEvent::CursorMoved { .. })
            && self.pane.mailbox.lock().gestures.dragging();
        if let WindowEvent::KeyboardInput { event, .. } = &event
            && self.pane.egui.egui_ctx().text_edit_focused()
            && self.may_paste(event)
        {
            self.clipboard.offer_to(&mut self.pane.egui);
        }
        let response = match event {
            WindowEvent::RedrawRequested => return self.lay_out(),
            _ if in_scene => egui_winit::EventResponse::default(),
            _ => self.pane.egui.on_window_event(&self.pane.window, &event),
        };
        if response.repaint {
            self.pane.window.request_redraw();
        }
        let context = self.pane.egui.egui_ctx();
        let gesture =
            |change: &dyn Fn(&mut Gestures)| change(&mut self.pane.mailbox.lock().gestures);
        match event {
            WindowEvent::CloseRequested => self.ask_to_close(),
            WindowEvent::Destroyed => self.pane.mailbox.close(None),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.key(event_loop, &event, is_synthetic)
            }
            WindowEvent::ModifiersChanged(keys) => {
                gesture(&|it| it.set_modifiers(events::modifiers(keys.state())))
            }
            WindowEvent::Focused(false) => gesture(&Gestures::lose_focus),
            WindowEvent::CursorLeft { .. } => gesture(&Gestures::leave_window),
            WindowEvent::CursorMoved { position, .. } => {
                gesture(&|it| it.move_pointer(pixels(position), context))
            }
            WindowEvent::MouseInput { state, button, .. } => match events::button(button) {
                Some(button) if state.is_pressed() => {
                    gesture(&|it| it.press_button(button, context))
                }
                Some(button) => gesture(&|it| it.release_button(button)),
                None => {}
            },
            WindowEvent::MouseWheel { delta, .. } => gesture(&|it| match delta {
                MouseScrollDelta::LineDelta(x, y) => it.scroll(Vec2::new(x, y)),
                MouseScrollDelta::PixelDelta(by) => it.scroll_pixels(pixels(by)),
            }),
            WindowEvent::Touch(touch) => {
                let (phase, at) = (events::phase(touch.phase), pixels(touch.location));
                gesture(&|it| _ = it.touch(touch.id, phase, at, context))
            }
            WindowEvent::PinchGesture { delta, .. } => gesture(&|it| it.pinch(delta as f32)),
            _ => {}
        }
    }

    fn ask_to_close(&mut self) {
        let Some(overview) = &self.overview else { return self.pane.mailbox.close(None) };
        self.panel.ask_to_close(overview);
        self.lay_out();
    }

    fn key(&mut self, event_loop: &ActiveEventLoop, event: &KeyEvent, synthetic: bool) {
        let (code, context) = (events::code(event), self.pane.egui.egui_ctx());
        let mut state = self.pane.mailbox.lock();
        let action = match event.state {
            ElementState::Released => return state.gestures.release_key(code),
            _ if synthetic => return,
            _ if event.repeat => return state.gestures.repeat_key(code, context),
            _ => state.gestures.press_key(code, events::typed(event), context),
        };
        match action {
            Some(Action::Command(command)) => state.commands.push(command),
            Some(Action::NextMirror) => state.mirror = state.mirror.next(),
            Some(Action::Screenshot) => state.screenshot = true,
            Some(Action::ToggleMeter) => self.panel.toggle_meter(),
            Some(Action::ToggleProjector) => self.wants_projector = !self.wants_projector,
            Some(Action::TogglePanel) => {
                drop(state);
                self.panel.hidden = !self.panel.hidden;
                // The next click may come before the next redraw, and must find the panel as it is.
                self.lay_out();
            }
            Some(action @ (Action::ToggleFullScreen | Action::LeaveFullScreen)) => {
                drop(state);
                self.fill_screen(
                    matches!(action, Action::ToggleFullScreen) && !self.pane.is_full_screen(),
                );
            }
            Some(Action::Close) => {
                drop(state);
                self.ask_to_close();
            }
            Some(Action::Hide) => {
                drop(state);
                hide_program(event_loop);
            }
            None => {}
        }
    }

    /// Whether a press may be the one that pastes, on some layout.
    fn may_paste(&self, event: &KeyEvent) -> bool {
        let is_shortcut = panel::is_shortcut(self.pane.mailbox.lock().gestures.modifiers());
        event.state.is_pressed() && (is_shortcut || event.physical_key == KeyCode::Insert)
    }

    fn fill_screen(&self, fill: bool) {
        self.pane.window.set_fullscreen(fill.then_some(Fullscreen::Borderless(None)));
    }

    fn lay_out(&mut self) {
        let was_full = self.pane.is_full_screen();
        let projector_was_full = self.projector.as_ref().is_some_and(Projector::is_full_screen);
        let mut state = self.pane.mailbox.lock();
        self.overview = state.overview.take().or(self.overview.take());
        let Some(overview) = &self.overview else { return };
        state.gestures.follow(overview);
        let mut view = WindowState {
            touch: state.gestures.is_touch(),
            mirror: state.mirroring.then_some(state.mirror),
            notification: state.notification.take(),
            rendered: state.rendered,
            traffic: crate::net::traffic(),
            full_screen: was_full,
            projector: self.wants_projector,
            projector_full_screen: projector_was_full,
            ..WindowState::default()
        };
        drop(state);
        let title = panel::window_title(overview)
            .map_or_else(|| self.program.clone(), |scene| format!("{scene} – {}", self.program));
        if title != self.title {
            self.pane.window.set_title(&title);
            self.title = title;
        }

        let mut commands = Vec::new();
        self.pane.lay_out(
            |ui| commands.extend(self.panel.show(ui, overview, &mut view, &mut self.platform)),
            |output| self.clipboard.take_from(output),
        );
        self.wants_projector = view.projector;
        if let Some(projector) = &mut self.projector {
            projector.lay_out(&mut self.panel, overview);
            if view.projector_full_screen != projector_was_full {
                projector.fill_screen(view.projector_full_screen);
            }
        }
        if view.full_screen != was_full {
            self.fill_screen(view.full_screen);
        }
        if view.closes {
            self.pane.mailbox.close(None);
        }

        let mut state = self.pane.mailbox.lock();
        state.commands.append(&mut commands);
        state.screenshot |= view.screenshot;
        state.mirror = view.mirror.unwrap_or(state.mirror);
    }
}

fn pixels(position: winit::dpi::PhysicalPosition<f64>) -> Vec2 {
    Vec2::new(position.x as f32, position.y as f32)
}

#[cfg(target_os = "macos")]
fn hide_program(event_loop: &ActiveEventLoop) {
    winit::platform::macos::ActiveEventLoopExtMacOS::hide_application(event_loop);
}

#[cfg(not(target_os = "macos"))]
fn hide_program(_: &ActiveEventLoop) {}
