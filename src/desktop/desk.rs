//! The frame thread's end of the window.

use super::error::Error;
use super::mailbox::{Mailbox, Picture};
use super::mirror::{self, EyeImage};
use super::smoothed_camera::SmoothedCamera;
use crate::avatar::Pose;
use crate::client::SceneView;
use crate::gpu::present::Capturer;
use crate::gpu::{self, Image};
use crate::interact::{Command, DeskInput, Overview};
use crate::panel::Mirror;
use crate::render::Statistics;
use crate::scene::DrawList;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use winit::event_loop::EventLoopProxy;

/// The shortest times between two copies of the eyes, two views drawn beside a headset's, and two
/// updates of the panel.
const COPY_PERIOD: Duration = Duration::from_millis(16);
const CAMERA_PERIOD: Duration = Duration::from_millis(33);
const PANEL_PERIOD: Duration = Duration::from_millis(50);

/// Gives a window's input, and takes its pictures. Only [`pace`](Self::pace) ever waits.
/// Dropping it closes the window.
pub struct Desk {
    mailbox: Arc<Mailbox>,
    wake: EventLoopProxy<()>,
    smoothed: SmoothedCamera,
    /// The projector's own, with the time of its last picture.
    projected: (SmoothedCamera, Instant),
    paced: Instant,
    read: Instant,
    shown: Instant,
    described: Instant,
    _busy: mpsc::Sender<()>,
}

impl Desk {
    pub(super) fn new(
        mailbox: Arc<Mailbox>,
        wake: EventLoopProxy<()>,
        busy: mpsc::Sender<()>,
    ) -> Self {
        let now = Instant::now();
        let smoothed = SmoothedCamera::default();
        Self {
            mailbox,
            wake,
            smoothed,
            projected: (SmoothedCamera::default(), now),
            paced: now,
            read: now,
            shown: now,
            described: now,
            _busy: busy,
        }
    }

    /// Once the window is gone, says whether it was closed or failed.
    pub fn ended(&self) -> Option<Result<(), Error>> {
        self.mailbox.ended()
    }

    /// Waits until the window is ready for another picture, but no longer than `most`: a room
    /// needs frames even while a window is covered.
    pub fn pace(&mut self, most: Duration) {
        // A projector keeps its pace while the controls are minimised.
        let is_hidden = self.mailbox.lock().size.x == 0;
        let projector = self.projector().filter(|_| is_hidden);
        let pacer = projector.as_ref().unwrap_or(&self.mailbox);
        let refresh = pacer.wait(most, |state| state.wants_picture && state.size.x > 0).refresh;
        // Some drivers do not wait for the screen. The margin leaves the pacing to those that do.
        std::thread::sleep(refresh.mul_f32(0.9).saturating_sub(self.paced.elapsed()));
        self.paced = Instant::now();
    }

    /// What the person did since the last call.
    pub fn input(&mut self) -> (DeskInput, Vec<Command>) {
        let seconds = std::mem::replace(&mut self.read, Instant::now()).elapsed().as_secs_f32();
        let mut state = self.mailbox.lock();
        (state.gestures.take(seconds.min(0.1)), std::mem::take(&mut state.commands))
    }

    /// Brings the panel up to date, if it is due.
    pub fn describe(&mut self, overview: impl FnOnce() -> Overview) {
        if self.described.elapsed() < PANEL_PERIOD || self.mailbox.lock().overview.is_some() {
            return;
        }
        self.described = Instant::now();
        let overview = overview();
        self.mailbox.lock().overview = Some(overview);
        let _ = self.wake.send_event(());
    }

    /// What the panel showed in its last pass. It keeps them only once they have been asked for.
    pub fn captions(&self) -> crate::panel::Captions {
        self.mailbox.lock().captions.get_or_insert_default().clone()
    }

    /// Notes what went into a headset's frame, for the overlay.
    pub fn count(&self, work: Statistics) {
        self.mailbox.lock().rendered.add(work);
    }

    /// Shows a notification for a while.
    pub fn notify(&self, text: String) {
        self.mailbox.lock().notification = Some(text);
    }

    /// Shows the scene to someone who sits at the desk.
    pub fn show(&mut self, list: Arc<DrawList>, eye: Pose) {
        self.mailbox.lock().mirroring = false;
        if let Some(projector) = self.projector() {
            let view = SceneView { list: list.clone(), eye, onlooker: false };
            projector.send(Picture::Projection(view));
        }
        self.send(Picture::Scene(SceneView { list, eye, onlooker: false }));
    }

    /// Copies a headset's image, if the mirror shows that and is ready for more.
    pub fn mirror_eyes(
        &mut self,
        capturer: &mut Capturer,
        image: &Image,
        left: &EyeImage,
    ) -> Result<(), gpu::Error> {
        let Some((mirror, window)) = self.due(COPY_PERIOD) else { return Ok(()) };
        let reader = self.mailbox.lock().sharing_id;
        if let Some((blits, size)) = mirror::blits(mirror, left, window)
            && let Some(capture) = capturer.start(image, &blits, size, reader)?
        {
            self.send(Picture::Copy(capture));
        }
        Ok(())
    }

    /// Has the window draw a view beside a headset's, if the mirror is one and is ready for more.
    /// The free camera also stands in while the eyes are not drawn.
    pub fn mirror_scene(
        &mut self,
        list: Arc<DrawList>,
        head: Option<Pose>,
        free: Pose,
        eyes_drawn: bool,
    ) {
        let Some((mirror, _)) = self.due(CAMERA_PERIOD) else { return };
        let steadied = match mirror {
            Mirror::OneEye | Mirror::BothEyes if eyes_drawn => return,
            Mirror::Steadied => self.smoothed.follow(head, self.shown.elapsed().as_secs_f32()),
            _ => None,
        };
        let (eye, onlooker) = (steadied.unwrap_or(free), steadied.is_none());
        self.send(Picture::Scene(SceneView { list, eye, onlooker }));
    }

    /// Shows a projector what the wearer of a headset sees, steadied, if it is ready for more.
    pub fn project(&mut self, list: &Arc<DrawList>, head: Option<Pose>) {
        let Some(projector) = self.projector() else { return };
        let (camera, last) = &mut self.projected;
        if projector.lock().wants_picture
            && last.elapsed() >= CAMERA_PERIOD
            && let Some(eye) = camera.follow(head, last.elapsed().as_secs_f32())
        {
            *last = Instant::now();
            let view = SceneView { list: list.clone(), eye, onlooker: false };
            projector.send(Picture::Projection(view));
        }
    }

    fn projector(&self) -> Option<Arc<Mailbox>> {
        self.mailbox.lock().projector.clone()
    }

    fn due(&self, period: Duration) -> Option<(Mirror, glam::UVec2)> {
        let mut state = self.mailbox.lock();
        state.mirroring = true;
        let ready = state.wants_picture && state.size.min_element() > 0;
        (ready && self.shown.elapsed() >= period).then_some((state.mirror, state.size))
    }

    fn send(&mut self, picture: Picture) {
        self.shown = Instant::now();
        self.mailbox.send(picture);
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.mailbox.close(None);
        let _ = self.wake.send_event(());
    }
}
