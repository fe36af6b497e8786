//! What the Vulkan shell records, apart from the renderer.

use crate::stage::*;
use lissom::glam::{UVec2, Vec3};
use lissom::gpu::vk::{BufferUsageFlags as Usage, Format, ImageUsageFlags};
use lissom::gpu::{Buffer, Commands, Depth, Framebuffer, Image, ImageDesc, Memory, Pass, PassDesc};
use lissom::gpu::{Pipeline, PipelineDesc, Use};

#[test]
fn short_indices_draw_what_long_ones_do() {
    let stage = Stage::new();
    let (gpu, format) = (stage.renderer.gpu(), Format::D32_SFLOAT);
    let usage = ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | ImageUsageFlags::TRANSFER_SRC;
    let image = Image::new(gpu, ImageDesc::new(UVec2::splat(8), format, usage)).unwrap();
    let desc =
        PassDesc { color: None, depth: Some(format), keep_depth: true, ..PassDesc::color(format) };
    let pass = Pass::new(gpu, desc).unwrap();
    let framebuffer = Framebuffer::new(&pass, &[&image]).unwrap();
    // The mask's shader scales and moves each point. These constants leave it be, at depth 1.
    let constants = [1.0f32, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0];
    let desc = PipelineDesc {
        vertex: include_bytes!("../../shaders/spirv/mask.vert.spv"),
        push_bytes: size_of_val(&constants) as u32,
        stride: size_of::<Vec3>() as u32,
        attributes: &[(Format::R32G32_SFLOAT, 0), (Format::R32_UINT, 8)],
        depth: Depth::Write,
        ..PipelineDesc::default()
    };
    let pipeline = Pipeline::new(&pass, &desc).unwrap();
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y];
    let vertices = Buffer::holding(gpu, &corners, Usage::VERTEX_BUFFER).unwrap();
    let indices = [0u16, 0, 0, 0, 1, 2, 2, 1, 3];
    let short = Buffer::holding(gpu, &indices, Usage::INDEX_BUFFER).unwrap();
    let long = Buffer::holding(gpu, &indices.map(u32::from), Usage::INDEX_BUFFER).unwrap();
    let copy = Buffer::new(gpu, 4 * 64, Usage::empty(), Memory::Readback).unwrap();

    let quarter: Vec<_> = (0..64).map(|at| f32::from(at % 8 >= 4 && at / 8 >= 4)).collect();
    for is_short in [true, false] {
        let mut commands = Commands::new(gpu).unwrap();
        let mut recorder = commands.record().unwrap();
        let mut drawing = recorder.draw_into(&framebuffer, [0.0; 4]);
        drawing.pipeline(&pipeline);
        drawing.push(&constants);
        drawing.vertices(&vertices, 0);
        match is_short {
            true => drawing.short_indices(&short, 6),
            false => drawing.indices(&long, 12),
        }
        drawing.draw_indexed(0..6, 0, 0..1);
        drop(drawing);
        recorder.barrier(&image, Use::Depth, Use::Source);
        recorder.download(&image, image.layer(0), &copy);
        recorder.submit().unwrap();
        commands.wait().unwrap();
        assert_eq!(copy.read::<f32>(64), quarter);
    }
}
