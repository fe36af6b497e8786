//! The teaching views: wireframes, normals, moving frames, control polygons and ghosts.

use super::surfaces::Surface;
use super::{DrawList, Item, Line, Style};
use crate::document::{Shape, View};
use crate::geometry::{Deformer, Form, Path};
use glam::{Affine3A, Vec3, Vec4};
use std::sync::Arc;

const RED: Vec4 = Vec4::new(0.95, 0.06, 0.05, 1.0);
const GREEN: Vec4 = Vec4::new(0.05, 0.75, 0.1, 1.0);
const BLUE: Vec4 = Vec4::new(0.05, 0.2, 1.0, 1.0);
const AMBER: Vec4 = Vec4::new(1.0, 0.55, 0.02, 1.0);

/// More would hide the surface that they explain.
const MOST_NORMALS: usize = 400;
const FRAMES: usize = 17;

/// One object, as it is this frame.
pub(super) struct Subject<'a> {
    pub shape: &'a Shape,
    pub stack: &'a [Deformer],
    pub surface: &'a Surface,
    pub placed: Affine3A,
}

impl Subject<'_> {
    /// Adds the views that it `shows`. Its own items are those of the list from `first` on.
    pub fn annotate(&self, shows: impl Fn(View) -> bool, first: usize, list: &mut DrawList) {
        let size = self.surface.rest_bounds().transformed(&self.placed).size().length();
        for index in first..list.items.len() {
            let item = Item { casts_shadow: false, ..list.items[index].clone() };
            if shows(View::Normals) {
                normals(&item, MOST_NORMALS / self.surface.pieces.len() + 1, 0.04 * size, list);
            }
            if shows(View::Frames) && index == first {
                frames(&item, 0.12 * size, list);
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
        let source = self.surface.source(self.shape).filter(|_| !self.stack.is_empty())?;
        Some(self.surface.rest.get_or_init(|| Arc::new(Form::new(source, &[], 0.0))).clone())
    }
}

fn whisker(item: &Item, from: Vec3, direction: Vec3, length: f32, color: Vec4) -> Line {
    let from = item.world_from_object.transform_point3(from);
    Line { ends: [from, from + length * direction.normalize_or_zero()], color, revealed: false }
}

fn normals(item: &Item, most: usize, length: f32, list: &mut DrawList) {
    let coarse = item.form.grid(0.004 * item.form.rest_bounds().size().length());
    let template = coarse.map(|grid| grid.template());
    let Some(mesh) = item.mesh.as_deref().or(template.as_ref()) else { return };
    let linear = item.world_from_object.matrix3;
    let for_normals = linear.inverse().transpose();
    for rest in mesh.vertices.iter().step_by(mesh.vertices.len().div_ceil(most).max(1)) {
        let vertex = item.form.apply(rest);
        let tangent = linear * vertex.tangent().truncate();
        list.lines.push(whisker(item, vertex.position, for_normals * vertex.normal, length, BLUE));
        list.lines.push(whisker(item, vertex.position, tangent, 0.6 * length, RED));
    }
}

fn frames(item: &Item, length: f32, list: &mut DrawList) {
    for (position, normal, tangent, binormal) in item.form.frames(FRAMES) {
        for (axis, scale, color) in
            [(normal, 1.0, RED), (tangent, 0.4, GREEN), (binormal, 1.0, BLUE)]
        {
            let axis = item.world_from_object.transform_vector3(axis);
            let line = whisker(item, position, axis, scale * length, color);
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
