//! Paints the picture of the scene, and the panel over it, into the window.

use crate::gpu::{BindingLayout, Bindings, Blend, Bound, Buffer, Error, Framebuffer, Gpu, Image};
use crate::gpu::{ImageDesc, Pass, Pipeline, PipelineDesc, Recorder, Region, Sampler, SamplerDesc};
use crate::gpu::{Slot, Use, vk};
use crate::panel::Overlay;
use crate::plan::instance::OverlayVertex;
use crate::plan::pipeline::{BufferLayout, OverlayConstants};
use egui::epaint::{ImageDelta, Mesh};
use egui::{Color32, ImageData, Rect, TextureId, pos2};
use glam::{UVec2, Vec2};
use std::collections::HashMap;

/// An image that the painter can draw.
pub(super) struct Texture {
    pub image: Image,
    /// How much of it, from the top left, holds the picture.
    pub filled: UVec2,
    bindings: Bindings,
}

pub(super) struct Painter {
    pipeline: Pipeline,
    layout: BindingLayout,
    sampler: Sampler,
    textures: HashMap<TextureId, Texture>,
    target_is_srgb: bool,
    gpu: Gpu,
}

impl Painter {
    pub fn new(gpu: &Gpu, pass: &Pass) -> Result<Self, Error> {
        let layout = BindingLayout::new(gpu, &[Slot::Texture])?;
        let vertices = BufferLayout::of::<OverlayVertex>();
        let desc = PipelineDesc {
            vertex: include_bytes!("../../shaders/spirv/overlay.vert.spv"),
            fragment: include_bytes!("../../shaders/spirv/overlay.frag.spv"),
            layouts: &[&layout],
            push_bytes: size_of::<OverlayConstants>() as u32,
            stride: vertices.stride,
            attributes: &vertices.in_vulkan(),
            blend: Blend::Premultiplied,
            ..PipelineDesc::default()
        };
        Ok(Self {
            pipeline: Pipeline::new(pass, &desc)?.named("overlay"),
            layout,
            sampler: Sampler::new(gpu, SamplerDesc::default())?,
            textures: HashMap::new(),
            target_is_srgb: pass.desc().color.is_some_and(is_srgb),
            gpu: gpu.clone(),
        })
    }

    pub fn texture(&self, name: &str, mut desc: ImageDesc) -> Result<Texture, Error> {
        desc.usage |= vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let image = Image::new(&self.gpu, desc)?.named(name);
        let bindings = Bindings::new(&self.layout, &[Bound::Texture(&image, &self.sampler)])?;
        Ok(Texture { image, filled: desc.size, bindings })
    }

    /// Paints `picture`, which is in [`Use::Color`] and is left so, as large as it fits.
    pub fn paint(
        &mut self,
        recorder: &mut Recorder,
        target: &Framebuffer,
        picture: &Texture,
        overlay: &mut Overlay,
    ) -> Result<(), Error> {
        recorder.label(c"window");
        for (id, change) in overlay.textures.drain(..) {
            match change {
                Some(delta) => self.change(recorder, id, &delta)?,
                None => drop(self.textures.remove(&id)),
            }
        }
        let window = target.size().as_vec2();
        let backdrop = fitted(picture, window);
        let panel = overlay.meshes().filter_map(|(mesh, clip)| {
            Some((mesh, self.textures.get(&mesh.texture_id)?, clip, overlay.pixels_per_point))
        });
        let parts = [(&backdrop, picture, Rect::EVERYTHING, 1.0)].into_iter().chain(panel);
        let (mut vertices, mut indices) = (Vec::new(), Vec::<u32>::new());
        for (mesh, ..) in parts.clone() {
            vertices.extend(mesh.vertices.iter().map(OverlayVertex::from));
            indices.extend(&mesh.indices);
        }
        let vertices = Buffer::holding(&self.gpu, &vertices, vk::BufferUsageFlags::VERTEX_BUFFER)?;
        let indices = Buffer::holding(&self.gpu, &indices, vk::BufferUsageFlags::INDEX_BUFFER)?;

        recorder.barrier(&picture.image, Use::Color, Use::Sampled);
        let mut drawing = recorder.draw_into(target, [0.0, 0.0, 0.0, 1.0]);
        drawing.pipeline(&self.pipeline);
        drawing.vertices(&vertices, 0);
        drawing.indices(&indices, 0);
        let (mut first_vertex, mut first_index) = (0, 0);
        for (mesh, texture, clip, scale) in parts {
            let pixel = |at: egui::Pos2| (Vec2::new(at.x, at.y) * scale).round().as_uvec2();
            drawing.scissor(pixel(clip.min), pixel(clip.max).saturating_sub(pixel(clip.min)));
            drawing.bind(0, &texture.bindings);
            drawing.push(&OverlayConstants {
                size: window / scale,
                texture_is_srgb: is_srgb(texture.image.desc().format).into(),
                target_is_srgb: self.target_is_srgb.into(),
            });
            let end = first_index + mesh.indices.len() as u32;
            drawing.draw_indexed(first_index..end, first_vertex, 0..1);
            (first_vertex, first_index) = (first_vertex + mesh.vertices.len() as u32, end);
        }
        drop(drawing);
        recorder.barrier(&picture.image, Use::Sampled, Use::Color);
        Ok(())
    }

    fn change(
        &mut self,
        recorder: &mut Recorder,
        id: TextureId,
        delta: &ImageDelta,
    ) -> Result<(), Error> {
        let vector = |[x, y]: [usize; 2]| UVec2::new(x as u32, y as u32);
        let ImageData::Color(pixels) = &delta.image;
        let size = vector(pixels.size);
        if delta.pos.is_none() {
            let desc = ImageDesc::new(size, vk::Format::R8G8B8A8_UNORM, Default::default());
            self.textures.insert(id, self.texture("panel", desc)?);
        }
        let Some(Texture { image, .. }) = self.textures.get(&id) else { return Ok(()) };
        let region =
            Region { offset: delta.pos.map_or(UVec2::ZERO, vector), size, ..Region::default() };
        let before = if delta.pos.is_some() { Use::Sampled } else { Use::Nothing };
        recorder.barrier(image, before, Use::Destination);
        recorder.upload(bytemuck::cast_slice(&pixels.pixels), image, region)?;
        recorder.barrier(image, Use::Destination, Use::Sampled);
        Ok(())
    }
}

/// A rectangle of a picture's shape in the middle of a window. One that is all but the window's
/// shape, as rounding leaves a scaled picture, fills it.
fn fitted(picture: &Texture, window: Vec2) -> Mesh {
    let (whole, filled) = (picture.image.size().as_vec2(), picture.filled.as_vec2());
    // Filtering must not reach past the last pixel that was drawn.
    let corner = if filled == whole { Vec2::ONE } else { (filled - 0.5) / whole };
    let size = whole * (window / whole).min_element();
    let size = if (window - size).max_element() < 4.0 { window } else { size };
    let (min, max) = ((window - size) / 2.0, (window + size) / 2.0);
    let rect = Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y));
    let mut mesh = Mesh::default();
    mesh.add_rect_with_uv(
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(corner.x, corner.y)),
        Color32::WHITE,
    );
    mesh
}

fn is_srgb(format: vk::Format) -> bool {
    matches!(format, vk::Format::R8G8B8A8_SRGB | vk::Format::B8G8R8A8_SRGB)
}
