//! Executes each frame's plan in Vulkan.

use super::buffers::FrameBuffers;
use super::glyphs::GlyphAtlas;
use super::meshes::Meshes;
use super::passes::{Caches, ResolvedPass};
use super::pipelines::{Layouts, Pipelines};
use super::shadow_map::ShadowMap;
use super::targets::{Targets, copy_eye};
use super::textures::Textures;
use super::visibility_mask::{MaskMesh, VisibilityMask};
use super::{Error, Eye, Options, Statistics, Target};
use crate::gpu::{Commands, Gpu, Timer};
use crate::jobs::{Jobs, Scope};
use crate::plan::{Capabilities, Planner, Viewport};
use crate::profile::zone;
use crate::scene::DrawList;
use std::time::{Duration, Instant};

struct InFlight {
    commands: Commands,
    buffers: FrameBuffers,
    timer: Option<Timer<3>>,
}

/// Draws [`DrawList`]s on one GPU.
pub struct Renderer {
    /// How the next frame is drawn.
    pub options: Options,
    /// The one to use next comes first.
    frames: [InFlight; 2],
    layouts: Layouts,
    planner: Planner,
    shadow_pass: ResolvedPass,
    eye_pass: ResolvedPass,
    shadow_map: ShadowMap,
    targets: Targets,
    mask: MaskMesh,
    caches: Caches,
    /// After the caches, so that their jobs are cancelled before it waits for those that have begun.
    _jobs: Scope,
    /// Of the shadows and of the eyes.
    gpu_times: [Duration; 2],
    cpu_time: Duration,
    gpu: Gpu,
}

impl Renderer {
    /// It compiles nothing until a frame needs it.
    pub fn new(gpu: &Gpu, options: Options) -> Result<Self, Error> {
        let in_flight = || -> Result<_, Error> {
            let (commands, buffers) = (Commands::new(gpu)?, FrameBuffers::new(gpu)?);
            Ok(InFlight { commands, buffers, timer: Timer::new(gpu)? })
        };
        let layouts = Layouts::new(gpu)?;
        let (jobs, scope) = Jobs::default().scoped();
        Ok(Self {
            options,
            frames: [in_flight()?, in_flight()?],
            planner: Planner::new(capabilities(gpu), Jobs::default())
                .with_fonts(super::system_fonts),
            shadow_pass: ResolvedPass::default(),
            eye_pass: ResolvedPass::default(),
            shadow_map: ShadowMap::new(gpu, 1)?,
            targets: Targets::default(),
            mask: MaskMesh::default(),
            caches: Caches {
                pipelines: Pipelines::new(&layouts),
                meshes: Meshes::default(),
                textures: Textures::new(gpu, &layouts.maps)?,
                glyphs: None,
                jobs,
            },
            _jobs: scope,
            layouts,
            gpu_times: [Duration::ZERO; 2],
            cpu_time: Duration::ZERO,
            gpu: gpu.clone(),
        })
    }

    /// The GPU that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Leaves these parts of each eye unshaded from now on.
    #[doc(hidden)]
    pub fn set_visibility_mask(&mut self, mask: &VisibilityMask) -> Result<(), Error> {
        self.mask.set(&self.gpu, mask)
    }

    /// How long the last [`draw`](Self::draw) took, less its wait for the GPU.
    #[doc(hidden)]
    pub fn cpu_time(&self) -> Duration {
        self.cpu_time
    }

    /// Submits a frame to the graphics queue. It waits only for the last frame but one, and may be
    /// called for any number of targets in turn.
    ///
    /// There must be one or two eyes, and the target must have a layer for each.
    pub fn draw<'a>(
        &mut self,
        list: &DrawList,
        eyes: &[Eye],
        target: impl Into<Target<'a>>,
    ) -> Result<Statistics, Error> {
        zone!("render");
        self.draw_into(list, eyes, target.into())
    }

    fn draw_into(
        &mut self,
        list: &DrawList,
        eyes: &[Eye],
        target: Target,
    ) -> Result<Statistics, Error> {
        let Self { options, frames, planner, shadow_map, caches, gpu, .. } = self;
        let InFlight { commands, buffers, timer } = &mut frames[0];
        let layers = target.color.desc().layers;
        if !(1..=2).contains(&eyes.len()) {
            return Err(Error::Eyes(eyes.len()));
        }
        target.color.check_target(gpu, eyes.len(), target.depth)?;
        // This can refuse a target, and so comes before the plan, which must not go unused.
        let attachments =
            self.targets.get(gpu, target, if options.multisamples() { 4 } else { 1 })?;

        let planning = Instant::now();
        let viewport = Viewport {
            eyes,
            size: target.color.size(),
            onlooker: target.onlooker,
            passthrough: false,
        };
        let plan = planner.plan(list, viewport, options);
        let (shadow_draws, eye_draws) = (plan.shadow_pass(), plan.eye_pass());
        let mut prepare = planning.elapsed();

        let planned = prepare;
        let mut recorder = commands.record()?;
        let recording = Instant::now();
        recorder.label(c"uploads");
        if let Some([_, shadows, all]) = timer.as_ref().and_then(Timer::read) {
            self.gpu_times = [shadows, all.saturating_sub(shadows)];
        }
        if !plan.new_glyphs.is_empty() {
            let atlas = match &mut caches.glyphs {
                Some(atlas) => atlas,
                none => none.insert(GlyphAtlas::new(&self.layouts.maps, &mut recorder)?),
            };
            atlas.upload(plan.new_glyphs, &mut recorder)?;
        }
        if let Some(texels) = plan.shadow_texels.filter(|&texels| texels != shadow_map.texels()) {
            *shadow_map = ShadowMap::new(gpu, texels)?;
        }
        let writing = Instant::now();
        let uploaded = buffers.fill(&plan, &caches.jobs)?;
        buffers.bind(&self.layouts.frame, &plan.uniforms, shadow_map)?;
        prepare += writing.elapsed();

        caches.meshes.begin_frame();
        caches.textures.begin_frame();
        caches.request(&plan, eye_draws, &attachments.pass, &mut recorder)?;
        caches.request(&plan, shadow_draws, &shadow_map.pass, &mut recorder)?;
        let wait = options.complete;
        let lacking = self.eye_pass.resolve(&plan, eye_draws, &attachments.pass, caches, wait)?;
        let unshaded =
            self.shadow_pass.resolve(&plan, shadow_draws, &shadow_map.pass, caches, wait)?;
        let waiting = plan.waiting + lacking + unshaded;
        let passes = (waiting == 0 && !wait).then_some([&attachments.pass, &shadow_map.pass]);
        caches.pipelines.warm_up(plan.likely_pipelines(), passes, &caches.jobs);

        let mask = self.mask.resolve(&attachments.pass, eyes, &caches.jobs, wait)?;

        let blank = &caches.textures.blank;
        let (mut in_shadow, mut in_view) = ((0, 0), (0, 0));
        timer.iter_mut().for_each(|timer| timer.mark(&mut recorder));
        recorder.label(c"shadows");
        if !shadow_draws.is_empty() {
            let mut drawing = recorder.draw_into(&shadow_map.framebuffer, [0.0; 4]);
            in_shadow = self.shadow_pass.record(shadow_draws, &mut drawing, 0, buffers, blank);
        }
        shadow_map.make_readable(&mut recorder, !shadow_draws.is_empty());
        timer.iter_mut().for_each(|timer| timer.mark(&mut recorder));
        recorder.label(c"eyes");
        for first_eye in 0..layers / attachments.pass.desc().views {
            let clear = plan.clear_color.into();
            let mut drawing = recorder.draw_into_corner(&attachments.framebuffer, plan.size, clear);
            mask.iter().for_each(|mask| mask.cover(&mut drawing, first_eye));
            in_view = self.eye_pass.record(eye_draws, &mut drawing, first_eye, buffers, blank);
            mask.iter().for_each(|mask| mask.uncover(&mut drawing, first_eye));
            drop(drawing);
            if let Some(drawn) = &attachments.single_eye {
                copy_eye(&mut recorder, drawn, target.color, first_eye);
            }
        }
        timer.iter_mut().for_each(|timer| timer.mark(&mut recorder));
        self.cpu_time = planned + recording.elapsed();
        recorder.submit()?;
        frames.swap(0, 1);
        crate::profile::end_frame();

        let (size, visible) = (plan.size, plan.visible);
        if unshaded == 0 {
            planner.keep_shadow_map();
        }
        Ok(Statistics {
            size,
            visible,
            draws: in_view.0,
            triangles: in_view.1,
            shadow_draws: in_shadow.0,
            shadow_triangles: in_shadow.1,
            pipelines: caches.pipelines.count(),
            waiting,
            uploaded,
            prepare,
            gpu_shadows: self.gpu_times[0],
            gpu_eyes: self.gpu_times[1],
        })
    }

    /// Waits until the GPU has finished every frame so far.
    pub fn wait(&mut self) -> Result<(), Error> {
        self.frames.iter_mut().try_for_each(|frame| frame.commands.wait())
    }
}

pub(super) fn capabilities(gpu: &Gpu) -> Capabilities {
    let limits = &gpu.properties().limits;
    Capabilities {
        page_rows: limits.max_texel_buffer_elements as usize,
        standard_samples: limits.standard_sample_locations != 0
            && limits.sub_pixel_precision_bits >= 8,
        software: gpu.is_software(),
    }
}
