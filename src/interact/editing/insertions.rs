//! The marks on a curve that become new points when they are pressed.

use crate::document::{Document, Gap, Id};
use crate::geometry::Handle;
use crate::parameter::{Param, Value};
use crate::scene::{Item, Knobs, Scene};
use glam::Vec3;

/// A curve with more points gets no marks: they would only hide it.
const MOST_POINTS: usize = 200;
/// In the radii of a handle. A mark that is nearer to one in the view would be hard to tell from it.
const CLEARANCE: f32 = 3.0;

#[derive(Clone, Debug)]
pub(in crate::interact) struct Insertion {
    pub id: Id,
    /// The first point of its curve.
    pub curve: Param,
    pub gap: Gap,
    /// The handle that it will be, in world space.
    pub handle: Handle,
    pub position: Vec3,
    /// The end of the curve, if it lies beyond that.
    pub tether: Option<Vec3>,
}

impl Insertion {
    pub fn all(id: Id, eye: Vec3, document: &Document, scene: &Scene) -> Vec<Self> {
        let Some(place) = scene.world_from(id).filter(|_| scene.shows(id)) else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for curve in document.curves(id).iter().filter(|curve| curve.len() <= MOST_POINTS) {
            let handle =
                |at| Handle::on(curve.param(0), curve.track, Value::Vector(at)).transformed(&place);
            for gap in curve.gaps() {
                let (own, curve) = (handle(gap.at), curve.param(0));
                let (position, seen) = (own.position, own.position - eye);
                let is_clear = |neighbour: Vec3| {
                    let apart = (handle(neighbour).position - position).reject_from(seen);
                    apart.length() > CLEARANCE * Knobs::radius(seen.length())
                };
                if gap.neighbours.into_iter().all(is_clear) {
                    let tether = gap.is_beyond_end.then(|| handle(gap.neighbours[0]).position);
                    all.push(Self { id, curve, gap, handle: own, position, tether });
                }
            }
        }
        all
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.id, &self.curve, self.gap.before) == (other.id, &other.curve, other.gap.before)
    }

    /// A blue ball with a plus on it.
    pub fn items(&self, is_hovered: bool, eye: Vec3, knobs: &Knobs) -> [Item; 3] {
        let (towards_eye, distance) = (eye - self.position).normalize_and_length();
        let radius = Knobs::radius(distance) * if is_hovered { 1.45 } else { 1.1 };
        let right = Vec3::Y.cross(towards_eye).normalize_or(Vec3::X);
        let bar = |along: Vec3| {
            let ends = [-0.62, 0.62].map(|it| self.position + radius * (towards_eye + it * along));
            Item { glow: Vec3::ONE, ..knobs.rod(ends, 0.15 * radius, Vec3::ONE) }
        };
        let ball = knobs.ball(self.position, radius, Vec3::new(0.02, 0.2, 0.8));
        [ball, bar(right), bar(towards_eye.cross(right))]
    }
}
