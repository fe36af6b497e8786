//! A bounding volume hierarchy, built by median splits.

use crate::geometry::{Bounds, Mesh, ModelMesh, Pose};
use glam::Vec3;
use std::sync::Arc;

/// The most triangles that are tested without first testing a box around them.
const LEAF: usize = 16;

/// A mesh with a bounding volume hierarchy, so that picking deforms only a few of its triangles.
///
/// The boxes are those of the undeformed mesh, so one tree serves any pose and stack at any time.
#[derive(Clone, Debug)]
pub struct PickTree {
    model: ModelMesh,
    /// Triangle numbers. The children of a node have the two halves of its run of them.
    order: Vec<u32>,
    /// Node n has the children 2n + 1 and 2n + 2.
    boxes: Vec<Bounds>,
    /// For each node of a mesh that can be posed: the box around the points that its joints move,
    /// and a bit for each of those joints, modulo 128.
    moved: Vec<(Bounds, u128)>,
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
        Self::of(mesh.into().into(), false)
    }

    pub(crate) fn of(model: ModelMesh, is_posed: bool) -> Self {
        let middles = model.corners().map(|[a, b, c]| (a + b + c) / 3.0);
        let mut items: Vec<(Vec3, u32)> = middles.zip(0..).collect();
        let mut boxes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(&model, &mut items, 0, &mut boxes);
        let order = items.iter().map(|&(_, triangle)| triangle).collect();
        let mut tree = Self { order, model, boxes, moved: Vec::new() };
        if is_posed && !tree.model.auxiliary.is_empty() {
            let mut moved = vec![(Bounds::EMPTY, 0); tree.boxes.len()];
            tree.root().find_moved(&mut moved);
            tree.moved = moved;
        }
        tree
    }

    /// The mesh.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.model.mesh
    }

    pub(crate) fn model(&self) -> &ModelMesh {
        &self.model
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
    pub fn bounds(self, pose: Option<Pose>) -> Bounds {
        let Some((pose, &(moved, bits))) = pose.zip(self.tree.moved.get(self.index)) else {
            return self.tree.boxes[self.index];
        };
        let joints = (0..pose.joint_count()).filter(|joint| bits >> (joint % 128) & 1 != 0);
        joints.fold(Bounds::EMPTY, |all, joint| all.union(pose.bounds(joint, moved)))
    }

    fn find_moved(self, all: &mut [(Bounds, u128)]) -> (Bounds, u128) {
        let (model, both) =
            (&self.tree.model, |a: (Bounds, u128), b: (Bounds, u128)| (a.0.union(b.0), a.1 | b.1));
        let of_vertex = |index: u32| {
            let position = model.vertices[index as usize].position;
            let influences = model.auxiliary[index as usize].influences();
            influences.map(move |it| {
                (Bounds::of([position + it.offset / it.weight]), 1 << (it.joint % 128))
            })
        };
        all[self.index] = match self.children() {
            Some([low, high]) => both(low.find_moved(all), high.find_moved(all)),
            None => self.triangles().flatten().flat_map(of_vertex).fold((Bounds::EMPTY, 0), both),
        };
        all[self.index]
    }

    /// Its two halves, unless it is a leaf.
    pub fn children(self) -> Option<[Self; 2]> {
        let (low, high) = self.run.split_at(self.run.len() / 2);
        let child = |(offset, run)| Self { index: 2 * self.index + offset, run, ..self };
        (self.run.len() > LEAF).then(|| [(1, low), (2, high)].map(child))
    }

    pub fn triangles(self) -> impl Iterator<Item = [u32; 3]> {
        self.run.iter().map(move |&triangle| self.tree.model.triangles[triangle as usize])
    }
}
