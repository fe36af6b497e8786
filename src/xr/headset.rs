//! A session: the thin shell that does what its life cycle says.

use super::actions::Hands;
use super::budget::FrameBudget;
use super::clock::Clock;
use super::graphics::Graphics;
use super::lifecycle::{Call, Lifecycle, Pace};
use super::space::Tracking;
use super::swapchain::Swapchain;
use super::{Error, System, frame::XrFrame, visibility_mask};
use crate::gpu::Gpu;
use crate::plan::AdaptiveQuality;
use crate::render::{self, Renderer, VisibilityMask};
use glam::UVec2;
use openxr::{EnvironmentBlendMode, Event, EventDataBuffer, SessionState, ViewConfigurationType};
use std::time::{Duration, Instant};

pub(super) const STEREO: ViewConfigurationType = ViewConfigurationType::PRIMARY_STEREO;

/// A session with a headset, and the GPU that draws for it.
// Fields drop in order: GPU work is waited for before the swapchains go, and the session goes last.
pub struct Headset {
    pub(super) renderer: Renderer,
    pub(super) adaptive_quality: AdaptiveQuality,
    pub(super) budget: FrameBudget,
    pub(super) mask: VisibilityMask,
    /// Whether the runtime has a mask that has not been fetched.
    mask_is_stale: bool,
    /// What went into the latest frame that was drawn.
    pub(crate) work: render::Statistics,
    pub(super) color: Swapchain,
    pub(super) depth: Option<Swapchain>,
    pub(super) hands: Hands,
    pub(super) tracking: Tracking,
    pub(super) graphics: Graphics,
    pub(super) lifecycle: Lifecycle,
    /// The states that the life cycle has yet to hear of.
    entered: Vec<SessionState>,
    pub(super) blend: EnvironmentBlendMode,
    pub(super) clock: Clock,
}

impl Headset {
    /// How long a runtime is given to end a session in good order.
    const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);
    /// The longest that a runtime which has announced its loss is left alone.
    const LONGEST_LOSS: Duration = Duration::from_secs(30);

    /// Makes a Vulkan device and a session. It is slow, so do it away from any frame loop.
    pub fn open(system: &System) -> Result<Self, Error> {
        let views = system.instance.enumerate_view_configuration_views(system.id, STEREO)?;
        let size = views.iter().fold(UVec2::ONE, |size, view| {
            size.max(UVec2::new(
                view.recommended_image_rect_width,
                view.recommended_image_rect_height,
            ))
        });
        let blends = system.instance.enumerate_environment_blend_modes(system.id, STEREO)?;
        let opaque = blends.iter().find(|&&blend| blend == EnvironmentBlendMode::OPAQUE);
        let blend = *opaque.or(blends.first()).ok_or(Error::Lacks("a blend mode"))?;
        let graphics = Graphics::open(system)?;
        let (gpu, session) = (&graphics.gpu, &graphics.session);
        let renderer = Renderer::new(gpu, render::Options::default())?;
        Ok(Self {
            color: Swapchain::color(gpu, session, size)?,
            depth: Swapchain::depth(gpu, session, size),
            renderer,
            adaptive_quality: AdaptiveQuality::default(),
            budget: FrameBudget::default(),
            mask: VisibilityMask::default(),
            mask_is_stale: true,
            work: Default::default(),
            hands: Hands::attach(system, session)?,
            tracking: Tracking::new(session)?,
            graphics,
            lifecycle: Lifecycle::default(),
            entered: Vec::new(),
            blend,
            clock: Clock::default(),
        })
    }

    /// The GPU that the runtime chose.
    pub fn gpu(&self) -> &Gpu {
        &self.graphics.gpu
    }

    /// The pixels of each eye's image.
    pub fn eye_size(&self) -> UVec2 {
        self.color.size()
    }

    /// Whether frames carry depth, which lets the runtime hide a late frame better.
    pub fn submits_depth(&self) -> bool {
        self.depth.is_some()
    }

    /// Acts on all that the runtime has said, and tells what to do next.
    pub fn poll(&mut self) -> Result<Pace, Error> {
        self.listen()?;
        for state in std::mem::take(&mut self.entered) {
            log::debug!("the headset's session is {state:?}");
            let call = self.lifecycle.enter(state);
            self.make(call)?;
        }
        let pace = self.lifecycle.pace();
        if pace == Pace::Frame && std::mem::take(&mut self.mask_is_stale) {
            self.mask = visibility_mask::fetch(&self.graphics.session);
            log::debug!("the lenses hide {:?} triangles", self.mask.0.each_ref().map(Vec::len));
            self.renderer.set_visibility_mask(&self.mask)?;
        }
        Ok(pace)
    }

    /// Takes in all events. It neither begins nor ends the session, so a frame may be under way.
    pub(super) fn listen(&mut self) -> Result<(), Error> {
        let instance = self.graphics.session.instance().clone();
        let mut buffer = EventDataBuffer::new();
        while let Some(event) = instance.poll_event(&mut buffer)? {
            match event {
                Event::SessionStateChanged(change) => self.entered.push(change.state()),
                Event::InstanceLossPending(loss) => {
                    let ahead = self.clock.until(loss.loss_time(), Instant::now());
                    self.lifecycle.lose_instance(ahead.min(Self::LONGEST_LOSS));
                }
                Event::ReferenceSpaceChangePending(change) => {
                    self.tracking
                        .expect_change(change.reference_space_type(), change.change_time());
                }
                Event::VisibilityMaskChangedKHR(_) => self.mask_is_stale = true,
                Event::EventsLost(lost) => {
                    log::warn!("the OpenXR runtime dropped {} events", lost.lost_event_count());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Waits until the runtime wants a frame, and begins it. Call it after [`Pace::Frame`].
    pub fn begin_frame(&mut self) -> Result<XrFrame<'_>, Error> {
        XrFrame::begin(self)
    }

    /// Ends the session in good order if the runtime is still there, and frees the GPU.
    pub fn close(mut self) {
        if let Err(error) = self.run_until_exit() {
            log::debug!("the headset's session ended abruptly: {error}");
        }
        let gpu = self.gpu().clone();
        drop(self);
        gpu.shut_down();
    }

    fn run_until_exit(&mut self) -> Result<(), Error> {
        self.poll()?;
        let call = self.lifecycle.leave();
        self.make(call)?;
        let asked = Instant::now();
        while asked.elapsed() < Self::SHUTDOWN_TIMEOUT {
            match self.poll()? {
                Pace::Frame => self.begin_frame()?.end()?,
                Pace::Sleep(time) => std::thread::sleep(time),
                Pace::Exited | Pace::Lost(_) => break,
            }
        }
        Ok(())
    }

    fn make(&self, call: Option<Call>) -> Result<(), Error> {
        let session = &self.graphics.session;
        match call {
            Some(Call::Begin) => drop(session.begin(STEREO)?),
            Some(Call::End) => drop(session.end()?),
            Some(Call::RequestExit) => session.request_exit()?,
            None => {}
        }
        Ok(())
    }
}
