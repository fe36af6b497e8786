//! The teaching views: wireframes, normals, moving frames, control polygons and ghosts.

use super::surfaces::{Piece, Surface};
use super::{DrawList, Item, Line, MeshMaterial, Shared, Style};
use crate::document::{Shape, View};
use crate::geometry::{Deformer, Form, Grid, ModelMesh, Path, Vertex};
use glam::{Affine3A, Vec3, Vec4};
use std::sync::Arc;

const RED: Vec4 = Vec4::new(0.95, 0.06, 0.05, 1.0);
const GREEN: Vec4 = Vec4::new(0.05, 0.75, 0.1, 1.0);
const BLUE: Vec4 = Vec4::new(0.05, 0.2, 1.0, 1.0);
const AMBER: Vec4 = Vec4::new(1.0, 0.55, 0.02, 1.0);

/// More would hide the surface that they explain.
const MOST_NORMALS: usize = 400;
const FRAMES: usize = 17;
/// Normals and frames are worked out on the CPU. A draw list gets so many, on undeformed shapes.
const MOST_WORK: u64 = 250_000;

/// Thins all the normals and frames of a draw list alike, when they are too much work.
pub(super) struct LineBudget {
    share: f64,
    /// Work that is owed but too little for a line, which goes to the next object.
    carried: f64,
}

impl LineBudget {
    pub fn new(wanted_work: u64) -> Self {
        Self { share: MOST_WORK as f64 / wanted_work as f64, carried: 0.0 }
    }

    pub fn is_short(&self) -> bool {
        self.share < 1.0
    }

    /// How many of these points of a form can be worked out.
    fn take(&mut self, wanted: usize, form: &Form) -> usize {
        if !self.is_short() {
            return wanted;
        }
        let cost = f64::from(form.cost());
        self.carried += self.share * wanted as f64 * cost;
        let given = ((self.carried / cost) as usize).min(wanted);
        self.carried -= given as f64 * cost;
        given
    }
}

/// One object, as it is this frame.
pub(super) struct Subject<'a> {
    pub shape: &'a Shape,
    pub stack: &'a [Deformer],
    pub material: &'a MeshMaterial,
    pub shared: Option<&'a Shared>,
    pub surface: &'a Surface,
    pub placed: Affine3A,
    /// Those that the person, the scene and the object ask for.
    pub views: [&'a [View]; 3],
}

impl Subject<'_> {
    pub fn shows(&self, view: View) -> bool {
        self.views.iter().any(|views| views.contains(&view))
    }

    /// Of all its normals and frames.
    pub fn work(&self) -> u64 {
        let each = self.surface.pieces.iter().enumerate().map(|(index, piece)| {
            let normals = self.normals(piece).1;
            let frames = if index == 0 { self.frames(&piece.form) } else { 0 };
            (normals + frames) as u64 * u64::from(piece.form.cost())
        });
        each.sum()
    }

    /// The vertices that a piece's normals are chosen among, and how many it shows.
    fn normals<'m>(&self, Piece { form, tree, .. }: &'m Piece) -> (Vertices<'m>, usize) {
        if !self.shows(View::Normals) {
            return (Vertices::None, 0);
        }
        let vertices = match (tree, form.grid(0.004 * form.rest_bounds().size().length())) {
            (Some(tree), _) => Vertices::Mesh(form, tree.model()),
            (None, coarse) => coarse.map_or(Vertices::None, Vertices::Grid),
        };
        (vertices, vertices.count().min(MOST_NORMALS / self.surface.pieces.len() + 1))
    }

    fn frames(&self, form: &Form) -> usize {
        if self.shows(View::Frames) && form.frames(1).next().is_some() { FRAMES } else { 0 }
    }

    /// Adds the views that it shows. Its own items are those of the list from `first` on.
    pub fn annotate(&self, first: usize, budget: &mut LineBudget, list: &mut DrawList) {
        let shows = |view| self.shows(view);
        let size = self.surface.rest_bounds().transformed(&self.placed).size().length();
        for (index, piece) in (first..).zip(&self.surface.pieces) {
            let item = Item { casts_shadow: false, ..list.items[index].clone() };
            let (vertices, wanted) = self.normals(piece);
            normals(&item, vertices.spread(budget.take(wanted, &item.form)), 0.04 * size, list);
            if index == first {
                frames(&item, budget.take(self.frames(&item.form), &item.form), 0.12 * size, list);
            }
            if let Some(form) = shows(View::Rest).then(|| self.rest()).flatten() {
                let tint = Vec4::new(0.75, 0.85, 1.0, 0.3);
                list.items.push(Item { form, style: Style::Ghost, tint, ..item.clone() });
            }
            if shows(View::Wireframe) {
                let tint = Vec4::new(0.01, 0.01, 0.015, 0.8);
                list.items.push(Item { style: Style::Wireframe, tint, ..item });
            }
        }
        if shows(View::Polygon) {
            polygon(self.shape.path(), self.placed, list);
            for deformer in self.stack {
                polygon(deformer.path(), self.placed * deformer.space.matrix(), list);
            }
        }
    }

    fn rest(&self) -> Option<Arc<Form>> {
        let undeformed = || self.surface.undeformed(self.shape).map(Arc::new);
        (!self.stack.is_empty()).then(|| self.surface.rest.get_or_init(undeformed).clone())?
    }
}

#[derive(Clone, Copy)]
enum Vertices<'a> {
    None,
    Mesh(&'a Form, &'a ModelMesh),
    Grid(Grid),
}

impl Vertices<'_> {
    fn count(self) -> usize {
        match self {
            Self::None => 0,
            Self::Mesh(_, mesh) => mesh.vertices.len(),
            Self::Grid(grid) => grid.vertex_count() as usize,
        }
    }

    /// At most so many, evenly spaced in their order.
    fn spread(self, most: usize) -> impl Iterator<Item = Vertex> {
        let step = self.count().div_ceil(most.max(1)).max(1);
        (0..self.count()).step_by(step).take(most).filter_map(move |index| match self {
            Self::None => None,
            Self::Mesh(form, mesh) => Some(form.posed_vertex(mesh, index)),
            Self::Grid(grid) => grid.nth_vertex(index as u32),
        })
    }
}

fn segment(item: &Item, from: Vec3, direction: Vec3, length: f32, color: Vec4) -> Line {
    let from = item.world_from_object.transform_point3(from);
    Line { ends: [from, from + length * direction.normalize_or_zero()], color, revealed: false }
}

fn normals(item: &Item, at: impl Iterator<Item = Vertex>, length: f32, list: &mut DrawList) {
    let linear = item.world_from_object.matrix3;
    let for_normals = linear.inverse().transpose();
    for rest in at {
        let vertex = item.form.apply(&rest);
        let tangent = linear * vertex.tangent().truncate();
        list.lines.push(segment(item, vertex.position, for_normals * vertex.normal, length, BLUE));
        list.lines.push(segment(item, vertex.position, tangent, 0.6 * length, RED));
    }
}

fn frames(item: &Item, count: usize, length: f32, list: &mut DrawList) {
    for (position, normal, tangent, binormal) in item.form.frames(count) {
        for (axis, scale, color) in
            [(normal, 1.0, RED), (tangent, 0.4, GREEN), (binormal, 1.0, BLUE)]
        {
            let axis = item.world_from_object.transform_vector3(axis);
            let line = segment(item, position, axis, scale * length, color);
            list.lines.push(Line { revealed: true, ..line });
        }
    }
}

fn polygon(path: Option<&Path>, world_from_path: Affine3A, list: &mut DrawList) {
    let Some(path) = path else { return };
    let points = path.points().iter().map(|point| world_from_path.transform_point3(point.at));
    let next = points.clone().skip(1).chain(points.clone().take(usize::from(path.closed)));
    let side = |(from, to)| Line { ends: [from, to], color: AMBER, revealed: true };
    list.lines.extend(points.zip(next).map(side));
}
