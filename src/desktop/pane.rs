//! What both windows have: a window of the system's, egui's input, and a thread that draws it.

use super::{error::Error, mailbox::Mailbox, screen::Screen};
use crate::gpu::present::Presenter;
use crate::panel::{Captions, Overlay};
use glam::UVec2;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub(super) struct Pane {
    pub egui: egui_winit::State,
    pub window: Arc<Window>,
    pub mailbox: Arc<Mailbox>,
    occluded: bool,
}

impl Pane {
    /// Its thread holds `busy` until it has let go of the window, once the mailbox is closed.
    pub fn open(
        event_loop: &ActiveEventLoop,
        title: &str,
        mailbox: Arc<Mailbox>,
        busy: mpsc::Sender<()>,
    ) -> Result<Self, Error> {
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_visible(false)
            .with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(|error| Error::Refused(error.to_string()))?);
        let presenter = Presenter::open(window.clone())?;
        window.set_visible(true);
        let largest = presenter.gpu().properties().limits.max_image_dimension2_d as usize;
        let (context, scale) = (egui::Context::default(), window.scale_factor() as f32);
        let egui = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            window.theme(),
            Some(largest),
        );
        let screen = mailbox.clone();
        std::thread::spawn(move || {
            Screen::run(presenter, &screen);
            drop(busy);
        });
        let pane = Self { egui, window, mailbox, occluded: false };
        pane.measure();
        Ok(pane)
    }

    /// Follows the window's size, its screen, and whether it can be seen.
    pub fn follow(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Resized(_) | WindowEvent::Moved(_) => {}
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            _ => return,
        }
        self.measure();
    }

    pub fn is_full_screen(&self) -> bool {
        self.window.fullscreen().is_some()
    }

    /// Runs one pass of egui, and hands what it paints to the window's thread.
    pub fn lay_out(
        &mut self,
        show: impl FnMut(&mut egui::Ui),
        read: impl FnOnce(&egui::PlatformOutput),
    ) {
        let context = self.egui.egui_ctx().clone();
        let output = context.run_ui(self.egui.take_egui_input(&self.window), show);
        read(&output.platform_output);
        self.egui.handle_platform_output(&self.window, output.platform_output);
        if self.mailbox.lock().captions.is_some() {
            let captions = Captions::new(&output.shapes, context.content_rect());
            self.mailbox.lock().captions = Some(captions);
        }
        let overlay =
            Overlay::new(&context, output.shapes, output.textures_delta, output.pixels_per_point);
        self.mailbox.lock().overlay.get_or_insert_default().update(overlay);
    }

    fn measure(&self) {
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        let hidden = self.occluded || self.window.is_minimized() == Some(true);
        let rate = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        let rate = rate.filter(|&rate| rate >= 20_000).unwrap_or(60_000);
        self.mailbox.change(|state| {
            state.gestures.resize(size.as_vec2());
            state.size = if hidden { UVec2::ZERO } else { size };
            state.refresh = Duration::from_secs(1000) / rate;
        });
    }
}
