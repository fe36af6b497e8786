//! The main thread's end of the window: its event loop.

use super::{desk::Desk, error::Error, mailbox::Mailbox, main_window::MainWindow, pane::Pane};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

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
    open: Option<MainWindow>,
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(busy) = self.busy.clone().filter(|_| self.open.is_none()) else { return };
        match Pane::open(event_loop, self.title, self.mailbox.clone(), busy) {
            Ok(pane) => self.open = Some(MainWindow::new(pane, self.title, self.projector)),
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
