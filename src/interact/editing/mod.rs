//! The Edit tool: what is selected, and the marks that move it and add to its curves.

mod gizmo;
mod gizmo_drag;
mod insertions;
mod options;
pub(super) mod placement;
mod point_drag;
mod selection;

pub(super) use options::snapped;
pub use options::{EditCommand, EditOptions, GizmoMode};
pub(super) use {
    gizmo::{Gizmo, GizmoPart},
    gizmo_drag::GizmoDrag,
    insertions::Insertion,
    point_drag::PointDrag,
    selection::Selection,
};

use super::cursor::{Cursor, Grabbable, Nearness, Target};
use crate::document::Document;
use crate::scene::{DrawList, Item, Scene, Style};
use glam::{Affine3A, Vec3};

/// Metres from a desk's eye at which marks are drawn, so that nothing hides them.
const IN_FRONT: f32 = 0.15;

#[derive(Debug, Default)]
pub(super) struct Editing {
    pub selection: Selection,
    pub options: EditOptions,
    /// Whether Ctrl is held, which turns snapping on or off for as long.
    pub inverts_snapping: bool,
    /// Whether a hand holds the gizmo.
    pub is_transforming: bool,
    /// Where the marks are sized for.
    pub eye: Vec3,
    /// Whether objects hide the marks that are inside them, as they do in a headset.
    pub marks_have_depth: bool,
}

impl Editing {
    /// The grid that drags keep to, in metres, if they snap.
    pub fn grid(&self) -> Option<f32> {
        (self.options.snaps != self.inverts_snapping).then_some(self.options.grid)
    }

    pub fn gizmo(&self, document: &Document, scene: &Scene) -> Option<Gizmo> {
        let roots = self.selection.roots(document);
        let gizmo = Gizmo::around(&roots, self.options.mode, self.eye, scene)?;
        Some(if self.marks_have_depth { gizmo.clear_of(&roots, self.eye, scene) } else { gizmo })
    }

    /// With one object selected, and while the gizmo is plain arrows.
    pub fn insertions(&self, document: &Document, scene: &Scene) -> Vec<Insertion> {
        match self.selection.ids() {
            &[id] if self.options.mode == GizmoMode::Move => {
                Insertion::all(id, self.eye, document, scene)
            }
            _ => Vec::new(),
        }
    }

    /// What a press would take: a handle or a mark, or else an object that is selected or movable.
    pub fn target(&self, cursor: &Cursor, document: &Document, scene: &Scene) -> Option<Target> {
        /// A handle comes before a part of the gizmo that is about as near.
        const GIZMO_HANDICAP: f32 = 0.5;
        let found = |what, point, nearness: Nearness| {
            (nearness, Target { what, point, near: nearness.is_in_hand })
        };
        let grips = scene.grips().iter().filter_map(|grip| {
            let point = grip.handle.position;
            Some(found(Grabbable::Grip(grip.clone()), point, cursor.nearness(point)?))
        });
        let insertions = self.insertions(document, scene).into_iter().filter_map(|it| {
            let point = it.position;
            Some(found(Grabbable::Insertion(it), point, cursor.nearness(point)?))
        });
        let gizmo = self.gizmo(document, scene).and_then(|gizmo| {
            let (part, point, nearness) = gizmo.part_at(cursor)?;
            let nearness = Nearness { miss: nearness.miss + GIZMO_HANDICAP, ..nearness };
            Some(found(Grabbable::Gizmo(gizmo, part), point, nearness))
        });
        let nearest = grips.chain(insertions).chain(gizmo).min_by(|a, b| a.0.order(&b.0));
        nearest.map(|(_, target)| target).or_else(|| {
            let hit = cursor.over(scene)?;
            let id = scene.identity(hit.entity).0?;
            let in_hand = cursor.touching(hit.point);
            (self.selection.contains(id) || document.get(id)?.movable).then(|| Target {
                what: Grabbable::Object(id),
                point: in_hand.unwrap_or(hit.point),
                near: in_hand.is_some(),
            })
        })
    }
}

/// Adds marks to a draw list. One eye cannot tell if they are shrunk towards it, where they are in
/// front of everything. Two can, so in a headset they show through what hides them.
pub(super) fn draw_marks(
    marks: impl IntoIterator<Item = Item>,
    desk_eye: Option<Vec3>,
    list: &mut DrawList,
) {
    let mut marks: Vec<_> = marks.into_iter().collect();
    let distance = |it: &Item| Some(desk_eye?.distance(it.world_from_object.translation.into()));
    let nearest = marks.iter().filter_map(distance).fold(f32::INFINITY, f32::min);
    for mark in &mut marks {
        let Some(eye) = desk_eye else {
            mark.style = Style::Revealed;
            continue;
        };
        let factor = (IN_FRONT / nearest).min(1.0);
        let shrink = Affine3A::from_translation(eye * (1.0 - factor))
            * Affine3A::from_scale(Vec3::splat(factor));
        mark.world_from_object = shrink * mark.world_from_object;
    }
    list.items.extend(marks);
}
