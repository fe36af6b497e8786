//! What a renderer is told, and what it tells.

use glam::UVec2;
use std::time::Duration;

/// How a renderer draws. Any of it may change between frames.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether each pixel has four samples, and not one.
    pub multisample: bool,
    /// The distance to the near plane, in metres. There is no far plane.
    pub near: f32,
    /// Whether a frame waits for the pipelines, meshes, textures and glyphs that it needs.
    /// Otherwise they are made on other threads, and what needs them appears when they are ready.
    pub complete: bool,
    /// How much work goes into a frame.
    pub quality: Quality,
    /// The most work in a frame: each vertex counts once for each pass that draws it, and again for
    /// each deformer and each octave that it goes through. Two eyes are one pass. Past this, the
    /// heaviest surfaces are drawn coarser, and a warning is logged. None gives 64 million, or 8
    /// million on a software driver.
    pub budget: Option<u64>,
}

impl Default for Options {
    /// For a headset or a window.
    fn default() -> Self {
        let quality = Quality::default();
        Self { multisample: true, near: 0.05, complete: false, quality, budget: None }
    }
}

impl Options {
    /// For pictures: every frame is [`complete`](Self::complete), and depends on no earlier one.
    pub fn pictures() -> Self {
        Self { complete: true, ..Self::default() }
    }

    pub(crate) fn multisamples(&self) -> bool {
        self.multisample && self.quality.smooth_edges
    }
}

/// What can be given up for speed. An app chooses it from frame times.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quality {
    /// How far, in pixels, triangles may stray from the true surface of a shape or a model.
    pub tolerance: f32,
    /// Whether shadows come from a large map through a wide filter, or from smaller ones.
    pub fine_shadows: bool,
    /// The share of the target's width and height that is drawn, from its top left corner. Whoever
    /// shows the target stretches [`Statistics::size`] pixels over the whole view.
    pub resolution: f32,
    /// Whether [`Options::multisample`] is heeded.
    pub smooth_edges: bool,
}

impl Default for Quality {
    fn default() -> Self {
        Self { tolerance: 0.3, fine_shadows: true, resolution: 1.0, smooth_edges: true }
    }
}

/// What went into a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many pixels of the target were drawn, from its top left corner.
    pub size: UVec2,
    /// How many of the draw list's surfaces were in view.
    pub visible: usize,
    /// Draw calls for the eyes.
    pub draws: usize,
    /// Triangles of surfaces, for one eye.
    pub triangles: usize,
    /// Draw calls for the shadow map. There are none while the last one is still right.
    pub shadow_draws: usize,
    /// Triangles in the shadow map.
    pub shadow_triangles: usize,
    /// How many pipelines the renderer has asked for so far.
    pub pipelines: usize,
    /// How many things were left out or drawn plainer, because they are still being made.
    pub waiting: usize,
    /// The bytes that were written for the GPU to describe what is drawn, without meshes and images.
    pub uploaded: usize,
    /// The time spent culling, sorting, and writing the frame's buffers.
    pub prepare: Duration,
    /// The GPU's time on the shadow map, in the latest frame that it has finished.
    pub gpu_shadows: Duration,
    /// The GPU's time on the eyes, in that frame.
    pub gpu_eyes: Duration,
}

/// What a plan must know of the back end that executes it.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The most parameter rows that one draw can read.
    pub page_rows: usize,
    /// Whether samples lie at the standard places, with eight bits of precision within a pixel.
    pub standard_samples: bool,
    /// Whether the "GPU" is a program on the CPU.
    pub software: bool,
}

impl Default for Capabilities {
    /// The least that a GPU offers.
    fn default() -> Self {
        Self { page_rows: 1 << 16, standard_samples: false, software: false }
    }
}
