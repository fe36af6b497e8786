//! Finds out whether a window can be drawn, by making one that is never shown.

use super::{error::Error, window::Window};
use crate::gpu::Gpu;
use crate::gpu::present::Presenter;
use std::sync::Arc;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

impl Window {
    /// Describes the GPU that would draw this window, or says why none can.
    pub fn examine_gpu<T>(self, describe: fn(&Gpu) -> T) -> Result<T, Error> {
        let mut probe = Probe { describe, outcome: Err(refused("the desktop did not answer")) };
        self.event_loop.run_app(&mut probe).map_err(refused)?;
        probe.outcome
    }
}

struct Probe<T> {
    describe: fn(&Gpu) -> T,
    outcome: Result<T, Error>,
}

impl<T> ApplicationHandler for Probe<T> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let hidden = winit::window::Window::default_attributes().with_visible(false);
        self.outcome = events.create_window(hidden).map_err(refused).and_then(|window| {
            // The GPU must go while the display is still connected.
            Ok((self.describe)(Presenter::open(Arc::new(window))?.gpu()))
        });
        events.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

fn refused(reason: impl ToString) -> Error {
    Error::Refused(reason.to_string())
}
