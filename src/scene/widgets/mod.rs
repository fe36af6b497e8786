//! Widgets in the world: their faces, their layout, and finding the part that a hand is at.
#![cfg_attr(not(feature = "core"), allow(dead_code, reason = "only a client uses a widget"))]

mod draw;
mod face;
mod layout;
mod poll;
mod private;

pub(crate) use face::Action;
#[cfg(feature = "core")]
pub(super) use private::OwnValue;
pub(super) use {
    draw::Painter,
    face::Face,
    layout::{Layout, Serial, Widget, is_panel},
    poll::Answered,
    private::keep_own_values,
};

use super::components::{Hidden, Placed, Shared};
use super::{DrawList, Scene, sliders};
use crate::document::{Color, Id, Shape};
use crate::parameter::Param;
use face::Slab;
use glam::{Affine3A, Vec2, Vec3};
use hecs::{Entity, World};

/// A part of a widget that can be used, in the world.
#[derive(Clone, Debug)]
pub(crate) struct Control {
    pub entity: Entity,
    /// Its object, unless it is private.
    pub shared: Option<Id>,
    pub param: Param,
    pub action: Action,
    world_from_face: Affine3A,
    slab: Slab,
}

impl Control {
    /// A point in the space of its face, from its own middle. +Z is in front of it.
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.world_from_face.inverse().transform_point3(point) - self.slab.center.extend(0.0)
    }

    /// The point in the world that lies this far from its middle, on its face.
    pub fn point(&self, offset: Vec2) -> Vec3 {
        self.world_from_face.transform_point3((self.slab.center + offset).extend(0.0))
    }

    /// The way that it faces.
    pub fn normal(&self) -> Vec3 {
        self.world_from_face.transform_vector3(Vec3::Z).normalize_or(Vec3::Z)
    }

    /// Whether a point lies straight in front of it or behind it.
    pub fn covers(&self, point: Vec3) -> bool {
        self.slab.contains(self.local(point).truncate() + self.slab.center)
    }

    /// Where to click it to give its parameter this value, if anywhere.
    #[cfg(feature = "app")]
    pub fn point_for(&self, value: &crate::parameter::Data) -> Option<Vec3> {
        let offset = match self.action {
            Action::Set(ref own) if own == value => 0.0,
            Action::Slide { ends: [left, right], reach, .. } => {
                let along = (value.read::<f32>().ok()? - left) / (right - left);
                (0.0..=1.0).contains(&along).then_some((2.0 * along - 1.0) * reach)?
            }
            _ => return None,
        };
        Some(self.point(Vec2::X * offset))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.entity, &self.param, self.slab.center)
            == (other.entity, &other.param, other.slab.center)
    }
}

/// Visits the face of each widget and panel, with its map into the world.
fn each_own_face(world: &World, mut visit: impl FnMut(Entity, Affine3A, &Face)) {
    for (entity, Placed(placed), widget) in
        &mut world.query::<(Entity, &Placed, &Widget)>().without::<&Hidden>()
    {
        if placed.is_finite() && widget.face.size != Vec2::ZERO {
            visit(entity, *placed, &widget.face);
        }
    }
}

impl Scene {
    /// Visits the plane and the size of every face.
    pub(super) fn each_face(&self, mut visit: impl FnMut(Entity, Affine3A, Vec2)) {
        each_own_face(&self.world, |entity, placed, face| visit(entity, placed, face.size));
    }

    /// An entity's object, unless it is spawned or private.
    pub(crate) fn shared_id(&self, entity: Entity) -> Option<Id> {
        let shared = self.world.get::<&Shared>(entity).ok()?;
        (!shared.object.is_private()).then_some(shared.id)
    }

    pub(crate) fn is_widget(&self, entity: Entity) -> bool {
        self.world.get::<&Shape>(entity).is_ok_and(|shape| shape.is_widget())
    }

    /// Visits every part of a widget that can be used.
    pub(crate) fn each_control(&self, mut visit: impl FnMut(Control)) {
        let mut visit = |entity, world_from_face, face: &Face| {
            let shared = self.shared_id(entity);
            for (slab, action) in &face.parts {
                let (param, action, slab) = (face.param.clone(), action.clone(), *slab);
                visit(Control { entity, shared, param, action, world_from_face, slab });
            }
        };
        each_own_face(&self.world, &mut visit);
        sliders::each_face(&self.world, visit);
    }

    pub(super) fn draw_widgets(&self, list: &mut DrawList) {
        each_own_face(&self.world, |_, placed, face| self.painter.face(face, placed, list));
    }

    /// Those of objects' flags and choices, which go with the handles.
    pub(super) fn draw_parameter_widgets(&self, list: &mut DrawList) {
        sliders::each_face(&self.world, |_, placed, face| self.painter.face(face, placed, list));
    }

    /// Outlines a part that this person is at, in the colours of a handle.
    pub(crate) fn draw_outline(&self, control: &Control, is_pressed: bool, list: &mut DrawList) {
        const WIDTH: f32 = 0.004;
        let Slab { center, half, radius, .. } = control.slab;
        let outline = Slab { center, half: half + WIDTH, radius: radius + WIDTH, layer: -1.0 };
        let color = Color::hex(if is_pressed { 0x3fee7c } else { 0xffd930 });
        self.painter.slab(outline, color, control.world_from_face, list);
    }
}
