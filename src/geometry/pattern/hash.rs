//! The hash behind all noise: a round of xxHash32 for each word, and its finish.

use glam::{UVec4, Vec4};

/// The hash that gives a grid point its value.
///
/// A pattern's words are 256 × layer + octave, each cell index and, when animating, the time step.
pub fn hash(seed: u32, words: &[u32]) -> u32 {
    let round = |hash: u32, word: &u32| {
        hash.wrapping_add(word.wrapping_mul(0xc2b2_ae3d)).rotate_left(17).wrapping_mul(0x27d4_eb2f)
    };
    finish(words.iter().fold(seed.wrapping_add(0x1656_67b1), round))
}

pub(super) fn finish(hash: u32) -> u32 {
    let hash = (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca77);
    let hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae3d);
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
