//! A second window for the class to watch, with the scene and the invitation and nothing else.

use super::{error::Error, mailbox::Mailbox, pane::Pane};
use crate::interact::Overview;
use crate::panel::Panel;
use std::sync::{Arc, mpsc};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowId};

/// Dropping it closes its window, and nothing else.
pub(super) struct Projector {
    pane: Pane,
    first: Arc<Window>,
    first_mailbox: Arc<Mailbox>,
}

impl Projector {
    /// It fills another monitor than the first window's, if there is one.
    pub fn open(
        event_loop: &ActiveEventLoop,
        program: &str,
        first: &Pane,
        busy: mpsc::Sender<()>,
    ) -> Result<Self, Error> {
        let pane = Pane::open(event_loop, &format!("Projector – {program}"), Arc::default(), busy)?;
        Panel::prepare_projector(pane.egui.egui_ctx());
        first.mailbox.lock().projector = Some(pane.mailbox.clone());
        let projector =
            Self { pane, first: first.window.clone(), first_mailbox: first.mailbox.clone() };
        if projector.other_monitor().is_some() {
            projector.fill_screen(true);
        }
        Ok(projector)
    }

    pub fn id(&self) -> WindowId {
        self.pane.window.id()
    }

    /// Once the window is gone, says whether it was closed or failed.
    pub fn ended(&self) -> Option<Result<(), Error>> {
        self.pane.mailbox.ended()
    }

    /// Hands back the keyboard's events, which are the first window's, so that a presenter's
    /// clicker works whichever has the focus.
    pub fn handle(&mut self, event: WindowEvent) -> Option<WindowEvent> {
        self.pane.follow(&event);
        match &event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.pane.mailbox.close(None),
            // Not Escape, which a clicker sends from the button that starts and ends a slide show.
            WindowEvent::KeyboardInput { event: key, is_synthetic, .. }
                if key.logical_key == Key::Named(NamedKey::F11) =>
            {
                if key.state.is_pressed() && !key.repeat && !is_synthetic {
                    self.fill_screen(!self.is_full_screen());
                }
            }
            WindowEvent::KeyboardInput { .. }
            | WindowEvent::ModifiersChanged(_)
            | WindowEvent::Focused(_) => return Some(event),
            _ => _ = self.pane.egui.on_window_event(&self.pane.window, &event),
        }
        None
    }

    pub fn lay_out(&mut self, panel: &mut Panel, overview: &Overview) {
        self.pane.lay_out(|ui| panel.show_projector(ui.ctx(), overview), |_| {});
    }

    pub fn is_full_screen(&self) -> bool {
        self.pane.is_full_screen()
    }

    pub fn fill_screen(&self, fill: bool) {
        self.pane.window.set_fullscreen(fill.then(|| Fullscreen::Borderless(self.other_monitor())));
    }

    /// One that does not have the controls on it: its own, if that will do.
    fn other_monitor(&self) -> Option<MonitorHandle> {
        let (window, taken) = (&self.pane.window, self.first.current_monitor()?);
        // A mirrored monitor is another, but has the same place.
        let mut all = window.current_monitor().into_iter().chain(window.available_monitors());
        all.find(|monitor| monitor.position() != taken.position())
    }
}

impl Drop for Projector {
    fn drop(&mut self) {
        self.first_mailbox.lock().projector = None;
        // The window itself lasts until its thread has finished with the swapchain.
        self.pane.mailbox.close(None);
    }
}
