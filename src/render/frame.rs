//! The buffers that one frame in flight has to itself.

use super::Error;
use super::shadow::ShadowMap;
use super::uniforms::Uniforms;
use crate::gpu::vk::BufferUsageFlags as Usage;
use crate::gpu::{BindingLayout, Bindings, Bound, Buffer, Gpu, Image, Memory};
use glam::Vec4;

/// Written only while the GPU is not reading them. They grow, and never shrink.
pub(super) struct FrameBuffers {
    gpu: Gpu,
    uniforms: Buffer,
    records: Buffer,
    pub instances: Buffer,
    /// With the shadow map that they bind.
    bindings: Option<(Bindings, Image)>,
}

impl FrameBuffers {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let buffer = |size, usage| Buffer::new(gpu, size, usage, Memory::Upload);
        Ok(Self {
            gpu: gpu.clone(),
            uniforms: buffer(size_of::<Uniforms>(), Usage::UNIFORM_BUFFER)?,
            records: buffer(1 << 16, Usage::UNIFORM_TEXEL_BUFFER)?,
            instances: buffer(1 << 16, Usage::VERTEX_BUFFER)?,
            bindings: None,
        })
    }

    /// Makes room for this many bytes of instances, and one more so that their end can be bound.
    pub fn reserve_instances(&mut self, bytes: usize) -> Result<(), Error> {
        if bytes >= self.instances.size() {
            self.instances =
                Buffer::new(&self.gpu, bytes * 3 / 2, Usage::VERTEX_BUFFER, Memory::Upload)?;
        }
        Ok(())
    }

    /// Writes what the shaders' first set holds, and gives that set.
    pub fn fill<'a>(
        &mut self,
        layout: &BindingLayout,
        uniforms: &Uniforms,
        rows: impl Iterator<Item = &'a [Vec4]> + Clone,
        shadow: &ShadowMap,
    ) -> Result<Bindings, Error> {
        let bytes: usize = rows.clone().map(size_of_val).sum();
        if bytes / size_of::<Vec4>()
            > self.gpu.properties().limits.max_texel_buffer_elements as usize
        {
            return Err(Error::OutOfMemory);
        }
        if bytes > self.records.size() {
            let size = bytes * 3 / 2;
            self.records =
                Buffer::new(&self.gpu, size, Usage::UNIFORM_TEXEL_BUFFER, Memory::Upload)?;
            self.bindings = None;
        }
        self.uniforms.write(0, std::slice::from_ref(uniforms));
        let mut offset = 0;
        for part in rows {
            self.records.write(offset, part);
            offset += size_of_val(part);
        }
        if let Some((bindings, _)) = self.bindings.as_ref().filter(|it| it.1.is(&shadow.image)) {
            return Ok(bindings.clone());
        }
        let map = Bound::Texture(&shadow.image, &shadow.sampler);
        let bound = [Bound::Buffer(&self.uniforms), Bound::Buffer(&self.records), map];
        let bindings = Bindings::new(layout, &bound)?;
        self.bindings = Some((bindings.clone(), shadow.image.clone()));
        Ok(bindings)
    }
}
