//! Triangles on the GPU: models' meshes, and the grids that generated shapes share.

use super::context::{Context, Owned};
use super::vertex_array::VertexArray;
use super::{Error, Gl};
use crate::geometry::Mesh;
use crate::jobs::{Jobs, Queue, Task};
use crate::plan::mesh::{DrawnModel, MeshBytes, MeshKey, mismatch};
use crate::plan::pipeline::ShaderVariant;
use crate::plan::state::{Fragment, Shaders};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use web_sys::WebGlBuffer;

/// A frame prepares about this many bytes of new meshes itself, so that small ones appear at once.
const ALLOWANCE: usize = 512 << 10;

pub(super) struct Uploaded {
    /// For the shadow pass and for the eyes, whose instances lie in different places.
    pub arrays: [VertexArray; 2],
    pub index_count: u32,
    pub index_type: u32,
    _buffers: [Owned<WebGlBuffer>; 2],
}

enum Stage {
    Preparing(Task<MeshBytes>),
    Uploaded(Rc<Uploaded>),
}

struct Entry {
    /// Keeps a mesh's address from being given to another.
    source: Option<Weak<Mesh>>,
    idle: u32,
    stage: Stage,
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

    /// The mesh, if it is ready or we may wait for it. The first call starts making it. `model` is
    /// the mesh that `key` names, if any.
    pub fn get(
        &mut self,
        gl: &Context,
        (key, edges): (MeshKey, bool),
        model: Option<DrawnModel>,
        (jobs, wait): (&Jobs, bool),
    ) -> Result<Option<Rc<Uploaded>>, Error> {
        let entry = self.all.entry((key, edges)).or_insert_with(|| {
            let (source, bytes) =
                (model.map(|it| Arc::downgrade(it.mesh)), model.map_or(0, DrawnModel::bytes));
            let prepare = key.maker(model, edges);
            // A grid is never put off, since a shape that changes grids must not blink.
            let task = match self.allowance.checked_sub(bytes) {
                Some(left) => {
                    self.allowance = left;
                    Task::ready(prepare())
                }
                None => jobs.spawn(Queue::Drawing, prepare),
            };
            Entry { source, idle: 0, stage: Stage::Preparing(task) }
        });
        entry.idle = 0;
        if let Stage::Preparing(task) = &mut entry.stage
            && let Some(Ok(mesh)) = task.get(wait)
        {
            entry.stage = Stage::Uploaded(Rc::new(upload(gl, mesh)?));
        }
        Ok(entry.ready().cloned())
    }

    /// The copy of the same model that is most like the `wanted` one, so that it does not blink.
    pub fn fallback(&self, (key, edges): (MeshKey, bool), wanted: &Mesh) -> Option<Rc<Uploaded>> {
        let akin =
            self.all.iter().filter(|((other, its), _)| key.is_akin_to(*other) && edges == *its);
        let ready = akin.filter_map(|(_, entry)| entry.ready());
        ready.min_by_key(|it| mismatch(it.index_count, wanted)).cloned()
    }
}

impl Entry {
    fn ready(&self) -> Option<&Rc<Uploaded>> {
        if let Stage::Uploaded(uploaded) = &self.stage { Some(uploaded) } else { None }
    }
}

fn upload(gl: &Context, mesh: &MeshBytes) -> Result<Uploaded, Error> {
    let buffers: [Owned<WebGlBuffer>; 2] = [gl.create()?, gl.create()?];
    let variant = mesh.auxiliary.map_or(ShaderVariant::Full, |_| ShaderVariant::Auxiliary);
    let inputs = || Shaders::Surface(variant, Fragment::Own).inputs();
    let starts = [mesh.extras, mesh.auxiliary.unwrap_or_default()];
    let array = || VertexArray::new(gl, inputs(), Some(([&buffers[0], &buffers[1]], starts)));
    let arrays = [array()?, array()?];
    gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, &mesh.vertices, Gl::STATIC_DRAW);
    gl.buffer_data_with_u8_array(Gl::ELEMENT_ARRAY_BUFFER, &mesh.indices, Gl::STATIC_DRAW);
    let index_type = if mesh.is_short { Gl::UNSIGNED_SHORT } else { Gl::UNSIGNED_INT };
    Ok(Uploaded { arrays, index_count: mesh.index_count, index_type, _buffers: buffers })
}
