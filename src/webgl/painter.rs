//! Paints the picture of the scene, and the panel over it, into the canvas.

use super::context::{Context, Owned};
use super::programs::{self, Program};
use super::targets::Offscreen;
use super::vertex_array::VertexArray;
use super::{Error, Gl};
use crate::panel::Overlay;
use crate::plan::instance::OverlayVertex;
use crate::plan::pipeline::BufferLayout;
use egui::epaint::{ImageDelta, Mesh};
use egui::{Color32, ImageData, Rect, TextureId, pos2};
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use web_sys::{WebGlBuffer, WebGlSampler, WebGlTexture, WebGlUniformLocation};

/// A mesh, its texture, and the rectangle that clips it.
type Part<'a> = (&'a Mesh, &'a WebGlTexture, Rect);

pub(super) struct Painter {
    program: Program,
    size: Option<WebGlUniformLocation>,
    texture_is_srgb: Option<WebGlUniformLocation>,
    /// Of vertices and of indices.
    buffers: [Owned<WebGlBuffer>; 2],
    array: VertexArray,
    sampler: Rc<Owned<WebGlSampler>>,
    textures: FxHashMap<TextureId, Owned<WebGlTexture>>,
}

impl Painter {
    /// The sampler clamps, and reads no mipmaps.
    pub fn new(gl: &Context, sampler: Rc<Owned<WebGlSampler>>) -> Result<Self, Error> {
        let program = programs::overlay(gl)?;
        let buffers: [Owned<WebGlBuffer>; 2] = [gl.create()?, gl.create()?];
        let inputs = [
            BufferLayout::of::<OverlayVertex>(),
            BufferLayout::default(),
            BufferLayout::default(),
            BufferLayout::default(),
        ];
        Ok(Self {
            size: gl.get_uniform_location(&program, "overlay.size"),
            texture_is_srgb: gl.get_uniform_location(&program, "overlay.texture_is_srgb"),
            program,
            array: VertexArray::new(gl, inputs, Some(([&buffers[0], &buffers[1]], [0; 2])))?,
            buffers,
            sampler,
            textures: FxHashMap::default(),
        })
    }

    /// Stretches so many pixels of a picture, from its bottom left, over the whole canvas.
    pub fn present(&self, gl: &Context, from: &Offscreen, filled: UVec2) {
        let whole = from.size.as_vec2();
        // Filtering must not reach past the last pixel that was drawn.
        let corner =
            Vec2::select(filled.cmpeq(from.size), Vec2::ONE, (filled.as_vec2() - 0.5) / whole);
        let mut mesh = Mesh::default();
        let uv = Rect { min: pos2(0.0, corner.y), max: pos2(corner.x, 0.0) };
        mesh.add_rect_with_uv(
            Rect { min: pos2(0.0, 0.0), max: pos2(whole.x, whole.y) },
            uv,
            Color32::WHITE,
        );
        self.draw(gl, [(&mesh, &*from.picture, Rect::EVERYTHING)].into_iter(), 1.0, true);
    }

    pub fn paint(&mut self, gl: &Context, overlay: &mut Overlay) -> Result<(), Error> {
        for (id, change) in overlay.textures.drain(..) {
            match change {
                Some(delta) => self.change(gl, id, &delta)?,
                None => drop(self.textures.remove(&id)),
            }
        }
        let parts = overlay
            .meshes()
            .filter_map(|(mesh, clip)| Some((mesh, &**self.textures.get(&mesh.texture_id)?, clip)));
        if parts.clone().next().is_some() {
            self.draw(gl, parts, overlay.pixels_per_point, false);
        }
        Ok(())
    }

    fn draw<'a>(
        &self,
        gl: &Context,
        parts: impl Iterator<Item = Part<'a>> + Clone,
        scale: f32,
        is_picture: bool,
    ) {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (mesh, ..) in parts.clone() {
            // WebGL2 has no base vertex.
            let first = vertices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| first + index));
            vertices.extend(mesh.vertices.iter().map(OverlayVertex::from));
        }
        let canvas = canvas_size(gl);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, None);
        gl.viewport(0, 0, canvas.x as i32, canvas.y as i32);
        for capability in [Gl::CULL_FACE, Gl::DEPTH_TEST, Gl::SAMPLE_ALPHA_TO_COVERAGE] {
            gl.disable(capability);
        }
        gl.switch(Gl::BLEND, !is_picture);
        gl.enable(Gl::SCISSOR_TEST);
        gl.use_program(Some(&self.program));
        gl.uniform2f(self.size.as_ref(), canvas.x as f32 / scale, canvas.y as f32 / scale);
        gl.uniform1ui(self.texture_is_srgb.as_ref(), is_picture.into());
        gl.bind_sampler(0, Some(&self.sampler));
        self.array.bind(gl, 0);
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.buffers[0]));
        let fill =
            |target, bytes: &[u8]| gl.buffer_data_with_u8_array(target, bytes, Gl::STREAM_DRAW);
        fill(Gl::ARRAY_BUFFER, bytemuck::cast_slice(&vertices));
        fill(Gl::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices));

        let mut first = 0;
        for (mesh, texture, clip) in parts {
            let pixel =
                |at: egui::Pos2| (Vec2::new(at.x, at.y) * scale).round().as_uvec2().min(canvas);
            let (min, max) = (pixel(clip.min), pixel(clip.max));
            let (size, count) = (max.saturating_sub(min).as_ivec2(), mesh.indices.len() as i32);
            gl.scissor(min.x as i32, (canvas.y - max.y) as i32, size.x, size.y);
            gl.bind(0, texture);
            gl.draw_elements_with_i32(Gl::TRIANGLES, count, Gl::UNSIGNED_INT, 4 * first);
            first += count;
        }
        gl.disable(Gl::SCISSOR_TEST);
    }

    fn change(&mut self, gl: &Context, id: TextureId, delta: &ImageDelta) -> Result<(), Error> {
        let vector = |[x, y]: [usize; 2]| UVec2::new(x as u32, y as u32);
        let ImageData::Color(pixels) = &delta.image;
        let size = vector(pixels.size);
        if delta.pos.is_none() {
            self.textures.insert(id, gl.texture(0, Gl::RGBA8, size, 1)?);
        }
        if let Some(texture) = self.textures.get(&id) {
            gl.bind(0, texture);
            let offset = delta.pos.map_or(UVec2::ZERO, vector);
            gl.write_texels(offset, size, Gl::RGBA, bytemuck::cast_slice(&pixels.pixels));
        }
        Ok(())
    }
}

/// The browser may have made it smaller than the canvas asks.
pub(super) fn canvas_size(gl: &Context) -> UVec2 {
    let size = [gl.drawing_buffer_width(), gl.drawing_buffer_height()];
    size.map(|pixels| pixels.max(1) as u32).into()
}
