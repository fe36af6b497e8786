//! Finds what a pass's draws name on the GPU, and issues them with as few calls as it can.

use super::buffers::FrameBuffers;
use super::context::Context;
use super::meshes::{Meshes, Uploaded};
use super::programs::{Program, Programs};
use super::textures::{self, Maps};
use super::vertex_array::VertexArray;
use super::{Error, Gl};
use crate::jobs::Jobs;
use crate::plan::pipeline::{Faces, Technique};
use crate::plan::state::{Blend, Depth, PipelineState, Shaders, Topology};
use crate::plan::{Draw, FramePlan, Geometry, Textures};
use std::rc::Rc;

/// All that a renderer has made on the GPU for the things that it draws.
pub(super) struct Caches {
    pub programs: Programs,
    pub meshes: Meshes,
    pub textures: textures::Textures,
    backdrop: VertexArray,
    lines: VertexArray,
    text: VertexArray,
    jobs: Jobs,
}

impl Caches {
    pub fn new(gl: &Context, jobs: Jobs) -> Result<Self, Error> {
        let array = |shaders: Shaders| VertexArray::new(gl, shaders.inputs(), None);
        Ok(Self {
            programs: Programs::default(),
            meshes: Meshes::default(),
            textures: textures::Textures::new(gl)?,
            backdrop: array(Shaders::Backdrop)?,
            lines: array(Shaders::Line)?,
            text: array(Shaders::Text)?,
            jobs,
        })
    }
}

struct Resolved {
    program: Option<Rc<Program>>,
    mesh: Option<Rc<Uploaded>>,
    maps: Option<Rc<Maps>>,
}

/// The GPU's objects for each draw of one pass. It keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct ResolvedPass(Vec<Resolved>);

impl ResolvedPass {
    /// Takes what is ready, or waits for it. Gives the number of draws that still lack something.
    pub fn resolve(
        &mut self,
        gl: &Context,
        (plan, draws): (&FramePlan, &[Draw]),
        multiview: bool,
        Caches { programs, meshes, textures, jobs, .. }: &mut Caches,
        wait: bool,
    ) -> Result<usize, Error> {
        self.0.clear();
        let mut waiting = 0;
        for draw in draws {
            let (program, mut is_waiting) = programs.get(draw.pipeline, multiview);
            let mut mesh = None;
            if let Some(name) = draw.mesh() {
                let is_urgent = plan.item(draw).is_some_and(|item| item.appearance.is_urgent);
                mesh = meshes.get(gl, name, plan.model(draw), (jobs, wait || is_urgent))?;
                is_waiting |= mesh.is_none();
                mesh = mesh.or_else(|| meshes.fallback(name, plan.model(draw)?.mesh));
            }
            let maps = match draw.textures {
                Textures::Material(_) => textures.get(gl, &plan.slots(draw))?,
                Textures::Glyphs => textures.glyphs.clone(),
                Textures::None => None,
            };
            is_waiting |= maps.is_none() && draw.textures != Textures::None;
            waiting += usize::from(is_waiting);
            self.0.push(Resolved { program, mesh, maps });
        }
        Ok(waiting)
    }

    /// Issues the draws that are ready. Gives their number, and that of their triangles.
    pub fn issue(
        &self,
        gl: &Context,
        draws: &[Draw],
        caches: &Caches,
        buffers: &FrameBuffers,
    ) -> (usize, usize) {
        let (mut last_program, mut last_maps) = (None::<&Rc<Program>>, None::<&Maps>);
        let (mut issued, mut triangles, mut last_page, mut last_state) = (0, 0, None, None);
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&buffers.instances));
        for (draw, Resolved { program, mesh, maps }) in draws.iter().zip(&self.0) {
            let lacks_mesh = matches!(draw.geometry, Geometry::Mesh(_))
                && mesh.as_ref().is_none_or(|mesh| mesh.index_count == 0);
            let Some(program) = program.as_ref().filter(|_| !lacks_mesh) else { continue };
            if !last_program.replace(program).is_some_and(|last| Rc::ptr_eq(last, program)) {
                gl.use_program(Some(program));
            }
            let state = draw.pipeline.state();
            set_state(gl, state, last_state.replace(state));
            if last_page.replace(draw.page) != Some(draw.page) {
                buffers.bind_page(gl, draw.page);
            }
            let maps = maps.as_ref().unwrap_or(&caches.textures.blank);
            bind_maps(gl, maps, last_maps.replace(maps));

            let (instances, mode) = (
                draw.instances as i32,
                match state.topology {
                    Topology::Points => Gl::POINTS,
                    Topology::Lines => Gl::LINES,
                    Topology::Triangles => Gl::TRIANGLES,
                    Topology::TriangleStrip => Gl::TRIANGLE_STRIP,
                },
            );
            if let Some(mesh) = mesh {
                let pass = usize::from(draw.pipeline.technique != Technique::Shadow);
                mesh.arrays[pass].bind(gl, draw.offset);
                let count = mesh.index_count as i32;
                gl.draw_elements_instanced_with_i32(mode, count, mesh.index_type, 0, instances);
                if mode == Gl::TRIANGLES {
                    triangles += mesh.index_count as usize / 3 * draw.instances as usize;
                }
            } else {
                let (array, corners) = match state.shaders {
                    Shaders::Line => (&caches.lines, 4),
                    Shaders::Text => (&caches.text, 4),
                    _ => (&caches.backdrop, 3),
                };
                array.bind(gl, draw.offset);
                gl.draw_arrays_instanced(mode, 0, corners, instances);
            }
            issued += 1;
        }
        (issued, triangles)
    }
}

fn bind_maps(gl: &Context, maps: &Maps, last: Option<&Maps>) {
    for (unit, new) in maps.iter().enumerate() {
        let old = last.map(|last| &last[unit]);
        if !old.is_some_and(|old| Rc::ptr_eq(&old.texture, &new.texture)) {
            gl.bind(unit as u32, &new.texture);
        }
        if !old.is_some_and(|old| Rc::ptr_eq(&old.sampler, &new.sampler)) {
            gl.bind_sampler(unit as u32, Some(&new.sampler));
        }
    }
}

/// Sets what differs from the `last` state, or everything.
fn set_state(gl: &Context, state: PipelineState, last: Option<PipelineState>) {
    let PipelineState { faces, clockwise, blend, depth, slope_bias, .. } = state;
    if last.is_none_or(|last| last.faces != faces) {
        gl.switch(Gl::CULL_FACE, faces != Faces::Both);
        gl.cull_face(if faces == Faces::Back { Gl::FRONT } else { Gl::BACK });
    }
    if last.is_none_or(|last| last.clockwise != clockwise) {
        gl.front_face(if clockwise { Gl::CW } else { Gl::CCW });
    }
    if last.is_none_or(|last| last.blend != blend) {
        gl.switch(Gl::BLEND, blend == Blend::Premultiplied);
        gl.switch(Gl::SAMPLE_ALPHA_TO_COVERAGE, blend == Blend::AlphaToCoverage);
    }
    if last.is_none_or(|last| last.depth != depth) {
        gl.switch(Gl::DEPTH_TEST, depth != Depth::Ignore);
        gl.depth_mask(depth == Depth::TestAndWrite);
    }
    if last.is_none_or(|last| last.slope_bias != slope_bias) {
        gl.switch(Gl::POLYGON_OFFSET_FILL, slope_bias != 0.0);
        gl.polygon_offset(slope_bias, 0.0);
    }
}
