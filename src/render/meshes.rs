//! Triangles on the GPU: models' meshes, and the grids that generated shapes share.

use super::Error;
use super::pending::Pending;
use crate::geometry::Mesh;
use crate::gpu::vk::BufferUsageFlags;
use crate::gpu::{Buffer, Commands, Drawing, Gpu, Memory, Recorder};
use crate::jobs::Jobs;
use crate::plan::mesh::{DrawnModel, MeshBytes, MeshKey, mismatch};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// A job copies this many bytes at a time, so that frames can pass between on the queue.
pub(super) const CHUNK: usize = 2 << 20;
/// A frame copies about this many bytes of new meshes itself, so that small ones appear at once.
const ALLOWANCE: usize = 512 << 10;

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

struct Entry {
    /// Keeps a mesh's address from being given to another.
    source: Option<Weak<Mesh>>,
    idle: u32,
    uploaded: Pending<Arc<Uploaded>>,
}

#[derive(Default)]
pub(super) struct Meshes {
    /// The flag is whether the indices are those of edges, and not of triangles.
    all: FxHashMap<(MeshKey, bool), Entry>,
    allowance: usize,
}

impl Meshes {
    /// Frees what has gone out of use.
    pub fn begin_frame(&mut self) {
        self.allowance = ALLOWANCE;
        self.all.retain(|_, entry| {
            entry.idle = entry.idle.saturating_add(1);
            MeshKey::is_kept(entry.source.as_ref(), entry.idle)
        });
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
        if let Some(entry) = self.all.get_mut(&(key, edges)) {
            entry.idle = 0;
            return Ok(());
        }
        let (gpu, source) = (recorder.gpu().clone(), model.map(|it| Arc::downgrade(it.mesh)));
        let (make, is_large) =
            (key.maker(model, edges), model.is_some_and(|it| it.bytes() > self.allowance));
        // A grid is never put off, since a shape that changes grids must not blink.
        let uploaded = match jobs.filter(|_| is_large) {
            None => {
                let mesh = make();
                self.allowance =
                    self.allowance.saturating_sub(mesh.vertices.len() + mesh.indices.len());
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
        self.all.insert((key, edges), Entry { source, idle: 0, uploaded });
        Ok(())
    }

    /// What has been requested, if it is there or we may wait for it.
    pub fn get(
        &mut self,
        name: (MeshKey, bool),
        wait: bool,
    ) -> Result<Option<Arc<Uploaded>>, Error> {
        let Some(entry) = self.all.get_mut(&name) else { return Ok(None) };
        Ok(entry.uploaded.get(wait)?.cloned())
    }

    /// The copy of the same model that is most like the `wanted` one, so that it does not blink.
    pub fn fallback(
        &mut self,
        (key, edges): (MeshKey, bool),
        wanted: &Mesh,
    ) -> Option<Arc<Uploaded>> {
        let akin =
            self.all.iter_mut().filter(|((other, its), _)| key.is_akin_to(*other) && edges == *its);
        let ready = akin.filter_map(|(_, it)| it.uploaded.get(false).ok()?);
        ready.min_by_key(|it| mismatch(it.index_count, wanted)).cloned()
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
