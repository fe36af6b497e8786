//! Compiles each pipeline when it is first needed, off the frame thread.

use super::Error;
use super::pending::Pending;
use crate::glsl::Program;
use crate::gpu::vk::{CullModeFlags, Format, PrimitiveTopology};
use crate::gpu::{self, BindingLayout, Gpu, Pass, PassDesc, Pipeline, PipelineDesc, Slot};
use crate::jobs::Jobs;
use crate::plan::pipeline::{self, BufferLayout, EyeConstants, Technique};
use crate::plan::pipeline::{FRAME_SET, Faces, FrameBinding, MAPS_SET, PipelineKey, ShaderVariant};
use crate::plan::state::{Blend, Depth, Fragment, Shaders, Topology};
use crate::plan::textures::{MORPH_SLOT, SLOTS};
use crate::profile::zone;
use rustc_hash::FxHashMap;
use std::sync::Arc;

macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!("../../shaders/spirv/", $name, ".spv")).as_slice()
    };
}

/// The two descriptor sets that every pipeline has.
#[derive(Clone)]
pub(super) struct Layouts {
    /// The uniforms, the parameter rows and the shadow map.
    pub frame: BindingLayout,
    /// A draw's images.
    pub maps: BindingLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let frame = FrameBinding::ALL.map(|binding| match binding {
            FrameBinding::Uniforms => Slot::Uniform,
            FrameBinding::ParameterRows => Slot::Texels,
            FrameBinding::ShadowMap => Slot::Texture,
        });
        let mut maps = [Slot::Texture; SLOTS];
        maps[MORPH_SLOT] = Slot::VertexTexture;
        Ok(Self { frame: BindingLayout::new(gpu, &frame)?, maps: BindingLayout::new(gpu, &maps)? })
    }
}

pub(super) struct Pipelines {
    layouts: Layouts,
    all: FxHashMap<(PassDesc, PipelineKey), Pending<Pipeline>>,
    /// Those to compile ahead of need.
    likely: Vec<PipelineKey>,
}

impl Pipelines {
    pub fn new(layouts: &Layouts) -> Self {
        Self { layouts: layouts.clone(), all: FxHashMap::default(), likely: Vec::new() }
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

    /// Notes some that are likely to be wanted. All so far are started once `passes`, those of the
    /// eyes and of the shadows, are given, which a frame does when it lacks nothing.
    pub fn warm_up(&mut self, likely: &[PipelineKey], passes: Option<[&Pass; 2]>, jobs: &Jobs) {
        self.likely.extend(likely);
        let Some([eyes, shadows]) = passes else { return };
        while let Some(key) = self.likely.pop() {
            let pass = if key.technique == Technique::Shadow { shadows } else { eyes };
            self.request(pass, key, None, jobs);
        }
    }

    /// The most similar pipeline that is ready, so that a surface does not blink when its material
    /// or its stack changes.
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
    let [vertex, fragment] = stages(state.shaders, program);
    let [vertices, extras, instances, auxiliary] = state.shaders.inputs();
    let mut sets = [&layouts.frame; 2];
    (sets[FRAME_SET as usize], sets[MAPS_SET as usize]) = (&layouts.frame, &layouts.maps);
    let desc = PipelineDesc {
        vertex,
        fragment,
        constants: &key.constants(),
        layouts: &sets,
        push_bytes: size_of::<EyeConstants>() as u32,
        stride: vertices.stride,
        attributes: &vertices.in_vulkan(),
        extra_stride: extras.stride,
        extra_attributes: &extras.in_vulkan(),
        instance_stride: instances.stride,
        instance_attributes: &instances.in_vulkan(),
        auxiliary_stride: auxiliary.stride,
        auxiliary_attributes: &auxiliary.in_vulkan(),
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
    };
    let PipelineKey { technique, variant, features, .. } = key;
    let name = format_args!(
        "{technique:?} {}, stack {:x}, features {features:x}",
        variant.shape, variant.stack
    );
    Ok(Pipeline::new(pass, &desc)?.named(name))
}

impl BufferLayout {
    /// The format and offset of each attribute.
    pub(crate) fn in_vulkan(&self) -> Vec<(Format, u32)> {
        let convert = |format| match format {
            pipeline::Format::Float32 => Format::R32_SFLOAT,
            pipeline::Format::Float32x2 => Format::R32G32_SFLOAT,
            pipeline::Format::Float32x3 => Format::R32G32B32_SFLOAT,
            pipeline::Format::Float32x4 => Format::R32G32B32A32_SFLOAT,
            pipeline::Format::Uint32 => Format::R32_UINT,
            pipeline::Format::Uint32x2 => Format::R32G32_UINT,
            pipeline::Format::Uint32x4 => Format::R32G32B32A32_UINT,
            pipeline::Format::Unorm8x4 => Format::R8G8B8A8_UNORM,
            pipeline::Format::Unorm16x4 => Format::R16G16B16A16_UNORM,
        };
        self.attributes.iter().map(|&(format, offset)| (convert(format), offset)).collect()
    }
}

/// The SPIR-V of the vertex shader and of the fragment shader.
fn stages(shaders: Shaders, program: Option<&Program>) -> [&[u8]; 2] {
    match shaders {
        Shaders::Surface(variant, fragment) => {
            let [vertex, own] = surface(variant, program);
            let fragment = match fragment {
                Fragment::Own => own,
                Fragment::None => &[],
                Fragment::Cutout => spirv!("cutout.frag"),
                Fragment::Probe => spirv!("probe.frag"),
            };
            [vertex, fragment]
        }
        Shaders::Backdrop => [spirv!("backdrop.vert"), spirv!("backdrop.frag")],
        Shaders::Line => [spirv!("line.vert"), spirv!("line.frag")],
        Shaders::Text => [spirv!("text.vert"), spirv!("text.frag")],
    }
}

fn surface(variant: ShaderVariant, program: Option<&Program>) -> [&[u8]; 2] {
    let vertex = |has_auxiliary| program.and_then(|program| program.vertex(has_auxiliary));
    let fragment = || program.and_then(Program::fragment).unwrap_or(spirv!("surface.frag"));
    match variant {
        ShaderVariant::Bare => [spirv!("bare.vert"), spirv!("bare.frag")],
        ShaderVariant::Plain => [spirv!("plain.vert"), spirv!("plain.frag")],
        ShaderVariant::Full => [vertex(false).unwrap_or(spirv!("surface.vert")), fragment()],
        ShaderVariant::Auxiliary => [vertex(true).unwrap_or(spirv!("auxiliary.vert")), fragment()],
    }
}
