//! Drawing ribbons and tubes in the air, and finding them again to erase them.

mod fit;

use super::history::History;
use super::{cursor::Cursor, editor};
use crate::document::{Color, Document, Edit, Id, Object};
use crate::geometry::{Join, Path, PathKind, Ribbon, Tube};
use crate::scene::Scene;
use crate::session::Link;
use glam::Vec3;
use std::sync::Arc;

const POINT_SPACING: f32 = 0.008;
/// About 16 m of stroke at the finest spacing.
const MOST_POINTS: usize = 2000;
/// Seconds between edits, which keeps a drawing hand at the rate of poses.
const BATCH_PERIOD: f64 = 1.0 / 30.0;
const RIBBON_WIDTH: f32 = 0.03;
const TUBE_RADIUS: f32 = 0.008;
const ERASER_RADIUS: f32 = 0.03;
/// For each segment of a curved stroke.
const ERASER_CHORDS: usize = 6;

/// What a stroke is drawn with.
#[derive(Clone, Debug)]
pub(super) struct Brush {
    pub flat: bool,
    pub ink: Color,
    pub author: String,
    /// How far in front of a desk's eye it draws.
    pub depth: f32,
}

impl Brush {
    pub fn tip(&self, cursor: &Cursor) -> Vec3 {
        let from_eye =
            || cursor.ray.at(self.depth / cursor.ray.direction.dot(cursor.aim.forward()));
        cursor.grip.map_or_else(from_eye, |grip| grip.position)
    }
}

#[derive(Debug)]
pub(super) struct Stroke {
    brush: Brush,
    /// None until it has two points, and so a direction.
    id: Option<Id>,
    points: Vec<Vec3>,
    /// How many of them the room has.
    sent: usize,
    sent_at: f64,
    facing: Vec3,
}

impl Stroke {
    pub fn begin(brush: Brush, cursor: &Cursor) -> Self {
        let (points, facing) = (vec![brush.tip(cursor)], cursor.aim.forward());
        Self { brush, id: None, points, sent: 0, sent_at: f64::MIN, facing }
    }

    pub fn tip(&self) -> Vec3 {
        self.points[self.points.len() - 1]
    }

    pub fn follow(&mut self, cursor: &Cursor, link: &mut Link) {
        // A tenth of a millimetre is finer than a hand, and keeps saved strokes short.
        let tip = (self.brush.tip(cursor) * 1e4).round() / 1e4;
        if tip.distance(self.tip()) >= POINT_SPACING && self.points.len() < MOST_POINTS {
            self.points.push(tip);
        }
        if (link.time() - self.sent_at).abs() >= BATCH_PERIOD {
            self.send(link);
        }
    }

    /// Turns it into a curve of a few points, and gives its object unless it was too short for one.
    pub fn end(mut self, link: &mut Link, history: &mut History) -> Option<Id> {
        self.send(link);
        let id = self.id?;
        let mut object = Object::clone(link.finished().get(id)?);
        *object.shape.path_mut()? = fit::fit(&self.points);
        link.submit(Edit::Replace { id, object: Arc::new(object) });
        history.record(vec![Edit::Remove { id }]);
        Some(id)
    }

    fn send(&mut self, link: &mut Link) {
        if self.points.len() < 2 || self.sent == self.points.len() {
            return;
        }
        let points = self.points[self.sent..].to_vec();
        (self.sent, self.sent_at) = (self.points.len(), link.time());
        let edit = match self.id {
            Some(id) => Edit::Extend { id, points },
            None => Edit::Add {
                id: *self.id.insert(link.new_id()),
                object: Arc::new(editor::in_this_step(self.object(points), link)),
            },
        };
        link.submit(edit);
    }

    fn object(&self, points: Vec<Vec3>) -> Object {
        let side = (points[1] - points[0]).cross(self.facing).normalize_or(Vec3::X);
        let path = Path::polyline(points);
        let mut object = match self.brush.flat {
            true => {
                Object::from(Ribbon::along(path).width(RIBBON_WIDTH).side(side).join(Join::Round))
            }
            false => Object::from(Tube::along(path).radius(TUBE_RADIUS).join(Join::Round)),
        };
        object.material.color = Some(self.brush.ink);
        object.drawn_by(self.brush.author.clone())
    }
}

/// The nearest stroke that the ray grazes, or that the hand touches, and where.
pub(super) fn under_eraser(
    cursor: &Cursor,
    document: &Document,
    scene: &Scene,
) -> Option<(Id, Vec3)> {
    let ray = cursor.ray;
    let strokes =
        document.objects().filter(|(id, object)| object.drawn_by.is_some() && scene.shows(*id));
    let grazed = strokes.filter_map(|(id, object)| {
        let (path, place) = (object.shape.path()?, scene.world_from(id)?);
        let chords = if path.kind == PathKind::Polyline { 1 } else { ERASER_CHORDS };
        let chords = chords * (path.points().len() - usize::from(!path.closed));
        let at = |step: usize| path.point_at(step as f64 / chords as f64, |point, _| point.at);
        let segments =
            (0..chords).map(|step| [step, step + 1].map(|it| place.transform_point3(at(it))));
        let mut nearest = segments.map(|[from, to]| {
            let across = |point: Vec3| (point - ray.origin).reject_from_normalized(ray.direction);
            let (start, step) = (across(from), across(to) - across(from));
            from.lerp(to, (-start.dot(step) / step.length_squared().max(1e-12)).clamp(0.0, 1.0))
        });
        let hit = nearest.find(|point| {
            let on_ray = ray.at((*point - ray.origin).dot(ray.direction).max(0.0));
            let touches = cursor
                .grip
                .is_some_and(|grip| grip.position.distance(*point) < 2.0 * ERASER_RADIUS);
            touches || on_ray.distance(*point) < ERASER_RADIUS
        })?;
        Some((id, hit))
    });
    grazed.min_by(|a, b| a.1.distance(ray.origin).total_cmp(&b.1.distance(ray.origin)))
}
