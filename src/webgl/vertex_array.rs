//! Tells WebGL where a draw's vertices and instances are.

use super::context::{Context, Owned};
use super::{Error, Gl};
use crate::plan::pipeline::{BufferLayout, Format};
use std::cell::Cell;
use web_sys::{WebGlBuffer, WebGlVertexArrayObject};

pub(super) struct VertexArray {
    raw: Owned<WebGlVertexArrayObject>,
    instances: BufferLayout,
    /// The location of the first attribute of an instance.
    first: u32,
    /// Where its instances start, once that has been set.
    offset: Cell<Option<usize>>,
}

impl VertexArray {
    /// `buffers` are of vertices and of indices, with where the extras and the auxiliary attributes
    /// start. It is left bound, and so are they.
    pub fn new(
        gl: &Context,
        [vertices, extras, instances, auxiliary]: [BufferLayout; 4],
        buffers: Option<([&WebGlBuffer; 2], [usize; 2])>,
    ) -> Result<Self, Error> {
        let raw = gl.create()?;
        gl.bind_vertex_array(Some(&raw));
        let first = (vertices.attributes.len() + extras.attributes.len()) as u32;
        let per_instance = first..first + instances.attributes.len() as u32;
        if let Some(([vertex_buffer, index_buffer], starts)) = buffers {
            gl.bind_buffer(Gl::ARRAY_BUFFER, Some(vertex_buffer));
            gl.bind_buffer(Gl::ELEMENT_ARRAY_BUFFER, Some(index_buffer));
            point(gl, &vertices, 0, 0);
            point(gl, &extras, vertices.attributes.len() as u32, starts[0]);
            point(gl, &auxiliary, per_instance.end, starts[1]);
        }
        for location in 0..per_instance.end + auxiliary.attributes.len() as u32 {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_divisor(location, per_instance.contains(&location).into());
        }
        Ok(Self { raw, instances, first, offset: Cell::new(None) })
    }

    /// WebGL2 has no base instance, so the attributes move instead. In a steady frame they do not.
    /// The buffer of instances must be the bound `ARRAY_BUFFER`.
    pub fn bind(&self, gl: &Context, offset: usize) {
        gl.bind_vertex_array(Some(&self.raw));
        if self.offset.replace(Some(offset)) != Some(offset) {
            point(gl, &self.instances, self.first, offset);
        }
    }
}

fn point(gl: &Context, layout: &BufferLayout, first: u32, start: usize) {
    for (location, &(format, offset)) in (first..).zip(&layout.attributes) {
        let (stride, offset) = (layout.stride as i32, start as i32 + offset as i32);
        let (size, kind) = match format {
            Format::Float32 => (1, Gl::FLOAT),
            Format::Float32x2 => (2, Gl::FLOAT),
            Format::Float32x3 => (3, Gl::FLOAT),
            Format::Float32x4 => (4, Gl::FLOAT),
            Format::Uint32 => (1, Gl::UNSIGNED_INT),
            Format::Uint32x2 => (2, Gl::UNSIGNED_INT),
            Format::Uint32x4 => (4, Gl::UNSIGNED_INT),
            Format::Unorm8x4 => (4, Gl::UNSIGNED_BYTE),
            Format::Unorm16x4 => (4, Gl::UNSIGNED_SHORT),
        };
        match kind {
            Gl::UNSIGNED_INT => {
                gl.vertex_attrib_i_pointer_with_i32(location, size, kind, stride, offset)
            }
            _ => gl.vertex_attrib_pointer_with_i32(
                location,
                size,
                kind,
                kind != Gl::FLOAT,
                stride,
                offset,
            ),
        }
    }
}
