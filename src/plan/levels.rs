//! Coarser copies of a model's mesh, by quadric error simplification.
//!
//! A bent model needs short edges as well, so each of its levels is then sliced as the model itself
//! was, but less finely. The two errors are about equal when it is bent into a quarter circle.

use super::mesh::whole_triangles;
use crate::geometry::{Auxiliary, Bounds, Mesh, ModelMesh, Vertex, subdivide};
use optimesh::simplifier::{self as quadric, Attributes, SimplifyTarget, VertexData};

/// How many slices each level has along the model's longest side.
const SLICES: [u32; 11] = [48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1];
/// No mesh of so few triangles is simplified.
pub(super) const FEWEST: usize = 64;
/// Nor is one of more vertices than this. Each takes about 400 bytes meanwhile, and holds up a page.
const MOST_VERTICES: usize = if cfg!(target_arch = "wasm32") { 150_000 } else { 1_500_000 };
/// A quadric in `f32` cannot tell a smaller error than this, as a part of the mesh's size.
const ROUNDING: f32 = 3e-4;
/// Wires and bars are within any error of nothing at all, so a level keeps this much of the area.
const LEAST_AREA: f32 = 0.7;
/// A change of 1 in the normal or the colour counts as a move by this much of the mesh's size.
const NORMAL_WEIGHT: f32 = 0.1;
const COLOR_WEIGHT: f32 = 0.3;
/// The same for a change of joint, or a straight arm would lose the rings at its elbow.
const JOINT_WEIGHT: f32 = 0.2;

/// A copy of a mesh. Lengths are in the mesh's own units.
pub(super) struct Level {
    pub mesh: ModelMesh,
    /// About how far it is from the original.
    pub error: f32,
    /// About the longest of its edges, if it is sliced.
    pub step: f32,
}

/// What levels are made from.
pub(super) struct LevelSource {
    pub original: ModelMesh,
    /// Of the whole model.
    pub bounds: Bounds,
    /// Whether its open edges must stay, so that no crack opens between parts.
    pub has_neighbours: bool,
    /// Of the whole model, as it is drawn when no level will do.
    pub widest_face: f32,
    pub is_bent: bool,
    /// Whether it is the small solids of points and lines, which can only be thinned out.
    pub is_thickened: bool,
    /// Of the mesh that is drawn when no level will do.
    pub triangles: usize,
}

impl LevelSource {
    /// From fine to coarse. The last few may have no bound on their error, and serve a budget.
    pub fn levels(&self) -> Vec<Level> {
        let size = self.bounds.size().max_element();
        let is_finite = self.original.vertices.iter().all(|it| it.position.is_finite());
        let (mut levels, mut most) = (Vec::new(), self.triangles);
        if !(is_finite && size.is_normal() && size < 1e12) {
            return levels;
        }
        let is_whole = whole_triangles(&self.original).count() == self.original.triangles.len();
        let mut simple = match is_whole {
            true => self.original.clone(),
            false => keep(&self.original, whole_triangles(&self.original).flatten().collect()),
        };
        let (mut spent, least_area) = (0.0, LEAST_AREA * area(&simple));
        for slices in SLICES.into_iter().filter(|_| self.original.vertices.len() <= MOST_VERTICES) {
            let step = size / slices as f32;
            // It would follow a bend more closely than the model does, which has not been sliced so.
            if self.is_bent && 2.0 * step < 1.01 * self.widest_face {
                continue;
            }
            let allowed = (step / (5 * slices) as f32).max(size * ROUNDING);
            if !self.is_thickened && simple.triangles.len() > FEWEST && allowed > 1.1 * spent {
                let (simpler, error) = self.simplify(&simple, allowed - spent);
                if area(&simpler) >= least_area {
                    (simple, spent) = (simpler, (spent + error).max(size * ROUNDING));
                }
            }
            let mesh = match self.is_bent {
                true => subdivide::sliced(&simple, self.bounds, slices),
                false => Some(simple.clone()),
            };
            // Bent parts that meet must be sliced alike, and so have the same levels and errors.
            let is_bound = self.is_bent && self.has_neighbours;
            if let Some(mesh) = mesh.filter(|it| is_bound || 5 * it.triangles.len() <= 4 * most) {
                most = mesh.triangles.len();
                levels.push(Level { mesh, error: if is_bound { allowed } else { spent }, step });
            }
        }
        while simple.triangles.len().min(most) > 2 * FEWEST {
            let wanted = simple.triangles.len().min(most) / 4;
            simple = if self.is_thickened { thin(&simple) } else { cluster(&simple, wanted) };
            levels.push(Level { mesh: simple.clone(), error: f32::INFINITY, step: size });
        }
        levels
    }

    /// The simplest copy within this error, and its error.
    fn simplify(&self, mesh: &ModelMesh, target_error: f32) -> (ModelMesh, f32) {
        let attributes = |&Vertex { normal, uv, color, .. }: &Vertex| {
            let [r, g, b, a] = color.map(|part| f32::from(part) / f32::from(u16::MAX));
            [normal.x, normal.y, normal.z, uv.x, uv.y, r, g, b, a].map(|it| it.clamp(-1e6, 1e6))
        };
        let mut data = Vec::new();
        for (index, vertex) in mesh.vertices.iter().enumerate() {
            data.extend(attributes(vertex));
            data.extend(mesh.auxiliary.get(index).map(auxiliary_attributes).into_iter().flatten());
        }
        let of_vertex = [&[NORMAL_WEIGHT; 3][..], &[uv_weight(mesh); 2], &[COLOR_WEIGHT; 4]];
        let mut weights = of_vertex.concat();
        if !mesh.auxiliary.is_empty() {
            weights.extend([JOINT_WEIGHT, JOINT_WEIGHT, JOINT_WEIGHT, 1.0, 1.0]);
        }
        let (stride, count) = (size_of_val(&weights[..]), weights.len());
        let attributes = Attributes { data: &data, stride, weights: &weights, count };
        // Creases may go, at a price, or a faceted model could not be simplified at all.
        let mut options = quadric::SIMPLIFY_ERROR_ABSOLUTE | quadric::SIMPLIFY_PERMISSIVE;
        if self.has_neighbours {
            options |= quadric::SIMPLIFY_LOCK_BORDER;
        }
        let target = SimplifyTarget { target_index_count: 0, target_error, options };
        let (given, seams) = (mesh.triangles.as_flattened(), vertex_flags(mesh));
        let (mut indices, vertices) = (vec![0; given.len()], positions(mesh));
        let (count, error) = quadric::simplify_with_attributes(
            &mut indices,
            given,
            &vertices,
            &attributes,
            Some(&seams),
            &target,
        );
        indices.truncate(count);
        (keep(mesh, indices), error)
    }
}

/// A blend of points that stand for its joints, and its second texture coordinates.
fn auxiliary_attributes(auxiliary: &Auxiliary) -> [f32; 5] {
    // Steps in irrational ratios keep joints with nearby numbers far apart.
    let point =
        |joint: u16| (glam::vec3(0.381_966, 0.671_044, 0.549_700) * f32::from(joint)).fract();
    let blend: glam::Vec3 = auxiliary.influences().map(|it| point(it.joint) * it.weight).sum();
    [blend.x, blend.y, blend.z, auxiliary.second_uv.x, auxiliary.second_uv.y]
}

fn area(mesh: &Mesh) -> f32 {
    let doubled = mesh.corners().map(|[a, b, c]| f64::from((b - a).cross(c - a).length()));
    doubled.sum::<f64>() as f32 / 2.0
}

/// How far an image slides over a mesh for a unit of its texture coordinates, as a part of its size.
fn uv_weight(mesh: &Mesh) -> f32 {
    let uvs = mesh.triangles.iter().map(|it| it.map(|index| mesh.vertices[index as usize].uv));
    let uv_area: f32 = uvs.map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
    let weight = (area(mesh) / uv_area).sqrt() / mesh.bounds().size().max_element();
    if weight.is_finite() { weight.min(10.0) } else { 1.0 }
}

fn positions(mesh: &Mesh) -> VertexData<'_> {
    let (count, stride) = (mesh.vertices.len(), size_of::<Vertex>());
    VertexData { positions: bytemuck::cast_slice(&mesh.vertices), count, stride }
}

/// Locks each vertex that morphs, and protects each that shares its position with another but not
/// its texture coordinates or its joints.
fn vertex_flags(mesh: &ModelMesh) -> Vec<u8> {
    let VertexData { positions, count, stride } = positions(mesh);
    let mut firsts = vec![0; count];
    optimesh::indexgenerator::generate_position_remap(&mut firsts, positions, count, stride);
    let sides =
        |at: usize| (mesh.vertices[at].uv, mesh.auxiliary.get(at).map(auxiliary_attributes));
    let flag = |(index, first): (usize, u32)| {
        let morphs = mesh.auxiliary.get(index).is_some_and(|it| it.morphs().next().is_some());
        (u8::from(sides(index) != sides(first as usize)) * quadric::SIMPLIFY_VERTEX_PROTECT)
            | (u8::from(morphs) * quadric::SIMPLIFY_VERTEX_LOCK)
    };
    firsts.into_iter().enumerate().map(flag).collect()
}

/// At most so many triangles, by vertex clustering, whatever that does to the mesh.
fn cluster(mesh: &ModelMesh, triangles: usize) -> ModelMesh {
    let given = mesh.triangles.as_flattened();
    let mut indices = vec![0; given.len()];
    let (count, _) =
        quadric::simplify_sloppy(&mut indices, given, &positions(mesh), None, 3 * triangles, 1.0);
    indices.truncate(count);
    keep(mesh, indices)
}

/// A quarter of the solids. Eight triangles are one segment, or two points.
fn thin(mesh: &ModelMesh) -> ModelMesh {
    // A regular stride would fall in step with a scanner's rows.
    let pick = |(four, number): (&[[u32; 3]], u32)| {
        let chosen = four.chunks(8).nth((number.wrapping_mul(0x9e37_79b9) >> 30) as usize);
        chosen.unwrap_or_default().as_flattened().to_vec()
    };
    keep(mesh, mesh.triangles.chunks(32).zip(0..).flat_map(pick).collect())
}

/// These triangles with only the vertices that they use, in an order that suits a GPU's caches.
fn keep(mesh: &ModelMesh, indices: Vec<u32>) -> ModelMesh {
    let (mut kept, count) = (Mesh::default(), mesh.vertices.len());
    kept.triangles.resize(indices.len() / 3, [0; 3]);
    let ordered = kept.triangles.as_flattened_mut();
    optimesh::vcacheoptimizer::optimize_vertex_cache_fifo(ordered, &indices, count, 16);
    let (mut numbers, mut auxiliary) = (vec![None; count], Vec::new());
    for index in ordered {
        let old = *index as usize;
        *index = *numbers[old].get_or_insert_with(|| {
            kept.vertices.push(mesh.vertices[old]);
            auxiliary.extend(mesh.auxiliary.get(old).copied());
            kept.vertices.len() as u32 - 1
        });
    }
    mesh.with(kept, auxiliary)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Cuboid, Form, Generated, Plane, Sphere};
    use glam::Vec3;

    fn mesh_of(shape: &dyn Generated) -> Mesh {
        Form::new(crate::geometry::Source::Generated(shape), &[], 0.0).mesh(None)
    }

    fn source(mesh: Mesh) -> LevelSource {
        let (bounds, triangles) = (mesh.bounds(), mesh.triangles.len());
        let (has_neighbours, widest_face, is_bent) = (false, subdivide::widest_face(&mesh), false);
        LevelSource {
            is_thickened: false,
            original: std::sync::Arc::new(mesh).into(),
            bounds,
            has_neighbours,
            widest_face,
            is_bent,
            triangles,
        }
    }

    #[test]
    fn each_level_of_a_ball_is_about_as_far_from_it_as_it_says() {
        let levels = source(mesh_of(&Sphere::default().around(200).along(100))).levels();
        assert!(levels.len() >= 6 && levels.last().unwrap().mesh.triangles.len() <= 2 * FEWEST);
        for Level { mesh, error, .. } in levels.iter().filter(|level| level.error.is_finite()) {
            let sag = |[a, b, c]: [Vec3; 3]| 0.5 - (a + b + c).length() / 3.0;
            let worst = mesh.corners().map(sag).fold(0.0, f32::max);
            let most = 1.5 * error + 2.0 * ROUNDING;
            assert!((error / 4.0..most).contains(&worst), "{worst} for {error}");
        }
    }

    #[test]
    fn a_bent_box_has_no_more_triangles_than_its_slices_need() {
        let unsliced = LevelSource { is_bent: true, ..source(mesh_of(&Cuboid::default())) };
        assert!(unsliced.levels().is_empty(), "a level would bend where the model does not");
        let cube = LevelSource { triangles: 49_152, widest_face: 1.0 / 64.0, ..unsliced };
        let levels = cube.levels();
        let found: Vec<_> = levels.iter().map(|it| (it.mesh.triangles.len(), it.error)).collect();
        assert!(found.iter().all(|&(_, error)| error == 0.0) && found.len() == SLICES.len());
        for ((triangles, _), slices) in found.into_iter().zip(SLICES) {
            assert!(triangles <= 16 * slices.pow(2) as usize, "{triangles} for {slices}");
        }
    }

    #[test]
    fn a_flat_part_keeps_the_edge_that_it_shares_and_the_colours_that_it_shows() {
        let mut sheet = mesh_of(&Plane::default().segments(20));
        let finest = |source: LevelSource| source.levels().remove(0).mesh;
        assert!(finest(source(sheet.clone())).vertices.len() < 10);
        let part = finest(LevelSource { has_neighbours: true, ..source(sheet.clone()) });
        assert_eq!(
            part.vertices.iter().filter(|it| it.position.abs().max_element() == 0.5).count(),
            80
        );
        sheet.vertices[220].color = [0; 4];
        assert!(finest(source(sheet)).vertices.iter().any(|it| it.color == [0; 4]));
    }

    #[test]
    fn bent_parts_of_one_model_have_the_same_levels() {
        let bounds = Bounds::of([Vec3::NEG_ONE, Vec3::ONE]);
        let steps =
            [mesh_of(&Cuboid::default().size(0.01)), mesh_of(&Sphere::default())].map(|it| {
                let part = LevelSource {
                    bounds,
                    has_neighbours: true,
                    widest_face: 0.1,
                    is_bent: true,
                    ..source(it)
                };
                let levels = part.levels().into_iter().filter(|it| it.error.is_finite());
                Vec::from_iter(levels.map(|it| (it.step, it.error)))
            });
        assert!(steps[0] == steps[1] && steps[0].len() == SLICES.len() - 1, "{steps:?}");
    }

    #[test]
    fn a_cloud_is_only_thinned_and_only_for_a_budget() {
        let corner = |at: u32| Vec3::new((at / 4) as f32, (at % 2) as f32, (at % 4 / 2) as f32);
        let solid = |at: u32| {
            [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]].map(|face| face.map(|it| 4 * at + it))
        };
        let cloud =
            Mesh::new((0..8192).map(corner), Vec::from_iter((0..2048).flat_map(solid))).unwrap();
        let levels = LevelSource { is_thickened: true, ..source(cloud) }.levels();
        let found =
            levels.iter().map(|it| (it.mesh.triangles.len(), it.mesh.vertices.len(), it.error));
        assert_eq!(
            Vec::from_iter(found),
            [2048, 512, 128].map(|count| (count, count, f32::INFINITY))
        );
    }

    #[test]
    fn a_thin_wire_never_vanishes() {
        let wire =
            mesh_of(&crate::geometry::Torus::default().tube_radius(0.001).around(100).along(8));
        let (whole, levels) = (area(&wire), source(wire).levels());
        let bounded = Vec::from_iter(levels.iter().filter(|it| it.error.is_finite()));
        assert!(!bounded.is_empty() && bounded.iter().all(|it| area(&it.mesh) > 0.69 * whole));
    }

    #[test]
    fn a_broken_mesh_gives_only_levels_that_name_their_own_vertices() {
        for bad in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(3e38), Vec3::splat(1e9), Vec3::ZERO] {
            for (every, is_bent) in [(1, false), (7, false), (7, true)] {
                let mut mesh = mesh_of(&Sphere::default().around(30).along(20));
                mesh.vertices.iter_mut().step_by(every).for_each(|vertex| vertex.position = bad);
                mesh.vertices[3].normal = Vec3::NAN;
                mesh.triangles.push([0, 1, u32::MAX]);
                let levels = LevelSource { is_bent, ..source(mesh) }.levels();
                assert!(!levels.is_empty() || bad != Vec3::ZERO || every == 1);
                for Level { mesh, .. } in levels {
                    assert_eq!(whole_triangles(&mesh).count(), mesh.triangles.len());
                }
            }
        }
    }
}
