//! Makes points and lines into small solids, so that they bend, cast shadows and are picked as faces are.

use super::Builder;
use crate::geometry::vector::direction_or;
use crate::geometry::{Mesh, Vertex};
use glam::Vec3;

/// A point is a tetrahedron.
pub(super) const POINT_TRIANGLES: usize = 4;
/// A segment is a closed prism with three sides.
pub(super) const SEGMENT_TRIANGLES: usize = 8;

/// A number of points and of lines' segments.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub points: usize,
    pub segments: usize,
}

impl Counts {
    pub fn triangles(self) -> usize {
        let points = self.points.saturating_mul(POINT_TRIANGLES);
        points.saturating_add(self.segments.saturating_mul(SEGMENT_TRIANGLES))
    }

    /// As many of each as make at most `room` triangles, with a warning if that is not all.
    pub fn within(self, room: usize, builder: &mut Builder) -> Self {
        if self.triangles() <= room {
            return self;
        }
        let share = |count: usize| (count as u64 * room as u64 / self.triangles() as u64) as usize;
        let kept = Self { points: share(self.points), segments: share(self.segments) };
        for (kept, all, name) in
            [(kept.points, self.points, "points"), (kept.segments, self.segments, "lines")]
        {
            if kept < all {
                builder.warn(format!(
                    "only {kept} of its {all} {name} fit the limit on triangles, so the rest are \
                     left out"
                ));
            }
        }
        kept
    }
}

/// Whether each of `all` things in turn is among the `kept`, which are spread through them.
///
/// A regular stride would fall in step with a scanner's rows, and leave stripes.
pub(super) fn thinning(all: usize, kept: usize) -> impl FnMut() -> bool {
    let (mut left, mut wanted, mut state) = (all as u64, kept as u64, 1_u64);
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let is_kept = ((state >> 32) * left) >> 32 < wanted;
        (left, wanted) = (left.saturating_sub(1), wanted - u64::from(is_kept));
        is_kept
    }
}

/// A solid at each vertex, and the vertex that each new one came from.
///
/// `size` is the whole model's longest side. A vertex's normal is kept, unless it is zero.
pub(super) fn points(vertices: &[Vertex], size: f32) -> (Mesh, Vec<u32>) {
    const FACES: [[u32; 3]; POINT_TRIANGLES] = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];
    let corners = [[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.]];
    let corners = corners.map(|corner| Vec3::from(corner).normalize());
    // Those of a dense scan just overlap, and so close its surface.
    let radius = (1.2 * spacing(vertices)).min(usable(size) / 80.0);
    let (mut mesh, mut sources) = (Mesh::default(), Vec::with_capacity(4 * vertices.len()));
    mesh.vertices.reserve_exact(4 * vertices.len());
    for (vertex, source) in vertices.iter().zip(0..) {
        mesh.triangles.extend(FACES.map(|face| face.map(|corner| 4 * source + corner)));
        let corner = |out: Vec3| offset(vertex, out * radius, direction_or(vertex.normal, out));
        mesh.vertices.extend(corners.map(corner));
        sources.extend([source; 4]);
    }
    (mesh, sources)
}

/// A solid along each segment that has a length, and the vertex that each new one came from.
///
/// `size` is the whole model's longest side. The segments' ends must be among the vertices.
pub(super) fn lines(vertices: &[Vertex], segments: &[[u32; 2]], size: f32) -> (Mesh, Vec<u32>) {
    const FACES: [[u32; 3]; SEGMENT_TRIANGLES] =
        [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5], [0, 2, 1], [3, 4, 5]];
    let along = |&[from, to]: &[u32; 2]| {
        (vertices[to as usize].position - vertices[from as usize].position).as_dvec3()
    };
    // A dense wireframe is drawn thinner, or it would fill in.
    let (size, length) = (usable(size), segments.iter().map(|it| along(it).length()).sum::<f64>());
    let radius = size * (size / length as f32 / 4.0).clamp(1.0 / 20_000.0, 1.0 / 300.0);
    let (mut mesh, mut sources) = (Mesh::default(), Vec::new());
    for segment in segments {
        let Some(along) = along(segment).try_normalize() else { continue };
        let x = along.as_vec3().any_orthonormal_vector();
        let y = along.as_vec3().cross(x) * 0.75_f32.sqrt();
        let first = mesh.vertices.len() as u32;
        mesh.triangles.extend(FACES.map(|face| face.map(|corner| first + corner)));
        for &source in segment {
            let corner = |out: Vec3| offset(&vertices[source as usize], out * radius, out);
            mesh.vertices.extend([x, y - x / 2.0, -y - x / 2.0].map(corner));
            sources.extend([source; 3]);
        }
    }
    (mesh, sources)
}

fn offset(vertex: &Vertex, by: Vec3, normal: Vec3) -> Vertex {
    Vertex { uv: vertex.uv, color: vertex.color, ..Vertex::new(vertex.position + by, normal) }
}

/// A model that is one point has no size of its own.
fn usable(size: f32) -> f32 {
    if size.is_normal() { size } else { 1.0 }
}

/// The median distance to a fourth nearest neighbour, among a few points. On a grid it is the pitch.
fn spacing(vertices: &[Vertex]) -> f32 {
    const PROBES: usize = 32;
    let probes = vertices.iter().step_by(vertices.len().div_ceil(PROBES).max(1));
    let mut nearest: Vec<_> = probes.map(|probe| (probe.position, [f32::INFINITY; 4])).collect();
    for vertex in vertices {
        for (probe, squares) in &mut nearest {
            let square = probe.distance_squared(vertex.position);
            // A point is not its own neighbour, and nor are its copies.
            if square > 0.0 && square < squares[3] {
                squares[3] = square;
                squares.sort_by(f32::total_cmp);
            }
        }
    }
    nearest.sort_by(|a, b| a.1[3].total_cmp(&b.1[3]));
    nearest.get(nearest.len() / 2).map_or(f32::INFINITY, |(_, squares)| squares[3].sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_are_thinned_evenly_to_fit_with_a_warning() {
        let (all, mut builder) = (Counts { points: 30_000, segments: 5000 }, Builder::default());
        assert_eq!(all.within(160_000, &mut builder).points, 30_000);
        assert!(builder.model.warnings.is_empty());
        let kept = all.within(16_000, &mut builder);
        assert_eq!((kept.points, kept.segments), (3000, 500));
        assert!(builder.model.warnings[0].contains("3000 of its 30000 points"));

        let (mut keeps, mut columns) = (thinning(all.points, kept.points), [0; 10]);
        (0..all.points).filter(|_| keeps()).for_each(|at| columns[at % 10] += 1);
        assert_eq!(columns.iter().sum::<usize>(), 3000);
        assert!(columns.iter().all(|count| (240..360).contains(count)), "{columns:?}");
    }
}
