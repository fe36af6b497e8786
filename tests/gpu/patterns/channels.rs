//! The built-in shaders use only the height's gradient, so the other channels' are read by a shader
//! that includes the same GLSL.

#[allow(dead_code, reason = "only its compiler is needed here")]
#[path = "../../spirv/sources.rs"]
mod sources;

use super::checks::{assert_near, assortment, points};
use super::reference;
use crate::stage::Stage;
use lissom::glam::{UVec2, Vec4};
use lissom::gpu::vk::{BufferUsageFlags, Format, ImageUsageFlags, PrimitiveTopology};
use lissom::gpu::{BindingLayout, Bindings, Bound, Buffer, Commands, Error, Framebuffer, Image};
use lissom::gpu::{ImageDesc, Memory, Pass, PassDesc, Pipeline, PipelineDesc, Slot, Use};
use std::path::Path;

const POINTS: usize = 16;

#[test]
fn every_channel_has_its_own_true_gradient() -> Result<(), Error> {
    let stage = Stage::new();
    let (gpu, format) = (stage.renderer.gpu(), Format::R32G32B32A32_SFLOAT);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gpu/patterns/channels");
    let [vertex, fragment] =
        ["vert", "frag"].map(|ending| sources::compile(&source.with_extension(ending)).unwrap());
    let pass = Pass::new(gpu, PassDesc::color(format))?;
    let layout = BindingLayout::new(gpu, &[Slot::Texels; 2])?;
    let desc = PipelineDesc {
        vertex: &vertex,
        fragment: &fragment,
        layouts: &[&layout],
        topology: Some(PrimitiveTopology::POINT_LIST),
        ..PipelineDesc::default()
    };
    let (pipeline, mut commands) = (Pipeline::new(&pass, &desc)?, Commands::new(gpu)?);
    let texels = |rows: &[Vec4]| Buffer::holding(gpu, rows, BufferUsageFlags::UNIFORM_TEXEL_BUFFER);
    let points: Vec<Vec4> = points(POINTS).iter().map(|point| point.extend(0.0)).collect();

    for pattern in assortment() {
        let mut rows = Vec::new();
        pattern.pack(1.3, &mut rows);
        let buffers = [texels(&points)?, texels(&rows)?];
        let usage = ImageUsageFlags::COLOR_ATTACHMENT | ImageUsageFlags::TRANSFER_SRC;
        let image = Image::new(gpu, ImageDesc::new(UVec2::new(POINTS as u32, 4), format, usage))?;
        let pixels = Buffer::new(gpu, 64 * POINTS, BufferUsageFlags::empty(), Memory::Readback)?;

        let mut recorder = commands.record()?;
        let mut drawing = recorder.draw_into(&Framebuffer::new(&pass, &[&image])?, [f32::NAN; 4]);
        drawing.pipeline(&pipeline);
        drawing.bind(0, &Bindings::new(&layout, &buffers.each_ref().map(Bound::Buffer))?);
        drawing.draw(0..POINTS as u32, 0..4);
        drop(drawing);
        recorder.barrier(&image, Use::Color, Use::Source);
        recorder.download(&image, image.layer(0), &pixels);
        recorder.submit()?;
        commands.wait()?;

        let pixels: Vec<Vec4> = pixels.read(4 * POINTS);
        for (channel, row) in
            pixels.chunks(POINTS).enumerate().take(reference::channels(&pattern).0)
        {
            for (found, point) in row.iter().zip(&points) {
                let expected = reference::sample(&pattern, 1.3, point.truncate(), channel);
                assert_near((found.w, found.truncate()), expected, &pattern);
            }
        }
    }
    Ok(())
}
