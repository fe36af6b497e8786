//! What the vertices of some models have beyond a [`Vertex`](super::Vertex).

use crate::geometry::interface::shared;
use crate::geometry::pose::{pack_small, unpack_small};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

/// The most joints that move one vertex.
const INFLUENCES: usize = 8;

/// A weight below this is too small to carry an offset.
const SLIGHT: f32 = 1e-3;

shared! {
    /// What moves a vertex, and its second texture coordinates.
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    pub(crate) struct Auxiliary {
        /// Each has a joint in its low half and a weight in its high half. The weights fall, the
        /// first is never zero, and only their ratios count.
        joints_0: [u32; 4],
        joints_1: [u32; 4],
        /// Each [`Influence::offset`], as a small vector that counts so many times.
        offsets_0: [u32; 4],
        offsets_1: [u32; 4],
        offset_scale: f32,
        /// Its lists in the morph table. A vertex that was cut into a triangle has each corner's.
        pub morph_lists: Vec3,
        /// How much each of those counts.
        pub morph_shares: Vec3,
        pub second_uv: Vec2,
    }
}

/// What one joint adds to a vertex at p: its matrix times (p · weight + offset, weight).
#[derive(Clone, Copy, Default)]
pub(crate) struct Influence {
    pub joint: u16,
    pub weight: f32,
    /// Zero, unless the vertex was cut into a triangle. Blended weights alone would bow that
    /// triangle as it moves, since each joint must move the corners that it holds, and not p.
    pub offset: Vec3,
}

impl Auxiliary {
    /// Of a vertex that one joint alone moves.
    pub fn rigid(joint: u16) -> Self {
        Self { joints_0: [u32::from(joint) | 0xffff << 16, 0, 0, 0], ..Self::zeroed() }
    }

    /// The same, moved by the strongest of these joints. Some weight must be above zero.
    pub fn with_influences(self, all: impl Iterator<Item = Influence>) -> Self {
        let kept =
            strongest::<_, INFLUENCES>(all.map(|it| (it.joint, it.offset.extend(it.weight))));
        let total: f32 = kept.iter().map(|(_, sum)| sum.w).sum();
        let kept = kept.map(|(joint, sum)| (joint, sum / total));
        let offsets = kept.map(|(_, sum)| if sum.w < SLIGHT { Vec3::ZERO } else { sum.truncate() });
        let offset_scale =
            offsets.iter().fold(0.0, |most, it| it.abs().max_element().max(most)) / 2.0;
        let joint =
            |(joint, sum): (u16, Vec4)| u32::from(joint) | ((sum.w * 65535.0).round() as u32) << 16;
        let [joints_0, joints_1] = bytemuck::cast(kept.map(joint));
        let [offsets_0, offsets_1] =
            bytemuck::cast(offsets.map(|it| pack_small(it / offset_scale)));
        Self { joints_0, joints_1, offsets_0, offsets_1, offset_scale, ..self }
    }

    /// Their weights add up to 1.
    pub fn influences(&self) -> impl Iterator<Item = Influence> + use<> {
        let [joints, offsets]: [[u32; INFLUENCES]; 2] =
            bytemuck::cast([self.joints_0, self.joints_1, self.offsets_0, self.offsets_1]);
        let (total, scale) =
            (joints.iter().map(|word| word >> 16).sum::<u32>() as f32, self.offset_scale);
        let all = joints.into_iter().zip(offsets).take_while(|(word, _)| word >> 16 > 0);
        all.map(move |(word, offset)| Influence {
            joint: word as u16,
            weight: (word >> 16) as f32 / total,
            offset: unpack_small(offset) * scale,
        })
    }

    /// Its lists of morph deltas, with their shares.
    pub fn morphs(&self) -> impl Iterator<Item = (u32, f32)> + use<> {
        let all = self.morph_lists.to_array().into_iter().zip(self.morph_shares.to_array());
        all.take_while(|&(_, share)| share > 0.0).map(|(list, share)| (list as u32, share))
    }

    /// Of a vertex that is a fraction of the way along an `edge` from this one to another.
    pub fn between(&self, to: &Self, edge: Vec3, fraction: f32) -> Self {
        let ends =
            [(self, 1.0 - fraction, -edge * fraction), (to, fraction, edge * (1.0 - fraction))];
        let morphs = ends.iter().flat_map(|&(end, part, _)| {
            end.morphs().map(move |(list, share)| (list, Vec4::W * share * part))
        });
        let morphs = strongest::<_, 3>(morphs);
        let mixed = Self {
            morph_lists: morphs.map(|(list, _)| list as f32).into(),
            morph_shares: morphs.map(|(_, share)| share.w).into(),
            second_uv: self.second_uv.lerp(to.second_uv, fraction),
            ..*self
        };
        mixed.with_influences(ends.into_iter().flat_map(|(end, part, away)| {
            end.influences().map(move |Influence { joint, weight, offset }| Influence {
                joint,
                weight: weight * part,
                offset: (offset + away * weight) * part,
            })
        }))
    }
}

/// Adds up the values of equal keys among the first sixteen, and keeps those with the greatest w.
fn strongest<K: Copy + Default + Ord, const N: usize>(
    all: impl Iterator<Item = (K, Vec4)>,
) -> [(K, Vec4); N] {
    let (mut sums, mut count) = ([(K::default(), Vec4::ZERO); 2 * INFLUENCES], 0);
    for (key, value) in all.take(sums.len()) {
        let place = sums[..count].iter().position(|sum| sum.0 == key).unwrap_or(count);
        (sums[place], count) = ((key, sums[place].1 + value), count.max(place + 1));
    }
    sums[..count].sort_unstable_by(|a, b| b.1.w.total_cmp(&a.1.w).then(a.0.cmp(&b.0)));
    std::array::from_fn(|place| sums[place])
}
