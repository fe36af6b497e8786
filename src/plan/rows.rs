//! The parameter rows that the shaders read: each surface's form and material.
//!
//! They go in a texel buffer, which need hold no more than 65,536. So they are laid out in pages of
//! what this GPU's holds, each with a buffer of its own, and no surface spans two.

use super::material;
use super::pipeline::{PipelineKey, feature};
use crate::scene::chunk::InstanceChunk;
use crate::scene::{Item, Style};
use glam::{Vec3, Vec4};

/// Each page's own rows start with this, for surfaces that need no material.
const BLANK: [Vec4; 4] = [Vec4::ZERO; 4];

/// Where the rows of one surface are.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub page: u32,
    /// Of its form and of its material, within the page.
    pub rows: [u32; 2],
}

/// Neighbouring surfaces share the rows of a form or a material that they share.
pub(crate) struct ParameterRows {
    /// How many rows of a draw list's chunks come before ours on the first page, without a copy.
    borrowed: usize,
    rows: Vec<Vec4>,
    /// Where each page ends, but for the last.
    page_ends: Vec<usize>,
    page_size: usize,
    time: f64,
    last_form: (usize, u32),
    last_material: ((usize, Vec3, bool), u32),
}

impl ParameterRows {
    pub fn new(page_size: usize) -> Self {
        Self {
            borrowed: 0,
            rows: BLANK.into(),
            page_ends: Vec::new(),
            page_size,
            time: 0.0,
            last_form: Default::default(),
            last_material: Default::default(),
        }
    }

    /// Empties them. The first page starts with the chunks' rows, if those leave room for materials.
    pub fn restart(&mut self, time: f64, chunks: &[InstanceChunk]) {
        let in_chunks = chunks.iter().map(|chunk| chunk.arrays.rows.len()).sum();
        self.borrowed = if in_chunks <= self.page_size / 4 * 3 { in_chunks } else { 0 };
        self.rows.clear();
        self.page_ends.clear();
        self.time = time;
        self.begin_page();
    }

    /// Whether the chunks' rows are in the page that is being filled.
    pub fn has_chunks(&self) -> bool {
        self.borrowed > 0 && self.page_ends.is_empty()
    }

    /// The parts of each page, in order. `chunks` are those that it was restarted with.
    pub fn pages<'a>(
        &'a self,
        chunks: &'a [InstanceChunk],
    ) -> impl Iterator<Item = impl Iterator<Item = &'a [Vec4]> + Clone> {
        let starts = [0].into_iter().chain(self.page_ends.iter().copied());
        let ends = self.page_ends.iter().copied().chain([self.rows.len()]);
        starts.zip(ends).map(move |(start, end)| {
            let borrowed = if start == 0 && self.borrowed > 0 { chunks } else { &[] };
            borrowed.iter().map(|chunk| &chunk.arrays.rows[..]).chain([&self.rows[start..end]])
        })
    }

    /// Adds a form's rows and an item's material. None if they are more than a page.
    pub fn add(&mut self, form: &[Vec4], item: &Item, pipeline: PipelineKey) -> Option<Address> {
        if BLANK.len() + form.len() > self.page_size {
            return None;
        }
        self.add_to_page(form, item, pipeline).or_else(|| {
            self.page_ends.push(self.rows.len());
            self.begin_page();
            self.add_to_page(form, item, pipeline)
        })
    }

    fn begin_page(&mut self) {
        self.rows.extend(BLANK);
        (self.last_form, self.last_material) = Default::default();
    }

    /// The address of the page's own first row, and of the next to be added.
    fn addresses(&self) -> (usize, usize) {
        match self.page_ends.last() {
            Some(start) => (0, self.rows.len() - start),
            None => (self.borrowed, self.borrowed + self.rows.len()),
        }
    }

    fn add_to_page(
        &mut self,
        form: &[Vec4],
        item: &Item,
        pipeline: PipelineKey,
    ) -> Option<Address> {
        let before = self.rows.len();
        if self.last_form.0 != form.as_ptr().addr() {
            self.last_form = (form.as_ptr().addr(), self.addresses().1 as u32);
            self.rows.extend_from_slice(form);
        }
        let rows = [self.last_form.1, self.material(item, pipeline)];
        if self.addresses().1 > self.page_size {
            self.rows.truncate(before);
            (self.last_form, self.last_material) = Default::default();
            return None;
        }
        Some(Address { page: self.page_ends.len() as u32, rows })
    }

    fn material(&mut self, item: &Item, pipeline: PipelineKey) -> u32 {
        let (blank, next) = self.addresses();
        if !pipeline.has(feature::MATERIAL | feature::BLEND) {
            return blank as u32;
        }
        let key =
            (std::ptr::from_ref(&*item.appearance).addr(), item.glow, item.style == Style::Uv);
        if self.last_material.0 != key {
            self.last_material = (key, next as u32);
            material::pack(item, self.time, next, &mut self.rows);
        }
        self.last_material.1
    }
}
