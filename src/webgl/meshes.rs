//! Triangles on the GPU: models' meshes, and the grids that generated shapes share.

use super::context::{Context, Owned};
use super::vertex_array::VertexArray;
use super::{Error, Gl};
use crate::geometry::Mesh;
use crate::jobs::{Jobs, Queue, Task};
use crate::plan::mesh::{DrawnModel, MeshBytes, MeshKey};
use crate::plan::mesh_cache::MeshCache;
use crate::plan::pipeline::ShaderVariant;
use crate::plan::state::{Fragment, Shaders};
use std::rc::Rc;
use web_sys::WebGlBuffer;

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

#[derive(Default)]
pub(super) struct Meshes(MeshCache<Stage>);

impl Meshes {
    pub fn begin_frame(&mut self) {
        self.0.begin_frame();
    }

    /// The mesh, if it is ready or we may wait for it. The first call starts making it. `model` is
    /// the mesh that `key` names, if any.
    pub fn get(
        &mut self,
        gl: &Context,
        name @ (key, edges): (MeshKey, bool),
        model: Option<DrawnModel>,
        (jobs, wait): (&Jobs, bool),
    ) -> Result<Option<Rc<Uploaded>>, Error> {
        if self.0.get(name).is_none() {
            let prepare = key.maker(model, edges);
            // A grid is never put off, since a shape that changes grids must not blink.
            let task = match self.0.allowance.checked_sub(model.map_or(0, DrawnModel::bytes)) {
                Some(left) => {
                    self.0.allowance = left;
                    Task::ready(prepare())
                }
                None => jobs.spawn(Queue::Drawing, prepare),
            };
            self.0.insert(name, model, Stage::Preparing(task));
        }
        let Some(stage) = self.0.get(name) else { return Ok(None) };
        if let Stage::Preparing(task) = stage
            && let Some(Ok(mesh)) = task.get(wait)
        {
            *stage = Stage::Uploaded(Rc::new(upload(gl, mesh)?));
        }
        Ok(stage.ready().cloned())
    }

    pub fn fallback(&mut self, name: (MeshKey, bool), wanted: &Mesh) -> Option<Rc<Uploaded>> {
        self.0.fallback(name, wanted, |it| it.ready().map(|it| (it.clone(), it.index_count)))
    }
}

impl Stage {
    fn ready(&self) -> Option<&Rc<Uploaded>> {
        if let Self::Uploaded(uploaded) = self { Some(uploaded) } else { None }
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
