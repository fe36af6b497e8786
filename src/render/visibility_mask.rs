//! The parts of each eye's image that a headset's lenses hide, which need not be shaded.

use super::pending::Pending;
use super::{Error, Eye, Fov};
use crate::avatar::Pose;
use crate::gpu::vk::{BufferUsageFlags, Format};
use crate::gpu::{Buffer, Depth, Drawing, Gpu, Pass, PassDesc, Pipeline, PipelineDesc};
use crate::jobs::Jobs;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;
use std::mem::offset_of;

/// For each eye, the triangles that cannot be seen. As in OpenXR, their corners lie on the plane one
/// metre ahead of that eye, with y up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VisibilityMask(pub [Vec<[Vec2; 3]>; 2]);

impl VisibilityMask {
    /// One eye's triangles in its image, which runs from 0 at the top left to 1.
    pub fn in_image(&self, eye: usize, fov: Fov) -> impl Iterator<Item = [Vec2; 3]> {
        let [scale, offset] = clip_from_tangent(fov);
        self.0[eye].iter().map(move |corners| corners.map(|at| (at * scale + offset + 1.0) / 2.0))
    }
}

/// As a scale and an offset.
fn clip_from_tangent(fov: Fov) -> [Vec2; 2] {
    let matrix = Eye { pose: Pose::IDENTITY, fov }.clip_from_world(1.0);
    let part = |column: Vec4| column.truncate().truncate();
    [part(matrix.x_axis + matrix.y_axis), -part(matrix.z_axis)]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    tangent: Vec2,
    eye: u32,
}

/// As `mask.vert` declares them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    clip_from_tangent: [[Vec2; 2]; 2],
    first_eye: u32,
    depth: f32,
}

/// A [`VisibilityMask`] on the GPU.
#[derive(Default)]
pub(super) struct MaskMesh {
    /// With their count. None if nothing is hidden.
    vertices: Option<(Buffer, u32)>,
    /// The one that covers, and the one that uncovers.
    pipelines: FxHashMap<PassDesc, Pending<[Pipeline; 2]>>,
}

impl MaskMesh {
    pub fn set(&mut self, gpu: &Gpu, mask: &VisibilityMask) -> Result<(), Error> {
        let corners = (0..).zip(&mask.0).flat_map(|(eye, triangles)| {
            triangles.as_flattened().iter().map(move |&tangent| Vertex { tangent, eye })
        });
        let vertices: Vec<_> = corners.collect();
        self.vertices = None;
        if !vertices.is_empty() {
            let buffer = Buffer::holding(gpu, &vertices, BufferUsageFlags::VERTEX_BUFFER)?;
            self.vertices = Some((buffer.named("visibility mask"), vertices.len() as u32));
        }
        Ok(())
    }

    /// None if nothing is hidden, or its pipelines are not ready and we may not wait.
    pub fn resolve(
        &mut self,
        pass: &Pass,
        eyes: &[Eye],
        jobs: &Jobs,
        wait: bool,
    ) -> Result<Option<MaskDraw<'_>>, Error> {
        let Some((vertices, count)) = &self.vertices else { return Ok(None) };
        let pending = self.pipelines.entry(*pass.desc()).or_insert_with(|| {
            let pass = pass.clone();
            Pending::spawn(jobs, move || {
                Ok([compile(&pass, Depth::Write)?, compile(&pass, Depth::Overwrite)?])
            })
        });
        Ok(pending.get(wait)?.map(|pipelines| MaskDraw {
            vertices,
            count: *count,
            pipelines,
            clip_from_tangent: [0, eyes.len() - 1].map(|eye| clip_from_tangent(eyes[eye].fov)),
            keeps_depth: pass.desc().keep_depth,
        }))
    }
}

/// The mask in one frame. It binds a pipeline, push constants and vertices of its own.
pub(super) struct MaskDraw<'a> {
    vertices: &'a Buffer,
    count: u32,
    pipelines: &'a [Pipeline; 2],
    clip_from_tangent: [[Vec2; 2]; 2],
    keeps_depth: bool,
}

impl MaskDraw<'_> {
    /// First in a pass: puts the hidden parts on the near plane, so that the depth test rejects
    /// what falls there before it is shaded.
    pub fn cover(&self, drawing: &mut Drawing, first_eye: u32) {
        self.draw(drawing, &self.pipelines[0], first_eye, 1.0);
    }

    /// Last in a pass: puts them infinitely far away. A compositor that reprojects by depth would
    /// otherwise slide them into view, as if they were a wall before the eye.
    pub fn uncover(&self, drawing: &mut Drawing, first_eye: u32) {
        if self.keeps_depth {
            self.draw(drawing, &self.pipelines[1], first_eye, 0.0);
        }
    }

    fn draw(&self, drawing: &mut Drawing, pipeline: &Pipeline, first_eye: u32, depth: f32) {
        drawing.pipeline(pipeline);
        drawing.push(&Constants { clip_from_tangent: self.clip_from_tangent, first_eye, depth });
        drawing.vertices(self.vertices, 0);
        drawing.draw(0..self.count, 0..1);
    }
}

fn compile(pass: &Pass, depth: Depth) -> Result<Pipeline, Error> {
    let desc = PipelineDesc {
        vertex: include_bytes!("../../shaders/spirv/mask.vert.spv"),
        push_bytes: size_of::<Constants>() as u32,
        stride: size_of::<Vertex>() as u32,
        attributes: &[
            (Format::R32G32_SFLOAT, offset_of!(Vertex, tangent) as u32),
            (Format::R32_UINT, offset_of!(Vertex, eye) as u32),
        ],
        depth,
        ..PipelineDesc::default()
    };
    Ok(Pipeline::new(pass, &desc)?.named(format_args!("visibility mask, {depth:?}")))
}
