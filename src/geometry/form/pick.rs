//! Finds the part of a deformed shape that a ray meets, or that is nearest to a point.
//!
//! It is a branch-and-bound search. A box around part of the undeformed shape is sent through the
//! stack, and only the vertices of boxes that land near enough are deformed.

use super::Form;
use super::query::{Query, Ray};
use super::tree::{Node, PickTree};
use crate::geometry::deform::stack;
use crate::geometry::shape::Swept;
use crate::geometry::tessellation::{Grid, Purpose};
use crate::geometry::{Bounds, ModelMesh, Vertex};
use bytemuck::Zeroable;
use glam::{UVec2, Vec3};

/// How closely a generated shape is followed, as a fraction of its size.
const TOLERANCE: f32 = 2e-3;
/// The most quads along each side of the smallest part of a grid.
const TILE: usize = 8;
/// The most along a tube or ribbon, whose parts have boxes that are cheaper than their vertices.
const SWEPT_TILE: u32 = 2;
/// How many deformed vertices of a mesh are cached for the triangles that share them.
const CACHE_SIZE: usize = 251;
/// The most work in a grid, in undeformed vertices. A hand searches in every frame, and a stack
/// whose boxes are loose has the whole grid deformed.
const MOST_WORK: u32 = 1 << 20;

/// How closely a tube or ribbon with no stack is followed. A long, thin one needs more than its size
/// asks for, or its faces would lie beside it, and only those near the query are ever made.
#[inline]
pub(super) fn swept_tolerance(radius: f32, size: f32) -> f32 {
    (radius / 8.0).min(size * TOLERANCE)
}

impl Form {
    /// How many lengths of `direction` a ray travels before it meets either side of the surface.
    ///
    /// Give the `model` if the source was a mesh. A generated shape is followed to within about
    /// 1/500 of its size: more closely if it is a thin tube or ribbon with no stack, and more
    /// loosely under a very heavy stack. Nothing is allocated.
    pub fn raycast(&self, model: Option<&PickTree>, origin: Vec3, direction: Vec3) -> Option<f32> {
        self.search(model, Ray { origin, direction }, f32::INFINITY).map(|found| found.0)
    }

    /// The point of the surface that is nearest to `point`, if it is nearer than `reach`.
    ///
    /// It follows the shape as [`Self::raycast`] does, and is faster the shorter the reach.
    pub fn nearest(&self, model: Option<&PickTree>, point: Vec3, reach: f32) -> Option<Vec3> {
        self.search(model, point, reach).map(|found| found.1)
    }

    fn pick_grid(&self) -> Option<Grid> {
        let tolerance = match self.swept() {
            Some(swept) if self.steps().is_empty() => swept_tolerance(swept.radius, self.size()),
            _ => self.size() * TOLERANCE,
        };
        Some(self.detail()?.grid_for(tolerance, Purpose::Pick).within(MOST_WORK / self.cost()))
    }

    #[inline]
    pub(super) fn swept(&self) -> Option<Swept<'_>> {
        self.surface.kind.swept(&self.rows[1..])
    }

    fn search(
        &self,
        model: Option<&PickTree>,
        query: impl Query,
        limit: f32,
    ) -> Option<(f32, Vec3)> {
        query.to_box(self.bounds).filter(|distance| *distance < limit)?;
        let mut search = Search { form: self, query, limit, found: None };
        if let Some(grid) = self.pick_grid() {
            for patch in grid.patches() {
                let whole = [UVec2::ZERO, grid.size(patch).into()];
                if search.least_in(grid, patch, whole) < search.limit {
                    search.patch(grid, patch, whole);
                }
            }
        } else if let Some(tree) = model {
            search.node(tree.model(), tree.root(), &mut [(u32::MAX, Vec3::ZERO); CACHE_SIZE]);
        }
        search.found.map(|point| (search.limit, point))
    }
}

struct Search<'a, T> {
    form: &'a Form,
    query: T,
    /// The distance of what has been found, or else how far to look.
    limit: f32,
    found: Option<Vec3>,
}

impl<T: Query> Search<'_, T> {
    /// The least distance of whatever fills this box of the undeformed shape.
    fn least(&self, rest: Bounds) -> f32 {
        self.query.to_box(stack::bounds(self.form.steps(), rest)).unwrap_or(f32::INFINITY)
    }

    fn triangle(&mut self, corners: [Vec3; 3]) {
        if let Some((distance, point)) = self.query.to_triangle(corners)
            && distance < self.limit
        {
            (self.limit, self.found) = (distance, Some(point));
        }
    }

    fn node(&mut self, mesh: &ModelMesh, node: Node<'_>, deformed: &mut [(u32, Vec3); CACHE_SIZE]) {
        let Some(children) = node.children() else {
            for triangle in node.triangles() {
                self.triangle(triangle.map(|index| {
                    let known = &mut deformed[index as usize % CACHE_SIZE];
                    if known.0 != index {
                        let posed = self.form.posed_vertex(mesh, index as usize);
                        *known = (index, self.form.apply(&posed).position);
                    }
                    known.1
                }));
            }
            return;
        };
        let rest = |child: Node| self.form.fitted(child.bounds(self.form.pose()));
        let [a, b] = children.map(|child| (self.least(rest(child)), child));
        for (least, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if least < self.limit {
                self.node(mesh, child, deformed);
            }
        }
    }

    /// The least distance of the quads between two corners of a grid's patch, if that is quick to tell.
    fn least_in(&self, grid: Grid, patch: usize, corners: [UVec2; 2]) -> f32 {
        let ends = || corners.map(|at| grid.vertex(patch, at.x, at.y));
        match self.form.swept() {
            Some(swept) => self.least(swept.between(ends())),
            None if grid.is_flat() => {
                self.least(Bounds::of(ends().map(|end| self.form.rest(&end).position)))
            }
            None => 0.0,
        }
    }

    /// Searches those quads.
    fn patch(&mut self, grid: Grid, patch: usize, [from, to]: [UVec2; 2]) {
        let rest = |at: UVec2| self.form.rest(&grid.vertex(patch, at.x, at.y));
        let size = to - from;
        let is_swept = self.form.swept().is_some();
        let most = UVec2::new(TILE as u32, if is_swept { SWEPT_TILE } else { TILE as u32 });
        if size.cmpgt(most).any() {
            let axis = if is_swept && size.y > most.y { 1 } else { size.max_position() };
            let (mut end, mut start) = (to, from);
            end[axis] = from[axis] + (size[axis] / 2).next_multiple_of(most[axis]);
            start[axis] = end[axis];
            let [a, b] = [[from, end], [start, to]].map(|it| (self.least_in(grid, patch, it), it));
            for (least, half) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
                if least < self.limit {
                    self.patch(grid, patch, half);
                }
            }
            return;
        }
        let mut tile = [Vertex::zeroed(); (TILE + 1) * (TILE + 1)];
        let tile = &mut tile[..(size + 1).element_product() as usize];
        for (index, vertex) in (0..).zip(&mut *tile) {
            *vertex = rest(from + UVec2::new(index % (size.x + 1), index / (size.x + 1)));
        }
        if self.least(Bounds::of(tile.iter().map(|vertex| vertex.position))) < self.limit {
            self.tile(tile, size.x as usize + 1);
        }
    }

    /// Searches undeformed vertices that lie in rows of `width`.
    fn tile(&mut self, tile: &mut [Vertex], width: usize) {
        tile.iter_mut().for_each(|vertex| *vertex = stack::apply(self.form.steps(), vertex));
        for low in (0..tile.len() - width).filter(|low| low % width != width - 1) {
            let [a, b, c, d] = [0, 1, width + 1, width].map(|step| tile[low + step].position);
            self.triangle([a, b, c]);
            self.triangle([a, c, d]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::pattern::Pattern;
    use crate::geometry::{Deformer, Displace, Sphere};

    #[test]
    fn a_heavy_stack_is_searched_on_a_coarser_grid_and_still_found() {
        let mut pattern = Pattern::default();
        (pattern.layer.octaves, pattern.layer.persistence) = (10, 1.0);
        let displace = Deformer::from(Displace::default().amount(0.001).pattern(pattern));
        let ball = Sphere::default().radius(0.5);
        let form = Form::new((&ball).into(), &vec![displace; 32], 0.0);
        let work = |grid: Option<Grid>| grid.unwrap().vertex_count() * form.cost();
        let wanted = form.detail().map(|it| it.grid_for(form.size() * TOLERANCE, Purpose::Pick));
        assert!(work(wanted) > 10 * MOST_WORK);
        assert!(work(form.pick_grid()) <= MOST_WORK);
        let distance = form.raycast(None, Vec3::new(0.01, 0.02, 2.0), Vec3::NEG_Z).unwrap();
        assert!((distance - 1.5).abs() < 0.04, "{distance}");
    }
}
