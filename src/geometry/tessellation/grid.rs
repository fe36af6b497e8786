//! The vertices and triangles that generated shapes share.

use super::GridVertex;
use crate::geometry::vector::circle;
use crate::geometry::{Mesh, Vertex};
use glam::{Vec2, Vec3};

/// Which rectangular patches a grid has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Layout {
    /// One patch of [`GridVertex`]s, with counts around and along.
    Sheet,
    /// A sheet and two discs, whose rings are the third count.
    Capped,
    /// The faces of a unit cube, with counts along x, y and z.
    Box,
    /// The top of that cube.
    Plane,
    /// A sheet whose columns follow an outline, and two caps of as many triangles as the third count.
    /// Each of those is a square patch, of which the half below the diagonal is used.
    Swept,
}

/// Each face of a box as the directions of u and v, the top first.
const FACES: [[Vec3; 2]; 6] = [
    [Vec3::X, Vec3::NEG_Z],
    [Vec3::X, Vec3::Z],
    [Vec3::X, Vec3::Y],
    [Vec3::NEG_X, Vec3::Y],
    [Vec3::NEG_Z, Vec3::Y],
    [Vec3::Z, Vec3::Y],
];

/// How a generated shape is tessellated. Shapes with equal grids share one template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Grid {
    pub(super) layout: Layout,
    pub(super) counts: [u32; 3],
    /// Whether a ring's polygon straddles its circle, with the same mean width. One that lay inside
    /// would make a distant tube thinner, by a sixth when it has three sides.
    pub(super) straddles: bool,
    /// Whether the first and last rings of its wall are points.
    pub(super) has_poles: bool,
    /// How many of the faces along it are for each corner.
    pub(super) join_faces: u8,
}

impl Grid {
    /// The vertices and triangles that every shape with this grid shares.
    ///
    /// The vertices mean something only to the shader and to
    /// [`Form::apply`](crate::geometry::Form::apply).
    pub fn template(self) -> Mesh {
        let mut mesh = Mesh::default();
        for patch in self.patches() {
            let ([columns, rows], first) = (self.size(patch), mesh.vertices.len() as u32);
            for j in 0..=rows {
                mesh.vertices.extend((0..=columns).map(|i| self.vertex(patch, i, j)));
            }
            let disc = if self.layout == Layout::Capped { patch } else { 0 };
            let [starts_at_point, ends_at_point] = [1, 2].map(|it| disc == it || self.has_poles);
            let is_triangle = self.layout == Layout::Swept && patch > 0;
            for (j, i) in (0..rows).flat_map(|j| (0..columns).map(move |i| (j, i))) {
                let low = first + j * (columns + 1) + i;
                let high = low + columns + 1;
                // At a disc's centre or a pole, half of each quad has no area.
                if !(starts_at_point && j == 0 || is_triangle && i >= j) {
                    mesh.triangles.push([low, low + 1, high + 1]);
                }
                if !(ends_at_point && j + 1 == rows || is_triangle && i > j) {
                    mesh.triangles.push([low, high + 1, high]);
                }
            }
        }
        mesh
    }

    /// Splits the wall's quads from a column and a row on along their other diagonals, in a template
    /// that has no poles.
    pub(in crate::geometry) fn flip_diagonals(self, [column, row]: [u32; 2], template: &mut Mesh) {
        let ([columns, rows], quads) = (self.size(0), template.triangles.as_chunks_mut().0);
        for (j, i) in (row..rows).flat_map(|j| (column..columns).map(move |i| (j, i))) {
            let low = j * (columns + 1) + i;
            let high = low + columns + 1;
            quads[(j * columns + i) as usize] = [[low, low + 1, high], [low + 1, high + 1, high]];
        }
    }

    /// The faces around a round shape or across a ribbon, and along it. For a box, along x and y.
    pub fn faces(self) -> [u32; 2] {
        [self.counts[0], self.counts[if self.layout == Layout::Plane { 2 } else { 1 }]]
    }

    /// Whether each of its patches is a rectangle before the stack.
    pub(crate) fn is_flat(self) -> bool {
        matches!(self.layout, Layout::Box | Layout::Plane)
    }

    pub(in crate::geometry) fn patches(self) -> std::ops::Range<usize> {
        match self.layout {
            Layout::Sheet | Layout::Plane => 0..1,
            Layout::Capped => 0..3,
            Layout::Box => 0..6,
            Layout::Swept => 0..1 + 2 * self.counts[2] as usize,
        }
    }

    /// A patch's quads along u and along v.
    pub(in crate::geometry) fn size(self, patch: usize) -> [u32; 2] {
        match self.layout {
            Layout::Sheet | Layout::Capped => [self.counts[0], self.counts[1 + patch.min(1)]],
            Layout::Swept if patch == 0 => [self.counts[0], self.counts[1]],
            Layout::Swept => [self.cap_steps(); 2],
            Layout::Box | Layout::Plane => {
                FACES[patch].map(|d| self.counts[d.abs().max_position()])
            }
        }
    }

    /// The steps along a side of a cap's triangle: at least as many as a span of the outline has.
    pub(super) fn cap_steps(self) -> u32 {
        (self.counts[0] / (self.counts[2] + 2)).max(1)
    }

    pub(in crate::geometry) fn vertex(self, patch: usize, i: u32, j: u32) -> Vertex {
        let [columns, rows] = self.size(patch);
        let (u, v) = (i as f32 / columns as f32, j as f32 / rows as f32);
        if self.is_flat() {
            // Whole numbers until the division, so that two faces agree on the edge between them.
            let along =
                |index: u32, count: u32| (2.0 * index as f32 - count as f32) / (2 * count) as f32;
            let [du, dv] = FACES[patch];
            let normal = du.cross(dv);
            let position = normal / 2.0 + du * along(i, columns) + dv * along(j, rows);
            return Vertex {
                position,
                normal,
                uv: Vec2::new(u, v),
                du,
                dv,
                color: GridVertex::WHITE,
            };
        }
        let (rings, join_faces) = (self.counts[1], self.join_faces.into());
        if self.layout == Layout::Swept {
            let (cap, ring, v, u) = match patch {
                0 => (0.0, j, v, u),
                _ if patch % 2 == 1 => (-1.0, 0, 0.0, (patch / 2) as f32),
                _ => (1.0, rings, 1.0, (patch / 2 - 1) as f32),
            };
            let around = Vec2::new(i as f32, self.counts[0] as f32);
            return GridVertex { around, u, v, ring, rings, join_faces, cap, rim: j as f32 }
                .write();
        }
        let (cap, ring, v, rim) = match patch {
            0 => (0.0, j, v, 1.0),
            1 => (-1.0, 0, 0.0, v),
            _ => (1.0, rings, 1.0, 1.0 - v),
        };
        let half_side = std::f32::consts::PI / columns as f32;
        let rim = if self.straddles { rim * half_side / half_side.sin() } else { rim };
        GridVertex { around: circle(u), u, v, ring, rings, join_faces, cap, rim }.write()
    }
}
