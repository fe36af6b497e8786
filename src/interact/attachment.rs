//! How a grabbed point follows the hand or pointer that holds it.

use super::cursor::{Cursor, Target};
use crate::avatar::Pose;
use crate::geometry::Track;
use crate::scene::{Knobs, Ray};
use glam::{Quat, Vec3};

/// The factor by which one unit of push moves something away.
const PUSH_FACTOR: f32 = 1.08;

#[derive(Clone, Copy, Debug)]
pub(super) struct Attachment {
    /// Along the aim's forward axis, or none for something held in the fist.
    depth: Option<f32>,
    /// The track that a ray slides the point along.
    track: Option<Track>,
    offset: Vec3,
    /// Where the point was before the offset, when last followed.
    anchor: Vec3,
    by_squeeze: bool,
    /// Where it was taken, and how far the anchor may stray before anything moves.
    slop: Option<(Pose, f32)>,
}

impl Attachment {
    pub fn new(cursor: &Cursor, target: &Target, by_squeeze: bool) -> Self {
        let depth = (target.point - cursor.ray.origin).dot(cursor.aim.forward()).max(0.02);
        let track = target.track();
        let depth = (!target.near).then_some(depth);
        let mut attachment =
            Self { depth, track, offset: Vec3::ZERO, anchor: target.point, by_squeeze, slop: None };
        attachment.reanchor(cursor);
        attachment
    }

    /// The same, but a press that hardly moves is a click, and moves nothing.
    pub fn with_slop(self, cursor: &Cursor) -> Self {
        let radius = Knobs::radius(self.anchor.distance(cursor.ray.origin));
        let still = Pose::new(self.point(), orientation(cursor));
        Self { slop: Some((still, radius * if cursor.precise { 0.4 } else { 1.0 })), ..self }
    }

    /// Whether it has yet to leave its slop.
    pub fn is_still(&self) -> bool {
        self.slop.is_some()
    }

    /// Whether the button that took hold is still down.
    pub fn is_held(&self, cursor: &Cursor) -> bool {
        if self.by_squeeze { cursor.squeeze } else { cursor.trigger }
    }

    pub fn is_near(&self) -> bool {
        self.depth.is_none()
    }

    pub fn point(&self) -> Vec3 {
        self.anchor + self.offset
    }

    /// Keeps the point where it is although the cursor has jumped.
    pub fn reanchor(&mut self, cursor: &Cursor) {
        let point = self.point();
        self.anchor = self.anchor_for(cursor);
        self.offset = point - self.anchor;
    }

    /// Moves the point with the cursor, and returns it with the hand's orientation.
    pub fn follow(&mut self, cursor: &Cursor) -> Pose {
        if let Some(depth) = &mut self.depth {
            *depth = (*depth * PUSH_FACTOR.powf(cursor.push)).clamp(0.02, 200.0);
        }
        let anchor = self.anchor_for(cursor);
        self.slop.take_if(|(_, slop)| anchor.distance(self.anchor) > *slop);
        if let Some((still, _)) = self.slop {
            return still;
        }
        if self.is_near() && self.track.is_some() {
            // A handle does not jump into the hand; it slides in as the hand moves.
            self.offset = self.offset.move_towards(Vec3::ZERO, anchor.distance(self.anchor));
        }
        self.anchor = anchor;
        Pose::new(self.point(), orientation(cursor))
    }

    fn anchor_for(&self, cursor: &Cursor) -> Vec3 {
        let Some(depth) = self.depth else { return cursor.grip.unwrap_or(cursor.aim).position };
        let ray = cursor.ray;
        let on_track = self.track.and_then(|track| distance_to_track(ray, track));
        ray.at(on_track.unwrap_or(depth / ray.direction.dot(cursor.aim.forward()).max(0.05)))
    }
}

fn orientation(cursor: &Cursor) -> Quat {
    cursor.grip.map_or(Quat::IDENTITY, |grip| grip.orientation)
}

/// How far along a ray it meets a line or plane, unless it runs too nearly along that to tell.
fn distance_to_track(ray: Ray, track: Track) -> Option<f32> {
    let (point, normal) = match track {
        Track::Line { origin, step } => (origin, ray.direction.reject_from(step)),
        Track::Plane(map) => (map.translation.into(), map.x_axis.cross(map.y_axis).into()),
        _ => return None,
    };
    let normal = normal.try_normalize().filter(|normal| normal.dot(ray.direction).abs() > 0.15)?;
    ray.to_plane(point, normal)
}
