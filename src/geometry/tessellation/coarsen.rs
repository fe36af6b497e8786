//! What a grid costs, and coarser grids for a budget that cannot afford it.

use super::grid::{Grid, Layout};
use super::requirement::level_below;

impl Grid {
    /// How many vertices its template has.
    #[inline]
    pub(crate) fn vertex_count(self) -> u32 {
        let [a, b, c] = self.counts.map(|count| count + 1);
        match self.layout {
            Layout::Sheet => a * b,
            Layout::Capped => a * (b + 2 * c),
            Layout::Plane => a * c,
            Layout::Box => 2 * (a * b + b * c + c * a),
            Layout::Swept => a * b + 2 * self.counts[2] * (self.cap_steps() + 1).pow(2),
        }
    }

    /// The vertices of its template, and at most how many triangles join them.
    #[cfg(feature = "scene")]
    pub(crate) fn template_size(self) -> [u64; 2] {
        self.patches().fold([0, 0], |[vertices, triangles], patch| {
            let [columns, rows] = self.size(patch).map(u64::from);
            [vertices + (columns + 1) * (rows + 1), triangles + 2 * columns * rows]
        })
    }

    /// One of its template's vertices, without making the rest.
    #[cfg(any(feature = "scene", test))]
    pub(crate) fn nth_vertex(self, mut index: u32) -> Option<crate::geometry::Vertex> {
        self.patches().find_map(|patch| {
            let [columns, rows] = self.size(patch).map(|quads| quads + 1);
            if index < columns * rows {
                return Some(self.vertex(patch, index % columns, index / columns));
            }
            index -= columns * rows;
            None
        })
    }

    /// The coarsest grid that still encloses something.
    pub(crate) fn coarsest(self) -> Self {
        let least = match (self.layout, self.counts[2]) {
            (Layout::Box | Layout::Plane, _) => [1; 3],
            // The wall must meet every corner of the caps, even if each is a crease.
            (Layout::Swept, triangles @ 1..) => [2 * (triangles + 2), 3, triangles],
            _ => [3, 3, 1],
        };
        Self { counts: [0, 1, 2].map(|side| self.counts[side].min(least[side])), ..self }
    }

    /// The grid of about the same proportions that has at most so many vertices, or the coarsest.
    pub(crate) fn within(mut self, vertices: u32) -> Self {
        let coarsest = self.coarsest();
        while self.vertex_count() > vertices && self != coarsest {
            self.counts =
                [0, 1, 2].map(|side| level_below(self.counts[side]).max(coarsest.counts[side]));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_counts_lists_and_sheds_its_vertices() {
        for layout in [Layout::Sheet, Layout::Capped, Layout::Box, Layout::Plane, Layout::Swept] {
            let counts = [37, 130, 5];
            let grid = Grid { layout, counts, straddles: false, has_poles: false, join_faces: 0 };
            let listed: Vec<_> = (0..).map_while(|index| grid.nth_vertex(index)).collect();
            assert_eq!(listed, grid.template().vertices);
            assert_eq!(grid.vertex_count() as usize, listed.len());
            assert_eq!((grid.within(grid.vertex_count()), grid.within(0)), (grid, grid.coarsest()));
            for most in grid.coarsest().vertex_count()..grid.vertex_count() {
                let count = grid.within(most).vertex_count();
                assert!(count <= most && 3 * count > most, "{count} of {most} for {layout:?}");
            }
        }
    }
}
