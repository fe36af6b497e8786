//! The deltas of a model's morph targets, as the vertex shader reads them from a texture.
//!
//! Each vertex that a target moves has a list of words: a count, and then three words for each such
//! target. They hold the target's number, the change of position as three 16-bit fractions of the
//! target's reach, and the change of the normal as a small vector. List 0 is empty.

use super::{pack_small, unpack_small};
use crate::geometry::interface::shared;
use glam::Vec3;
use std::sync::Arc;

shared! {
    pub(in crate::geometry) fn declare as MORPH;
    /// The words are the texels of a texture whose width is 2 to this power.
    pub(crate) const WIDTH_BITS: u32 = 11;
    const POSITION_STEPS: f32 = 32767.0;
}

/// They fill 4,096 rows of the texture.
const MOST_WORDS: usize = 4096 << WIDTH_BITS;
const MOST_PAIRS: usize = 64_000_000;

/// What one target does to one vertex, at full weight.
#[derive(Clone, Copy)]
pub(crate) struct Delta {
    pub target: u16,
    /// As a fraction of the target's reach.
    pub position: Vec3,
    pub normal: Vec3,
}

/// Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct MorphTable {
    words: Arc<[u32]>,
    /// How many deltas a list has, on average.
    pub deltas_each: u32,
}

impl MorphTable {
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub(super) fn deltas(&self, list: u32) -> impl Iterator<Item = Delta> {
        let (&count, rest) = self.words[list as usize..].split_first().unwrap_or((&0, &[]));
        rest.as_chunks().0[..count as usize].iter().map(|&[first, second, third]| {
            let position = [first >> 16, second, second >> 16].map(|bits| f32::from(bits as i16));
            Delta {
                target: first as u16,
                position: Vec3::from(position) / POSITION_STEPS,
                normal: unpack_small(third),
            }
        })
    }
}

/// Takes deltas whose positions are in the model's units.
#[derive(Default)]
pub(crate) struct MorphTableBuilder {
    deltas: Vec<Delta>,
    counts: Vec<u32>,
    expected: usize,
}

impl MorphTableBuilder {
    /// Whether so many more pairs of a vertex and a target are worth looking through.
    pub fn expect(&mut self, pairs: usize) -> bool {
        self.expected = self.expected.saturating_add(pairs);
        !self.is_overfull()
    }

    /// Takes the deltas of one vertex, and gives the number of their list.
    pub fn add(&mut self, deltas: &mut Vec<Delta>) -> u32 {
        let list = self.words();
        if !self.is_overfull() {
            self.counts.push(deltas.len() as u32);
            self.deltas.append(deltas);
        }
        deltas.clear();
        list as u32
    }

    fn words(&self) -> usize {
        1 + self.counts.len() + 3 * self.deltas.len()
    }

    fn is_overfull(&self) -> bool {
        self.words() > MOST_WORDS || self.expected > MOST_PAIRS
    }

    /// The table and the reach of each of so many targets, unless it was given too much.
    pub fn finish(self, targets: usize) -> Option<(MorphTable, Vec<f32>)> {
        let mut reaches = vec![0.0f32; targets];
        if self.is_overfull() || self.counts.is_empty() {
            return (!self.is_overfull()).then(|| (MorphTable::default(), reaches));
        }
        for Delta { target, position, .. } in &self.deltas {
            let reach = &mut reaches[usize::from(*target)];
            *reach = reach.max(position.abs().max_element());
        }
        let half = |part: f32| u32::from((part * POSITION_STEPS).round() as i16 as u16);
        let deltas_each = (self.deltas.len() / self.counts.len()) as u32;
        let (mut words, mut deltas) = (vec![0], self.deltas.into_iter());
        for count in self.counts {
            words.push(count);
            for Delta { target, position, normal } in deltas.by_ref().take(count as usize) {
                let [x, y, z] = (position / reaches[usize::from(target)]).to_array().map(half);
                words.extend([u32::from(target) | x << 16, y | z << 16, pack_small(normal)]);
            }
        }
        Some((MorphTable { words: words.into(), deltas_each }, reaches))
    }
}
