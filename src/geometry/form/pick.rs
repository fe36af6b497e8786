//! Where a ray meets a deformed shape.

use super::{Form, Grid};
use crate::geometry::deform::stack;
use crate::geometry::{Bounds, Mesh};
use glam::Vec3;

/// The most triangles that are tested without first testing a box around them.
const LEAF: usize = 16;

/// Nested boxes around the triangles of an undeformed mesh, for [`Form::raycast_tree`].
///
/// It does not depend on the stack, so it is built once for a model.
#[derive(Clone, Debug, Default)]
pub struct PickTree {
    /// Triangle numbers. The children of a node have the two halves of its run of them.
    order: Vec<u32>,
    /// Node n has the children 2n + 1 and 2n + 2.
    nodes: Vec<Bounds>,
}

impl PickTree {
    /// The tree of a mesh.
    pub fn new(mesh: &Mesh) -> Self {
        let boxes = mesh.corners().map(Bounds::of);
        let mut items: Vec<(Bounds, u32)> = boxes.zip(0..).collect();
        let mut nodes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut items, 0, &mut nodes);
        Self { order: items.into_iter().map(|(_, triangle)| triangle).collect(), nodes }
    }
}

fn split(items: &mut [(Bounds, u32)], node: usize, nodes: &mut [Bounds]) {
    nodes[node] = items.iter().fold(Bounds::EMPTY, |all, item| all.union(item.0));
    if items.len() > LEAF {
        let (axis, middle) = (nodes[node].size().max_position(), items.len() / 2);
        let place = |item: &(Bounds, u32)| item.0.min[axis] + item.0.max[axis];
        items.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (low, high) = items.split_at_mut(middle);
        split(low, 2 * node + 1, nodes);
        split(high, 2 * node + 2, nodes);
    }
}

impl Form {
    /// How many lengths of `direction` a ray travels before it meets either side of the surface.
    ///
    /// Give the `model` if the source was a mesh; [`Self::raycast_tree`] is faster for a large one.
    /// A generated shape is followed to within about 1/500 of its size. Nothing is allocated.
    pub fn raycast(&self, model: Option<&Mesh>, origin: Vec3, direction: Vec3) -> Option<f32> {
        let mut ray = Ray::towards(self, origin, direction)?;
        match (self.own_grid(2e-3, 12), model) {
            (Some(grid), _) => ray.meet_grid(grid),
            (None, Some(mesh)) => {
                for run in mesh.triangles.chunks(2 * LEAF) {
                    let corners =
                        run.as_flattened().iter().map(|&i| mesh.vertices[i as usize].position);
                    if ray.reach(Bounds::of(corners)) < ray.nearest {
                        run.iter().for_each(|triangle| ray.meet_deformed(mesh, triangle));
                    }
                }
            }
            (None, None) => {}
        }
        ray.hit()
    }

    /// [`Self::raycast`] on a mesh and its tree, which deforms only the triangles near the ray.
    pub fn raycast_tree(
        &self,
        mesh: &Mesh,
        tree: &PickTree,
        origin: Vec3,
        direction: Vec3,
    ) -> Option<f32> {
        let mut ray = Ray::towards(self, origin, direction)?;
        ray.meet_node(mesh, tree, 0, &tree.order);
        ray.hit()
    }
}

struct Ray<'a> {
    form: &'a Form,
    origin: Vec3,
    direction: Vec3,
    nearest: f32,
}

impl<'a> Ray<'a> {
    fn towards(form: &'a Form, origin: Vec3, direction: Vec3) -> Option<Self> {
        form.bounds.raycast(origin, direction)?;
        Some(Self { form, origin, direction, nearest: f32::INFINITY })
    }

    fn hit(&self) -> Option<f32> {
        self.nearest.is_finite().then_some(self.nearest)
    }

    /// The least distance at which it could meet what fills this box of the undeformed mesh.
    fn reach(&self, rest: Bounds) -> f32 {
        let deformed = stack::bounds(self.form.steps(), self.form.fitted(rest));
        deformed.raycast(self.origin, self.direction).unwrap_or(f32::INFINITY)
    }

    fn meet_node(&mut self, mesh: &Mesh, tree: &PickTree, node: usize, run: &[u32]) {
        if run.len() <= LEAF {
            run.iter()
                .for_each(|&triangle| self.meet_deformed(mesh, &mesh.triangles[triangle as usize]));
            return;
        }
        let (low, high) = run.split_at(run.len() / 2);
        let mut children = [(2 * node + 1, low), (2 * node + 2, high)]
            .map(|(child, run)| (self.reach(tree.nodes[child]), child, run));
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (reach, child, run) in children {
            if reach < self.nearest {
                self.meet_node(mesh, tree, child, run);
            }
        }
    }

    fn meet_grid(&mut self, grid: Grid) {
        for patch in grid.patches() {
            let ([columns, rows], form) = (grid.size(patch), self.form);
            for j in 0..rows {
                let edge = |i| [j, j + 1].map(|j| form.apply(&grid.vertex(patch, i, j)).position);
                let mut left = edge(0);
                for right in (1..=columns).map(edge) {
                    self.meet([left[0], right[0], right[1]]);
                    self.meet([left[0], right[1], left[1]]);
                    left = right;
                }
            }
        }
    }

    fn meet_deformed(&mut self, mesh: &Mesh, triangle: &[u32; 3]) {
        self.meet(triangle.map(|index| self.form.apply(&mesh.vertices[index as usize]).position));
    }

    /// Möller and Trumbore's test, with edges widened a little so that no ray slips between two.
    fn meet(&mut self, [a, b, c]: [Vec3; 3]) {
        const SLACK: f32 = 1e-4;
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(second), offset.cross(first));
        let [u, v, distance] = (Vec3::new(offset.dot(p), self.direction.dot(q), second.dot(q))
            / first.dot(p))
        .to_array();
        if u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0 {
            self.nearest = self.nearest.min(distance);
        }
    }
}
