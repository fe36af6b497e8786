//! A stereo target whose depth can be read back.

use crate::stage::Stage;
use lissom::gpu::vk::{BufferUsageFlags, Format, ImageUsageFlags};
use lissom::gpu::{Buffer, Commands, Image, Memory, Use};
use lissom::render::{Eye, Target};

/// Draws two eyes, and gives the depths of each, row by row.
pub fn draw_depths(stage: &mut Stage, eyes: &[Eye; 2]) -> [Vec<f32>; 2] {
    let (gpu, pixels) = (stage.renderer.gpu().clone(), stage.size.element_product() as usize);
    let color = stage.renderer.offscreen(stage.size, 2).unwrap();
    let usage = ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | ImageUsageFlags::TRANSFER_SRC;
    let mut desc = *color.desc();
    (desc.format, desc.usage) = (Format::D32_SFLOAT, usage);
    let depth = Image::new(&gpu, desc).unwrap();
    let mut target = Target::from(&color);
    target.depth = Some(&depth);
    stage.renderer.draw(&stage.list, eyes, target).unwrap();

    let copy = Buffer::new(&gpu, 4 * pixels, BufferUsageFlags::empty(), Memory::Readback).unwrap();
    [0, 1].map(|layer| {
        let mut commands = Commands::new(&gpu).unwrap();
        let mut recorder = commands.record().unwrap();
        recorder.barrier(&depth, Use::Depth, Use::Source);
        recorder.download(&depth, depth.layer(layer), &copy);
        recorder.barrier(&depth, Use::Source, Use::Depth);
        recorder.submit().unwrap();
        commands.wait().unwrap();
        copy.read(pixels)
    })
}
