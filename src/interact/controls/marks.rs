//! What shows the selection: its box, its handles, the gizmo, and the marks for new points.

use super::Controls;
use crate::document::{Curve, Id};
use crate::interact::editing::{self, Selection};
use crate::interact::{Tool, cursor::Grabbable, interactor::State};
use crate::scene::{DrawList, Knobs, Line, Scene, Text};
use crate::session::Link;
use glam::{Vec3, Vec4};

impl Controls {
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
            let to_end = |end| Line::new([mark.position, end], Vec4::new(0.1, 0.4, 1.0, 0.8));
            list.lines.extend(mark.tether.map(to_end));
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

/// What a handle belongs to, and sets.
fn caption(what: &Grabbable, link: &Link) -> Option<String> {
    match what {
        Grabbable::Grip(grip) => {
            let object = link.document().get(grip.id)?;
            let owner =
                crate::room::plain_text(object.name.as_deref().unwrap_or(object.shape.key()), 40);
            let own = grip.handle.param.keys().filter(|key| *key != object.shape.key());
            let own = own.map(|key| if Curve::is_key(key) { "point" } else { key });
            Some(format!("{owner}: {}", own.collect::<Vec<_>>().join(" ").replace('_', " ")))
        }
        Grabbable::Insertion(_) => Some("add a point".into()),
        _ => None,
    }
}
