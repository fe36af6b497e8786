//! Triangles on the GPU: models' meshes, and the grids that generated shapes share.

use super::Error;
use super::workers::{Later, Workers};
use crate::geometry::{Grid, Mesh};
use crate::gpu::vk::BufferUsageFlags;
use crate::gpu::{Buffer, Commands, Gpu, Memory, Recorder};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Names some triangles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// By the address of its `Arc`.
    Mesh(usize),
    Grid(Grid),
}

/// A worker copies this many bytes at a time, so that frames can pass between on the queue.
pub(super) const CHUNK: usize = 2 << 20;
/// A frame copies about this many bytes of new meshes itself, so that small ones appear at once.
const ALLOWANCE: usize = 512 << 10;
/// A grid is freed once it has gone unused for this many frames.
const GRID_LIFE: u32 = 2000;

/// Vertices, followed by indices.
pub(super) struct Uploaded {
    pub buffer: Buffer,
    pub index_offset: usize,
    pub index_count: u32,
}

struct Entry {
    /// Keeps a mesh's address from being given to another.
    source: Option<Weak<Mesh>>,
    idle: u32,
    uploaded: Later<Uploaded>,
}

#[derive(Default)]
pub(super) struct Meshes {
    /// The flag is whether the indices are those of edges, and not of triangles.
    all: HashMap<(Shape, bool), Entry>,
    allowance: usize,
}

impl Meshes {
    /// Frees what has gone out of use.
    pub fn begin_frame(&mut self) {
        self.allowance = ALLOWANCE;
        self.all.retain(|_, entry| {
            entry.idle = entry.idle.saturating_add(1);
            entry.source.as_ref().map_or(entry.idle < GRID_LIFE, |mesh| mesh.strong_count() > 0)
        });
    }

    /// Starts an upload, unless that has been done. `mesh` is the one that `shape` names, if any.
    pub fn request(
        &mut self,
        (shape, edges): (Shape, bool),
        mesh: Option<&Arc<Mesh>>,
        recorder: &mut Recorder,
        workers: &Workers,
    ) -> Result<Later<Uploaded>, Error> {
        if let Some(entry) = self.all.get_mut(&(shape, edges)) {
            entry.idle = 0;
            return Ok(entry.uploaded.clone());
        }
        let (gpu, source) = (recorder.gpu().clone(), mesh.map(Arc::downgrade));
        let mesh = match shape {
            Shape::Grid(grid) => Arc::new(grid.template()),
            Shape::Mesh(_) => mesh.cloned().unwrap_or_default(),
        };
        let bytes = size_of_val(&*mesh.vertices) + size_of_val(&*mesh.triangles);
        // A shape that changes grids must not blink.
        let uploaded = if bytes <= self.allowance || source.is_none() {
            self.allowance = self.allowance.saturating_sub(bytes);
            let copy = |bytes: &[u8], to: &Buffer, offset| stage(recorder, bytes, to, offset);
            Later::now(upload(&gpu, &mesh, edges, copy)?)
        } else {
            workers.run(move || {
                let mut commands = Commands::new(&gpu)?;
                upload(&gpu, &mesh, edges, |bytes, to, offset| {
                    let mut recorder = commands.record()?;
                    stage(&mut recorder, bytes, to, offset)?;
                    recorder.submit()
                })
            })
        };
        self.all.insert((shape, edges), Entry { source, idle: 0, uploaded: uploaded.clone() });
        Ok(uploaded)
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
    mesh: &Mesh,
    edges: bool,
    mut copy: impl FnMut(&[u8], &Buffer, usize) -> Result<(), Error>,
) -> Result<Uploaded, Error> {
    // A mesh built in code may name vertices that it lacks, and the GPU would read beyond them.
    let count = mesh.vertices.len();
    let whole =
        mesh.triangles.iter().filter(|corners| corners.iter().all(|&i| (i as usize) < count));
    let indices: Vec<u32> = if edges {
        let sides = whole.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut sides: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        sides.sort_unstable();
        sides.dedup();
        sides.into_flattened()
    } else {
        whole.flatten().copied().collect()
    };
    let parts: [&[u8]; 2] = [bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&indices)];
    let usage = BufferUsageFlags::VERTEX_BUFFER | BufferUsageFlags::INDEX_BUFFER;
    let buffer = Buffer::new(gpu, parts[0].len() + parts[1].len(), usage, Memory::Device)?;
    let mut offset = 0;
    for chunk in parts.iter().flat_map(|part| part.chunks(CHUNK)) {
        copy(chunk, &buffer, offset)?;
        offset += chunk.len();
    }
    Ok(Uploaded { buffer, index_offset: parts[0].len(), index_count: indices.len() as u32 })
}
