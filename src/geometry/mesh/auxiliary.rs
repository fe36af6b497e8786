//! What the vertices of some models have beyond a [`Vertex`](super::Vertex).

use super::Mesh;
use crate::geometry::interface::shared;
use crate::geometry::pose::MorphTable;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// The most joints that move one vertex.
const INFLUENCES: usize = 8;

shared! {
    /// What moves a vertex, and its second texture coordinates.
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    pub(crate) struct Auxiliary {
        /// From the greatest weight down.
        pub joints: [u16; INFLUENCES],
        /// The first is never zero, and only their ratios count.
        pub weights: [u16; INFLUENCES],
        /// Its lists in the [`MorphTable`]. A vertex that was cut into a triangle has each corner's.
        pub morph_lists: Vec3,
        /// How much each of those counts.
        pub morph_shares: Vec3,
        pub second_uv: Vec2,
    }
}

impl Auxiliary {
    /// Of a vertex that one joint alone moves.
    pub fn rigid(joint: u16) -> Self {
        let mut rigid = Self::zeroed();
        (rigid.joints[0], rigid.weights[0]) = (joint, u16::MAX);
        rigid
    }

    /// The same, moved by the strongest of these joints. Some weight must be above zero.
    pub fn with_influences(mut self, influences: impl Iterator<Item = (u16, f32)>) -> Self {
        let strongest = strongest::<_, INFLUENCES>(influences);
        self.joints = strongest.map(|(joint, _)| joint);
        let scale = f32::from(u16::MAX - 1) / strongest[0].1;
        self.weights = strongest.map(|(_, weight)| (weight * scale).round() as u16);
        self
    }

    /// Its joints, with weights that add up to 1.
    pub fn influences(&self) -> impl Iterator<Item = (u16, f32)> + use<> {
        let total: f32 = self.weights.into_iter().map(f32::from).sum();
        let all = self.joints.into_iter().zip(self.weights).take_while(|&(_, weight)| weight > 0);
        all.map(move |(joint, weight)| (joint, f32::from(weight) / total))
    }

    /// Its lists of morph deltas, with their shares.
    pub fn morphs(&self) -> impl Iterator<Item = (u32, f32)> + use<> {
        let all = self.morph_lists.to_array().into_iter().zip(self.morph_shares.to_array());
        all.take_while(|&(_, share)| share > 0.0).map(|(list, share)| (list as u32, share))
    }

    pub fn between(&self, to: &Self, fraction: f32) -> Self {
        let ends = [(self, 1.0 - fraction), (to, fraction)].into_iter();
        let morphs = ends.clone().flat_map(|(end, part)| scaled(end.morphs(), part));
        let morphs = strongest::<_, 3>(morphs);
        let mixed = Self {
            morph_lists: morphs.map(|(list, _)| list as f32).into(),
            morph_shares: morphs.map(|(_, share)| share).into(),
            second_uv: self.second_uv.lerp(to.second_uv, fraction),
            ..*self
        };
        mixed.with_influences(ends.flat_map(|(end, part)| scaled(end.influences(), part)))
    }
}

fn scaled<K>(all: impl Iterator<Item = (K, f32)>, factor: f32) -> impl Iterator<Item = (K, f32)> {
    all.map(move |(key, weight)| (key, weight * factor))
}

/// Adds up the weights of equal keys among the first sixteen, and keeps the greatest.
fn strongest<K: Copy + Default + Ord, const N: usize>(
    all: impl Iterator<Item = (K, f32)>,
) -> [(K, f32); N] {
    let (mut sums, mut count) = ([(K::default(), 0.0); 2 * INFLUENCES], 0);
    for (key, weight) in all.take(sums.len()) {
        let place = sums[..count].iter().position(|sum| sum.0 == key).unwrap_or(count);
        (sums[place], count) = ((key, sums[place].1 + weight), count.max(place + 1));
    }
    sums[..count].sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    std::array::from_fn(|place| sums[place])
}

/// A model's mesh, with all else that its vertices have.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelMesh {
    pub mesh: Arc<Mesh>,
    /// One for each vertex, or none.
    pub auxiliary: Arc<[Auxiliary]>,
    pub morphs: MorphTable,
}

impl ModelMesh {
    /// Another mesh of the same model.
    pub fn with(&self, mesh: Mesh, auxiliary: Vec<Auxiliary>) -> Self {
        Self { mesh: Arc::new(mesh), auxiliary: auxiliary.into(), morphs: self.morphs.clone() }
    }
}

impl From<Arc<Mesh>> for ModelMesh {
    fn from(mesh: Arc<Mesh>) -> Self {
        Self { mesh, auxiliary: Arc::default(), morphs: MorphTable::default() }
    }
}

impl std::ops::Deref for ModelMesh {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        &self.mesh
    }
}
