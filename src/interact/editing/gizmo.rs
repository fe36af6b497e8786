//! The arrows, rings and boxes that move, turn and scale a selection along one axis.

use super::GizmoMode;
use crate::document::Id;
use crate::interact::cursor::{Cursor, Nearness};
use crate::scene::{Item, Knobs, Scene};
use glam::{Mat3, Quat, Vec3};
use std::f32::consts::TAU;

/// Its length for each metre from the eye, so that it is always as large in the view.
const ANGULAR_SIZE: f32 = 0.17;
const MOST_ANGULAR_SIZE: f32 = 0.4;
/// Metres. A hand needs room between its parts.
const LEAST_SIZE: f32 = 0.1;
/// The share of an axis that is left bare, for the handles at the pivot.
const HUB: f32 = 0.25;
/// The share of an axis that an object may hide, which leaves the arrowhead clear of its handles.
const MOST_HIDDEN: f32 = 0.65;
/// The radius of the ring that scales all ways, as a share of its size.
const OUTER_RING: f32 = 1.25;
/// An axis whose sine with the view is less cannot be told from a point, or dragged.
const LEAST_SINE: f32 = 0.16;
const AXIS_COLORS: [Vec3; 3] =
    [Vec3::new(0.9, 0.05, 0.07), Vec3::new(0.15, 0.7, 0.03), Vec3::new(0.03, 0.22, 0.95)];
const LIT: Vec3 = Vec3::new(1.0, 0.7, 0.03);

#[derive(Clone, Copy, Debug)]
pub(in crate::interact) struct Gizmo {
    pub mode: GizmoMode,
    pub pivot: Vec3,
    /// The world's, except that one object is scaled along its own.
    pub axes: Quat,
    pub size: f32,
    pub towards_eye: Vec3,
    /// Several objects can only be scaled all ways, since they may stand askew to each other.
    is_for_one: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::interact) enum GizmoPart {
    Axis(usize),
    AllWays,
}

impl GizmoPart {
    pub fn word(self) -> &'static str {
        match self {
            Self::Axis(axis) => ["x", "y", "z"][axis],
            Self::AllWays => "all",
        }
    }
}

impl Gizmo {
    pub fn around(objects: &[Id], mode: GizmoMode, eye: Vec3, scene: &Scene) -> Option<Self> {
        let shown = || objects.iter().copied().filter(|id| scene.shows(*id));
        let pivots: Vec<_> = shown().filter_map(|id| pivot_of(id, scene)).collect();
        let pivot = pivots.iter().sum::<Vec3>() / pivots.len() as f32;
        let is_for_one = objects.len() == 1;
        let own = scene.world_from(shown().next()?)?.to_scale_rotation_translation().1.normalize();
        let axes = if mode == GizmoMode::Scale && is_for_one { own } else { Quat::IDENTITY };
        let (towards_eye, distance) = (eye - pivot).normalize_and_length();
        let size = (ANGULAR_SIZE * distance).max(LEAST_SIZE.min(0.4 * distance));
        (pivot.is_finite() && axes.is_finite() && size > 0.0).then_some(Self {
            mode,
            pivot,
            axes,
            size,
            towards_eye,
            is_for_one,
        })
    }

    /// The same, but large enough to stand out of these objects, as far as the view allows.
    pub fn clear_of(self, objects: &[Id], eye: Vec3, scene: &Scene) -> Self {
        let reach = |id: &Id| {
            let bounds = scene.bounds(*id)?.transformed(&scene.world_from(*id)?);
            Some((bounds.max - self.pivot).max_element())
        };
        let reach = objects.iter().filter_map(reach).fold(0.0, f32::max);
        let size = (reach / MOST_HIDDEN).min(MOST_ANGULAR_SIZE * eye.distance(self.pivot));
        Self { size: self.size.max(size), ..self }
    }

    /// A part's direction, or the normal of its ring.
    pub fn axis(&self, part: GizmoPart) -> Vec3 {
        match part {
            GizmoPart::Axis(axis) => Mat3::from_quat(self.axes).col(axis),
            GizmoPart::AllWays => self.towards_eye,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = GizmoPart> {
        let is_usable = |part: &GizmoPart| match self.mode {
            GizmoMode::Turn => true,
            GizmoMode::Scale if !self.is_for_one => false,
            _ => self.axis(*part).cross(self.towards_eye).length() > LEAST_SINE,
        };
        let all_ways = (self.mode == GizmoMode::Scale).then_some(GizmoPart::AllWays);
        (0..3).map(GizmoPart::Axis).filter(is_usable).chain(all_ways)
    }

    fn ring_radius(&self, part: GizmoPart) -> Option<f32> {
        match part {
            GizmoPart::AllWays => Some(OUTER_RING * self.size),
            _ => (self.mode == GizmoMode::Turn).then_some(self.size),
        }
    }

    /// Points along a part, so close that a cursor which is on it is near one of them.
    pub fn points(&self, part: GizmoPart) -> impl Iterator<Item = Vec3> {
        let (axis, radius) = (self.axis(part), self.ring_radius(part));
        let (count, (u, v)) = (if radius.is_some() { 96 } else { 16 }, axis.any_orthonormal_pair());
        (1..=count).map(move |step| {
            let share = step as f32 / count as f32;
            let (sin, cos) = (TAU * share).sin_cos();
            let straight = axis * self.size * (HUB + (1.0 - HUB) * share);
            self.pivot + radius.map_or(straight, |radius| (u * cos + v * sin) * radius)
        })
    }

    /// The part that a cursor is at, and where.
    pub fn part_at(&self, cursor: &Cursor) -> Option<(GizmoPart, Vec3, Nearness)> {
        let on =
            |part| self.points(part).filter_map(move |it| Some((part, it, cursor.nearness(it)?)));
        self.parts().flat_map(on).min_by(|a, b| a.2.order(&b.2))
    }

    /// Its parts, with the one that is pointed at lit. While that is `held`, it is the only one.
    pub fn items(&self, lit: Option<GizmoPart>, held: bool, knobs: &Knobs) -> Vec<Item> {
        let (mut items, size) = (Vec::new(), self.size);
        for part in self.parts().filter(|part| !held || Some(*part) == lit) {
            let color = match part {
                _ if Some(part) == lit => LIT,
                GizmoPart::Axis(axis) => AXIS_COLORS[axis],
                GizmoPart::AllWays => Vec3::splat(0.8),
            };
            let axis = self.axis(part);
            if let Some(radius) = self.ring_radius(part) {
                items.push(knobs.hoop(self.pivot, axis, radius, color));
                continue;
            }
            let along = |share: f32| self.pivot + axis * size * share;
            items.push(knobs.rod([along(HUB), along(0.9)], 0.014 * size, color));
            items.push(match self.mode {
                GizmoMode::Scale => knobs.cube(along(0.94), self.axes, 0.06 * size, color),
                _ => knobs.cone([along(0.8), along(1.0)], 0.06 * size, color),
            });
        }
        // Light and shadow would make the axes' colours hard to tell.
        items
            .iter_mut()
            .for_each(|it| (it.glow, it.tint) = (2.5 * it.glow, (0.3 * it.tint).with_w(1.0)));
        items
    }
}

/// An object's origin, or its middle if the origin lies outside it, as a stroke's does.
fn pivot_of(id: Id, scene: &Scene) -> Option<Vec3> {
    let outside = scene.bounds(id).filter(|bounds| {
        let near = bounds.grown(0.1 * bounds.size().max_element());
        near.min.max_element() > 0.0 || near.max.min_element() < 0.0
    });
    Some(scene.world_from(id)?.transform_point3(outside.map_or(Vec3::ZERO, |it| it.center())))
}
