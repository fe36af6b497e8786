//! Builds meshes from faces whose corners may give a shared vertex a colour or a UV of their own.

use crate::geometry::{Mesh, Vertex};
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

/// A mesh for each `Part`, with only the vertices that its triangles use.
pub(super) struct Welder<Part> {
    meshes: BTreeMap<Part, Mesh>,
    /// The first copy of each of the file's vertices, which is usually the only one.
    first: Vec<Option<(Part, u32)>>,
    others: HashMap<(Part, usize, Look), u32>,
}

/// A vertex's UV and colour.
type Look = ([u32; 2], [u16; 4]);

impl<Part: Copy + Ord + Hash> Welder<Part> {
    pub fn new(vertices: usize) -> Self {
        Self { meshes: BTreeMap::new(), first: vec![None; vertices], others: HashMap::new() }
    }

    /// Goes on to another list of vertices.
    pub fn restart(&mut self, vertices: usize) {
        *self = Self { meshes: std::mem::take(&mut self.meshes), ..Self::new(vertices) };
    }

    /// Each corner comes with its number in the list of vertices.
    pub fn add(&mut self, part: Part, corners: [(usize, Vertex); 3]) {
        let look = |vertex: &Vertex| (vertex.uv.to_array().map(f32::to_bits), vertex.color);
        let mesh = self.meshes.entry(part).or_default();
        let triangle = corners.map(|(number, vertex)| {
            let next = mesh.vertices.len() as u32;
            let (owner, first) = *self.first[number].get_or_insert((part, next));
            let fits = |other| look(other) == look(&vertex);
            let index = match owner == part && mesh.vertices.get(first as usize).is_none_or(fits) {
                true => first,
                false => *self.others.entry((part, number, look(&vertex))).or_insert(next),
            };
            if index == next {
                mesh.vertices.push(vertex);
            }
            index
        });
        mesh.triangles.push(triangle);
    }

    pub fn finish(self) -> BTreeMap<Part, Mesh> {
        self.meshes
    }
}
