//! The parameter rows of surfaces: each one's placement and form, and their materials.
//!
//! They hold no absolute address, so they can stay in a GPU's buffer for as long as they are right.

use crate::geometry::interface::shared;
use crate::scene::Item;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};
use std::ops::Range;

/// The most rows in a block, unless it has only one surface. It is a quarter of the least page.
const BLOCK: usize = 1 << 14;

shared! {
    /// The rows that come just before those of a surface's form.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(crate) struct Placement {
        /// The first three rows of the matrix.
        world_from_object: [Vec4; 3],
        color: Vec4,
    }
}

shared! {
    pub(crate) fn declare;
    const PLACEMENT_ROWS: usize = size_of::<Placement>() / size_of::<Vec4>();
}

impl Placement {
    #[inline(always)]
    pub fn new(placed: &Affine3A, color: Vec4) -> Self {
        let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from(*placed).transpose();
        Self { world_from_object: [x_axis, y_axis, z_axis], color }
    }
}

/// Rows in blocks, each of which has whole surfaces with their materials, and goes into one page.
#[derive(Clone, Debug, Default)]
pub(crate) struct SurfaceRows {
    pub all: Vec<Vec4>,
    /// Where each block starts, but for the first.
    starts: Vec<usize>,
}

impl SurfaceRows {
    pub fn clear(&mut self) {
        self.all.clear();
        self.starts.clear();
    }

    /// Starts a new block, and says so, if a form of so many rows does not belong in the last.
    #[inline(always)]
    pub fn make_room(&mut self, rows: usize) -> bool {
        let used = self.all.len() - self.starts.last().unwrap_or(&0);
        let is_full = used > 0 && used + rows > BLOCK;
        if is_full {
            self.starts.push(self.all.len());
        }
        is_full
    }

    /// The number of the block that is being filled.
    pub fn block(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.starts.iter().copied();
        let ends = starts.clone().chain([self.all.len()]);
        [0].into_iter().chain(starts).zip(ends).map(|(start, end)| start..end)
    }

    /// Gives the row at which its form must follow.
    #[inline(always)]
    pub fn add_placement(&mut self, placement: Placement) -> u32 {
        self.all.extend_from_slice(bytemuck::cast_slice(&[placement]));
        self.all.len() as u32
    }

    /// That of the form that starts at this row.
    pub fn placement(&self, form: u32) -> Placement {
        bytemuck::cast_slice(&self.all[form as usize - PLACEMENT_ROWS..form as usize])[0]
    }

    /// Gives its first row.
    pub fn add_material(&mut self, item: &Item, time: f64) -> u32 {
        let start = self.all.len();
        super::material_rows::pack(item, time, &mut self.all);
        start as u32
    }
}
