//! The arrays of one glTF primitive.

use super::{File, accessor::Accessor, material::Material};
use crate::formats::error::{Result, refuse};
use crate::formats::import::attributes::{bare_vertex, sound_uv, vertex_color};
use crate::formats::import::thicken::Counts;
use crate::geometry::Vertex;
use glam::{Vec3, Vec4Swizzles};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::{self as json, Index, validation::Checked::Valid};

pub(super) struct Primitive<'a> {
    file: &'a File<'a>,
    pub given: &'a json::mesh::Primitive,
    mode: Mode,
    positions: Accessor<'a>,
    indices: Option<Accessor<'a>>,
}

impl<'a> Primitive<'a> {
    /// Nothing, if it has no positions.
    pub fn new(file: &'a File, given: &'a json::mesh::Primitive) -> Result<Option<Self>> {
        let (Valid(mode), Some(&positions)) =
            (given.mode, given.attributes.get(&Valid(Semantic::Positions)))
        else {
            return Ok(None);
        };
        let positions = Accessor::new(file, positions, &[3])?;
        let indices =
            given.indices.map(|indices| Accessor::new(file, indices, &[1])).transpose()?;
        Ok(Some(Self { file, given, mode, positions, indices }))
    }

    /// How many vertices each of its points, segments or triangles has.
    pub fn corners_each(&self) -> usize {
        match self.mode {
            Mode::Points => 1,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => 2,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => 3,
        }
    }

    fn elements(&self) -> usize {
        let corners = self.indices.as_ref().unwrap_or(&self.positions).count;
        match self.mode {
            Mode::Points | Mode::Lines | Mode::Triangles => corners / self.corners_each(),
            Mode::LineLoop => corners,
            _ => corners.saturating_sub(self.corners_each() - 1),
        }
    }

    /// Its triangles, and its points and segments.
    pub fn counts(&self) -> (usize, Counts) {
        let of = |each| if self.corners_each() == each { self.elements() } else { 0 };
        (of(3), Counts { points: of(1), segments: of(2) })
    }

    pub fn has(&self, attribute: Semantic) -> bool {
        self.given.attributes.contains_key(&Valid(attribute))
    }

    /// A few of its vertices, from all over it.
    pub fn sample(&self) -> impl Iterator<Item = Vec3> {
        let step = self.positions.count.div_ceil(32).max(1);
        (0..self.positions.count).step_by(step).map(|at| self.positions.vector(at, 0).xyz())
    }

    pub fn uv_set(&self, set: u32) -> Option<Index<json::Accessor>> {
        self.given.attributes.get(&Valid(Semantic::TexCoords(set))).copied()
    }

    /// The vertices of each of its points, segments or triangles that it `keeps`, end to end.
    pub fn corners(&self, mut keeps: impl FnMut() -> bool) -> Result<Vec<u32>> {
        let index =
            |at: usize| self.indices.as_ref().map_or(at as u32, |indices| indices.index(at));
        let (elements, each) = (self.elements(), self.corners_each());
        let element = |n: usize| match self.mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            Mode::LineStrip => [n, n + 1, 0],
            Mode::LineLoop => [n, (n + 1) % elements, 0],
            _ => [each * n, each * n + 1, each * n + 2],
        };
        let mut corners = Vec::with_capacity(if each == 3 { 3 * elements } else { 0 });
        for n in (0..elements).filter(|_| keeps()) {
            corners.extend(element(n)[..each].iter().map(|&at| index(at)));
        }
        let count = self.positions.count;
        if let Some(index) = corners.iter().find(|&&index| index as usize >= count) {
            let element = ["point", "line", "triangle"][each - 1];
            refuse!(
                "a {element} uses vertex {index} of a mesh that has {count}; export the model again"
            );
        }
        Ok(corners)
    }

    pub fn vertices(&self, used: &[usize], material: &Material) -> Result<Vec<Vertex>> {
        let uvs = self.per_vertex(self.uv_set(material.mapping.set), &[2])?;
        let colors = self.attribute(Semantic::Colors(0), &[3, 4])?.map(Accessor::normalized);
        let vertex = |&at: &usize| {
            let mut vertex = bare_vertex(self.positions.vector(at, 0).xyz());
            if let Some(uvs) = &uvs {
                vertex.uv =
                    sound_uv(material.mapping.transform.transform_point2(uvs.vector(at, 0).xy()));
            }
            if let Some(colors) = &colors {
                let color = colors.vector(at, 0);
                vertex.color =
                    vertex_color(if colors.width == 3 { color.with_w(1.0) } else { color });
            }
            vertex
        };
        Ok(used.iter().map(vertex).collect())
    }

    pub fn attribute(&self, name: Semantic, widths: &[usize]) -> Result<Option<Accessor<'a>>> {
        self.per_vertex(self.given.attributes.get(&Valid(name)).copied(), widths)
    }

    pub fn per_vertex(
        &self,
        index: Option<Index<json::Accessor>>,
        widths: &[usize],
    ) -> Result<Option<Accessor<'a>>> {
        let Some(index) = index else { return Ok(None) };
        let (accessor, needed) = (Accessor::new(self.file, index, widths)?, self.positions.count);
        if accessor.count < needed {
            let count = accessor.count;
            refuse!(
                "accessor {index} has {count} elements for {needed} vertices; export the model again"
            );
        }
        Ok(Some(accessor))
    }
}
