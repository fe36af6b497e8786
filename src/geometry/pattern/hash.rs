//! The hash behind all noise: a round of xxHash32 for each word, and its finish.

use crate::geometry::interface::shared;
use glam::{UVec4, Vec4};

shared! {
    pub(super) fn declare;
    const HASH_PRIME_2: u32 = 0x85eb_ca77;
    const HASH_PRIME_3: u32 = 0xc2b2_ae3d;
    const HASH_PRIME_4: u32 = 0x27d4_eb2f;
    const HASH_PRIME_5: u32 = 0x1656_67b1;
}

/// The hash that gives a grid point its value.
///
/// A pattern's words are 256 × layer + octave, each cell index and, when animating, the time step.
pub fn hash(seed: u32, words: &[u32]) -> u32 {
    let round = |hash: u32, word: &u32| {
        hash.wrapping_add(word.wrapping_mul(HASH_PRIME_3))
            .rotate_left(17)
            .wrapping_mul(HASH_PRIME_4)
    };
    finish(words.iter().fold(seed.wrapping_add(HASH_PRIME_5), round))
}

pub(super) fn finish(hash: u32) -> u32 {
    let hash = (hash ^ (hash >> 15)).wrapping_mul(HASH_PRIME_2);
    let hash = (hash ^ (hash >> 13)).wrapping_mul(HASH_PRIME_3);
    hash ^ (hash >> 16)
}

/// A hash split into values from 0 to 1. A channel that is not there repeats the first.
pub(super) fn fields(hash: u32, channels: u32) -> Vec4 {
    let (shift, size) = match channels {
        1 => (UVec4::splat(8), UVec4::splat(1 << 24)),
        2 => (UVec4::new(0, 16, 0, 0), UVec4::splat(1 << 16)),
        3 => (UVec4::new(0, 11, 22, 0), UVec4::new(2048, 2048, 1024, 2048)),
        _ => (UVec4::new(0, 8, 16, 24), UVec4::splat(256)),
    };
    ((UVec4::splat(hash) >> shift) & (size - 1)).as_vec4() / size.as_vec4()
}
