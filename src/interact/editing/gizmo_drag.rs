//! Turns a drag on a part of the gizmo into a motion of the selection.

use super::{EditOptions, Gizmo, GizmoMode, GizmoPart, options::snapped};
use crate::geometry::Track;
use crate::interact::group::{Group, Motion};
use crate::session::Link;
use glam::{Affine3A, Mat3, Quat, Vec3};

/// A ring whose cosine with the view is less is seen too nearly edge on to be dragged round.
const EDGE_ON: f32 = 0.3;
const LEAST_GROWTH: f32 = 0.01;

#[derive(Debug)]
pub(in crate::interact) struct GizmoDrag {
    pub group: Group,
    /// As it was grabbed.
    gizmo: Gizmo,
    pub part: GizmoPart,
    /// Where the drag began, and where it last was, from the pivot.
    start: Vec3,
    last: Vec3,
    is_in_hand: bool,
    /// In radians. It is summed, so that it can go past half a turn.
    angle: f32,
    /// How far it has gone, for the person to read.
    pub readout: String,
}

impl Gizmo {
    /// What a ray drags a part along. Otherwise it drags in the plane that faces it.
    pub fn track(&self, part: GizmoPart) -> Option<Track> {
        let axis = self.axis(part);
        match (self.mode, part) {
            (_, GizmoPart::AllWays) => None,
            (GizmoMode::Turn, _) if axis.dot(self.towards_eye).abs() < EDGE_ON => None,
            (GizmoMode::Turn, _) => {
                let (u, v) = axis.any_orthonormal_pair();
                let plane =
                    Affine3A::from_mat3_translation(Mat3::from_cols(u, v, axis), self.pivot);
                Some(Track::Plane(plane))
            }
            _ => Some(Track::Line { origin: self.pivot, step: axis }),
        }
    }

    /// The motion by typed metres, degrees or factors.
    pub fn motion_by(&self, amount: Vec3) -> Motion {
        let still = Motion { axes: self.axes, ..Motion::about(self.pivot) };
        match self.mode {
            GizmoMode::Move => Motion { shift: amount, ..still },
            GizmoMode::Turn => {
                let turn = crate::geometry::Transform::default().rotation(amount).orientation();
                Motion { turn, ..still }
            }
            GizmoMode::Scale => Motion { growth: amount, ..still },
        }
    }
}

impl GizmoDrag {
    pub fn new(group: Group, gizmo: Gizmo, part: GizmoPart, point: Vec3, is_in_hand: bool) -> Self {
        let start = point - gizmo.pivot;
        let readout = String::new();
        Self { group, gizmo, part, start, last: start, is_in_hand, angle: 0.0, readout }
    }

    /// Moves the selection for where the dragged point now is.
    pub fn follow(&mut self, point: Vec3, grid: Option<f32>, link: &mut Link) {
        let (now, axis) = (point - self.gizmo.pivot, self.gizmo.axis(self.part));
        let stepped = |value, step, fine| snapped(value, grid.map_or(fine, |_| step));
        let mut motion = Motion { axes: self.gizmo.axes, ..Motion::about(self.gizmo.pivot) };
        let name = self.part.word();
        self.readout = match self.gizmo.mode {
            GizmoMode::Move => {
                // It is the object's own place that lands on the grid.
                let from = self.group.origin().dot(axis);
                let by = snapped(from + (now - self.start).dot(axis), grid.unwrap_or(1e-4)) - from;
                motion.shift = axis * by;
                format!("{name} {by:+.3} m")
            }
            GizmoMode::Turn => {
                self.angle += self.turn_to(now, axis);
                let degrees = stepped(self.angle.to_degrees(), EditOptions::TURN_STEP, 0.1);
                motion.turn = Quat::from_axis_angle(axis, degrees.to_radians());
                format!("{name} {degrees:+.1}°")
            }
            GizmoMode::Scale => {
                let (ratio, scaled) = match self.part {
                    GizmoPart::Axis(own) => (now.dot(axis) / self.start.dot(axis), Vec3::AXES[own]),
                    GizmoPart::AllWays => (now.length() / self.start.length(), Vec3::ONE),
                };
                let least = grid.map_or(LEAST_GROWTH, |_| EditOptions::SCALE_STEP);
                let factor = stepped(ratio, EditOptions::SCALE_STEP, 1e-3).max(least);
                motion.growth = Vec3::ONE + scaled * (factor - 1.0);
                format!("× {factor:.2}")
            }
        };
        self.last = now;
        self.group.follow(&motion, link);
    }

    /// The radians about the axis since the last frame.
    fn turn_to(&self, now: Vec3, axis: Vec3) -> f32 {
        if !self.is_in_hand && self.gizmo.track(self.part).is_none() {
            // The near side of the ring goes with the drag.
            let across = axis.cross(self.gizmo.towards_eye).normalize_or_zero();
            return (now - self.last).dot(across) / self.gizmo.size;
        }
        let [from, to] = [self.last, now].map(|it| it.reject_from_normalized(axis));
        from.cross(to).dot(axis).atan2(from.dot(to))
    }
}
