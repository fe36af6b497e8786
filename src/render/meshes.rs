//! Triangles on the GPU: models' meshes, and the grids that generated shapes share.

use super::Error;
use super::pending::Pending;
use crate::geometry::Mesh;
use crate::gpu::vk::BufferUsageFlags;
use crate::gpu::{Buffer, Commands, Drawing, Gpu, Memory, Recorder};
use crate::jobs::Jobs;
use crate::plan::mesh::{DrawnModel, MeshBytes, MeshKey};
use crate::plan::mesh_cache::MeshCache;
use std::sync::Arc;

/// A job copies this many bytes at a time, so that frames can pass between on the queue.
pub(super) const CHUNK: usize = 2 << 20;

/// Vertices, followed by indices.
pub(super) struct Uploaded {
    buffer: Buffer,
    extras: usize,
    auxiliary: Option<usize>,
    index_offset: usize,
    is_short: bool,
    pub index_count: u32,
}

impl Uploaded {
    pub fn bind(&self, drawing: &mut Drawing) {
        drawing.vertices(&self.buffer, 0);
        drawing.extras(&self.buffer, self.extras);
        self.auxiliary.into_iter().for_each(|offset| drawing.auxiliary(&self.buffer, offset));
        match self.is_short {
            true => drawing.short_indices(&self.buffer, self.index_offset),
            false => drawing.indices(&self.buffer, self.index_offset),
        }
    }
}

#[derive(Default)]
pub(super) struct Meshes(MeshCache<Pending<Arc<Uploaded>>>);

impl Meshes {
    pub fn begin_frame(&mut self) {
        self.0.begin_frame();
    }

    /// Starts an upload, unless that has been done. `model` is the mesh that `key` names, if any.
    /// Without `jobs`, this frame copies it, whatever its size.
    pub fn request(
        &mut self,
        (key, edges): (MeshKey, bool),
        model: Option<DrawnModel>,
        recorder: &mut Recorder,
        jobs: Option<&Jobs>,
    ) -> Result<(), Error> {
        if self.0.get((key, edges)).is_some() {
            return Ok(());
        }
        let gpu = recorder.gpu().clone();
        let (make, is_large) =
            (key.maker(model, edges), model.is_some_and(|it| it.bytes() > self.0.allowance));
        // A grid is never put off, since a shape that changes grids must not blink.
        let uploaded = match jobs.filter(|_| is_large) {
            None => {
                let mesh = make();
                self.0.allowance =
                    self.0.allowance.saturating_sub(mesh.vertices.len() + mesh.indices.len());
                let copy = |bytes: &[u8], to: &Buffer, offset| stage(recorder, bytes, to, offset);
                Pending::ready(upload(&gpu, &mesh, copy)?)
            }
            Some(jobs) => Pending::spawn(jobs, move || {
                let mut commands = Commands::new(&gpu)?;
                upload(&gpu, &make(), |bytes, to, offset| {
                    let mut recorder = commands.record()?;
                    stage(&mut recorder, bytes, to, offset)?;
                    recorder.submit()
                })
            }),
        };
        self.0.insert((key, edges), model, uploaded);
        Ok(())
    }

    /// What has been requested, if it is there or we may wait for it.
    pub fn get(
        &mut self,
        name: (MeshKey, bool),
        wait: bool,
    ) -> Result<Option<Arc<Uploaded>>, Error> {
        let Some(uploaded) = self.0.get(name) else { return Ok(None) };
        Ok(uploaded.get(wait)?.cloned())
    }

    pub fn fallback(&mut self, name: (MeshKey, bool), wanted: &Mesh) -> Option<Arc<Uploaded>> {
        let copy =
            self.0.fallback(name, wanted, |it| it.get(false).ok()?.map(|it| (it, it.index_count)));
        copy.cloned()
    }
}

fn stage(recorder: &mut Recorder, bytes: &[u8], to: &Buffer, offset: usize) -> Result<(), Error> {
    let staged = Buffer::holding(recorder.gpu(), bytes, BufferUsageFlags::empty())?;
    recorder.copy(&staged, to, offset, bytes.len());
    recorder.finish_copies();
    Ok(())
}

fn upload(
    gpu: &Gpu,
    &MeshBytes { ref vertices, extras, auxiliary, ref indices, index_count, is_short }: &MeshBytes,
    mut copy: impl FnMut(&[u8], &Buffer, usize) -> Result<(), Error>,
) -> Result<Arc<Uploaded>, Error> {
    let usage = BufferUsageFlags::VERTEX_BUFFER | BufferUsageFlags::INDEX_BUFFER;
    let buffer = Buffer::new(gpu, vertices.len() + indices.len(), usage, Memory::Device)?;
    let (buffer, mut offset) = (buffer.named(format_args!("mesh of {index_count} indices")), 0);
    for chunk in [vertices, indices].iter().flat_map(|part| part.chunks(CHUNK)) {
        copy(chunk, &buffer, offset)?;
        offset += chunk.len();
    }
    Ok(Arc::new(Uploaded {
        buffer,
        extras,
        auxiliary,
        index_offset: vertices.len(),
        is_short,
        index_count,
    }))
}
