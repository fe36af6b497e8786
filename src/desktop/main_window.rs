//! The window with the controls: its keys and pointer, its panel, and the projector that it opens.

use super::clipboard::Clipboard;
use super::platform::NativePlatform;
use super::{events, pane::Pane, projector::Projector};
use crate::interact::Overview;
use crate::panel::{self, Action, Gestures, Panel, WindowState};
use glam::Vec2;
use std::sync::mpsc;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::KeyCode;
use winit::window::Fullscreen;

pub(super) struct MainWindow {
    pub pane: Pane,
    pub projector: Option<Projector>,
    wants_projector: bool,
    /// The program's name, and the title with the scene's before it.
    program: String,
    title: String,
    panel: Panel,
    overview: Option<Overview>,
    clipboard: Clipboard,
    platform: NativePlatform,
}

impl MainWindow {
    pub fn new(pane: Pane, title: &str, wants_projector: bool) -> Self {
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
    pub fn keep_projector(&mut self, event_loop: &ActiveEventLoop, busy: &mpsc::Sender<()>) {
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

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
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

    pub fn lay_out(&mut self) {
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
