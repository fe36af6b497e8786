//! The commands that act on the selection, and the marks that show it.

use super::Controls;
use crate::document::{Curve, Edit, Id, Object, Shape};
use crate::geometry::Bounds;
use crate::interact::cursor::Grabbable;
use crate::interact::editing::{self, EditCommand, Gizmo, Selection, placement};
use crate::interact::{Tool, editor, group::Group, interactor::State};
use crate::parameter::Param;
use crate::scene::{DrawList, Knobs, Scene, Text};
use crate::session::Link;
use glam::Vec3;
use std::sync::Arc;

/// Metres from the eyes to a new object: in reach in a headset, and further on a screen.
const NEW_IN_HEADSET: f32 = 0.65;
const NEW_AT_DESK: f32 = 1.1;
/// Metres between an object and its duplicate, and the least between their origins.
const DUPLICATE_GAP: f32 = 0.03;
const LEAST_ASIDE: f32 = 0.15;

impl Controls {
    pub(super) fn edit_command(
        &mut self,
        command: EditCommand,
        link: &mut Link,
        scene: &Scene,
    ) -> editor::Result<()> {
        self.settle(link);
        let (selection, history) = (&mut self.tools.editing.selection, &mut self.tools.history);
        match command {
            EditCommand::Options(options) => self.tools.editing.options = options,
            EditCommand::Toggle(id) => selection.toggle(id),
            EditCommand::SelectAll => selection
                .set(link.document().objects().map(|it| it.0).filter(|it| scene.shows(*it))),
            EditCommand::Frame => {
                let around = self.selected_bounds(link, scene).filter(|_| !self.in_headset);
                around.into_iter().for_each(|bounds| self.desk.camera.frame(bounds));
                self.class.guide.follow(false);
            }
            EditCommand::Duplicate => return self.duplicate(link, scene),
            EditCommand::Delete => {
                let removals = selection.ids().iter().map(|&id| Edit::Remove { id });
                return editor::submit(removals.collect(), link, history);
            }
            EditCommand::Transform(mode, amount) => {
                let roots = selection.roots(link.document());
                let gizmo = Gizmo::around(&roots, mode, self.tools.editing.eye, scene);
                let mut group = Group::unlocked(&roots, link, scene);
                gizmo.into_iter().for_each(|it| group.follow(&it.motion_by(amount), link));
                return group.end(link, history);
            }
            EditCommand::InsertPoint(id, after) => {
                let found = after.and_then(|point| link.finished().curve_with(id, &point));
                let (curve, index) = found.unzip();
                let first = || link.finished().curves(id).into_iter().next();
                let curve = curve.or_else(first).ok_or("it has no curve to add a point to")?;
                let gap = curve.gap_after(index).ok_or("its points are all in one place")?;
                return self.edit_curve(id, link, |it| Some(curve.param(curve.insert(&gap, it))));
            }
            EditCommand::RemovePoint(id, point) => {
                let (curve, index) = curve_with(id, &point, link)?;
                if !curve.can_remove() {
                    return Err("the curve needs all the points that it has left".into());
                }
                return self.edit_curve(id, link, |object| {
                    curve.remove(index, object);
                    None
                });
            }
            EditCommand::SetSharp(id, point, sharp) => {
                let (curve, index) = curve_with(id, &point, link)?;
                return self.edit_curve(id, link, |it| Some(curve.set_sharp(index, sharp, it)));
            }
        }
        Ok(())
    }

    /// `change` gives the point to select.
    fn edit_curve(
        &mut self,
        id: Id,
        link: &mut Link,
        change: impl FnOnce(&mut Object) -> Option<Param>,
    ) -> editor::Result<()> {
        let before = link.finished().get(id).ok_or(editor::GONE)?;
        let mut object = Object::clone(before);
        let point = change(&mut object);
        if object != **before {
            self.edit_by(link, |_| Some(vec![Edit::Replace { id, object: Arc::new(object) }]))?;
        }
        self.tools.editing.selection.set([id]);
        self.tools.editing.selection.point = point;
        Ok(())
    }

    /// Adds an object and selects it.
    pub(super) fn add(&mut self, object: Object, link: &mut Link) -> editor::Result<()> {
        let (id, object) = (link.new_id(), editor::as_own(object, link));
        self.edit_by(link, |_| Some(vec![Edit::Add { id, object: Arc::new(object) }]))?;
        self.tools.editing.selection.set([id]);
        Ok(())
    }

    pub(super) fn add_in_view(
        &mut self,
        mut object: Object,
        link: &mut Link,
        scene: &Scene,
    ) -> editor::Result<()> {
        if !matches!(object.shape, Shape::Environment(_)) {
            let distance = if self.in_headset { NEW_IN_HEADSET } else { NEW_AT_DESK };
            placement::place(&mut object, (self.eye(), distance), link.finished(), scene);
        }
        self.add(object, link)?;
        self.tools.toolbar.choose_tool(Tool::Edit);
        Ok(())
    }

    /// The copies stand to the right of their originals, along whichever axis of the world that is.
    fn duplicate(&mut self, link: &mut Link, scene: &Scene) -> editor::Result<()> {
        let right = self.eye().orientation * Vec3::X;
        let right = if right.x.abs() > right.z.abs() { Vec3::X } else { Vec3::Z } * right.signum();
        let width = self.selected_bounds(link, scene).map_or(0.0, |it| it.size().dot(right).abs());
        let aside = right * ((width + DUPLICATE_GAP).max(LEAST_ASIDE) * 100.0).round() / 100.0;
        let roots = self.tools.editing.selection.roots(link.finished());
        let (edits, copies) = editor::duplicates(&roots, aside, link)?;
        self.edit_by(link, |_| Some(edits))?;
        self.tools.editing.selection.set(copies.into_iter().rev());
        Ok(())
    }

    /// The box in the world around the selection and its children.
    fn selected_bounds(&self, link: &Link, scene: &Scene) -> Option<Bounds> {
        let of = |id| {
            let own = scene.bounds(id).unwrap_or(Bounds::of([Vec3::ZERO]));
            Some(own.transformed(&scene.world_from(id)?))
        };
        let ids = self.tools.editing.selection.ids().iter();
        ids.flat_map(|id| link.document().family(*id)).filter_map(of).reduce(Bounds::union)
    }

    /// The object whose handles show for this person, even if they are switched off: the one that
    /// they edit, or the stroke that they have just drawn or picked.
    pub fn opened_object(&self, link: &Link) -> Option<Id> {
        let tool = self.tools.tool();
        // A bare hand would grab them, where it means to draw.
        let pinches = self
            .interactors
            .iter()
            .flat_map(|it| it.cursor)
            .any(|it| it.grip.is_some() && it.one_button);
        let shows_strokes =
            tool == Tool::Grab || matches!(tool, Tool::Ribbon | Tool::Tube) && !pinches;
        let &[id] = self.selection().ids() else { return None };
        (tool == Tool::Edit || shows_strokes && link.document().get(id)?.drawn_by.is_some())
            .then_some(id)
    }

    pub(super) fn selection(&self) -> &Selection {
        &self.tools.editing.selection
    }

    /// Draws the boxes round the selection, the gizmo, the marks for new points, and captions.
    pub(super) fn draw_editing(&self, link: &Link, scene: &Scene, list: &mut DrawList) {
        let is_editing = self.tools.tool() == Tool::Edit;
        if is_editing || self.marks_selection {
            self.selection().ids().iter().for_each(|id| scene.draw_selection(*id, list));
        }
        if !is_editing {
            return;
        }
        let (state, knobs, eye) = (&self.tools.editing, scene.knobs(), self.eye().position);
        let hovered = || self.interactors.iter().filter_map(|it| Some(&it.hovered.as_ref()?.what));
        let held = self.interactors.iter().find_map(|it| match &it.state {
            State::Transforming { drag, .. } => Some(drag),
            _ => None,
        });
        let lit = held.map(|drag| drag.part).or(hovered().find_map(|it| match it {
            Grabbable::Gizmo(_, part) => Some(*part),
            _ => None,
        }));
        let is_idle = self.interactors.iter().all(|it| it.is_idle());
        let gizmo = state.gizmo(link.document(), scene).filter(|_| is_idle || held.is_some());
        let mut marks = gizmo.map_or_else(Vec::new, |it| it.items(lit, held.is_some(), knobs));
        for mark in state.insertions(link.document(), scene).iter().filter(|_| is_idle) {
            let is_it = |it: &Grabbable| matches!(it, Grabbable::Insertion(it) if it.is_same(mark));
            marks.extend(mark.items(hovered().any(is_it), eye, knobs));
        }
        let point = self.selection().active().zip(self.selection().point.as_ref());
        let chosen = scene.grips().iter().find(|it| Some((it.id, &it.handle.param)) == point);
        marks.extend(chosen.filter(|_| is_idle).map(|grip| {
            let (towards_eye, distance) = (eye - grip.handle.position).normalize_and_length();
            let radius = 1.9 * Knobs::radius(distance);
            knobs.ring(grip.handle.position, towards_eye, radius, Vec3::new(1.0, 0.35, 0.02))
        }));
        editing::draw_marks(marks, (!self.in_headset).then_some(eye), list);

        for interactor in &self.interactors {
            let caption = match (&interactor.state, &interactor.hovered) {
                (State::Transforming { drag, attachment }, _) => {
                    Some((drag.readout.clone(), attachment.point()))
                }
                (_, Some(target)) => caption(&target.what, link).map(|it| (it, target.point)),
                _ => None,
            };
            let Some((text, at)) = caption.filter(|(text, _)| !text.is_empty()) else { continue };
            // Nearer than what it is about, which would otherwise hide it.
            let nearer = if self.in_headset { 0.85 } else { 0.3 };
            let distance = nearer * eye.distance(at);
            let above = eye.lerp(at, nearer) + self.eye().orientation * Vec3::Y * 0.055 * distance;
            list.texts.push(Text::new(text.into(), above, 0.026 * distance));
        }
    }

    /// The gizmo's parts and the marks for new points, each with a place where it can be taken.
    pub fn editing_marks(&self, link: &Link, scene: &Scene) -> Vec<(&'static str, Vec3)> {
        let (state, mut marks) = (&self.tools.editing, Vec::new());
        if self.tools.tool() == Tool::Edit {
            let gizmo = state.gizmo(link.document(), scene);
            marks.extend(gizmo.iter().flat_map(|gizmo| {
                gizmo.parts().filter_map(|part| Some((part.word(), gizmo.points(part).nth(12)?)))
            }));
            marks.extend(
                state.insertions(link.document(), scene).iter().map(|it| ("+", it.position)),
            );
        }
        marks
    }
}

fn curve_with(id: Id, point: &Param, link: &Link) -> editor::Result<(Curve, usize)> {
    link.finished().curve_with(id, point).ok_or("that is not a point that can be changed".into())
}

/// What a handle belongs to, and sets.
fn caption(what: &Grabbable, link: &Link) -> Option<String> {
    match what {
        Grabbable::Grip(grip) => {
            let object = link.document().get(grip.id)?;
            let owner =
                crate::room::plain_text(object.name.as_deref().unwrap_or(object.shape.key()), 40);
            let own = grip.handle.param.keys().filter(|key| *key != object.shape.key());
            Some(format!("{owner}: {}", own.collect::<Vec<_>>().join(" ").replace('_', " ")))
        }
        Grabbable::Insertion(_) => Some("add a point".into()),
        _ => None,
    }
}
