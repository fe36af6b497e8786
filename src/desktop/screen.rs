//! The thread that draws the window, on a device that no headset shares.

use super::mailbox::{Mailbox, Picture};
use super::painter::{Painter, Texture};
use crate::client::{Redraw, SceneView};
use crate::document::Image as Pixels;
use crate::gpu::present::{Capture, Presenter, Receiver};
use crate::gpu::{Error, ImageDesc, vk};
use crate::panel::Overlay;
use crate::plan::Statistics;
use crate::render::{self, Renderer, Target};
use crate::{files, interact};
use glam::UVec2;
use std::time::{Duration, Instant};

/// Frames that take longer than this are made cheaper.
const BUDGET: Duration = Duration::from_micros(16_667);
/// A window that shows nothing new is still painted this often, in case it has been uncovered.
const REPAINT: Duration = Duration::from_millis(500);

pub(super) struct Screen {
    /// Made when first needed, which a mirror of the eyes never does.
    renderer: Option<Renderer>,
    /// Whether the last frame but one, and the last, were at their finest.
    were_finest: [bool; 2],
    receiver: Receiver,
    /// The latest picture, in [`Use::Color`](crate::gpu::Use::Color).
    picture: Option<Texture>,
    redraw: Redraw,
    opened: Instant,
    painted: Instant,
    painter: Painter,
    overlay: Overlay,
    presenter: Presenter,
}

impl Screen {
    /// Draws the pictures that arrive, until the window closes.
    pub fn run(presenter: Presenter, mailbox: &Mailbox) {
        let gpu = presenter.gpu().clone();
        let drawn = Self::new(presenter).and_then(|mut screen| screen.keep_drawing(mailbox));
        mailbox.close(drawn.err().map(Into::into));
        gpu.shut_down();
    }

    fn new(presenter: Presenter) -> Result<Self, Error> {
        Ok(Self {
            renderer: None,
            were_finest: [false; 2],
            receiver: Receiver::new(presenter.gpu())?,
            picture: None,
            redraw: Redraw::default(),
            opened: Instant::now(),
            painted: Instant::now(),
            painter: Painter::new(presenter.gpu(), presenter.pass())?,
            overlay: Overlay::default(),
            presenter,
        })
    }

    fn keep_drawing(&mut self, mailbox: &Mailbox) -> Result<(), Error> {
        loop {
            mailbox.change(|state| {
                state.wants_picture = state.picture.is_none();
                state.sharing_id = self.receiver.sharing_id();
            });
            let mut state = mailbox.wait(Duration::from_secs(1), |state| state.picture.is_some());
            if state.closed {
                return Ok(());
            }
            let size = state.size;
            let Some(picture) = state.picture.take().filter(|_| size.min_element() > 0) else {
                continue;
            };
            let screenshot = std::mem::take(&mut state.screenshot);
            drop(state);

            let mut changed = match picture {
                Picture::Scene(view) => {
                    let work = self.draw(view, size, screenshot)?;
                    let mut state = mailbox.lock();
                    if let Some(work) = work.filter(|_| !state.mirroring) {
                        state.rendered.add(work);
                    }
                    work.is_some()
                }
                Picture::Projection(view) => {
                    let list = view.list.without_personal().into();
                    self.draw(SceneView { list, ..view }, size, false)?.is_some()
                }
                Picture::Copy(capture) => {
                    self.receive(capture)?;
                    true
                }
            };
            if screenshot && let Some(pixels) = self.read_back()? {
                let outcome = save(&pixels);
                mailbox.lock().notification = Some(outcome);
            }
            let later = mailbox.lock().overlay.take();
            changed |= later.is_some_and(|later| self.overlay.update(later));
            if let Self { presenter, painter, picture: Some(picture), overlay, painted, .. } = self
                && (changed || painted.elapsed() >= REPAINT)
            {
                presenter.present(size, |recorder, target| {
                    painter.paint(recorder, target, picture, overlay)
                })?;
                *painted = Instant::now();
            }
        }
    }

    /// Draws a view unless the picture holds it already, and says what that took.
    fn draw(
        &mut self,
        view: SceneView,
        window: UVec2,
        finest: bool,
    ) -> Result<Option<Statistics>, Error> {
        let due = self.redraw.due(&view, window, self.opened.elapsed());
        let Some(finest) = finest.then_some(true).or(due) else { return Ok(None) };
        let color = self.fit(window)?.image.clone();
        let (quality, eye) = (self.redraw.quality(finest), interact::desk_eye(view.eye, window));
        let renderer = self.renderer()?;
        // Another number of samples needs other pipelines, and nothing can stand in for those.
        let resampled = quality.smooth_edges != renderer.options.quality.smooth_edges;
        renderer.options.quality = quality;
        renderer.options.complete = finest || resampled;
        let target = Target { onlooker: view.onlooker, ..Target::from(&color) };
        let work = renderer.draw(&view.list, &[eye], target)?;
        // The GPU's time is that of the last frame but one, and leaves out any wait for the screen.
        let (cpu, mut gpu) = (renderer.cpu_time(), work.gpu_shadows + work.gpu_eyes);
        // It has none in the first two frames, or if it has no clock, and can then only be awaited.
        if gpu.is_zero() {
            let submitted = Instant::now();
            renderer.wait()?;
            gpu = submitted.elapsed();
        }
        let [timed_finest, last] = self.were_finest;
        self.were_finest = [last, finest];
        if !finest && !timed_finest {
            self.redraw.observe_each(cpu, gpu, BUDGET);
        }
        self.picture.iter_mut().for_each(|picture| picture.filled = work.size);
        match work.waiting {
            0 => self.redraw.note(view, window, quality, self.opened.elapsed()),
            _ => self.redraw.forget(),
        }
        Ok(Some(work))
    }

    fn renderer(&mut self) -> Result<&mut Renderer, Error> {
        let make = || Renderer::new(self.presenter.gpu(), render::Options::default());
        let renderer = self.renderer.take().map_or_else(make, Ok)?;
        Ok(self.renderer.insert(renderer))
    }

    fn receive(&mut self, capture: Capture) -> Result<(), Error> {
        self.redraw.forget();
        let picture = self.fit(capture.size())?;
        picture.filled = capture.size();
        let (image, shared_before) = (picture.image.clone(), self.receiver.shares_memory());
        self.receiver.receive(capture, &image)?;
        if self.receiver.shares_memory() && !shared_before {
            log::debug!("the mirror shares its memory with the headset");
        }
        Ok(())
    }

    fn fit(&mut self, size: UVec2) -> Result<&mut Texture, Error> {
        let fitting = self.picture.take().filter(|picture| picture.image.size() == size);
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let desc = ImageDesc::new(size, Capture::FORMAT, usage);
        let make = || self.painter.texture("window's picture", desc);
        Ok(self.picture.insert(fitting.map_or_else(make, Ok)?))
    }

    fn read_back(&mut self) -> Result<Option<Pixels>, Error> {
        let image = self.picture.as_ref().map(|picture| picture.image.clone());
        image.map(|image| self.renderer()?.read(&image)).transpose()
    }
}

/// Writes a screenshot among the person's pictures, and says where, or why not.
fn save(pixels: &Pixels) -> String {
    let folder = dirs::picture_dir().filter(|folder| folder.is_dir());
    let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let mut names = (1..).map(|number: u32| folder.join(format!("lissom-{number:03}.png")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    let outcome = match files::write_png(pixels, &path) {
        Ok(()) => format!("saved a screenshot as {}", path.display()),
        Err(error) => format!("the screenshot was not saved: {error}"),
    };
    log::info!("{outcome}");
    outcome
}
