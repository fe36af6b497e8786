//! Chooses the triangles of a surface: its level of detail.

use super::levels::Level;
use super::mesh::size;
use crate::geometry::{Grid, Strip};
use crate::scene::Item;
use crate::scene::chunk::LodInputs;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Triangles {
    Grid(Grid),
    Strip(Strip),
    /// Its own mesh, or one of that mesh's levels.
    Mesh {
        level: Option<u8>,
        vertices: u32,
    },
}

/// Whether a tube may be a strip, and if so whether the inside of it shows.
pub(super) type Strips = Option<bool>;

impl Triangles {
    pub const NONE: Self = Self::Mesh { level: None, vertices: 0 };

    /// The fewest that stay within about `tolerance` metres of a surface.
    #[inline(always)]
    pub fn choose(
        (item, lod_inputs): (&Item, &LodInputs),
        levels: &[Level],
        strips: Strips,
        tolerance: f32,
    ) -> Self {
        let tolerance = tolerance / lod_inputs.stretch;
        match (&item.mesh, &lod_inputs.detail) {
            (None, Some(detail)) => match strips.and_then(|it| detail.strip(tolerance, it)) {
                Some(strip) => Self::Strip(strip),
                None => Self::Grid(detail.grid(tolerance)),
            },
            (Some(mesh), _) => {
                let will_do = |it: &Level| item.form.deviation(it.error, it.step) <= tolerance;
                match levels.iter().rposition(will_do) {
                    Some(level) if !item.appearance.has_vertex_pattern() => Self::of(levels, level),
                    _ => Self::Mesh { level: None, vertices: size(mesh) },
                }
            }
            (None, None) => Self::NONE,
        }
    }

    fn of(levels: &[Level], level: usize) -> Self {
        Self::Mesh { level: Some(level as u8), vertices: size(&levels[level].mesh) }
    }

    #[inline(always)]
    pub fn vertices(self) -> u32 {
        match self {
            Self::Grid(grid) => grid.vertex_count(),
            Self::Strip(strip) => strip.vertex_count(),
            Self::Mesh { vertices, .. } => vertices,
        }
    }

    /// The finest that have at most so many vertices, or else the coarsest.
    pub fn within(self, most: u32, levels: &[Level]) -> Self {
        match self {
            Self::Grid(grid) if most == 0 => Self::Grid(grid.coarsest()),
            Self::Grid(grid) => Self::Grid(grid.within(most)),
            Self::Strip(strip) => Self::Strip(strip.within(most)),
            Self::Mesh { vertices, .. } if vertices <= most => self,
            Self::Mesh { .. } => {
                // Clustering can leave nothing of a thin part.
                let shown = |level: &usize| !levels[*level].mesh.triangles.is_empty();
                let all = (0..levels.len()).filter(shown).map(|level| Self::of(levels, level));
                let coarser = all.filter(|it| it.vertices() < self.vertices());
                coarser.fold(self, |best, next| if best.vertices() <= most { best } else { next })
            }
        }
    }
}
