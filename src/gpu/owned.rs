//! The one place where Vulkan objects are destroyed.

use super::{Error, Gpu};
use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use std::any::Any;
use std::sync::Arc;

/// Something that must stay alive while an object or a submission refers to it.
pub(super) type Kept = Arc<dyn Any + Send + Sync>;

#[derive(Clone, Copy)]
pub(super) enum Handle {
    Buffer(vk::Buffer),
    BufferView(vk::BufferView),
    Memory(vk::DeviceMemory),
    Image(vk::Image),
    View(vk::ImageView),
    Sampler(vk::Sampler),
    SetLayout(vk::DescriptorSetLayout),
    DescriptorPool(vk::DescriptorPool),
    Shader(vk::ShaderModule),
    PipelineLayout(vk::PipelineLayout),
    Pipeline(vk::Pipeline),
    Pass(vk::RenderPass),
    Framebuffer(vk::Framebuffer),
    CommandPool(vk::CommandPool),
    Fence(vk::Fence),
    Semaphore(vk::Semaphore),
    QueryPool(vk::QueryPool),
}

/// An object with its memory and all that it refers to. Recorded commands share it with its
/// owner, so it retires only once the GPU has finished with it.
pub(super) struct Owned {
    handle: Handle,
    memory: Option<Allocation>,
    parts: Vec<Kept>,
    pub gpu: Gpu,
}

impl Owned {
    pub fn new(gpu: &Gpu, handle: Handle) -> Self {
        Self { handle, memory: None, parts: Vec::new(), gpu: gpu.clone() }
    }

    pub fn keeping(mut self, parts: impl IntoIterator<Item = Kept>) -> Self {
        self.parts.extend(parts);
        self
    }

    /// Finds memory for a buffer or an image, which the caller binds.
    pub fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<&Allocation, Error> {
        self.allocate_by(requirements, location, AllocationScheme::GpuAllocatorManaged)
    }

    /// The same for an image that holds nothing outside a pass. A tiled GPU keeps that on the chip,
    /// and offers a type of memory that it then never commits.
    pub fn allocate_transient(
        &mut self,
        image: vk::Image,
        requirements: vk::MemoryRequirements,
    ) -> Result<&Allocation, Error> {
        let lazy = self.gpu.physical().memory_types_with(vk::MemoryPropertyFlags::LAZILY_ALLOCATED);
        match requirements.memory_type_bits & lazy {
            0 => self.allocate(requirements, MemoryLocation::GpuOnly),
            // A whole block might be committed for the sake of one image in it.
            types => self.allocate_by(
                requirements.memory_type_bits(types),
                MemoryLocation::GpuOnly,
                AllocationScheme::DedicatedImage(image),
            ),
        }
    }

    fn allocate_by(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        allocation_scheme: AllocationScheme,
    ) -> Result<&Allocation, Error> {
        let linear = matches!(self.handle, Handle::Buffer(_));
        let memory = self.gpu.allocator().allocate(&AllocationCreateDesc {
            name: if linear { "buffer" } else { "image" },
            requirements,
            location,
            linear,
            allocation_scheme,
        });
        Ok(self.memory.insert(memory.map_err(|_| Error::OutOfMemory)?))
    }

    /// Where the host sees the memory, if it does.
    pub fn mapped(&self) -> Option<*mut u8> {
        Some(self.memory.as_ref()?.mapped_ptr()?.as_ptr().cast())
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let device = self.gpu.device();
        // SAFETY: the handle is ours, and whatever used it held a share of this value till done.
        unsafe {
            match self.handle {
                Handle::Buffer(it) => device.destroy_buffer(it, None),
                Handle::BufferView(it) => device.destroy_buffer_view(it, None),
                Handle::Memory(it) => device.free_memory(it, None),
                Handle::Image(it) => device.destroy_image(it, None),
                Handle::View(it) => device.destroy_image_view(it, None),
                Handle::Sampler(it) => device.destroy_sampler(it, None),
                Handle::SetLayout(it) => device.destroy_descriptor_set_layout(it, None),
                Handle::DescriptorPool(it) => device.destroy_descriptor_pool(it, None),
                Handle::Shader(it) => device.destroy_shader_module(it, None),
                Handle::PipelineLayout(it) => device.destroy_pipeline_layout(it, None),
                Handle::Pipeline(it) => device.destroy_pipeline(it, None),
                Handle::Pass(it) => device.destroy_render_pass(it, None),
                Handle::Framebuffer(it) => device.destroy_framebuffer(it, None),
                Handle::CommandPool(it) => device.destroy_command_pool(it, None),
                Handle::Fence(it) => device.destroy_fence(it, None),
                Handle::Semaphore(it) => device.destroy_semaphore(it, None),
                Handle::QueryPool(it) => device.destroy_query_pool(it, None),
            }
        }
        if let Some(memory) = self.memory.take()
            && let Err(error) = self.gpu.allocator().free(memory)
        {
            log::error!("GPU memory could not be freed: {error}");
        }
    }
}
