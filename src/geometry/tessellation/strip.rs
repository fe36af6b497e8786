//! A thin tube as a strip that faces the viewer, with a fifth of the triangles of its rings.
//!
//! `strip.glsl` turns each section towards the eye, so each eye sees the true outline, and the
//! fragment shader works out the normals of the round tube. The strip lies at the mean depth of the
//! half that can be seen, so it meets other surfaces about where the tube would.

use super::GridVertex;
use super::requirement::level_below;
use crate::geometry::Mesh;
use glam::Vec2;
use std::f32::consts::{FRAC_PI_3, FRAC_PI_4};

/// The greatest radius, in tolerances, of a strip and of one with square ends. Its outline is off
/// only at its ends and where it points at the eye, by about an eighth and two fifths of its radius.
const THICKEST: f32 = 8.0;
const THICKEST_SQUARE: f32 = 2.5;

/// Sections of unit radius, as the height towards the viewer and the place across. Each lies over
/// the area of a half circle.
const FLAT: &[Vec2] = &[Vec2::new(FRAC_PI_4, -1.0), Vec2::new(FRAC_PI_4, 1.0)];
const ROUNDED: &[Vec2] =
    &[Vec2::NEG_Y, Vec2::new(FRAC_PI_3, -0.5), Vec2::new(FRAC_PI_3, 0.5), Vec2::Y];

/// What is seen in the ends of a tube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ends {
    Nothing,
    Caps,
    /// The far wall, which is lit much as the near one is.
    Inside,
}

/// How a tube is drawn as a strip. Those that are equal share one template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strip {
    faces: u32,
    is_rounded: bool,
    ends: Ends,
}

impl Strip {
    /// None if a tube that is so many tolerances in radius is too thick.
    #[inline(always)]
    pub(super) fn new(radius: f32, faces: impl FnOnce() -> u32, ends: Ends) -> Option<Self> {
        (radius <= THICKEST).then(|| Self {
            faces: faces(),
            is_rounded: radius > THICKEST_SQUARE,
            ends,
        })
    }

    fn end_section(self) -> &'static [Vec2] {
        if self.is_rounded { ROUNDED } else { FLAT }
    }

    /// How many vertices its template has.
    #[inline]
    pub(crate) fn vertex_count(self) -> u32 {
        let (wall, disc) = if self.is_rounded { (4, 6) } else { (2, 4) };
        2 * (self.faces - 1 + wall + if self.ends == Ends::Nothing { 0 } else { disc })
    }

    /// The same with at most so many vertices, or else with three faces.
    pub(crate) fn within(mut self, vertices: u32) -> Self {
        while self.vertex_count() > vertices && self.faces > 3 {
            self.faces = level_below(self.faces);
        }
        self
    }

    /// Its vertices mean something only to `strip.glsl`.
    pub(crate) fn template(self) -> Mesh {
        let (mut mesh, rings) = (Mesh::default(), self.faces);
        let add = |mesh: &mut Mesh, ring: u32, section: &[Vec2], cap: f32| {
            let (first, v) = (mesh.vertices.len() as u32, ring as f32 / rings as f32);
            let vertex = |&around| GridVertex {
                around,
                u: 0.0,
                v,
                ring,
                rings,
                join_faces: 0,
                cap,
                rim: 1.0,
            };
            mesh.vertices.extend(section.iter().map(vertex).map(GridVertex::write));
            Vec::from_iter(first..mesh.vertices.len() as u32)
        };
        let section = |ring| if ring % rings == 0 { self.end_section() } else { FLAT };
        let wall: Vec<_> =
            (0..=rings).map(|ring| add(&mut mesh, ring, section(ring), 0.0)).collect();
        wall.array_windows().for_each(|[low, high]| join(low, high, &mut mesh.triangles));

        let front = self.end_section().iter().copied();
        let back = front.clone().rev().filter(|it| it.x > 0.0).map(|it| it.with_x(-it.x));
        let disc: Vec<_> = front.chain(back).collect();
        for (ring, side) in [(0, -1.0), (rings, 1.0)] {
            let cap = match self.ends {
                Ends::Nothing => continue,
                Ends::Caps => side,
                Ends::Inside => 0.0,
            };
            let mut corners = add(&mut mesh, ring, &disc, cap);
            if ring == 0 {
                corners.reverse();
            }
            mesh.triangles.extend(corners[1..].array_windows().map(|&[b, c]| [corners[0], b, c]));
        }
        mesh
    }
}

/// Fills the space between two sections, which may differ in their number of vertices.
fn join(low: &[u32], high: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let (mut i, mut j) = (0, 0);
    while i + 1 < low.len() || j + 1 < high.len() {
        // The next edge is the one whose middle comes first.
        if (2 * i + 1) * (high.len() - 1) <= (2 * j + 1) * (low.len() - 1) {
            triangles.push([low[i], low[i + 1], high[j]]);
            i += 1;
        } else {
            triangles.push([low[i], high[j + 1], high[j]]);
            j += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn every_template_counts_its_vertices_and_shows_a_tubes_area_from_the_side_and_the_end() {
        for (faces, is_rounded) in [1, 2, 7].into_iter().flat_map(|it| [(it, false), (it, true)]) {
            for ends in [Ends::Nothing, Ends::Caps, Ends::Inside] {
                let strip = Strip { faces, is_rounded, ends };
                let mut mesh = strip.template();
                assert_eq!(mesh.vertices.len(), strip.vertex_count() as usize);
                for vertex in &mut mesh.vertices {
                    let GridVertex { around, v, .. } = GridVertex::read(vertex);
                    vertex.position = Vec3::new(around.y, 100.0 * v, around.x);
                }
                let areas = || mesh.corners().map(|[a, b, c]| (b - a).cross(c - a) / 2.0);
                assert!((areas().map(|area| area.z.max(0.0)).sum::<f32>() - 200.0).abs() < 1e-3);
                let discs = || areas().filter(|area| area.z == 0.0).map(|area| area.y);
                let [bottom, top] =
                    [-1.0, 1.0].map(|side| discs().map(|it| (it * side).max(0.0)).sum::<f32>());
                let disc = if ends == Ends::Nothing { 0.0 } else { std::f32::consts::PI };
                assert!((bottom - disc).abs() < 1e-5 && (top - disc).abs() < 1e-5, "{strip:?}");
            }
        }
    }
}
