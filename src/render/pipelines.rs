//! Compiles each pipeline when it is first needed, off the frame thread.

use super::Error;
use super::material::Instance;
use super::recipe::{Faces, Kit, Look, Recipe, feature};
use super::text::Quad;
use super::workers::{Later, Workers};
use crate::geometry::Vertex;
use crate::glsl::Program;
use crate::gpu::vk::{CullModeFlags, Format, PrimitiveTopology};
use crate::gpu::{BindingLayout, Blend, Depth, Gpu, Pass, PassDesc, Pipeline, PipelineDesc, Slot};
use crate::profile::zone;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::Arc;

macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!("../../shaders/spirv/", $name, ".spv")).as_slice()
    };
}

const VEC2: Format = Format::R32G32_SFLOAT;
const VEC3: Format = Format::R32G32B32_SFLOAT;
const VEC4: Format = Format::R32G32B32A32_SFLOAT;

/// A line as `shaders/line.vert` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Segment {
    pub ends: [Vec3; 2],
    pub color: [f32; 4],
}

/// The two descriptor sets that every pipeline has.
#[derive(Clone)]
pub(super) struct Layouts {
    /// The uniforms, the records and the shadow map.
    pub frame: BindingLayout,
    /// A material's five images.
    pub maps: BindingLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        Ok(Self {
            frame: BindingLayout::new(gpu, &[Slot::Uniform, Slot::Texels, Slot::Texture])?,
            maps: BindingLayout::new(gpu, &[Slot::Texture; 5])?,
        })
    }
}

pub(super) struct Pipelines {
    layouts: Layouts,
    all: HashMap<(PassDesc, Recipe), Later<Pipeline>>,
}

impl Pipelines {
    pub fn new(layouts: &Layouts) -> Self {
        Self { layouts: layouts.clone(), all: HashMap::new() }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Starts compiling a pipeline, unless that has been done.
    pub fn request(
        &mut self,
        pass: &Pass,
        recipe: Recipe,
        program: Option<&Arc<Program>>,
        workers: &Workers,
    ) -> &Later<Pipeline> {
        self.all.entry((*pass.desc(), recipe)).or_insert_with(|| {
            let (pass, layouts, program) = (pass.clone(), self.layouts.clone(), program.cloned());
            workers.run(move || compile(&pass, &layouts, recipe, program.as_deref()))
        })
    }

    /// The likest pipeline that is ready, so that a surface does not blink when its material changes.
    pub fn stand_in(&self, pass: &Pass, wanted: Recipe) -> Option<Pipeline> {
        let ready = self.all.iter().filter(|((desc, _), _)| desc == pass.desc());
        let ready = ready.filter_map(|((_, recipe), later)| {
            Some(((recipe.standing_in_for(wanted)?, recipe), later.get(false).ok()??))
        });
        ready.min_by_key(|&(rank, _)| rank).map(|(_, pipeline)| pipeline.clone())
    }
}

pub(super) fn compile(
    pass: &Pass,
    layouts: &Layouts,
    recipe: Recipe,
    program: Option<&Program>,
) -> Result<Pipeline, Error> {
    zone!("compile a pipeline");
    let Recipe { look, variant, features, .. } = recipe;
    let constants = [variant.shape, variant.stack, look as u32, features];
    let layouts = [&layouts.frame, &layouts.maps];
    let overlay = PipelineDesc {
        topology: Some(PrimitiveTopology::TRIANGLE_STRIP),
        blend: Blend::Premultiplied,
        depth: if look == Look::FaintLine { Depth::Ignore } else { Depth::Test },
        ..PipelineDesc::default()
    };
    let desc = match look {
        Look::Sky | Look::Floor => PipelineDesc {
            vertex: spirv!("backdrop.vert"),
            fragment: spirv!("backdrop.frag"),
            depth: if look == Look::Floor { Depth::Write } else { Depth::Test },
            ..PipelineDesc::default()
        },
        Look::Line | Look::FaintLine => PipelineDesc {
            vertex: spirv!("line.vert"),
            fragment: spirv!("line.frag"),
            instance_stride: size_of::<Segment>() as u32,
            instance_attributes: &[(VEC3, 0), (VEC3, 12), (VEC4, 24)],
            ..overlay
        },
        Look::Text => PipelineDesc {
            vertex: spirv!("text.vert"),
            fragment: spirv!("text.frag"),
            instance_stride: size_of::<Quad>() as u32,
            instance_attributes: &[(VEC3, 0), (VEC3, 12), (VEC3, 24), (VEC4, 36), (VEC4, 52)],
            ..overlay
        },
        _ => surface(recipe, program),
    };
    let desc = PipelineDesc { constants: &constants, layouts: &layouts, push_bytes: 4, ..desc };
    Pipeline::new(pass, &desc)
}

fn surface(recipe: Recipe, program: Option<&Program>) -> PipelineDesc<'_> {
    const ATTRIBUTES: [(Format, u32); 6] = [
        (VEC3, offset_of!(Vertex, position) as u32),
        (VEC3, offset_of!(Vertex, normal) as u32),
        (VEC2, offset_of!(Vertex, uv) as u32),
        (VEC3, offset_of!(Vertex, du) as u32),
        (VEC3, offset_of!(Vertex, dv) as u32),
        (Format::R16G16B16A16_UNORM, offset_of!(Vertex, color) as u32),
    ];
    let (vertex, fragment) = match recipe.kit() {
        Kit::Bare => (spirv!("bare.vert"), spirv!("bare.frag")),
        Kit::Plain => (spirv!("plain.vert"), spirv!("plain.frag")),
        Kit::Full => (
            program.and_then(Program::vertex).unwrap_or(spirv!("surface.vert")),
            program.and_then(Program::fragment).unwrap_or(spirv!("surface.frag")),
        ),
    };
    let solid = PipelineDesc {
        vertex,
        fragment,
        stride: size_of::<Vertex>() as u32,
        attributes: &ATTRIBUTES,
        instance_stride: size_of::<Instance>() as u32,
        instance_attributes: &[
            (VEC4, 0),
            (VEC4, 16),
            (VEC4, 32),
            (VEC4, 48),
            (Format::R32G32_UINT, 64),
        ],
        cull: match recipe.faces {
            Faces::Back => CullModeFlags::FRONT,
            Faces::Front => CullModeFlags::BACK,
            Faces::Both => CullModeFlags::NONE,
        },
        clockwise: recipe.mirrored,
        depth: Depth::Write,
        ..PipelineDesc::default()
    };
    let blended = PipelineDesc { blend: Blend::Premultiplied, depth: Depth::Test, ..solid };
    match recipe.look {
        Look::Probe => PipelineDesc {
            fragment: spirv!("probe.frag"),
            topology: Some(PrimitiveTopology::POINT_LIST),
            depth: Depth::Ignore,
            ..solid
        },
        Look::Shadow => PipelineDesc {
            fragment: if recipe.has(feature::CUTOUT) { spirv!("cutout.frag") } else { &[] },
            depth_bias: [0.0, -1.0],
            ..solid
        },
        Look::Wire => PipelineDesc { topology: Some(PrimitiveTopology::LINE_LIST), ..blended },
        Look::Faint => PipelineDesc { depth: Depth::Ignore, ..blended },
        _ if recipe.has(feature::BLEND) => blended,
        _ if recipe.has(feature::COVERAGE) => PipelineDesc { blend: Blend::Coverage, ..solid },
        _ => solid,
    }
}
