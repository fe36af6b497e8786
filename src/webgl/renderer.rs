//! The steps of one frame.

use super::buffers::{FrameBuffers, PAGE_ROWS};
use super::context::Context;
use super::fonts::browser_fonts;
use super::painter::{Painter, canvas_size};
use super::passes::{Caches, ResolvedPass};
use super::shadow_map::ShadowMap;
use super::targets::{Attachments, Layers, Offscreen, invalidate};
use super::{Error, Gl, Target};
use crate::geometry::pattern::Color;
use crate::jobs::Jobs;
use crate::panel::Overlay;
use crate::plan::pipeline::webgl::PassConstants;
use crate::plan::{Capabilities, Eye, Options, Planner, Statistics, Viewport};
use crate::scene::DrawList;
use glam::{UVec2, Vec4};
use std::time::Duration;
use web_sys::{WebGlFramebuffer, WebGlTexture};

/// How a frame reaches its target.
#[derive(Clone, Copy)]
enum Route<'a> {
    /// Through a picture of ours, with the eyes side by side unless their viewports are given.
    Offscreen(&'a Offscreen, Option<[[i32; 4]; 2]>),
    /// Straight into a layer's framebuffer, which alone gets its foveation and multisampling.
    Direct(&'a WebGlFramebuffer, [[i32; 4]; 2]),
    Layers(&'a Layers, &'a WebGlTexture),
}

/// Draws on one context. After that has been lost and restored, make another.
pub struct Renderer {
    /// How the next frame is drawn.
    pub options: Options,
    /// Whether the real world shows: there is no sky or floor, and alpha is premultiplied.
    pub passthrough: bool,
    planner: Planner,
    buffers: FrameBuffers,
    caches: Caches,
    shadow_pass: ResolvedPass,
    eye_pass: ResolvedPass,
    shadow_map: ShadowMap,
    attachments: Attachments,
    painter: Painter,
    gl: Context,
}

impl Renderer {
    /// The context is made with no alpha, depth or antialiasing of its own.
    pub fn new(gl: Gl, options: Options, jobs: Jobs) -> Result<Self, Error> {
        let gl = Context::new(gl);
        reset(&gl);
        let software = gl.extensions().software;
        let capabilities = Capabilities { page_rows: PAGE_ROWS, standard_samples: false, software };
        let caches = Caches::new(&gl, jobs.clone())?;
        Ok(Self {
            options,
            passthrough: false,
            planner: Planner::new(capabilities, jobs).with_fonts(browser_fonts),
            buffers: FrameBuffers::new(&gl)?,
            painter: Painter::new(&gl, caches.textures.blank[0].sampler.clone())?,
            caches,
            shadow_pass: ResolvedPass::default(),
            eye_pass: ResolvedPass::default(),
            shadow_map: ShadowMap::new(&gl, 1)?,
            attachments: Attachments::default(),
            gl,
        })
    }

    /// Whether both eyes of a [`Target::TextureArray`] are drawn in one pass.
    pub fn has_multiview(&self) -> bool {
        self.gl.extensions().multiview.is_some()
    }

    /// Whether the "GPU" is a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.gl.extensions().software
    }

    /// Draws for one or two eyes. Once the context has been lost, it does nothing.
    pub fn draw(
        &mut self,
        list: &DrawList,
        eyes: &[Eye],
        target: &Target,
    ) -> Result<Statistics, Error> {
        if !(1..=2).contains(&eyes.len()) {
            return Err(Error(format!("a frame has one or two eyes, not {}", eyes.len())));
        }
        self.unless_lost(|renderer| renderer.draw_frame(list, eyes, target))
    }

    /// Paints the panel over the canvas, and takes its changes to textures.
    pub fn paint(&mut self, overlay: &mut Overlay) -> Result<(), Error> {
        let painted = self.unless_lost(|renderer| renderer.painter.paint(&renderer.gl, overlay));
        overlay.textures.clear();
        painted
    }

    /// Anything can fail as a context is lost, and the page is told of that in its own way.
    fn unless_lost<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.gl.is_lost() {
            return Ok(T::default());
        }
        work(self).or_else(|error| if self.gl.is_lost() { Ok(T::default()) } else { Err(error) })
    }

    fn draw_frame(
        &mut self,
        list: &DrawList,
        eyes: &[Eye],
        target: &Target,
    ) -> Result<Statistics, Error> {
        let Self { planner, buffers, caches, shadow_map, attachments, gl, .. } = self;
        let multiview = matches!(target, Target::TextureArray { .. })
            && eyes.len() == 2
            && gl.extensions().multiview.is_some();
        let mut options = self.options;
        reset(gl);
        attachments.begin_frame();
        // This can refuse a target, and so comes before the plan, which must not go unused.
        let (route, size) = match target {
            Target::Canvas => {
                let offscreen =
                    attachments.offscreen(gl, canvas_size(gl), options.multisamples())?;
                (
                    Route::Offscreen(offscreen, None),
                    offscreen.size / UVec2::new(eyes.len() as u32, 1),
                )
            }
            Target::Framebuffer { framebuffer, viewports } => {
                options.quality.resolution = 1.0;
                let route = match framebuffer {
                    Some(framebuffer) => Route::Direct(framebuffer, *viewports),
                    None => {
                        let offscreen =
                            attachments.offscreen(gl, canvas_size(gl), options.multisamples())?;
                        Route::Offscreen(offscreen, Some(*viewports))
                    }
                };
                let [_, _, width, height] = viewports[0].map(|it| it.max(0) as u32);
                (route, UVec2::new(width, height))
            }
            Target::TextureArray { color, size } => {
                options.multisample &= multiview && gl.extensions().oculus.is_some();
                (
                    Route::Layers(attachments.layers(gl, *size, options.multisamples())?, color),
                    *size,
                )
            }
        };

        let began = gl.now();
        let viewport = Viewport { eyes, size, onlooker: false, passthrough: self.passthrough };
        let plan = planner.plan(list, viewport, &options);
        let (shadow_draws, eye_draws) = (plan.shadow_pass(), plan.eye_pass());
        let encodes = matches!(route, Route::Direct(..));
        let soft_shadows = options.quality.fine_shadows.into();
        let uploaded = buffers.fill(
            gl,
            &plan,
            PassConstants { first_eye: 0, encodes: encodes.into(), soft_shadows },
        )?;
        let prepare = Duration::from_secs_f64((gl.now() - began).max(0.0) / 1e3);

        if !plan.new_glyphs.is_empty() {
            caches.textures.add_glyphs(gl, plan.new_glyphs)?;
        }
        if let Some(texels) = plan.shadow_texels.filter(|&texels| texels != shadow_map.texels) {
            *shadow_map = ShadowMap::new(gl, texels)?;
        }
        let wait = options.complete;
        caches.meshes.begin_frame();
        caches.textures.begin_frame(wait);
        let is_first = caches.programs.count() == 0;
        eye_draws.iter().for_each(|draw| caches.programs.request(draw.pipeline, multiview));
        shadow_draws.iter().for_each(|draw| caches.programs.request(draw.pipeline, false));
        // A software driver would spend half a second on this partial picture. It links instead,
        // while the page decodes what is missing.
        if is_first && plan.waiting > 0 && !wait && gl.extensions().software {
            caches.programs.start_all(gl)?;
            gl.flush();
            return Ok(Statistics { waiting: plan.waiting, ..Statistics::default() });
        }
        caches.programs.advance(gl, wait)?;
        let lacking = self.eye_pass.resolve(gl, (&plan, eye_draws), multiview, caches, wait)?;
        let unshaded = self.shadow_pass.resolve(gl, (&plan, shadow_draws), false, caches, wait)?;
        let waiting = plan.waiting + lacking + unshaded;
        // Elsewhere a link stops the page, and is no worse for being put off.
        if gl.extensions().parallel_compile && !gl.extensions().software {
            let multiview = (waiting == 0 && !wait).then_some(multiview);
            caches.programs.warm_up(plan.likely_pipelines(), multiview);
        }

        // All is uploaded by now, and each target is bound once, so a tiling GPU loads none back.
        let (mut in_shadow, mut in_view) = ((0, 0), (0, 0));
        shadow_map.bind(gl);
        if !shadow_draws.is_empty() {
            buffers.bind_eye(gl, 0);
            shadow_map.begin(gl);
            in_shadow = self.shadow_pass.issue(gl, shadow_draws, caches, buffers);
        }
        let (width, height) = (plan.size.x as i32, plan.size.y as i32);
        let passes = if multiview { 1 } else { eyes.len() };
        let layered = matches!(route, Route::Layers(..));
        for eye in 0..passes {
            if eye == 0 || layered {
                match route {
                    Route::Offscreen(it, _) => {
                        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&it.drawn))
                    }
                    Route::Direct(it, _) => gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(it)),
                    Route::Layers(it, color) => it.bind(gl, color, (!multiview).then_some(eye)),
                }
                clear(gl, plan.clear_color, encodes);
            }
            let [x, y, width, height] = match route {
                Route::Offscreen(_, Some(viewports)) | Route::Direct(_, viewports) => {
                    viewports[eye]
                }
                Route::Offscreen(_, None) => [eye as i32 * width, 0, width, height],
                Route::Layers(..) => [0, 0, width, height],
            };
            gl.viewport(x, y, width, height);
            buffers.bind_eye(gl, eye);
            in_view = self.eye_pass.issue(gl, eye_draws, caches, buffers);
            if eye == passes - 1 || layered {
                invalidate(gl, Gl::DRAW_FRAMEBUFFER, Gl::DEPTH_ATTACHMENT);
            }
        }
        if let Route::Offscreen(offscreen, viewports) = route {
            let side_by_side = (plan.size * UVec2::new(eyes.len() as u32, 1)).min(offscreen.size);
            let filled = viewports.map_or(side_by_side, |_| offscreen.size);
            offscreen.resolve(gl, filled);
            self.painter.present(gl, offscreen, filled);
        }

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
            pipelines: caches.programs.count(),
            waiting,
            uploaded,
            prepare,
            ..Statistics::default()
        })
    }
}

impl Drop for Renderer {
    /// A restored context gives an error for each old object that it is asked to delete.
    fn drop(&mut self) {
        if !self.gl.is_buffer(Some(&self.buffers.instances)) {
            self.gl.mark_lost();
        }
    }
}

/// The state that holds for all passes. It is set in each frame, as an emulator shares the context.
fn reset(gl: &Context) {
    gl.pixel_storei(Gl::UNPACK_ALIGNMENT, 1);
    gl.disable(Gl::DITHER);
    gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
    gl.depth_func(Gl::GEQUAL);
    gl.clear_depth(0.0);
}

fn clear(gl: &Context, linear: Vec4, encodes: bool) {
    let rgb =
        if encodes { Color::from_linear(linear.truncate()).srgb() } else { linear.truncate() };
    gl.clear_color(rgb.x, rgb.y, rgb.z, linear.w);
    gl.depth_mask(true);
    gl.clear(Gl::COLOR_BUFFER_BIT | Gl::DEPTH_BUFFER_BIT);
}
