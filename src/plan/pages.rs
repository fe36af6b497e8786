//! Where blocks of parameter rows lie on the GPU, and which of them a back end must write.
//!
//! Rows go in a texel buffer, which need hold no more than 65,536. So blocks are laid out in pages
//! of what this GPU's holds, each with a buffer of its own. A block has room to spare, so that one
//! that grows a little does not move those after it.

use super::FramePlan;
use crate::scene::chunk::rows::SurfaceRows;
use std::ops::Range;

/// Which rows a block is part of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Chunk(u32),
    /// The tubes of that chunk that have been given their frames.
    Framed(u32),
}

/// One block, and its place.
#[derive(Clone, PartialEq)]
pub(super) struct Slot {
    pub owner: Owner,
    /// Of its owner's rows.
    version: u64,
    pub rows: Range<usize>,
    /// None if no page can hold it.
    pub page: Option<u32>,
    /// Within the page.
    pub start: usize,
    capacity: usize,
}

impl Slot {
    /// What takes one of its owner's rows to its address in the page, when added with wrapping.
    pub fn shift(&self) -> u32 {
        (self.start as u32).wrapping_sub(self.rows.start as u32)
    }
}

pub(super) struct Pages {
    page_rows: usize,
    /// This frame's are the first `used`. The rest are those of the frame before.
    slots: Vec<Slot>,
    used: usize,
    /// How many rows each page needs. There is always one.
    pub sizes: Vec<usize>,
}

impl Pages {
    pub fn new(page_rows: usize) -> Self {
        Self { page_rows, slots: Vec::new(), used: 0, sizes: Vec::new() }
    }

    pub fn restart(&mut self) {
        self.slots.truncate(std::mem::take(&mut self.used));
        self.sizes.clear();
        self.sizes.push(0);
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots[..self.used]
    }

    /// Lays out some rows after the others, and gives the number of their first slot.
    pub fn add(&mut self, owner: Owner, version: u64, rows: &SurfaceRows) -> usize {
        let first = self.used;
        for rows in rows.blocks().filter(|rows| !rows.is_empty()) {
            let (needed, before) = (rows.len(), self.slots.get(self.used).map(|it| it.capacity));
            let capacity = before.filter(|it| (needed..2 * needed).contains(it));
            let capacity = capacity.unwrap_or(needed + needed / 8).min(self.page_rows);
            let (page, start) = if needed <= capacity { self.reserve(capacity) } else { (None, 0) };
            let slot = Slot { owner, version, rows, page, start, capacity };
            match self.slots.get_mut(self.used) {
                Some(old) => *old = slot,
                None => self.slots.push(slot),
            }
            self.used += 1;
        }
        first
    }

    fn reserve(&mut self, rows: usize) -> (Option<u32>, usize) {
        if self.sizes.last().is_none_or(|size| size + rows > self.page_rows) {
            self.sizes.push(0);
        }
        let page = self.sizes.len() - 1;
        self.sizes[page] += rows;
        (Some(page as u32), self.sizes[page] - rows)
    }
}

/// What a back end has written into one set of pages.
#[derive(Default)]
pub struct Resident {
    held: Vec<Slot>,
    stale: Vec<usize>,
}

impl Resident {
    /// Forgets it all, as when a page is made anew.
    pub fn clear(&mut self) {
        self.held.clear();
    }

    /// Finds the blocks of a plan that are not there yet, which the back end must then write.
    pub fn update(&mut self, plan: &FramePlan) {
        let slots = plan.pages.slots();
        let is_stale = |&it: &usize| self.held.get(it) != Some(&slots[it]);
        self.stale.clear();
        self.stale.extend((0..slots.len()).filter(is_stale).filter(|&it| slots[it].page.is_some()));
        self.held.clear();
        self.held.extend_from_slice(slots);
    }

    /// Those of one page, in order, as the row at which each starts and its rows.
    pub fn stale<'a>(
        &'a self,
        plan: &'a FramePlan,
        page: u32,
    ) -> impl ExactSizeIterator<Item = (usize, &'a [glam::Vec4])> + Clone {
        let [start, end] = [page, page + 1]
            .map(|page| self.stale.partition_point(|&it| self.held[it].page < Some(page)));
        self.stale[start..end].iter().map(|&it| (self.held[it].start, plan.rows_of(&self.held[it])))
    }
}
