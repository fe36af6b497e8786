//! The commands that add objects, and that act on the selection.

use super::Controls;
use crate::avatar::Pose;
use crate::document::{Curve, Edit, Id, Object, Shape};
use crate::geometry::Bounds;
use crate::interact::editing::{EditCommand, Gizmo, Selection, placement};
use crate::interact::{Tool, editor, group::Group, look_at};
use crate::parameter::Param;
use crate::scene::Scene;
use crate::session::Link;
use glam::{Quat, Vec3};
use std::sync::Arc;

/// Metres from the eyes to a new object: in reach in a headset, and further on a screen.
const NEW_IN_HEADSET: f32 = 0.65;
const NEW_AT_DESK: f32 = 1.1;
/// Metres between an object and its duplicate, and the least between their origins.
const DUPLICATE_GAP: f32 = 0.03;
const LEAST_ASIDE: f32 = 0.15;
/// A window whose aspect is less has its drawer across the top, and this many radians lead below it.
const UPRIGHT_PHONE: f32 = 0.65;
const BELOW_DRAWER: f32 = 0.3;

impl Controls {
    pub(super) fn edit_command(
        &mut self,
        command: EditCommand,
        link: &mut Link,
        scene: &Scene,
    ) -> editor::Result<()> {
        // A point that is held would come to have another's number.
        if !matches!(command, EditCommand::Options(_)) {
            self.release(link);
        }
        let (selection, history) = (&mut self.tools.editing.selection, &mut self.tools.history);
        match command {
            EditCommand::Options(options) => self.tools.editing.options = options,
            EditCommand::Toggle(id) => selection.toggle(id),
            EditCommand::SelectAll => {
                let mut shown =
                    link.document().objects().map(|it| it.0).filter(|it| scene.shows(*it));
                selection.set(shown.by_ref());
                if shown.next().is_some() {
                    return Err(format!("only the first {} are selected", Selection::MOST).into());
                }
            }
            EditCommand::Frame => {
                let may_go = link.document().settings().interface.locomotion;
                self.selected_bounds(link, scene)
                    .filter(|_| may_go)
                    .into_iter()
                    .for_each(|it| self.go_to(it))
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
                return self.edit_curve(id, link, |it| curve.param(curve.insert(&gap, it)));
            }
            EditCommand::RemovePoint(id, point) => {
                let (curve, index) = curve_with(id, &point, link)?;
                if !curve.can_remove() {
                    return Err("the curve needs all the points that it has left".into());
                }
                return self.edit_curve(id, link, |it| curve.remove(index, it));
            }
            EditCommand::SetSharp(id, point, sharp) => {
                let (curve, index) = curve_with(id, &point, link)?;
                return self.edit_curve(id, link, |it| curve.set_sharp(index, sharp, it));
            }
        }
        Ok(())
    }

    /// The eyes, tipped down on an upright phone while the Objects page covers its upper half.
    fn uncovered_view(&self) -> Pose {
        let is_covered =
            !self.in_headset && self.marks_selection && (0.1..UPRIGHT_PHONE).contains(&self.aspect);
        let tilt = if is_covered { BELOW_DRAWER } else { 0.0 };
        self.eye() * Pose::new(Vec3::ZERO, Quat::from_rotation_x(-tilt))
    }

    /// Frames a box in a desk's view, or stands someone in a headset within reach of it.
    fn go_to(&mut self, bounds: Bounds) {
        self.class.guide.follow(false);
        if !self.in_headset {
            return self.desk.camera.frame(bounds, self.uncovered_view().forward());
        }
        let middle = bounds.center();
        let back = (self.eye().position - middle).with_y(0.0).normalize_or(Vec3::Z);
        let distance = bounds.size().length() / 2.0 + NEW_IN_HEADSET / 2.0;
        self.headset.stand_clear_of_panel(look_at(middle + back * distance, middle));
    }

    /// `change` gives the point to select.
    fn edit_curve(
        &mut self,
        id: Id,
        link: &mut Link,
        change: impl FnOnce(&mut Object) -> Param,
    ) -> editor::Result<()> {
        let before = link.finished().get(id).ok_or(editor::GONE)?;
        let mut object = Object::clone(before);
        let point = change(&mut object);
        if object != **before {
            self.edit_by(link, |_| Some(vec![Edit::Replace { id, object: Arc::new(object) }]))?;
        }
        self.tools.editing.selection.set([id]);
        self.tools.editing.selection.point = Some(point);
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
            let past_panel = self.headset.view_past_panel();
            let (eye, keeps_right) =
                (past_panel.unwrap_or(self.uncovered_view()), past_panel.is_some());
            let region = placement::Region { eye, distance, keeps_right };
            placement::place(&mut object, region, link.finished(), scene);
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
}

fn curve_with(id: Id, point: &Param, link: &Link) -> editor::Result<(Curve, usize)> {
    link.finished().curve_with(id, point).ok_or("that is not a point that can be changed".into())
}
