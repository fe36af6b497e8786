//! All the surfaces of a draw list, as numbered chunks.

use crate::jobs::Jobs;
use crate::scene::DrawList;
use crate::scene::chunk::{CHUNK, Chunk, PARALLEL_THRESHOLD};

/// A draw list's items, in the form that its spawned shapes already have.
#[derive(Default)]
pub(super) struct ItemChunks(Vec<Chunk>);

impl ItemChunks {
    pub fn pack(&mut self, list: &DrawList, jobs: &Jobs) {
        let runs = list.items.chunks(CHUNK);
        self.0.resize_with(runs.len(), Chunk::default);
        jobs.for_each_if(
            list.items.len() > 2 * PARALLEL_THRESHOLD,
            self.0.iter_mut().zip(runs),
            |(chunk, run)| {
                chunk.pack_items(run, list.time);
            },
        );
    }

    /// With the chunks of the list that it was packed from.
    pub fn with<'a>(&'a self, list: &'a DrawList) -> Chunks<'a> {
        Chunks { spawned: &list.chunks, items: &self.0 }
    }
}

/// Items come last, so that people who come and go do not move the rest in the GPU's buffers.
#[derive(Clone, Copy)]
pub(super) struct Chunks<'a> {
    spawned: &'a [Chunk],
    items: &'a [Chunk],
}

impl<'a> Chunks<'a> {
    pub fn count(self) -> usize {
        self.spawned.len() + self.items.len()
    }

    pub fn get(self, number: u32) -> &'a Chunk {
        let number = number as usize;
        self.spawned.get(number).unwrap_or_else(|| &self.items[number - self.spawned.len()])
    }

    pub fn iter(self) -> impl Iterator<Item = &'a Chunk> {
        self.spawned.iter().chain(self.items)
    }
}

/// Names a surface of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SurfaceId {
    pub chunk: u32,
    /// Among the chunk's drawables.
    pub index: u32,
}
