//! A bounding volume hierarchy, built by median splits.

use crate::geometry::{Bounds, Mesh};
use glam::Vec3;
use std::sync::Arc;

/// The most triangles that are tested without first testing a box around them.
const LEAF: usize = 16;

/// A mesh with a bounding volume hierarchy, so that picking deforms only a few of its triangles.
///
/// The boxes are those of the undeformed mesh, so one tree serves any stack at any time.
#[derive(Clone, Debug)]
pub struct PickTree {
    mesh: Arc<Mesh>,
    /// Triangle numbers. The children of a node have the two halves of its run of them.
    order: Vec<u32>,
    /// Node n has the children 2n + 1 and 2n + 2.
    boxes: Vec<Bounds>,
}

/// A box of a [`PickTree`].
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a PickTree,
    index: usize,
    run: &'a [u32],
}

impl PickTree {
    /// The tree of a mesh. For a large one, make it off the frame thread.
    pub fn new(mesh: impl Into<Arc<Mesh>>) -> Self {
        let mesh = mesh.into();
        let middles = mesh.corners().map(|[a, b, c]| (a + b + c) / 3.0);
        let mut items: Vec<(Vec3, u32)> = middles.zip(0..).collect();
        let mut boxes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(&mesh, &mut items, 0, &mut boxes);
        Self { order: items.iter().map(|&(_, triangle)| triangle).collect(), mesh, boxes }
    }

    /// The mesh.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0, run: &self.order }
    }
}

/// Halves the triangles, given by their middles, across their longest side until few are left.
fn split(mesh: &Mesh, items: &mut [(Vec3, u32)], node: usize, boxes: &mut [Bounds]) {
    if items.len() <= LEAF {
        let corners = items.iter().flat_map(|&(_, triangle)| mesh.triangles[triangle as usize]);
        boxes[node] = Bounds::of(corners.map(|index| mesh.vertices[index as usize].position));
        return;
    }
    // A sample finds the longest side well enough.
    let sample = items.iter().step_by(items.len().div_ceil(64)).map(|item| item.0);
    let (axis, half) = (Bounds::of(sample).size().max_position(), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = items.split_at_mut(half);
    split(mesh, low, 2 * node + 1, boxes);
    split(mesh, high, 2 * node + 2, boxes);
    boxes[node] = boxes[2 * node + 1].union(boxes[2 * node + 2]);
}

impl Node<'_> {
    pub fn bounds(self) -> Bounds {
        self.tree.boxes[self.index]
    }

    /// Its two halves, unless it is a leaf.
    pub fn children(self) -> Option<[Self; 2]> {
        let (low, high) = self.run.split_at(self.run.len() / 2);
        let child = |(offset, run)| Self { index: 2 * self.index + offset, run, ..self };
        (self.run.len() > LEAF).then(|| [(1, low), (2, high)].map(child))
    }

    pub fn triangles(self) -> impl Iterator<Item = [u32; 3]> {
        self.run.iter().map(move |&triangle| self.tree.mesh.triangles[triangle as usize])
    }
}
