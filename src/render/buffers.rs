//! The buffers that one frame in flight has to itself.

use super::Error;
use super::shadow_map::ShadowMap;
use crate::gpu::vk::BufferUsageFlags as Usage;
use crate::gpu::{BindingLayout, Bindings, Bound, Buffer, Gpu, Image, Memory};
use crate::jobs::Jobs;
use crate::plan::pipeline::FrameBinding;
use crate::plan::{FramePlan, Resident, Uniforms};
use glam::Vec4;

/// Copying so many is worth waking another thread for.
const PARALLEL_BYTES: usize = 4 << 20;

/// Written only while the GPU is not reading them. They grow, and never shrink.
pub(super) struct FrameBuffers {
    gpu: Gpu,
    uniforms: Buffer,
    pub instances: Buffer,
    pages: Vec<Page>,
    resident: Resident,
}

/// One page of the parameter rows, and the shaders' first set for it.
struct Page {
    rows: Buffer,
    /// With the shadow map that they bind.
    bindings: Option<(Bindings, Image)>,
}

impl FrameBuffers {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let uniforms =
            Buffer::new(gpu, size_of::<Uniforms>(), Usage::UNIFORM_BUFFER, Memory::Upload)?;
        Ok(Self {
            gpu: gpu.clone(),
            uniforms: uniforms.named("uniforms"),
            instances: instances(gpu, 1 << 16)?,
            pages: Vec::new(),
            resident: Resident::default(),
        })
    }

    /// Writes what a plan draws, but for the rows that are there already. Gives the bytes written.
    pub fn fill(&mut self, plan: &FramePlan, jobs: &Jobs) -> Result<usize, Error> {
        let mut written: usize = plan.instance_bytes().map(<[u8]>::len).sum();
        // One byte is spare, so that their end can be bound.
        if written >= self.instances.size() {
            self.instances = instances(&self.gpu, written * 3 / 2)?;
        }
        plan.instance_bytes().fold(0, |offset, part| {
            self.instances.write(offset, part);
            offset + part.len()
        });

        for (number, &rows) in plan.page_sizes().iter().enumerate() {
            self.reserve_page(number, rows)?;
        }
        self.resident.update(plan);
        for (number, page) in (0..).zip(&mut self.pages) {
            let blocks = self.resident.stale(plan, number);
            let bytes: usize = blocks.clone().map(|(_, rows)| size_of_val(rows)).sum();
            let (mut rest, mut end) = (page.rows.bytes_mut(), 0);
            let copies = blocks.map(|(start, rows)| {
                let (gap, length) = (size_of::<Vec4>() * start - end, size_of_val(rows));
                let to;
                (to, rest) = std::mem::take(&mut rest)[gap..].split_at_mut(length);
                end += gap + length;
                (to, bytemuck::cast_slice(rows))
            });
            jobs.for_each_if(bytes > PARALLEL_BYTES, copies, |(to, from)| to.copy_from_slice(from));
            written += bytes;
        }
        Ok(written)
    }

    /// Writes the only page, for something other than a plan.
    pub fn fill_with(&mut self, rows: &[Vec4]) -> Result<(), Error> {
        self.reserve_page(0, rows.len())?;
        self.pages[0].rows.write(0, rows);
        Ok(())
    }

    /// Completes the shaders' first set, for each page.
    pub fn bind(
        &mut self,
        layout: &BindingLayout,
        uniforms: &Uniforms,
        shadow: &ShadowMap,
    ) -> Result<(), Error> {
        self.uniforms.write(0, std::slice::from_ref(uniforms));
        for page in &mut self.pages {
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

    /// The shaders' first set, for one of the pages that have been [bound](Self::bind).
    pub fn bindings(&self, page: u32) -> &Bindings {
        &self.pages[page as usize].bindings.as_ref().expect("the page has been filled").0
    }

    fn reserve_page(&mut self, number: usize, rows: usize) -> Result<(), Error> {
        let bytes = size_of::<Vec4>() * rows;
        if self.pages.get(number).is_some_and(|page| bytes <= page.rows.size()) {
            return Ok(());
        }
        let size = (bytes * 3 / 2).max(1 << 16);
        let rows = Buffer::new(&self.gpu, size, Usage::UNIFORM_TEXEL_BUFFER, Memory::Upload)?;
        let page = Page { rows: rows.named("parameter rows"), bindings: None };
        self.resident.clear();
        match self.pages.get_mut(number) {
            Some(old) => *old = page,
            None => self.pages.push(page),
        }
        Ok(())
    }
}

fn instances(gpu: &Gpu, bytes: usize) -> Result<Buffer, Error> {
    Ok(Buffer::new(gpu, bytes, Usage::VERTEX_BUFFER, Memory::Upload)?.named("instances"))
}
