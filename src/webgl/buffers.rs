//! What a frame writes: uniforms, instances, and the parameter rows that have changed.

use super::context::{Context, Owned};
use super::extensions::Extension;
use super::{Error, Gl};
use crate::plan::pipeline::webgl::{PassConstants, ROW_BITS};
use crate::plan::textures::SLOTS;
use crate::plan::{FramePlan, Resident, Uniforms};
use glam::{UVec2, Vec4};
use std::ops::Range;
use wasm_bindgen::JsCast;
use web_sys::{WebGlBuffer, WebGlTexture};

pub(super) const UNIFORMS_BLOCK: u32 = 0;
pub(super) const PASS_BLOCK: u32 = 1;
/// The first texture unit after those of a material's images.
pub(super) const ROWS_UNIT: u32 = SLOTS as u32;

const WIDTH: usize = 1 << ROW_BITS;
/// Every WebGL2 has textures of this height.
pub(super) const PAGE_ROWS: usize = WIDTH * 2048;
/// The strictest alignment that a uniform block may need.
const ALIGNMENT: usize = 256;
/// The uniforms are followed by the constants of each eye's pass.
const PASSES: usize = size_of::<Uniforms>().next_multiple_of(ALIGNMENT);

/// One page of the parameter rows.
struct Page {
    texture: Owned<WebGlTexture>,
    /// A copy of it, since only whole lines are written.
    rows: Vec<Vec4>,
}

#[derive(Default)]
struct Pages {
    all: Vec<Page>,
    resident: Resident,
}

pub(super) struct FrameBuffers {
    uniforms: Owned<WebGlBuffer>,
    pub instances: Owned<WebGlBuffer>,
    /// This frame's come first. Writing a texture that the last frame still reads makes a tiling
    /// GPU wait or copy it. A buffer needs no twin, as `bufferData` gives it new memory.
    pages: [Pages; 2],
    /// Instances are joined here, since each call has a cost. It keeps its memory.
    joined: Vec<u8>,
}

impl FrameBuffers {
    pub fn new(gl: &Context) -> Result<Self, Error> {
        let (uniforms, instances) = (gl.create()?, gl.create::<WebGlBuffer>()?);
        // `isBuffer` is false until a buffer has been bound.
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&instances));
        Ok(Self { uniforms, instances, pages: Default::default(), joined: Vec::new() })
    }

    /// `constants` are those of the left eye. Gives the bytes of rows and instances that it wrote.
    pub fn fill(
        &mut self,
        gl: &Context,
        plan: &FramePlan,
        constants: PassConstants,
    ) -> Result<usize, Error> {
        let mut bytes = [0; PASSES + 2 * ALIGNMENT];
        bytes[..size_of::<Uniforms>()].copy_from_slice(bytemuck::bytes_of(&plan.uniforms));
        for (first_eye, block) in (0..).zip(bytes[PASSES..].chunks_mut(ALIGNMENT)) {
            let constants = PassConstants { first_eye, ..constants };
            block[..size_of::<PassConstants>()].copy_from_slice(bytemuck::bytes_of(&constants));
        }
        gl.bind_buffer(Gl::UNIFORM_BUFFER, Some(&self.uniforms));
        gl.buffer_data_with_u8_array(Gl::UNIFORM_BUFFER, &bytes, Gl::DYNAMIC_DRAW);
        self.bind_block(gl, UNIFORMS_BLOCK, 0, PASSES);

        self.joined.clear();
        plan.instance_bytes().for_each(|part| self.joined.extend_from_slice(part));
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.instances));
        gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, &self.joined, Gl::DYNAMIC_DRAW);

        self.pages.swap(0, 1);
        Ok(self.joined.len() + self.pages[0].write(gl, plan)?)
    }

    /// Says which eye is the first of the draws that follow.
    pub fn bind_eye(&self, gl: &Context, first_eye: usize) {
        self.bind_block(gl, PASS_BLOCK, PASSES + first_eye * ALIGNMENT, ALIGNMENT);
    }

    pub fn bind_page(&self, gl: &Context, page: u32) {
        gl.bind(ROWS_UNIT, &self.pages[0].all[page as usize].texture);
    }

    fn bind_block(&self, gl: &Context, binding: u32, offset: usize, size: usize) {
        let (buffer, offset, size) = (Some(&*self.uniforms), offset as i32, size as i32);
        gl.bind_buffer_range_with_i32_and_i32(Gl::UNIFORM_BUFFER, binding, buffer, offset, size);
    }
}

impl Pages {
    fn write(&mut self, gl: &Context, plan: &FramePlan) -> Result<usize, Error> {
        self.all.truncate(plan.page_sizes().len());
        for (number, &rows) in plan.page_sizes().iter().enumerate() {
            match self.all.get_mut(number) {
                Some(page) if rows <= page.rows.len() => continue,
                Some(page) => *page = Page::new(gl, rows)?,
                None => self.all.push(Page::new(gl, rows)?),
            }
            self.resident.clear();
        }
        self.resident.update(plan);
        let mut written = 0;
        for (number, page) in (0..).zip(&mut self.all) {
            // Blocks that are no more than a line apart go in one call.
            let mut lines = 0..0;
            for (start, rows) in self.resident.stale(plan, number) {
                if lines.is_empty() || start / WIDTH > lines.end + 1 {
                    written += page.send(gl, lines);
                    lines = start / WIDTH..0;
                }
                lines.end = (start + rows.len()).div_ceil(WIDTH);
                page.rows[start..][..rows.len()].copy_from_slice(rows);
            }
            written += page.send(gl, lines);
        }
        Ok(written)
    }
}

impl Page {
    fn new(gl: &Context, rows: usize) -> Result<Self, Error> {
        let height = rows.div_ceil(WIDTH).next_power_of_two();
        let texture =
            gl.texture(ROWS_UNIT, Gl::RGBA32UI, UVec2::new(WIDTH as u32, height as u32), 1)?;
        // With any other filter an integer texture is incomplete, even to `texelFetch`.
        for filter in [Gl::TEXTURE_MIN_FILTER, Gl::TEXTURE_MAG_FILTER] {
            gl.tex_parameteri(Gl::TEXTURE_2D, filter, Gl::NEAREST as i32);
        }
        let page = Self { texture, rows: vec![Vec4::ZERO; WIDTH * height] };
        // Or the browser would clear it when a part is first written, and Firefox would warn of that.
        page.send(gl, 0..height);
        Ok(page)
    }

    /// Copies some lines to the texture, and gives their bytes.
    fn send(&self, gl: &Context, lines: Range<usize>) -> usize {
        if lines.is_empty() {
            return 0;
        }
        gl.bind(ROWS_UNIT, &self.texture);
        let words = bytemuck::cast_slice(&self.rows[WIDTH * lines.start..WIDTH * lines.end]);
        let (top, width, height) = (lines.start as i32, WIDTH as i32, lines.len() as i32);
        let (gl, format, kind) =
            (gl.unchecked_ref::<Extension>(), Gl::RGBA_INTEGER, Gl::UNSIGNED_INT);
        gl.tex_sub_image_u32(Gl::TEXTURE_2D, 0, 0, top, width, height, format, kind, words);
        size_of_val(words)
    }
}
