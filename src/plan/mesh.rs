//! Names the triangles of a draw, and makes them for a back end to upload.

use super::instance::{Corner, Extras};
use crate::geometry::{Auxiliary, Grid, Mesh, Strip, Vertex};
use std::sync::Arc;

/// Names some triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshKey {
    /// By the address of its `Arc`, and that of the mesh that it is a copy of.
    Model {
        address: usize,
        original: usize,
        has_auxiliary: bool,
    },
    Grid(Grid),
    Strip(Strip),
}

impl MeshKey {
    /// What makes the triangles that it names, or their `edges`, on any thread, given the
    /// [model](super::FramePlan::model) of its draw.
    pub fn maker(
        self,
        model: Option<DrawnModel>,
        edges: bool,
    ) -> impl FnOnce() -> MeshBytes + use<> {
        let (mesh, auxiliary) = model.map(|it| (it.mesh.clone(), it.auxiliary.cloned())).unzip();
        move || match self {
            Self::Model { .. } => MeshBytes::new(&mesh.unwrap_or_default(), true, edges)
                .with(&auxiliary.flatten().unwrap_or_default()),
            Self::Grid(grid) => MeshBytes::new(&grid.template(), grid.is_flat(), edges),
            Self::Strip(strip) => MeshBytes::new(&strip.template(), false, edges),
        }
    }
}

/// The mesh of a model that a draw uses.
#[derive(Clone, Copy)]
pub struct DrawnModel<'a> {
    pub mesh: &'a Arc<Mesh>,
    pub(crate) auxiliary: Option<&'a Arc<[Auxiliary]>>,
}

impl DrawnModel<'_> {
    /// About how much there is to upload.
    pub fn bytes(self) -> usize {
        let auxiliary = self.auxiliary.map_or(0, |it| size_of_val(&**it));
        size_of_val(&*self.mesh.vertices) + size_of_val(&*self.mesh.triangles) + auxiliary
    }
}

/// A mesh as a GPU reads it.
pub struct MeshBytes {
    /// The first halves of all the vertices, and then the second halves, if they mean anything.
    pub vertices: Vec<u8>,
    /// Where the second halves are read from.
    pub extras: usize,
    /// Where the auxiliary attributes follow them, if there are any.
    pub auxiliary: Option<usize>,
    pub indices: Vec<u8>,
    pub index_count: u32,
    /// Whether an index has 16 bits, and not 32.
    pub is_short: bool,
}

impl MeshBytes {
    pub(crate) fn new(mesh: &Mesh, has_extras: bool, edges: bool) -> Self {
        let half = size_of::<Corner>() * mesh.vertices.len();
        let extras = if has_extras { half } else { 0 };
        let mut vertices = Vec::with_capacity(half + extras);
        for &Vertex { position, normal, uv, .. } in &mesh.vertices {
            vertices.extend_from_slice(bytemuck::bytes_of(&Corner { position, normal, uv }));
        }
        for &Vertex { du, dv, color, .. } in mesh.vertices.iter().filter(|_| has_extras) {
            vertices.extend_from_slice(bytemuck::bytes_of(&Extras { du, dv, color }));
        }
        // In WebGL the greatest index of a type always restarts a primitive.
        let (wide, is_short) = (indices(mesh, edges), mesh.vertices.len() <= usize::from(u16::MAX));
        let indices = match is_short {
            true => wide.iter().flat_map(|&index| (index as u16).to_ne_bytes()).collect(),
            false => bytemuck::cast_slice(&wide).to_vec(),
        };
        Self {
            vertices,
            extras,
            auxiliary: None,
            indices,
            index_count: wide.len() as u32,
            is_short,
        }
    }

    pub(crate) fn with(mut self, auxiliary: &[Auxiliary]) -> Self {
        self.auxiliary = (!auxiliary.is_empty()).then_some(self.vertices.len());
        self.vertices.extend_from_slice(bytemuck::cast_slice(auxiliary));
        self
    }
}

/// The vertices that a mesh counts for. A closed one has two triangles to each.
#[inline]
pub(super) fn size(mesh: &Mesh) -> u32 {
    mesh.vertices.len().max(mesh.triangles.len() / 2).try_into().unwrap_or(u32::MAX)
}

/// A mesh built in code may name vertices that it lacks.
pub(super) fn whole_triangles(mesh: &Mesh) -> impl Iterator<Item = [u32; 3]> {
    let exists = |&index: &u32| (index as usize) < mesh.vertices.len();
    mesh.triangles.iter().copied().filter(move |corners| corners.iter().all(exists))
}

/// The indices of a mesh's triangles, or of its `edges`. None lies beyond its vertices.
fn indices(mesh: &Mesh, edges: bool) -> Vec<u32> {
    let whole = whole_triangles(mesh);
    if !edges {
        return whole.flatten().collect();
    }
    let sides = whole.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut sides: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    sides.sort_unstable();
    sides.dedup();
    sides.into_flattened()
}
