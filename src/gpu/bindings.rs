//! Samplers, and the sets of resources that shaders read.

use super::owned::{Handle, Kept, Owned};
use super::{Buffer, Error, Gpu, Image};
use ash::vk;
use std::sync::Arc;

/// How an image is filtered. The default is linear, clamped at the edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SamplerDesc {
    /// Takes the nearest texel when magnifying.
    pub nearest: bool,
    /// What lies beyond the edges in u and v, if not the edge's own texels.
    pub wrap: Option<[vk::SamplerAddressMode; 2]>,
    /// Stays sharp at grazing angles, where the GPU can.
    pub anisotropic: bool,
    /// Compares a reference with the texels, as for shadows.
    pub compare: Option<vk::CompareOp>,
}

/// A way to filter images. Clones share it.
#[derive(Clone)]
pub struct Sampler {
    owned: Arc<Owned>,
    raw: vk::Sampler,
}

impl Sampler {
    /// Makes one.
    pub fn new(gpu: &Gpu, desc: SamplerDesc) -> Result<Self, Error> {
        let [u, v] = desc.wrap.unwrap_or([vk::SamplerAddressMode::CLAMP_TO_EDGE; 2]);
        let anisotropic = desc.anisotropic && gpu.physical().features.sampler_anisotropy != 0;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(if desc.nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR })
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .address_mode_u(u)
            .address_mode_v(v)
            .anisotropy_enable(anisotropic)
            .max_anisotropy(gpu.properties().limits.max_sampler_anisotropy.min(8.0))
            .compare_enable(desc.compare.is_some())
            .compare_op(desc.compare.unwrap_or_default())
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the description is within the device's limits and features.
        let raw = unsafe { gpu.device().create_sampler(&info, None) }?;
        Ok(Self { owned: Arc::new(Owned::new(gpu, Handle::Sampler(raw))), raw })
    }
}

/// The kind of one binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A uniform buffer.
    Uniform,
    /// A uniform texel buffer, with four 32-bit words in each texel.
    Texels,
    /// An image with its sampler, for the fragment shader.
    Texture,
    /// The same, for the vertex shader. A GPU need allow each stage only sixteen.
    VertexTexture,
}

impl Slot {
    fn raw(self) -> vk::DescriptorType {
        match self {
            Slot::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Slot::Texels => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Slot::Texture | Slot::VertexTexture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        }
    }

    fn stages(self) -> vk::ShaderStageFlags {
        match self {
            Slot::Uniform | Slot::Texels => STAGES,
            Slot::Texture => vk::ShaderStageFlags::FRAGMENT,
            Slot::VertexTexture => vk::ShaderStageFlags::VERTEX,
        }
    }
}

/// The slots of a descriptor set, numbered from 0. Clones share it.
#[derive(Clone)]
pub struct BindingLayout {
    pub(super) owned: Arc<Owned>,
    pub(super) raw: vk::DescriptorSetLayout,
    slots: Arc<[Slot]>,
}

pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

impl BindingLayout {
    /// Makes one.
    pub fn new(gpu: &Gpu, slots: &[Slot]) -> Result<Self, Error> {
        let binding = |(number, slot): (u32, &Slot)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(slot.raw())
                .descriptor_count(1)
                .stage_flags(slot.stages())
        };
        let bindings: Vec<_> = (0..).zip(slots).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the binding numbers are distinct.
        let raw = unsafe { gpu.device().create_descriptor_set_layout(&info, None) }?;
        let owned = Arc::new(Owned::new(gpu, Handle::SetLayout(raw)));
        Ok(Self { owned, raw, slots: slots.into() })
    }
}

/// What fills one slot.
#[derive(Clone, Copy)]
pub enum Bound<'a> {
    /// All of a uniform or texel buffer.
    Buffer(&'a Buffer),
    /// An image, which must be in [`Use::Sampled`](super::Use::Sampled) when drawn with.
    Texture(&'a Image, &'a Sampler),
}

/// A descriptor set. It never changes, and keeps what it binds alive. Clones share it.
#[derive(Clone)]
pub struct Bindings {
    pub(super) owned: Arc<Owned>,
    pub(super) raw: vk::DescriptorSet,
}

impl Bindings {
    /// Whether both are clones of one value.
    pub fn is(&self, other: &Self) -> bool {
        self.raw == other.raw
    }

    /// Fills a layout's slots in order.
    ///
    /// # Panics
    /// If `bound` does not match the slots.
    pub fn new(layout: &BindingLayout, bound: &[Bound]) -> Result<Self, Error> {
        let textures = bound.iter().map(|it| matches!(it, Bound::Texture(..)));
        let expected =
            layout.slots.iter().map(|slot| matches!(slot, Slot::Texture | Slot::VertexTexture));
        assert!(textures.eq(expected), "the bindings do not match {:?}", layout.slots);

        let gpu = &layout.owned.gpu;
        let size = |slot: &Slot| vk::DescriptorPoolSize { ty: slot.raw(), descriptor_count: 1 };
        let sizes: Vec<_> = layout.slots.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the description is complete.
        let pool = unsafe { gpu.device().create_descriptor_pool(&info, None) }?;
        let mut owned = Owned::new(gpu, Handle::DescriptorPool(pool));
        let layouts = [layout.raw];
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        // SAFETY: the pool is new, and sized for this one set.
        let raw = unsafe { gpu.device().allocate_descriptor_sets(&info) }?[0];

        for ((number, slot), bound) in (0..).zip(layout.slots.iter()).zip(bound) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(raw)
                .dst_binding(number)
                .descriptor_type(slot.raw());
            let (views, buffers, images);
            let write = match *bound {
                Bound::Buffer(buffer) if *slot == Slot::Texels => {
                    let (owner, view) = view_as_texels(buffer)?;
                    (owned, views) = (owned.keeping([Arc::new(owner) as Kept]), [view]);
                    write.texel_buffer_view(&views)
                }
                Bound::Buffer(buffer) => {
                    owned = owned.keeping([buffer.owned.clone() as Kept]);
                    let whole = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
                    buffers = [whole.buffer(buffer.raw)];
                    write.buffer_info(&buffers)
                }
                Bound::Texture(image, sampler) => {
                    owned = owned.keeping([image.owned.clone(), sampler.owned.clone()]);
                    images = [vk::DescriptorImageInfo {
                        sampler: sampler.raw,
                        image_view: image.view,
                        image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
                    }];
                    write.image_info(&images)
                }
            };
            // SAFETY: nothing uses the set yet, and it keeps what is written into it.
            unsafe { gpu.device().update_descriptor_sets(&[write], &[]) };
        }
        Ok(Self { owned: Arc::new(owned.keeping([layout.owned.clone() as Kept])), raw })
    }
}

/// Views as much of a buffer as the GPU allows.
fn view_as_texels(buffer: &Buffer) -> Result<(Owned, vk::BufferView), Error> {
    let gpu = &buffer.owned.gpu;
    let most = gpu.properties().limits.max_texel_buffer_elements;
    let info = vk::BufferViewCreateInfo::default()
        .buffer(buffer.raw)
        .format(vk::Format::R32G32B32A32_UINT)
        .range(16 * (buffer.size() as u64 / 16).min(most.into()));
    // SAFETY: every GPU has this format, and the range is within the buffer, which is kept.
    let raw = unsafe { gpu.device().create_buffer_view(&info, None) }?;
    Ok((Owned::new(gpu, Handle::BufferView(raw)).keeping([buffer.owned.clone() as Kept]), raw))
}
