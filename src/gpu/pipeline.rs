//! Graphics pipelines.

use super::bindings::STAGES;
use super::owned::{Handle, Kept, Owned};
use super::{BindingLayout, Error, Gpu, Pass};
use ash::vk;
use std::sync::Arc;

/// How a fragment meets the colour behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// It replaces it.
    #[default]
    Opaque,
    /// It covers as many of the pixel's samples as its alpha says, and leaves their alpha alone.
    Coverage,
    /// It lies over it, its colour already multiplied by its alpha.
    Premultiplied,
}

/// How a fragment meets the depth buffer, in which greater is nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Depth {
    /// It is drawn whatever is in front.
    #[default]
    Ignore,
    /// It is hidden by what is nearer.
    Test,
    /// It is hidden by what is nearer, and hides what is farther.
    Write,
    /// It replaces the depth, whatever is in front.
    Overwrite,
}

/// All that is fixed about a way of drawing. The default draws unculled, opaque triangles.
#[derive(Clone, Copy, Default)]
pub struct PipelineDesc<'a> {
    /// SPIR-V with an entry point named `main`, at any alignment.
    pub vertex: &'a [u8],
    /// The same, or empty to draw only depth.
    pub fragment: &'a [u8],
    /// The specialisation constants of both stages, by id.
    pub constants: &'a [u32],
    /// The descriptor sets, by number.
    pub layouts: &'a [&'a BindingLayout],
    /// The size of the push constants, which both stages see.
    pub push_bytes: u32,
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// The format and offset of each vertex attribute, by location.
    pub attributes: &'a [(vk::Format, u32)],
    /// The same for a second buffer of vertices, whose locations come next.
    pub extra_stride: u32,
    /// The format and offset of each of its attributes.
    pub extra_attributes: &'a [(vk::Format, u32)],
    /// Bytes from one instance to the next.
    pub instance_stride: u32,
    /// The format and offset of each instance attribute, at the locations after the vertex's.
    pub instance_attributes: &'a [(vk::Format, u32)],
    /// The same for a third buffer of vertices, whose locations come last.
    pub auxiliary_stride: u32,
    /// The format and offset of each of its attributes.
    pub auxiliary_attributes: &'a [(vk::Format, u32)],
    /// What the vertices make, if not a list of triangles.
    pub topology: Option<vk::PrimitiveTopology>,
    /// Which faces are dropped.
    pub cull: vk::CullModeFlags,
    /// Whether front faces run clockwise on screen.
    pub clockwise: bool,
    /// How colour is written.
    pub blend: Blend,
    /// How depth is used.
    pub depth: Depth,
    /// Added to the depth: in its least steps, and in multiples of its slope.
    pub depth_bias: [f32; 2],
}

/// Compiled shaders and their state. Clones share it.
#[derive(Clone)]
pub struct Pipeline {
    pub(super) owned: Arc<Owned>,
    pub(super) raw: vk::Pipeline,
    pub(super) layout: vk::PipelineLayout,
    pub(super) push_bytes: u32,
}

impl Pipeline {
    /// Whether both are clones of one value.
    pub fn is(&self, other: &Self) -> bool {
        self.raw == other.raw
    }

    /// Compiles a pipeline for `pass` and any pass like it. This can take a long time.
    ///
    /// The driver trusts the shaders: give it only valid SPIR-V that matches the description.
    pub fn new(pass: &Pass, desc: &PipelineDesc) -> Result<Self, Error> {
        let gpu = &pass.owned.gpu;
        let (layout_owner, layout) = create_layout(gpu, desc)?;
        let entry = |constant_id| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * constant_id,
            size: 4,
        };
        let entries: Vec<_> = (0..desc.constants.len() as u32).map(entry).collect();
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(desc.constants));
        let (mut modules, mut stages) = (Vec::new(), Vec::new());
        let kinds = [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT];
        for (kind, code) in kinds.into_iter().zip([desc.vertex, desc.fragment]) {
            if !code.is_empty() {
                let (owner, module) = create_module(gpu, code)?;
                modules.push(owner);
                let stage = vk::PipelineShaderStageCreateInfo::default().stage(kind).name(c"main");
                stages.push(stage.module(module).specialization_info(&constants));
            }
        }

        let (buffers, attributes) = inputs(desc);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(desc.topology.unwrap_or(vk::PrimitiveTopology::TRIANGLE_LIST));
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(desc.cull)
            .front_face(match desc.clockwise {
                true => vk::FrontFace::CLOCKWISE,
                false => vk::FrontFace::COUNTER_CLOCKWISE,
            })
            .depth_bias_enable(desc.depth_bias != [0.0; 2])
            .depth_bias_constant_factor(desc.depth_bias[0])
            .depth_bias_slope_factor(desc.depth_bias[1])
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(pass.desc().samples))
            .alpha_to_coverage_enable(desc.blend == Blend::Coverage);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(desc.depth != Depth::Ignore)
            .depth_write_enable(matches!(desc.depth, Depth::Write | Depth::Overwrite))
            .depth_compare_op(match desc.depth {
                Depth::Overwrite => vk::CompareOp::ALWAYS,
                _ => vk::CompareOp::GREATER_OR_EQUAL,
            });
        let targets = pass.desc().color.map(|_| blending(desc));
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(targets.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .render_pass(pass.raw);
        let cache = gpu.pipeline_cache();
        // SAFETY: all that `info` refers to is still in scope, and the cache locks itself.
        let made = unsafe { gpu.device().create_graphics_pipelines(cache.raw(), &[info], None) };
        let raw = made.map_err(|(_, error)| error)?[0];
        cache.note_change();
        let parts = [Arc::new(layout_owner) as Kept, pass.owned.clone()];
        let owned = Arc::new(Owned::new(gpu, Handle::Pipeline(raw)).keeping(parts));
        Ok(Self { owned, raw, layout, push_bytes: desc.push_bytes })
    }
}

fn inputs(
    desc: &PipelineDesc,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stride, input_rate, fields) in [
        (0, desc.stride, vk::VertexInputRate::VERTEX, desc.attributes),
        (2, desc.extra_stride, vk::VertexInputRate::VERTEX, desc.extra_attributes),
        (1, desc.instance_stride, vk::VertexInputRate::INSTANCE, desc.instance_attributes),
        (3, desc.auxiliary_stride, vk::VertexInputRate::VERTEX, desc.auxiliary_attributes),
    ] {
        if !fields.is_empty() {
            buffers.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
        }
        for &(format, offset) in fields {
            let location = attributes.len() as u32;
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset,
            });
        }
    }
    (buffers, attributes)
}

fn blending(
    &PipelineDesc { blend, fragment, .. }: &PipelineDesc,
) -> vk::PipelineColorBlendAttachmentState {
    use vk::ColorComponentFlags as Channel;
    let channels = match blend {
        // The colour would be undefined.
        _ if fragment.is_empty() => Channel::empty(),
        Blend::Coverage => Channel::R | Channel::G | Channel::B,
        Blend::Opaque | Blend::Premultiplied => Channel::RGBA,
    };
    vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(channels)
        .blend_enable(blend == Blend::Premultiplied)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
}

fn create_layout(gpu: &Gpu, desc: &PipelineDesc) -> Result<(Owned, vk::PipelineLayout), Error> {
    let sets: Vec<_> = desc.layouts.iter().map(|layout| layout.raw).collect();
    let ranges = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: desc.push_bytes }];
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&sets)
        .push_constant_ranges(&ranges[..usize::from(desc.push_bytes > 0)]);
    // SAFETY: the set layouts are alive, and are kept.
    let raw = unsafe { gpu.device().create_pipeline_layout(&info, None) }?;
    let parts = desc.layouts.iter().map(|layout| layout.owned.clone() as Kept);
    Ok((Owned::new(gpu, Handle::PipelineLayout(raw)).keeping(parts), raw))
}

fn create_module(gpu: &Gpu, code: &[u8]) -> Result<(Owned, vk::ShaderModule), Error> {
    let words = ash::util::read_spv(&mut std::io::Cursor::new(code))
        .map_err(|_| vk::Result::ERROR_INVALID_SHADER_NV)?;
    let info = vk::ShaderModuleCreateInfo::default().code(&words);
    // SAFETY: the words are aligned, and begin as SPIR-V does.
    let raw = unsafe { gpu.device().create_shader_module(&info, None) }?;
    Ok((Owned::new(gpu, Handle::Shader(raw)), raw))
}
