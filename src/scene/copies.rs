//! Sets the class's copies of an exercise side by side, and says whose each is.

use super::components::{self, Parent};
use super::surfaces::Surface;
use super::{DrawList, Placed, Scene, Text};
use crate::document::{CopyOf, Document, Facing, Id};
use crate::geometry::{Bounds, Transform};
use crate::room::Showing;
use glam::{Affine3A, Vec2, Vec3};
use hecs::Entity;
use std::sync::Arc;

/// The width and height that all the copies fill, for each metre from the step's viewpoint. That
/// leaves a margin in a wide window.
const WALL: Vec2 = Vec2::new(1.9, 1.05);
/// The share of a cell's height that its caption takes.
const CAPTION: f32 = 0.16;

#[derive(Default)]
pub(super) struct Copies {
    /// The box around the originals when the filter last changed, so that the layout holds still.
    pub around: Option<Bounds>,
    /// Each copy that has been moved, and the entity that stands in for its parent.
    moved: Vec<(Id, Entity)>,
    captions: Vec<(Arc<str>, Vec3, f32)>,
    /// Whether they are to be arranged again, once the originals have been built.
    pub is_waiting: bool,
}

impl Scene {
    pub(super) fn arrange_copies(&mut self) {
        for (id, holder) in std::mem::take(&mut self.copies.moved) {
            _ = self.world.despawn(holder);
            self.mirror.relink(&mut self.world, id);
        }
        self.copies.captions.clear();
        let has_waited = std::mem::take(&mut self.copies.is_waiting);
        let (Some(scene), filter) = (&self.viewing.whole, &self.viewing.filter) else { return };
        let Some((_, first)) = self.viewing.copies().next() else { return };
        let Some(around) = self.copies.around.or_else(|| self.around_originals(scene, has_waited))
        else {
            return self.copies.is_waiting = true;
        };
        self.copies.around = Some(around);
        let view = self.mirror.settings().view;
        let distance = view.eye.distance(around.center()).max(around.size().max_element());
        if filter.showing != Showing::All {
            let text = match filter.showing {
                Showing::Own if first.group.is_none() && !first.handed_in => return,
                _ => caption(first),
            };
            let (size, foot) = (0.028 * distance, around.center().with_y(around.min.y));
            return self.copies.captions.push((text.into(), foot - Vec3::Y * 1.5 * size, size));
        }

        let work = scene.work_in_step(filter.step);
        // An exercise often stands to one side of its instructions, which are hidden now.
        let ahead = view.look_at.and_then(|it| (it - view.eye).try_normalize());
        let middle = ahead.map_or(around.center(), |ahead| view.eye + ahead * distance);
        let grid = Grid::fit(work.len(), around, middle, WALL * distance);
        for (index, copy) in work.iter().enumerate() {
            let below = Vec3::Y * grid.cell.y * (0.5 - CAPTION / 2.0);
            let text = caption(copy);
            let size =
                (0.55 * CAPTION * grid.cell.y).min(1.6 * grid.cell.x / text.chars().count() as f32);
            self.copies.captions.push((text.into(), grid.center(index) - below, size));
        }
        for (id, copy) in self.viewing.copies() {
            let index =
                work.iter().position(|it| (it.group, &it.owners) == (copy.group, &copy.owners));
            let Some(entity) = self.mirror.entity(&self.world, id) else { continue };
            let parent = scene.lineage(id).nth(1).map(|(parent, _)| scene.world_from(parent));
            // A copy that all its owners have left gets the cell after the last.
            let place =
                grid.cell_from_world(index.unwrap_or(work.len())) * parent.unwrap_or_default();
            let holder = self.world.spawn((Transform::from_matrix(&place), Placed(place)));
            components::set(&mut self.world, entity, Some(Parent(holder)));
            self.copies.moved.push((id, holder));
        }
    }

    /// Whether copies stand side by side, where they are too small to work on.
    pub(super) fn is_overview(&self) -> bool {
        !self.copies.moved.is_empty()
    }

    /// None until the originals have been through an update.
    fn around_originals(&self, scene: &Document, has_waited: bool) -> Option<Bounds> {
        let mut exercises = scene.exercises();
        exercises.retain(|it| self.viewing.copies().any(|(_, copy)| copy.of == it.name));
        let of_object = |id| {
            let mut query = self.world.query_one::<(&Placed, &Surface)>(self.entity(id)?);
            let (Placed(placed), surface) = query.get().ok()?;
            let pieces = surface.pieces.iter();
            let boxes =
                pieces.map(|it| it.form.bounds().transformed(&(*placed * it.object_from_piece)));
            let label = (!surface.text.is_empty()).then(|| Bounds::of([placed.translation.into()]));
            boxes.chain(label).reduce(Bounds::union)
        };
        let parts = exercises.iter().flat_map(|exercise| scene.family(exercise.id));
        let around = parts.filter_map(of_object).reduce(Bounds::union);
        // An exercise of widgets alone has no surface, and a copy may have outlived its original.
        let usual = || {
            let middle: Vec3 = scene.world_from(self.viewing.copies().next()?.0).translation.into();
            let reach = Vec3::new(0.4, 0.3, 0.0);
            has_waited.then(|| Bounds::of([middle - reach, middle + reach]))
        };
        around.filter(|it| it.size().is_finite() && it.size().max_element() > 1e-3).or_else(usual)
    }

    pub(super) fn draw_copy_captions(&self, list: &mut DrawList) {
        let text = |(text, at, size): &(Arc<str>, Vec3, f32)| Text {
            facing: Facing::Fixed,
            ..Text::new(text.clone(), *at, *size)
        };
        list.texts.extend(self.copies.captions.iter().map(text));
    }
}

fn caption(copy: &CopyOf) -> String {
    let whose = crate::room::plain_text(&copy.caption(), 80);
    if copy.handed_in { format!("{whose} · handed in") } else { whose }
}

/// Rows of cells on an upright wall that faces +Z.
struct Grid {
    columns: usize,
    cell: Vec2,
    top_left: Vec3,
    scale: f32,
    original: Vec3,
}

impl Grid {
    /// With the number of columns that shows the copies largest, but no larger than the original.
    fn fit(count: usize, original: Bounds, middle: Vec3, wall: Vec2) -> Self {
        let padded = original.size().truncate().max(Vec2::splat(1e-3)) * 1.15
            / Vec2::new(1.0, 1.0 - CAPTION);
        let counts =
            |columns: usize| Vec2::new(columns as f32, count.div_ceil(columns).max(1) as f32);
        let scale = |columns: usize| (wall / (padded * counts(columns))).min_element().min(1.0);
        let columns = (1..=count).max_by(|a, b| scale(*a).total_cmp(&scale(*b))).unwrap_or(1);
        let cell = padded * scale(columns);
        let half = cell * counts(columns) / 2.0;
        let top_left = Vec3::new(middle.x - half.x, middle.y.max(half.y + 0.05) + half.y, middle.z);
        Self { columns, cell, top_left, scale: scale(columns), original: original.center() }
    }

    fn center(&self, index: usize) -> Vec3 {
        let (column, row) = ((index % self.columns) as f32, (index / self.columns) as f32);
        self.top_left + (self.cell * Vec2::new(column + 0.5, -row - 0.5)).extend(0.0)
    }

    fn cell_from_world(&self, index: usize) -> Affine3A {
        Affine3A::from_translation(self.center(index) + Vec3::Y * self.cell.y * CAPTION / 2.0)
            * Affine3A::from_scale(Vec3::splat(self.scale))
            * Affine3A::from_translation(-self.original)
    }
}
