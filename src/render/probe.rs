//! Reads back what the shipped vertex shader makes, to compare it with its Rust twin.

use super::Error;
use super::buffers::FrameBuffers;
use super::pipelines::{Layouts, compile};
use super::renderer::capabilities;
use super::shadow_map::ShadowMap;
use super::textures::Textures;
use crate::geometry::{Form, Mesh, Vertex};
use crate::gpu::vk::{BufferUsageFlags, Format, ImageUsageFlags};
use crate::gpu::{Buffer, Commands, Framebuffer, Gpu, Image, ImageDesc, Memory};
use crate::gpu::{Pass, PassDesc, Pipeline, Use};
use crate::jobs::Jobs;
use crate::plan::Uniforms;
use crate::plan::instance::Instance;
use crate::plan::material::{self, FrameFeatures};
use crate::plan::mesh::MeshBytes;
use crate::plan::pipeline::{EyeConstants, FRAME_SET, MAPS_SET, PROBE_FIELDS, PROBE_WIDTH};
use crate::plan::pipeline::{PipelineKey, Technique, feature};
use crate::plan::textures::Slots;
use crate::scene::Item;
use crate::scene::chunk::Chunk;
use bytemuck::Zeroable;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4};
use std::collections::HashMap;
use std::sync::Arc;

/// Keeps the image within the 4,096 rows that every GPU allows.
const MOST_AT_ONCE: usize = 512 * PROBE_WIDTH;
const FORMAT: Format = Format::R32G32B32A32_SFLOAT;

/// What the vertex shader made of one vertex.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Probed {
    /// In world space. Its colour is the one that it was given.
    pub vertex: Vertex,
    /// Where it was before its deformers, which is where solid patterns are sampled.
    pub rest_position: Vec3,
    /// Linear RGBA: the material's colour and tint, its own or its form's, and any paint that is `per_vertex`.
    pub color: Vec4,
    /// For a bump that is `per_vertex`, the metres that it rises along each axis of its pattern.
    pub bump_slope: Vec3,
}

/// Runs the SPIR-V that draws every surface, with one specialisation constant changed so that each
/// vertex lands on pixels of its own.
pub struct Probe {
    commands: Commands,
    buffers: FrameBuffers,
    layouts: Layouts,
    textures: Textures,
    pass: Pass,
    /// Never read, but the shader's set has a slot for it.
    shadow_map: ShadowMap,
    pipelines: HashMap<PipelineKey, Pipeline>,
}

impl Probe {
    /// Makes one, which keeps its pipelines from call to call.
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let layouts = Layouts::new(gpu)?;
        Ok(Self {
            commands: Commands::new(gpu)?,
            buffers: FrameBuffers::new(gpu)?,
            textures: Textures::new(gpu, &layouts.maps)?,
            layouts,
            pass: Pass::new(gpu, PassDesc::color(FORMAT))?,
            shadow_map: ShadowMap::new(gpu, 1)?,
            pipelines: HashMap::new(),
        })
    }

    /// The GPU's answer to [`Form::apply`] for each vertex of a model or of a grid's template.
    pub fn form(&mut self, form: &Form, mesh: &Mesh) -> Result<Vec<Vertex>, Error> {
        let item = Item::new(Arc::new(form.clone()), Affine3A::IDENTITY, Arc::default());
        Ok(self.item(&item, &mesh.vertices, 0.0)?.iter().map(|probed| probed.vertex).collect())
    }

    /// These vertices as they are drawn for an item, at `time` in seconds. They are posed only if
    /// they are a slice of its own mesh's.
    pub fn item(&mut self, item: &Item, given: &[Vertex], time: f64) -> Result<Vec<Probed>, Error> {
        let mut all = Vec::with_capacity(given.len());
        for given in given.chunks(MOST_AT_ONCE) {
            let pixels = self.draw(item, given, time)?;
            all.extend(given.iter().enumerate().map(|(index, given)| {
                let first = index / PROBE_WIDTH * PROBE_WIDTH * PROBE_FIELDS + index % PROBE_WIDTH;
                let fields: [Vec4; PROBE_FIELDS] =
                    std::array::from_fn(|it| pixels[first + it * PROBE_WIDTH]);
                let [position, normal, du, dv, rest_position, _, bump_slope] =
                    fields.map(Vec4::truncate);
                let uv = Vec2::new(fields[0].w, fields[1].w);
                let vertex = Vertex { position, normal, uv, du, dv, color: given.color };
                Probed { vertex, rest_position, color: fields[5], bump_slope }
            }));
        }
        Ok(all)
    }

    fn draw(&mut self, item: &Item, vertices: &[Vertex], time: f64) -> Result<Vec<Vec4>, Error> {
        let own = || {
            let first = item.mesh.as_ref()?.vertices.element_offset(vertices.first()?)?;
            item.model_part()?.auxiliary.get(first..first + vertices.len())
        };
        let auxiliary = own().unwrap_or_default();
        let kept = feature::VERTEX_COLORS
            | feature::FORM_COLORS
            | feature::VERTEX_PAINT
            | feature::VERTEX_BUMP
            | if auxiliary.is_empty() { 0 } else { feature::POSE };
        let PipelineKey { variant, features, program, .. } = material::pipeline(
            item,
            item.form.traits(&item.world_from_object),
            FrameFeatures::default(),
        );
        let pipeline = PipelineKey {
            variant,
            program,
            ..PipelineKey::plain(Technique::Probe, features & kept)
        };
        if !self.pipelines.contains_key(&pipeline) {
            self.pipelines.insert(
                pipeline,
                compile(&self.pass, &self.layouts, pipeline, item.program.as_deref())?,
            );
        }
        self.textures.begin_frame();
        let maps =
            self.textures.get(&Slots::new(Some(item), pipeline, None), &Jobs::default(), true)?;
        let mut recorder = self.commands.record()?;
        let gpu = recorder.gpu().clone();
        let size = UVec2::new(
            PROBE_WIDTH as u32,
            (vertices.len().div_ceil(PROBE_WIDTH) * PROBE_FIELDS) as u32,
        );
        let usage = ImageUsageFlags::COLOR_ATTACHMENT | ImageUsageFlags::TRANSFER_SRC;
        let image = Image::new(&gpu, ImageDesc::new(size, FORMAT, usage))?;
        let count = size.element_product() as usize;
        let pixels = Buffer::new(&gpu, 16 * count, BufferUsageFlags::empty(), Memory::Readback)?;

        let (mut chunk, mut uniforms) = (Chunk::default(), Uniforms::zeroed());
        chunk.pack_items(std::slice::from_ref(item), time);
        if chunk.rows.all.len() > capabilities(&gpu).page_rows {
            return Err(Error::OutOfMemory);
        }
        uniforms.viewport = size.as_vec2();
        let rows = [chunk.drawables[0].rows[0], chunk.packed[0].material];
        self.buffers.instances.write(0, &[Instance { rows }; PROBE_FIELDS]);
        self.buffers.fill_with(&chunk.rows.all)?;
        self.buffers.bind(&self.layouts.frame, &uniforms, &self.shadow_map)?;
        self.shadow_map.make_readable(&mut recorder, false);
        // A vertex that is never drawn must not pass for one at the origin.
        let mut drawing =
            recorder.draw_into(&Framebuffer::new(&self.pass, &[&image])?, [f32::NAN; 4]);
        drawing.pipeline(&self.pipelines[&pipeline]);
        drawing.bind(FRAME_SET, self.buffers.bindings(0));
        drawing.bind(MAPS_SET, maps.as_ref().unwrap_or(&self.textures.blank));
        drawing.push(&EyeConstants { first_eye: 0 });
        let mesh =
            MeshBytes::new(&Mesh { vertices: vertices.into(), triangles: Vec::new() }, true, false)
                .with(auxiliary);
        let halves = Buffer::holding(&gpu, &mesh.vertices, BufferUsageFlags::VERTEX_BUFFER)?;
        drawing.vertices(&halves, 0);
        drawing.extras(&halves, mesh.extras);
        mesh.auxiliary.into_iter().for_each(|offset| drawing.auxiliary(&halves, offset));
        drawing.instances(&self.buffers.instances, 0);
        drawing.draw(0..vertices.len() as u32, 0..PROBE_FIELDS as u32);
        drop(drawing);
        recorder.barrier(&image, Use::Color, Use::Source);
        recorder.download(&image, image.layer(0), &pixels);
        recorder.submit()?;
        self.commands.wait()?;
        Ok(pixels.read(count))
    }
}
