//! Dragging a handle, with the points of its curve that must go with it.

use super::{Insertion, options::snapped};
use crate::document::{Curve, Edit, Object};
use crate::geometry::{Handle, Track};
use crate::interact::{drag::Drag, editor, history::History};
use crate::parameter::{Limits, Param, Parameters, Value};
use crate::scene::{Grip, Scene};
use crate::session::Link;
use glam::Vec3;

#[derive(Debug)]
pub(in crate::interact) struct PointDrag {
    pub grip: Grip,
    /// The handle's own lock, and then those of its companions.
    drags: Vec<Drag>,
    /// Its curve as it was grabbed and its index there, if it has companions.
    curve: Option<(Curve, usize)>,
    keeps_tangents: bool,
    /// Whether the point is new, so that to undo its insertion undoes the drag too.
    is_new: bool,
}

impl PointDrag {
    pub fn begin(grip: Grip, keeps_tangents: bool, link: &mut Link) -> Self {
        let curve = link.finished().curve_with(grip.id, &grip.handle.param);
        let companions = curve.iter().flat_map(|(curve, index)| {
            let companions = curve.companions(*index, Vec3::ZERO, keeps_tangents);
            companions.into_iter().map(|(other, _)| curve.param(other))
        });
        let params: Vec<Param> =
            [grip.handle.param.clone()].into_iter().chain(companions).collect();
        let drags = params.into_iter().map(|param| Drag::begin(link, grip.id, param)).collect();
        Self { grip, drags, curve, keeps_tangents, is_new: false }
    }

    /// Inserts a point and takes hold of it, or says why not.
    pub fn insert(at: &Insertion, link: &mut Link, history: &mut History) -> editor::Result<Self> {
        let (id, document) = (at.id, link.finished());
        let (curve, _) = document.curve_with(id, &at.curve).ok_or(editor::GONE)?;
        let mut object = Object::clone(document.get(id).ok_or(editor::GONE)?);
        let param = curve.param(curve.insert(&at.gap, &mut object));
        let limits = object.get(&param).map_or(Limits::ANY, |entry| entry.limits);
        editor::submit(vec![Edit::Replace { id, object: object.into() }], link, history)?;
        let grip = Grip { id, handle: Handle { param, ..at.handle.clone() }, limits };
        Ok(Self { is_new: true, ..Self::begin(grip, true, link) })
    }

    /// False once one of its locks has been refused or taken away.
    pub fn is_alive(&self, link: &Link) -> bool {
        self.drags.iter().all(|drag| drag.is_alive(link))
    }

    pub fn follow(&mut self, point: Vec3, grid: Option<f32>, link: &mut Link, scene: &Scene) {
        let Some(value) = self.track(scene).value_at(point) else { return };
        let value = self.grip.limits.clamp(match (value, grid) {
            (Value::Vector(at), Some(grid)) => Value::Vector(at.map(|it| snapped(it, grid))),
            _ => value,
        });
        self.drags[0].set(link, &self.grip.handle.param, value);
        if let (Some((curve, index)), Value::Vector(to)) = (&self.curve, value) {
            let companions = curve.companions(*index, to, self.keeps_tangents);
            for (drag, (other, at)) in self.drags[1..].iter_mut().zip(companions) {
                drag.set(link, &curve.param(other), Value::Vector(at));
            }
        }
    }

    pub fn end(self, link: &mut Link, history: &mut History) {
        let undo: Vec<_> = self.drags.into_iter().flat_map(|drag| drag.release(link)).collect();
        if !self.is_new {
            history.record(undo);
        }
    }

    /// A point stays in the hand while its object moves. Other tracks may depend on the value being
    /// dragged, so they stay as they were grabbed.
    fn track(&self, scene: &Scene) -> Track {
        let Grip { id, handle, .. } = &self.grip;
        let same = |grip: &&Grip| grip.id == *id && grip.handle.param == handle.param;
        match scene.grips().iter().find(same).map(|grip| grip.handle.track) {
            Some(track @ Track::Space(_)) => track,
            _ => handle.track,
        }
    }
}
