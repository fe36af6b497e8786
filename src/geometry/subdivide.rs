//! Subdivides a coarse mesh finely enough to bend.
//!
//! A deformer moves only vertices, so a pipe with a ring at each end stays straight. The model is
//! therefore sliced by a lattice of planes. Unlike halving edges, this gives a long thin facet no
//! more triangles than its length calls for, and the surfaces of a thin wall bend at the same places.
//!
//! Each vertex belongs to its nearest plane, and an edge is cut by the planes strictly between those
//! of its ends. Short edges are never cut and no cut lands near a corner. Since the cuts depend only
//! on the two end positions, triangles that met before still meet, whichever part they are in.

use super::vector::direction_or;
use super::{Auxiliary, Bounds, Mesh, ModelMesh, Vertex};
use glam::{IVec3, Vec3};
use std::{collections::HashMap, sync::Arc};

/// Slices along the model's longest side, from the finest choice to the coarsest.
const SLICES: [u32; 10] = [64, 48, 32, 24, 16, 12, 8, 6, 4, 2];

/// About the most triangles that are added to a model. Beyond that, a coarser lattice is used.
pub const MOST_ADDED_TRIANGLES: usize = 500_000;

/// The parts of one model, subdivided so that any deformer bends them smoothly and without cracks.
///
/// The surface itself does not change. A part that is already fine enough is shared, not copied.
pub fn for_bending(parts: &[Arc<Mesh>]) -> Vec<Arc<Mesh>> {
    let parts: Vec<_> = parts.iter().cloned().map(ModelMesh::from).collect();
    model_for_bending(&parts).into_iter().map(|part| part.mesh).collect()
}

pub(crate) fn model_for_bending(parts: &[ModelMesh]) -> Vec<ModelMesh> {
    let bounds = parts.iter().fold(Bounds::EMPTY, |all, part| all.union(part.bounds()));
    let mut lattices = SLICES.into_iter().filter_map(|slices| Lattice::new(bounds, slices));
    let Some(lattice) = lattices.find(|lattice| lattice.is_affordable(parts)) else {
        return parts.to_vec();
    };
    parts.iter().map(|part| lattice.cut(part)).collect()
}

/// The greatest extent of any triangle along an axis.
#[cfg(feature = "scene")]
pub(crate) fn widest_face(mesh: &Mesh) -> f32 {
    // A mesh built in code may name vertices that it lacks.
    let position = |&index: &u32| Some(mesh.vertices.get(index as usize)?.position);
    let faces = mesh.triangles.iter().map(|it| Bounds::of(it.iter().filter_map(position)));
    faces.map(|face| face.size().max_element()).fold(0.0, f32::max)
}

/// One part of a model that fills `bounds`, cut by so many slices, unless that adds too much.
#[cfg(feature = "scene")]
pub(crate) fn sliced(part: &ModelMesh, bounds: Bounds, slices: u32) -> Option<ModelMesh> {
    let lattice = Lattice::new(bounds, slices)?;
    lattice.is_affordable(std::slice::from_ref(part)).then(|| lattice.cut(part))
}

#[derive(Clone, Copy)]
struct Lattice {
    origin: Vec3,
    step: f32,
    /// Longest first, so that a slanting facet gets whole rings before anything else cuts it.
    axes: [usize; 3],
}

impl Lattice {
    fn new(bounds: Bounds, slices: u32) -> Option<Self> {
        let (size, mut axes) = (bounds.size(), [0, 1, 2]);
        axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
        let step = size.max_element() / slices as f32;
        step.is_normal().then_some(Self { origin: bounds.min, step, axes })
    }

    /// The number of the nearest plane on each axis.
    fn planes(&self, position: Vec3) -> IVec3 {
        ((position - self.origin) / self.step + 0.5).as_ivec3()
    }

    /// How many planes cut a triangle on each axis.
    fn cuts(&self, corners: [Vec3; 3]) -> IVec3 {
        let [a, b, c] = corners.map(|corner| self.planes(corner));
        (a.max(b).max(c) - a.min(b).min(c) - 1).max(IVec3::ZERO)
    }

    fn crosses(&self, corners: [Vec3; 3]) -> bool {
        self.cuts(corners) != IVec3::ZERO
    }

    fn is_affordable(&self, parts: &[ModelMesh]) -> bool {
        let mut added = 0.0;
        parts.iter().flat_map(|part| part.corners()).all(|[a, b, c]| {
            // Two triangles for each cut, and two more for each lattice line that pierces the face.
            let cuts = self.cuts([a, b, c]).element_sum();
            if cuts > 0 {
                let shadows = ((b - a) / self.step).cross((c - a) / self.step).abs();
                added += f64::from(2 * cuts) + f64::from(shadows.element_sum());
            }
            added <= MOST_ADDED_TRIANGLES as f64
        })
    }

    fn cut(self, coarse: &ModelMesh) -> ModelMesh {
        if !coarse.corners().any(|corners| self.crosses(corners)) {
            return coarse.clone();
        }
        let triangles = Vec::with_capacity(coarse.triangles.len());
        let mesh = Mesh { vertices: coarse.vertices.clone(), triangles };
        let auxiliary = coarse.auxiliary.to_vec();
        let mut cutter = Cutter { lattice: self, mesh, auxiliary, first_cuts: HashMap::new() };
        for (triangle, corners) in coarse.triangles.iter().zip(coarse.corners()) {
            if self.crosses(corners) {
                cutter.slice(triangle, &self.axes);
            } else {
                cutter.mesh.triangles.push(*triangle);
            }
        }
        coarse.with(cutter.mesh, cutter.auxiliary)
    }
}

struct Cutter {
    lattice: Lattice,
    mesh: Mesh,
    auxiliary: Vec<Auxiliary>,
    /// For an edge from low to high on an axis, the first of its consecutive new vertices.
    first_cuts: HashMap<(u32, u32, usize), u32>,
}

/// A vertex of a polygon, with its plane on the axis being sliced.
#[derive(Clone, Copy)]
struct Corner {
    index: u32,
    plane: i32,
}

impl Cutter {
    /// Slices a convex polygon into bands across the first axis, and those across the other axes.
    fn slice(&mut self, polygon: &[u32], axes: &[usize]) {
        let Some((&axis, later_axes)) = axes.split_first() else { return self.fill(polygon) };
        let mut ring = self.cut_outline(polygon, axis);
        let lowest = (0..ring.len()).min_by_key(|&at| ring[at].plane).unwrap_or(0);
        ring.rotate_left(lowest);
        let top = ring.iter().map(|corner| corner.plane).max().unwrap_or(0);

        // Climb both sides of the ring, which ends where it began. Each side meets every plane.
        ring.push(ring[0]);
        let (mut left, mut right) = (0, ring.len() - 1);
        let band = |corners: &[&[Corner]]| {
            let mut band: Vec<u32> = corners.concat().iter().map(|corner| corner.index).collect();
            if band.first() == band.last() {
                band.pop();
            }
            band
        };
        for plane in ring[0].plane + 1..top {
            let (left_below, right_below) = (left, right);
            while ring[left].plane < plane {
                left += 1;
            }
            while ring[right].plane < plane {
                right -= 1;
            }
            self.slice_band(
                &band(&[&ring[left_below..=left], &ring[right..=right_below]]),
                later_axes,
            );
        }
        self.slice_band(&band(&[&ring[left..=right]]), later_axes);
    }

    /// A triangle that names a vertex twice leaves bands with fewer than three corners.
    fn slice_band(&mut self, band: &[u32], axes: &[usize]) {
        if band.len() >= 3 {
            self.slice(band, axes);
        }
    }

    /// The polygon's corners, with the cuts of each edge among them.
    fn cut_outline(&mut self, polygon: &[u32], axis: usize) -> Vec<Corner> {
        let mut ring = Vec::with_capacity(polygon.len());
        for (at, &index) in polygon.iter().enumerate() {
            let [from, to] = [index, polygon[(at + 1) % polygon.len()]].map(|index| Corner {
                index,
                plane: self.lattice.planes(self.position(index))[axis],
            });
            ring.push(from);
            if from.plane < to.plane {
                ring.extend(self.cut_edge(from, to, axis));
            } else {
                ring.extend(self.cut_edge(to, from, axis).rev());
            }
        }
        ring
    }

    /// Always works from the low end, so that copies of an edge get the very same positions.
    fn cut_edge(
        &mut self,
        low: Corner,
        high: Corner,
        axis: usize,
    ) -> impl DoubleEndedIterator<Item = Corner> + use<> {
        let (planes, vertices) = (low.plane + 1..high.plane, &mut self.mesh.vertices);
        let add_vertices = || {
            let (first, from, to) =
                (vertices.len(), vertices[low.index as usize], vertices[high.index as usize]);
            let (start, length) = (from.position[axis], to.position[axis] - from.position[axis]);
            let ends = [low, high].map(|end| self.auxiliary.get(end.index as usize).copied());
            for plane in planes.clone() {
                let level = self.lattice.origin[axis] + self.lattice.step * plane as f32;
                let fraction = ((level - start) / length).clamp(0.0, 1.0);
                vertices.push_mut(between(&from, &to, fraction)).position[axis] = level;
                if let [Some(low), Some(high)] = &ends {
                    self.auxiliary.push(low.between(high, to.position - from.position, fraction));
                }
            }
            first as u32
        };
        let first = if planes.is_empty() {
            0
        } else {
            *self.first_cuts.entry((low.index, high.index, axis)).or_insert_with(add_vertices)
        };
        planes.map(move |plane| Corner { index: first + (plane - low.plane - 1) as u32, plane })
    }

    /// Fills a convex cell with a fan; a quad gets its shorter diagonal.
    fn fill(&mut self, cell: &[u32]) {
        let length = |a, b| self.position(a).distance_squared(self.position(b));
        let hub = match *cell {
            [a, b, c, d] if length(b, d) < 0.99 * length(a, c) => 1,
            _ => 0,
        };
        let corner = |step: usize| cell[(hub + step) % cell.len()];
        let fan = (2..cell.len()).map(|step| [corner(0), corner(step - 1), corner(step)]);
        self.mesh.triangles.extend(fan);
    }

    fn position(&self, index: u32) -> Vec3 {
        self.mesh.vertices[index as usize].position
    }
}

fn between(from: &Vertex, to: &Vertex, fraction: f32) -> Vertex {
    // Unlike `lerp`, this keeps a coordinate exactly when both ends share it.
    let mix = |a: Vec3, b: Vec3| a + (b - a) * fraction;
    let channel = |a: u16, b: u16| f32::from(a) + (f32::from(b) - f32::from(a)) * fraction;
    Vertex {
        position: mix(from.position, to.position),
        normal: direction_or(mix(from.normal, to.normal), from.normal),
        uv: from.uv + (to.uv - from.uv) * fraction,
        du: mix(from.du, to.du),
        dv: mix(from.dv, to.dv),
        color: std::array::from_fn(|i| channel(from.color[i], to.color[i]).round() as u16),
    }
}
