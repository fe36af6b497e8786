//! Puts a frame's draws in order, and lays out their instances in one buffer.

use super::batches::{Batches, Key, Layer};
use super::chunks::SurfaceId;
use super::instance::Segment;
use super::material::FrameFeatures;
use super::mesh::MeshKey;
use super::pipeline::{PipelineKey, Technique, feature};
use super::state::Topology;
use super::text::Labels;
use crate::scene::DrawList;
use bytemuck::Pod;
use std::ops::Range;

/// The vertices of a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Geometry {
    /// Indexed: its triangles, or its edges if the pipeline draws lines.
    Mesh(MeshKey),
    /// One triangle over the whole view, which the shader makes.
    FullScreen,
    /// A strip of four vertices for each instance, which the shader makes.
    Quads,
}

/// The images that a draw samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Textures {
    None,
    /// Its [slots](super::FramePlan::slots). The number tells materials' sets of images apart.
    Material(u64),
    /// The glyph atlas.
    Glyphs,
}

/// One instanced draw call. It names what it needs by key, and holds nothing of a GPU's.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    pub pipeline: PipelineKey,
    pub geometry: Geometry,
    pub textures: Textures,
    /// Which page of parameter rows it reads.
    pub page: u32,
    /// Where its instances start among the plan's instance bytes.
    pub offset: usize,
    pub instances: u32,
    /// One that has its mesh, images and shaders.
    pub(super) surface: Option<SurfaceId>,
}

impl Draw {
    /// Its mesh, and whether that is drawn as edges.
    pub fn mesh(&self) -> Option<(MeshKey, bool)> {
        let Geometry::Mesh(key) = self.geometry else { return None };
        Some((key, self.pipeline.state().topology == Topology::Lines))
    }

    fn plain(technique: Technique, features: u32, geometry: Geometry) -> Self {
        let textures = match technique {
            Technique::Text => Textures::Glyphs,
            _ if features & feature::SAMPLES != 0 => Textures::Material(0),
            _ => Textures::None,
        };
        let pipeline = PipelineKey::plain(technique, features);
        Self { pipeline, geometry, textures, page: 0, offset: 0, instances: 0, surface: None }
    }

    fn surface(Key { pipeline, mesh, maps, page }: Key, first: SurfaceId) -> Self {
        let (geometry, textures) =
            (Geometry::Mesh(mesh), maps.map_or(Textures::None, Textures::Material));
        Self { pipeline, geometry, textures, page, offset: 0, instances: 0, surface: Some(first) }
    }

    fn joins(&self, other: &Self) -> bool {
        (self.pipeline, self.geometry, self.textures, self.page)
            == (other.pipeline, other.geometry, other.textures, other.page)
    }
}

/// A run of the instance bytes. A batch's stay where they are until a back end copies them.
enum Run {
    Batch(usize),
    Loose(Range<usize>),
}

/// The draws of the shadow pass, and then of the eyes. It keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct Draws {
    all: Vec<Draw>,
    in_shadow_pass: usize,
    runs: Vec<Run>,
    loose: Vec<u8>,
    bytes: usize,
}

impl Draws {
    /// Starts a frame with the draws of its shadow pass, if it has one.
    pub fn restart(&mut self, batches: &Batches) {
        self.all.clear();
        self.runs.clear();
        self.loose.clear();
        (self.bytes, self.in_shadow_pass) = (0, 0);
        self.add_layer(batches, Layer::Shadow);
        self.in_shadow_pass = self.all.len();
    }

    /// Adds all that the eyes see. `backdrop` is whether the sky and the floor may be drawn.
    pub fn add_eyes(
        &mut self,
        list: &DrawList,
        batches: &Batches,
        labels: &Labels,
        FrameFeatures { shadows, environment, .. }: FrameFeatures,
        backdrop: bool,
    ) {
        self.add_layer(batches, Layer::Opaque);
        if backdrop && list.settings.floor.visible {
            self.add(Draw::plain(Technique::Floor, shadows, Geometry::FullScreen), &[(); 1]);
        }
        if backdrop && list.settings.sky.background.is_none() {
            self.add(Draw::plain(Technique::Sky, environment, Geometry::FullScreen), &[(); 1]);
        }
        for layer in [Layer::Faint, Layer::Revealed, Layer::Wire] {
            self.add_layer(batches, layer);
        }
        for technique in [Technique::FaintLine, Technique::Line] {
            for line in list.lines.iter().filter(|it| it.revealed || technique == Technique::Line) {
                let segment = Segment { ends: line.ends, color: line.color.into() };
                self.add_loose(Draw::plain(technique, 0, Geometry::Quads), &[segment]);
            }
        }

        // See-through surfaces and labels, each already from far to near, are merged.
        let text = || Draw::plain(Technique::Text, 0, Geometry::Quads);
        let mut texts = labels.far_to_near().peekable();
        for surface in &batches.blending.far_to_near {
            while let Some((_, quads)) = texts.next_if(|text| text.0 > surface.distance) {
                self.add_loose(text(), quads);
            }
            self.add_loose(Draw::surface(surface.key, surface.id), &[surface.instance]);
        }
        texts.for_each(|(_, quads)| self.add_loose(text(), quads));
    }

    /// Those of the shadow pass, and those of the eyes.
    pub fn passes(&self) -> (&[Draw], &[Draw]) {
        self.all.split_at(self.in_shadow_pass)
    }

    pub fn instance_bytes<'a>(
        &'a self,
        batches: &'a Batches,
    ) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.runs.iter().map(|run| match run {
            Run::Batch(number) => bytemuck::cast_slice(batches.instances(*number)),
            Run::Loose(range) => &self.loose[range.clone()],
        })
    }

    fn add_layer(&mut self, batches: &Batches, layer: Layer) {
        for (number, batch) in batches.of(layer) {
            self.runs.push(Run::Batch(number));
            self.add(Draw::surface(batch.key, batch.first), &batch.instances);
        }
    }

    fn add_loose<T: Pod>(&mut self, draw: Draw, instances: &[T]) {
        let start = self.loose.len();
        self.loose.extend_from_slice(bytemuck::cast_slice(instances));
        match self.runs.last_mut() {
            Some(Run::Loose(range)) => range.end = self.loose.len(),
            _ => self.runs.push(Run::Loose(start..self.loose.len())),
        }
        self.add(draw, instances);
    }

    fn add<T>(&mut self, draw: Draw, instances: &[T]) {
        let count = instances.len() as u32;
        match self.all[self.in_shadow_pass..].last_mut().filter(|last| last.joins(&draw)) {
            Some(last) => last.instances += count,
            None => self.all.push(Draw { offset: self.bytes, instances: count, ..draw }),
        }
        self.bytes += size_of_val(instances);
    }
}
