//! The buffers that one frame in flight has to itself.

use super::Error;
use super::shadow_map::ShadowMap;
use crate::gpu::vk::BufferUsageFlags as Usage;
use crate::gpu::{BindingLayout, Bindings, Bound, Buffer, Gpu, Image, Memory};
use crate::plan::Uniforms;
use crate::plan::pipeline::FrameBinding;
use glam::Vec4;

/// Written only while the GPU is not reading them. They grow, and never shrink.
pub(super) struct FrameBuffers {
    gpu: Gpu,
    uniforms: Buffer,
    pub instances: Buffer,
    pages: Vec<Page>,
}

/// One page of the parameter rows, and the shaders' first set for it.
struct Page {
    rows: Buffer,
    /// With the shadow map that they bind.
    bindings: Option<(Bindings, Image)>,
}

impl FrameBuffers {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let buffer = |size, usage| Buffer::new(gpu, size, usage, Memory::Upload);
        Ok(Self {
            gpu: gpu.clone(),
            uniforms: buffer(size_of::<Uniforms>(), Usage::UNIFORM_BUFFER)?,
            instances: buffer(1 << 16, Usage::VERTEX_BUFFER)?,
            pages: Vec::new(),
        })
    }

    pub fn write_instances<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> Result<(), Error> {
        let bytes: usize = parts.clone().map(<[u8]>::len).sum();
        // One byte is spare, so that their end can be bound.
        if bytes >= self.instances.size() {
            self.instances =
                Buffer::new(&self.gpu, bytes * 3 / 2, Usage::VERTEX_BUFFER, Memory::Upload)?;
        }
        write_parts(&mut self.instances, parts);
        Ok(())
    }

    /// Writes what the shaders' first set holds.
    pub fn fill<'a>(
        &mut self,
        layout: &BindingLayout,
        uniforms: &Uniforms,
        pages: impl Iterator<Item = impl Iterator<Item = &'a [Vec4]> + Clone>,
        shadow: &ShadowMap,
    ) -> Result<(), Error> {
        self.uniforms.write(0, std::slice::from_ref(uniforms));
        for (number, parts) in pages.enumerate() {
            self.reserve_page(number, parts.clone().map(size_of_val::<[Vec4]>).sum())?;
            let page = &mut self.pages[number];
            write_parts(&mut page.rows, parts);
            if !page.bindings.as_ref().is_some_and(|(_, image)| image.is(&shadow.image)) {
                let bound = FrameBinding::ALL.map(|binding| match binding {
                    FrameBinding::Uniforms => Bound::Buffer(&self.uniforms),
                    FrameBinding::ParameterRows => Bound::Buffer(&page.rows),
                    FrameBinding::ShadowMap => Bound::Texture(&shadow.image, &shadow.sampler),
                });
                page.bindings = Some((Bindings::new(layout, &bound)?, shadow.image.clone()));
            }
        }
        Ok(())
    }

    /// The shaders' first set, for one of the pages that [`fill`](Self::fill) wrote.
    pub fn bindings(&self, page: u32) -> &Bindings {
        &self.pages[page as usize].bindings.as_ref().expect("the page has been filled").0
    }

    fn reserve_page(&mut self, number: usize, bytes: usize) -> Result<(), Error> {
        if self.pages.get(number).is_some_and(|page| bytes <= page.rows.size()) {
            return Ok(());
        }
        let size = (bytes * 3 / 2).max(1 << 16);
        let rows = Buffer::new(&self.gpu, size, Usage::UNIFORM_TEXEL_BUFFER, Memory::Upload)?;
        let page = Page { rows, bindings: None };
        match self.pages.get_mut(number) {
            Some(old) => *old = page,
            None => self.pages.push(page),
        }
        Ok(())
    }
}

fn write_parts<'a, T: bytemuck::Pod>(buffer: &mut Buffer, parts: impl Iterator<Item = &'a [T]>) {
    let mut offset = 0;
    for part in parts {
        buffer.write(offset, part);
        offset += size_of_val(part);
    }
}
