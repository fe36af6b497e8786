//! Whether a desk's picture must be drawn again, and how finely.

use crate::avatar::Pose;
use crate::plan::{AdaptiveQuality, Quality};
use crate::scene::DrawList;
use glam::UVec2;
use std::{sync::Arc, time::Duration};

/// A view that has been still for this long is drawn once more, with nothing given up for speed.
const STILL: Duration = Duration::from_millis(400);

/// What a window is to show.
pub struct SceneView {
    /// What is drawn.
    pub list: Arc<DrawList>,
    /// Where it is seen from.
    pub eye: Pose,
    /// Whether it is seen from outside this person, and so includes their head.
    pub onlooker: bool,
}

/// The view that the picture holds, with nothing left out of it.
struct Drawn {
    view: SceneView,
    window: UVec2,
    quality: Quality,
    at: Duration,
}

/// Spares the battery while nothing moves, and the frame rate while something does.
#[derive(Default)]
pub struct Redraw {
    drawn: Option<Drawn>,
    adaptive: AdaptiveQuality,
    quality: Quality,
}

impl Redraw {
    /// None if the picture holds this view already, and otherwise whether to draw it at its finest.
    pub fn due(&self, view: &SceneView, window: UVec2, now: Duration) -> Option<bool> {
        let same = self.drawn.as_ref().filter(|drawn| {
            (drawn.window, drawn.view.eye, drawn.view.onlooker) == (window, view.eye, view.onlooker)
                && drawn.view.list.shows_the_same_as(&view.list)
        });
        let Some(drawn) = same else { return Some(false) };
        (now >= drawn.at + STILL && drawn.quality != Quality::default()).then_some(true)
    }

    /// What to draw the next picture at.
    pub fn quality(&self, finest: bool) -> Quality {
        if finest { Quality::default() } else { self.quality }
    }

    /// Notes a picture that lacks nothing.
    pub fn note(&mut self, view: SceneView, window: UVec2, quality: Quality, at: Duration) {
        self.drawn = Some(Drawn { view, window, quality, at });
    }

    /// Notes that the picture holds something else, or only part of a view.
    pub fn forget(&mut self) {
        self.drawn = None;
    }

    /// Draws coarsely from now on, until pictures are seen to be quick.
    pub fn expect_late_frames(&mut self) {
        self.quality = self.adaptive.expect_late_frames();
    }

    /// Notes how long a picture took that was not at its finest.
    pub fn observe(&mut self, work: Duration, budget: Duration) {
        self.quality = self.adaptive.observe(work, budget);
    }

    /// The same, where the CPU and the GPU are timed apart.
    #[cfg(feature = "app")]
    pub(crate) fn observe_each(&mut self, cpu: Duration, gpu: Duration, budget: Duration) {
        self.quality = self.adaptive.observe_each(cpu, gpu, budget);
    }
}
