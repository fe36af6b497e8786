//! Compiles each pipeline when it is first needed, off the frame thread.

use super::Error;
use super::pending::Pending;
use crate::geometry::Vertex;
use crate::glsl::Program;
use crate::gpu::vk::{CullModeFlags, Format, PrimitiveTopology};
use crate::gpu::{self, BindingLayout, Gpu, Pass, PassDesc, Pipeline, PipelineDesc, Slot};
use crate::jobs::Jobs;
use crate::plan::instance::{Instance, Quad, Segment};
use crate::plan::pipeline::{Faces, PipelineKey, ShaderVariant};
use crate::plan::state::{Blend, Depth, Fragment, Shaders, Topology};
use crate::profile::zone;
use rustc_hash::FxHashMap;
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

/// The two descriptor sets that every pipeline has.
#[derive(Clone)]
pub(super) struct Layouts {
    /// The uniforms, the parameter rows and the shadow map.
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
    all: FxHashMap<(PassDesc, PipelineKey), Pending<Pipeline>>,
}

impl Pipelines {
    pub fn new(layouts: &Layouts) -> Self {
        Self { layouts: layouts.clone(), all: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Starts compiling a pipeline, unless that has been done.
    pub fn request(
        &mut self,
        pass: &Pass,
        key: PipelineKey,
        program: Option<&Arc<Program>>,
        jobs: &Jobs,
    ) -> &mut Pending<Pipeline> {
        self.all.entry((*pass.desc(), key)).or_insert_with(|| {
            let (pass, layouts, program) = (pass.clone(), self.layouts.clone(), program.cloned());
            Pending::spawn(jobs, move || compile(&pass, &layouts, key, program.as_deref()))
        })
    }

    /// The most similar pipeline that is ready, so that a surface does not blink when its material
    /// changes.
    pub fn fallback(&mut self, pass: &Pass, wanted: PipelineKey) -> Option<Pipeline> {
        let ready = self.all.iter_mut().filter(|((desc, _), _)| desc == pass.desc());
        let ready = ready.filter_map(|((_, key), pending)| {
            Some(((key.as_fallback_for(wanted)?, key), pending.get(false).ok()??))
        });
        ready.min_by_key(|&(rank, _)| rank).map(|(_, pipeline)| pipeline.clone())
    }
}

pub(super) fn compile(
    pass: &Pass,
    layouts: &Layouts,
    key: PipelineKey,
    program: Option<&Program>,
) -> Result<Pipeline, Error> {
    zone!("compile a pipeline");
    let state = key.state();
    let desc = PipelineDesc {
        constants: &[key.variant.shape, key.variant.stack, key.technique as u32, key.features],
        layouts: &[&layouts.frame, &layouts.maps],
        push_bytes: 4,
        topology: Some(match state.topology {
            Topology::Points => PrimitiveTopology::POINT_LIST,
            Topology::Lines => PrimitiveTopology::LINE_LIST,
            Topology::Triangles => PrimitiveTopology::TRIANGLE_LIST,
            Topology::TriangleStrip => PrimitiveTopology::TRIANGLE_STRIP,
        }),
        cull: match state.faces {
            Faces::Back => CullModeFlags::FRONT,
            Faces::Front => CullModeFlags::BACK,
            Faces::Both => CullModeFlags::NONE,
        },
        clockwise: state.clockwise,
        blend: match state.blend {
            Blend::Opaque => gpu::Blend::Opaque,
            Blend::AlphaToCoverage => gpu::Blend::Coverage,
            Blend::Premultiplied => gpu::Blend::Premultiplied,
        },
        depth: match state.depth {
            Depth::Ignore => gpu::Depth::Ignore,
            Depth::Test => gpu::Depth::Test,
            Depth::TestAndWrite => gpu::Depth::Write,
        },
        depth_bias: [0.0, state.slope_bias],
        ..stages(state.shaders, program)
    };
    Pipeline::new(pass, &desc)
}

/// The SPIR-V, and what it reads for each vertex and instance.
fn stages(shaders: Shaders, program: Option<&Program>) -> PipelineDesc<'_> {
    match shaders {
        Shaders::Surface(variant, fragment) => surface(variant, fragment, program),
        Shaders::Backdrop => PipelineDesc {
            vertex: spirv!("backdrop.vert"),
            fragment: spirv!("backdrop.frag"),
            ..PipelineDesc::default()
        },
        Shaders::Line => PipelineDesc {
            vertex: spirv!("line.vert"),
            fragment: spirv!("line.frag"),
            instance_stride: size_of::<Segment>() as u32,
            instance_attributes: &[(VEC3, 0), (VEC3, 12), (VEC4, 24)],
            ..PipelineDesc::default()
        },
        Shaders::Text => PipelineDesc {
            vertex: spirv!("text.vert"),
            fragment: spirv!("text.frag"),
            instance_stride: size_of::<Quad>() as u32,
            instance_attributes: &[(VEC3, 0), (VEC3, 12), (VEC3, 24), (VEC4, 36), (VEC4, 52)],
            ..PipelineDesc::default()
        },
    }
}

fn surface(
    variant: ShaderVariant,
    fragment: Fragment,
    program: Option<&Program>,
) -> PipelineDesc<'_> {
    const ATTRIBUTES: [(Format, u32); 6] = [
        (VEC3, offset_of!(Vertex, position) as u32),
        (VEC3, offset_of!(Vertex, normal) as u32),
        (VEC2, offset_of!(Vertex, uv) as u32),
        (VEC3, offset_of!(Vertex, du) as u32),
        (VEC3, offset_of!(Vertex, dv) as u32),
        (Format::R16G16B16A16_UNORM, offset_of!(Vertex, color) as u32),
    ];
    let (vertex, own) = match variant {
        ShaderVariant::Bare => (spirv!("bare.vert"), spirv!("bare.frag")),
        ShaderVariant::Plain => (spirv!("plain.vert"), spirv!("plain.frag")),
        ShaderVariant::Full => (
            program.and_then(Program::vertex).unwrap_or(spirv!("surface.vert")),
            program.and_then(Program::fragment).unwrap_or(spirv!("surface.frag")),
        ),
    };
    PipelineDesc {
        vertex,
        fragment: match fragment {
            Fragment::Own => own,
            Fragment::None => &[],
            Fragment::Cutout => spirv!("cutout.frag"),
            Fragment::Probe => spirv!("probe.frag"),
        },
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
        ..PipelineDesc::default()
    }
}
