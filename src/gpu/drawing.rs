//! The commands inside a render pass.

use super::bindings::STAGES;
use super::{Bindings, Buffer, Framebuffer, Pipeline, Recorder};
use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use std::ops::Range;

/// A render pass being recorded. It ends when this is dropped.
///
/// Choose a pipeline before binding, pushing or drawing: they panic otherwise.
pub struct Drawing<'a, 'b> {
    recorder: &'a mut Recorder<'b>,
    size: UVec2,
    /// The layout of the current pipeline, and the size of its push constants.
    layout: Option<(vk::PipelineLayout, u32)>,
    index_count: u32,
}

impl<'b> Recorder<'b> {
    /// Begins a pass over a whole framebuffer. Unless it loads, it clears to this linear colour.
    pub fn draw_into(&mut self, target: &Framebuffer, clear: [f32; 4]) -> Drawing<'_, 'b> {
        self.draw_into_corner(target, target.size(), clear)
    }

    /// Begins a pass over the top left `size` pixels of a framebuffer.
    pub fn draw_into_corner(
        &mut self,
        target: &Framebuffer,
        size: UVec2,
        clear: [f32; 4],
    ) -> Drawing<'_, 'b> {
        let size = size.clamp(UVec2::ONE, target.size());
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: clear } };
        let clears = [color, vk::ClearValue::default()];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(target.pass.raw)
            .framebuffer(target.raw)
            .render_area(vk::Extent2D { width: size.x, height: size.y }.into())
            .clear_values(&clears[usize::from(target.pass.desc().color.is_none())..]);
        let viewport =
            vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0);
        self.keep(target.owned.clone());
        // SAFETY: recording outside a pass, with the framebuffer and so its images kept.
        unsafe {
            self.gpu().device().cmd_begin_render_pass(self.raw, &info, vk::SubpassContents::INLINE);
            self.gpu().device().cmd_set_viewport(self.raw, 0, &[viewport]);
        }
        let mut drawing = Drawing { recorder: self, size, layout: None, index_count: 0 };
        drawing.scissor(UVec2::ZERO, size);
        drawing
    }
}

impl Drawing<'_, '_> {
    /// Confines later draws to a rectangle, which is cut down to the pass's own.
    pub fn scissor(&mut self, offset: UVec2, size: UVec2) {
        let offset = offset.min(self.size);
        let UVec2 { x: width, y: height } = size.min(self.size - offset);
        let offset = vk::Offset2D { x: offset.x as i32, y: offset.y as i32 };
        let area = vk::Rect2D { offset, extent: vk::Extent2D { width, height } };
        // SAFETY: recording, with the rectangle inside the pass.
        unsafe { self.device().cmd_set_scissor(self.recorder.raw, 0, &[area]) };
    }

    /// Draws with a pipeline made for a pass like this one.
    pub fn pipeline(&mut self, pipeline: &Pipeline) {
        self.recorder.keep(pipeline.owned.clone());
        self.layout = Some((pipeline.layout, pipeline.push_bytes));
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: recording, with the pipeline kept.
        unsafe { self.device().cmd_bind_pipeline(self.recorder.raw, graphics, pipeline.raw) };
    }

    /// Binds a descriptor set. It stays bound across pipelines that have the same layouts.
    pub fn bind(&mut self, set: u32, bindings: &Bindings) {
        self.recorder.keep(bindings.owned.clone());
        let (raw, graphics) = (self.recorder.raw, vk::PipelineBindPoint::GRAPHICS);
        let (layout, sets) = (self.layout().0, [bindings.raw]);
        // SAFETY: recording, with the set and the layout kept.
        unsafe { self.device().cmd_bind_descriptor_sets(raw, graphics, layout, set, &sets, &[]) };
    }

    /// Sets the push constants.
    pub fn push<T: Pod>(&mut self, constants: &T) {
        let ((layout, room), bytes) = (self.layout(), bytemuck::bytes_of(constants));
        assert!(bytes.len() <= room as usize, "the pipeline has {room} bytes of push constants");
        // SAFETY: recording, with the bytes inside the layout's range.
        unsafe { self.device().cmd_push_constants(self.recorder.raw, layout, STAGES, 0, bytes) };
    }

    /// Reads vertices from a buffer, starting at a byte offset.
    pub fn vertices(&mut self, buffer: &Buffer, offset: usize) {
        self.input(0, buffer, offset);
    }

    /// Reads the second buffer of vertices, starting at a byte offset.
    pub fn extras(&mut self, buffer: &Buffer, offset: usize) {
        self.input(2, buffer, offset);
    }

    /// Reads the third buffer of vertices, starting at a byte offset.
    pub fn auxiliary(&mut self, buffer: &Buffer, offset: usize) {
        self.input(3, buffer, offset);
    }

    /// Reads instances from a buffer, starting at a byte offset.
    pub fn instances(&mut self, buffer: &Buffer, offset: usize) {
        self.input(1, buffer, offset);
    }

    fn input(&mut self, slot: u32, buffer: &Buffer, offset: usize) {
        buffer.check_range(offset, 1);
        self.recorder.keep(buffer.owned.clone());
        let raw = self.recorder.raw;
        // SAFETY: recording, with the offset checked and the buffer kept.
        unsafe {
            self.device().cmd_bind_vertex_buffers(raw, slot, &[buffer.raw], &[offset as u64])
        };
    }

    /// Reads 32-bit indices from a buffer, starting at a byte offset. Each must name a vertex.
    pub fn indices(&mut self, buffer: &Buffer, offset: usize) {
        self.indices_of(vk::IndexType::UINT32, size_of::<u32>(), buffer, offset);
    }

    /// The same for 16-bit indices.
    pub fn short_indices(&mut self, buffer: &Buffer, offset: usize) {
        self.indices_of(vk::IndexType::UINT16, size_of::<u16>(), buffer, offset);
    }

    fn indices_of(&mut self, kind: vk::IndexType, bytes: usize, buffer: &Buffer, offset: usize) {
        buffer.check_range(offset, 1);
        assert!(offset.is_multiple_of(bytes), "indices of {bytes} bytes cannot start at {offset}");
        self.recorder.keep(buffer.owned.clone());
        self.index_count = ((buffer.size() - offset) / bytes).try_into().unwrap_or(u32::MAX);
        let raw = self.recorder.raw;
        // SAFETY: recording, with the offset checked and the buffer kept.
        unsafe { self.device().cmd_bind_index_buffer(raw, buffer.raw, offset as u64, kind) };
    }

    /// Draws a range of vertices for each of a range of instances.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        self.layout();
        let (count, copies) = (vertices.len() as u32, instances.len() as u32);
        let raw = self.recorder.raw;
        // SAFETY: recording inside a pass, with a pipeline bound.
        unsafe { self.device().cmd_draw(raw, count, copies, vertices.start, instances.start) };
    }

    /// Draws a range of indices, each plus `first_vertex`, for each of a range of instances.
    pub fn draw_indexed(&mut self, indices: Range<u32>, first_vertex: u32, instances: Range<u32>) {
        self.layout();
        assert!(indices.end <= self.index_count, "{indices:?} overruns the index buffer");
        let (count, copies) = (indices.len() as u32, instances.len() as u32);
        let (raw, base) = (self.recorder.raw, first_vertex as i32);
        // SAFETY: recording inside a pass, with a pipeline bound and the indices in their buffer.
        unsafe {
            self.device().cmd_draw_indexed(
                raw,
                count,
                copies,
                indices.start,
                base,
                instances.start,
            );
        }
    }

    fn layout(&self) -> (vk::PipelineLayout, u32) {
        self.layout.expect("no pipeline is bound")
    }

    fn device(&self) -> &ash::Device {
        self.recorder.gpu().device()
    }
}

impl Drop for Drawing<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: this value began the pass.
        unsafe { self.device().cmd_end_render_pass(self.recorder.raw) };
    }
}
