//! Lists the surfaces that matter to a frame, with the triangles and the work that each asks for.

use super::material::VertexCost;
use super::simplify;
use super::visibility::{Viewer, Visibility};
use crate::geometry::Grid;
use crate::scene::chunk::ChunkRef;

/// Which triangles a surface is drawn with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Triangles {
    Grid(Grid),
    /// Its own mesh, which counts for so many vertices.
    Mesh(u32),
    /// Its mesh, simplified to at most so many, which is a power of two.
    Simplified(u32),
}

impl Triangles {
    #[inline]
    pub fn vertices(self) -> u32 {
        match self {
            Self::Grid(grid) => grid.vertex_count(),
            Self::Mesh(vertices) | Self::Simplified(vertices) => vertices,
        }
    }

    /// The finest that have at most so many vertices, or else the coarsest.
    pub fn within(self, vertices: u32) -> Self {
        let most = vertices.max(simplify::FEWEST);
        match self {
            Self::Grid(grid) => Self::Grid(grid.within(vertices)),
            _ if self.vertices() <= most => self,
            _ => Self::Simplified(1 << most.ilog2()),
        }
    }

    pub fn coarsest(self) -> Self {
        if let Self::Grid(grid) = self { Self::Grid(grid.coarsest()) } else { self.within(0) }
    }
}

/// A surface that is in view or casts a shadow.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Among the drawables of its chunk.
    pub index: u32,
    pub visibility: Visibility,
    pub triangles: Triangles,
}

/// Of one chunk. It keeps its memory from frame to frame.
#[derive(Default)]
// Threads fill neighbours at once, which must not share a cache line.
#[repr(align(128))]
pub(super) struct CullResult {
    pub entries: Vec<Entry>,
    /// As [`Options::budget`](super::Options::budget) counts it.
    pub work: u64,
    /// For each of the chunk's items, once it is needed.
    costs: Vec<Option<VertexCost>>,
}

impl CullResult {
    pub fn fill(&mut self, ChunkRef { items, arrays }: ChunkRef, viewer: &Viewer) {
        self.entries.clear();
        let mut work = 0;
        self.costs.clear();
        self.costs.resize(items.len(), None);
        for (index, drawable) in (0..).zip(&arrays.drawables) {
            let (number, item) = (drawable.item as usize, &items[drawable.item as usize]);
            let Some(visibility) = viewer.visibility(item, drawable.bounds) else { continue };
            let tolerance = viewer.tolerance_at(visibility.distance) / drawable.stretch;
            let (triangles, vertices) = match (&item.mesh, &drawable.detail) {
                (None, Some(detail)) => {
                    let grid = detail.grid(tolerance);
                    (Triangles::Grid(grid), grid.vertex_count())
                }
                (Some(mesh), _) => (Triangles::Mesh(simplify::size(mesh)), simplify::size(mesh)),
                (None, None) => continue,
            };
            let cost = self.costs[number]
                .get_or_insert_with(|| VertexCost::of(item, arrays.traits[number]))
                .with_form(drawable.cost);
            let each = u64::from(cost.cost) * u64::from(cost.passes(visibility));
            work += each * u64::from(vertices);
            self.entries.push(Entry { index, visibility, triangles });
        }
        self.work = work;
    }
}
