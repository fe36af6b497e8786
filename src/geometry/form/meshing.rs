//! Turns a form into triangles on the processor, for export.

use super::Form;
use crate::geometry::Mesh;
use crate::geometry::tessellation::{Grid, Purpose};

impl Form {
    /// How closely an export follows a shape, as a fraction of the shape's size.
    pub(crate) const EXPORT_TOLERANCE: f32 = 2.5e-4;

    /// The grid to export on, within this fraction of its size, or none for a mesh.
    pub(crate) fn export_grid(&self, fraction: f32) -> Option<Grid> {
        let mut detail = self.detail()?;
        if self.colored() {
            // A mesh has colours only at its vertices.
            let rail = self.surface.kind.rail(&self.rows[1..]);
            let by_distance = rail.is_some_and(|rail| rail.arc_length);
            detail.tessellation.requirements[1].resolve(self.surface.color_rows - 1, by_distance);
        }
        Some(detail.grid_for(self.size() * fraction, Purpose::Export))
    }

    /// The deformed triangles, facing outward. Give the `model` if the source was a mesh.
    ///
    /// A generated shape is tessellated to within about 1/4000 of its size. Its seams and rims
    /// meet exactly, and it has no triangle with two corners in one place. Whatever
    /// [`try_mesh`](Self::try_mesh) would refuse in the shape or the result is logged.
    #[track_caller]
    pub fn mesh(&self, model: Option<&Mesh>) -> Mesh {
        match self.export_grid(Self::EXPORT_TOLERANCE) {
            Some(grid) => self.mesh_on(grid),
            None => self.reported(self.deformed(model.cloned().unwrap_or_default())),
        }
    }

    /// The deformed triangles of a generated shape on one of its [grids](Self::grid).
    #[track_caller]
    pub fn mesh_on(&self, grid: Grid) -> Mesh {
        self.reported(self.tessellated(grid))
    }

    pub(crate) fn tessellated(&self, grid: Grid) -> Mesh {
        let mut template = grid.template();
        if self.surface.is_shell {
            // Its back runs the other way, so the diagonals of its two sides would cross. Where a
            // twist bends the quads, the sides would then fold towards each other, and might meet.
            let back = self.surface.kind.back_of_shell(&self.rows[1..], grid.faces());
            grid.flip_diagonals(back, &mut template);
        }
        let Mesh { vertices, mut triangles } = self.deformed(template);
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
            a != b && b != c && c != a
        });
        Mesh { vertices, triangles }
    }

    pub(crate) fn deformed(&self, mut mesh: Mesh) -> Mesh {
        for vertex in &mut mesh.vertices {
            *vertex = self.apply(vertex);
            // Turns −0 into 0, for programs that join vertices by their bits.
            vertex.position += 0.0;
        }
        if self.mirrored() {
            mesh.reverse_winding();
        }
        mesh
    }
}
