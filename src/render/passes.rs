//! Finds what a pass's draws name on the GPU, and records them.

use super::Error;
use super::buffers::FrameBuffers;
use super::glyphs::GlyphAtlas;
use super::meshes::{Meshes, Uploaded};
use super::pipelines::Pipelines;
use super::textures;
use crate::gpu::{Bindings, Drawing, Pass, Pipeline, Recorder};
use crate::jobs::Jobs;
use crate::plan::pipeline::{EyeConstants, FRAME_SET, MAPS_SET};
use crate::plan::state::Topology;
use crate::plan::{Draw, FramePlan, Geometry, Textures};
use std::sync::Arc;

/// All that a renderer has made on the GPU for the things that it draws.
pub(super) struct Caches {
    pub pipelines: Pipelines,
    pub meshes: Meshes,
    pub textures: textures::Textures,
    /// Made when the first label is seen.
    pub glyphs: Option<GlyphAtlas>,
    pub jobs: Jobs,
}

impl Caches {
    /// Starts making the pipelines and meshes that these draws lack.
    pub fn request(
        &mut self,
        plan: &FramePlan,
        draws: &[Draw],
        pass: &Pass,
        recorder: &mut Recorder,
    ) -> Result<(), Error> {
        for draw in draws {
            let item = plan.item(draw);
            let program = item.and_then(|item| item.program.as_ref());
            self.pipelines.request(pass, draw.pipeline, program, &self.jobs);
            if let Some((name, item)) = draw.mesh().zip(item) {
                let jobs = Some(&self.jobs).filter(|_| !item.appearance.is_urgent);
                self.meshes.request(name, plan.model(draw), recorder, jobs)?;
            }
        }
        Ok(())
    }
}

struct Resolved {
    pipeline: Option<Pipeline>,
    mesh: Option<Arc<Uploaded>>,
    maps: Option<Bindings>,
}

/// The GPU's objects for each draw of one pass. It keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct ResolvedPass(Vec<Resolved>);

impl ResolvedPass {
    /// Takes what is ready, or waits for it. Gives the number of draws that still lack something.
    pub fn resolve(
        &mut self,
        plan: &FramePlan,
        draws: &[Draw],
        pass: &Pass,
        Caches { pipelines, meshes, textures, glyphs, jobs }: &mut Caches,
        wait: bool,
    ) -> Result<usize, Error> {
        self.0.clear();
        let mut waiting = 0;
        for draw in draws {
            let item = plan.item(draw);
            let program = item.and_then(|item| item.program.as_ref());
            let pipeline =
                pipelines.request(pass, draw.pipeline, program, jobs).get(wait)?.cloned();
            let mut complete = pipeline.is_some();
            let pipeline = pipeline.or_else(|| pipelines.fallback(pass, draw.pipeline));

            let mut mesh = None;
            if let Some(name) = draw.mesh() {
                mesh = meshes.get(name, wait)?;
                complete &= mesh.is_some();
                mesh = mesh.or_else(|| meshes.fallback(name, plan.model(draw)?.mesh));
            }
            let is_urgent = item.is_some_and(|item| item.appearance.is_urgent);
            let maps = match draw.textures {
                Textures::Material(_) => {
                    textures.get(&plan.slots(draw), jobs, wait || is_urgent)?
                }
                Textures::Glyphs => glyphs.as_ref().map(|atlas| atlas.bindings.clone()),
                Textures::None => None,
            };
            complete &= maps.is_some() || draw.textures == Textures::None;
            waiting += usize::from(!complete);
            self.0.push(Resolved { pipeline, mesh, maps });
        }
        Ok(waiting)
    }

    /// Records the draws that are ready. Gives their number, and that of their triangles.
    pub fn record(
        &self,
        draws: &[Draw],
        drawing: &mut Drawing,
        first_eye: u32,
        buffers: &FrameBuffers,
        blank_maps: &Bindings,
    ) -> (usize, usize) {
        let (mut last_pipeline, mut last_maps) = (None::<&Pipeline>, None::<&Bindings>);
        let (mut recorded, mut triangles, mut last_page) = (0, 0, None);
        for (draw, Resolved { pipeline, mesh, maps }) in draws.iter().zip(&self.0) {
            let lacks_mesh = matches!(draw.geometry, Geometry::Mesh(_))
                && mesh.as_ref().is_none_or(|mesh| mesh.index_count == 0);
            let Some(pipeline) = pipeline.as_ref().filter(|_| !lacks_mesh) else { continue };
            let maps = maps.as_ref().unwrap_or(blank_maps);
            if !last_pipeline.replace(pipeline).is_some_and(|last| last.is(pipeline)) {
                drawing.pipeline(pipeline);
            }
            if recorded == 0 {
                drawing.push(&EyeConstants { first_eye });
            }
            if last_page.replace(draw.page) != Some(draw.page) {
                drawing.bind(FRAME_SET, buffers.bindings(draw.page));
            }
            if !last_maps.replace(maps).is_some_and(|last| last.is(maps)) {
                drawing.bind(MAPS_SET, maps);
            }
            drawing.instances(&buffers.instances, draw.offset);
            match (mesh, draw.geometry) {
                (Some(mesh), _) => {
                    mesh.bind(drawing);
                    drawing.draw_indexed(0..mesh.index_count, 0, 0..draw.instances);
                    if draw.pipeline.state().topology == Topology::Triangles {
                        triangles += mesh.index_count as usize / 3 * draw.instances as usize;
                    }
                }
                (None, Geometry::FullScreen) => drawing.draw(0..3, 0..draw.instances),
                (None, _) => drawing.draw(0..4, 0..draw.instances),
            }
            recorded += 1;
        }
        (recorded, triangles)
    }
}
