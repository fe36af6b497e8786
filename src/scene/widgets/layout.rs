//! The system that gives each widget its face, and each panel's children their places.

use super::face::{BOARD, Face, LONE_WIDTH, Slab};
use crate::document::widget::{CAPTION_SIZE, Panel};
use crate::document::{Color, Shape};
use crate::geometry::Transform;
use crate::scene::components::{Parent, Shared};
use crate::scene::text_size::text_size;
use crate::scene::{MeshMaterial, mirror::Mirror, names::Name};
use glam::{Vec2, Vec3};
use hecs::{Entity, World};

/// From a panel's edge to its rows, and between two rows, in metres.
const MARGIN: f32 = 0.024;
const SPACING: f32 = 0.014;
const TITLE: f32 = 0.055;

/// Marks a widget, a panel or a value, and keeps its face for as long as that would be the same.
#[derive(Default)]
pub(in crate::scene) struct Widget {
    pub(super) face: Face,
    made_from: Option<(Shape, String, Fit)>,
}

/// What a face depends on, apart from its shape and name.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    /// That of a row of its panel, or none if it stands alone.
    width: Option<f32>,
    /// That of all the rows, if it is a panel.
    rows_height: f32,
    color: Option<Color>,
}

/// When an entity was spawned, which orders it in its panel.
pub(in crate::scene) struct Serial(pub u64);

/// The value that this person has given to one of the room's private widgets.
pub(in crate::scene) struct OwnValue(pub Shape);

/// A panel, the order of one of its children, and that child.
type Row = (Entity, (bool, u64), Entity);

/// Kept for its memory.
#[derive(Default)]
pub(in crate::scene) struct Layout(Vec<Row>);

impl Layout {
    pub fn update(&mut self, world: &mut World, mirror: &Mirror) {
        for (shape, OwnValue(own)) in world.query_mut::<(&mut Shape, &OwnValue)>() {
            keep_value(shape, own);
        }
        self.find_rows(world, mirror);
        let mut widgets = world.query::<(Entity, Option<&Parent>)>().with::<&Widget>();
        for (entity, parent) in widgets.iter().filter(|(entity, _)| !is_panel(world, *entity)) {
            refresh(world, entity, parent.and_then(|parent| row_width(world, parent.0)), 0.0);
        }
        let panels = widgets.iter().filter(|(entity, _)| is_panel(world, *entity));
        panels.for_each(|(panel, _)| self.arrange(world, panel));
    }

    fn find_rows(&mut self, world: &World, mirror: &Mirror) {
        self.0.clear();
        if !world.query::<&Shape>().with::<&Widget>().iter().any(|it| matches!(it, Shape::Panel(_)))
        {
            return;
        }
        let mut children =
            world.query::<(Entity, &Parent, &Shape, Option<&Shared>, Option<&Serial>)>();
        for (entity, &Parent(panel), shape, shared, serial) in &mut children {
            let is_row = matches!(shape, Shape::Label(_))
                || shape.is_interface() && !matches!(shape, Shape::Panel(_));
            if is_row && is_panel(world, panel) {
                let order = match shared.and_then(|shared| mirror.place(shared.id)) {
                    Some(place) => (false, place as u64),
                    None => (true, serial.map_or(entity.id().into(), |serial| serial.0)),
                };
                self.0.push((panel, order, entity));
            }
        }
        self.0.sort_unstable();
    }

    fn arrange(&self, world: &World, panel: Entity) {
        let width = row_width(world, panel).unwrap_or_default();
        let first = self.0.partition_point(|row| row.0 < panel);
        let rows = self.0[first..].iter().take_while(|row| row.0 == panel);
        let rows = rows.map(|row| (row.2, row_height(world, row.2, width)));
        let rows_height = rows.clone().map(|(_, height)| SPACING + height).sum::<f32>() - SPACING;
        refresh(world, panel, None, rows_height);
        let Ok(board) = world.get::<&Widget>(panel).map(|it| it.face.size) else { return };
        let mut top = rows_height + MARGIN - board.y / 2.0;
        for (row, height) in rows {
            if let Ok(mut transform) = world.get::<&mut Transform>(row) {
                *transform = Transform::default().position(Vec3::Y * (top - height / 2.0));
            }
            top -= height + SPACING;
        }
    }
}

/// An edit of the object has put the room's value back in its shape.
fn keep_value(shape: &mut Shape, own: &Shape) {
    match (shape, own) {
        (Shape::Toggle(it), Shape::Toggle(own)) if it.private => it.value = own.value,
        (Shape::Slider(it), Shape::Slider(own)) if it.private => {
            let [left, right] = it.range;
            it.value = own.value.max(left.min(right)).min(left.max(right));
        }
        (Shape::Choice(it), Shape::Choice(own))
            if it.private && it.options.iter().any(|option| option == own.chosen()) =>
        {
            it.value.clone_from(&own.value);
        }
        _ => {}
    }
}

fn is_panel(world: &World, entity: Entity) -> bool {
    row_width(world, entity).is_some()
}

fn row_width(world: &World, panel: Entity) -> Option<f32> {
    let Shape::Panel(panel) = &*world.get::<&Shape>(panel).ok()? else { return None };
    Some(panel.width - 2.0 * MARGIN)
}

/// A label is made to fit the panel, which is its plate.
fn row_height(world: &World, row: Entity, width: f32) -> f32 {
    if let Ok(mut shape) = world.get::<&mut Shape>(row)
        && let Shape::Label(label) = &mut *shape
    {
        (label.width, label.plate) = (Some(width), false);
        return text_size(&label.text, label.size, label.width).y;
    }
    world.get::<&Widget>(row).map_or(0.0, |widget| widget.face.size.y)
}

fn refresh(world: &World, entity: Entity, width: Option<f32>, rows_height: f32) {
    type Named<'a> = (Option<&'a Shared>, Option<&'a Name>);
    let mut query = world.query_one::<(&mut Widget, &Shape, &MeshMaterial, Named)>(entity);
    let Ok((widget, shape, material, (shared, own))) = query.get() else { return };
    let name = shared.and_then(|it| it.object.name.as_deref()).or(own.map(|name| &*name.0));
    let (name, fit) =
        (name.unwrap_or_default(), Fit { width, rows_height, color: material.color() });
    if widget.made_from.as_ref().is_some_and(|it| (&it.0, &*it.1, it.2) == (shape, name, fit)) {
        return;
    }
    widget.made_from = Some((shape.clone(), name.into(), fit));
    widget.face = match (shape, width) {
        (Shape::Panel(panel), _) => board(panel, name, fit),
        (_, Some(width)) => Face::of(shape, name, width, fit.color),
        (_, None) if shape.is_widget() => {
            Face::of(shape, name, LONE_WIDTH, fit.color).on_own_board()
        }
        _ => Face::default(),
    };
}

fn board(panel: &Panel, name: &str, fit: Fit) -> Face {
    let title = panel.label.as_deref().unwrap_or(name);
    let heading = if title.is_empty() { 0.0 } else { TITLE + SPACING };
    let size = Vec2::new(panel.width, 2.0 * MARGIN + heading + fit.rows_height.max(0.0));
    let mut face = Face { size, ..Face::default() };
    face.slabs.push((Slab::board(size), fit.color.unwrap_or(BOARD)));
    let center = Vec2::Y * (size.y / 2.0 - MARGIN - TITLE / 2.0);
    face.caption(title, center, size.x - MARGIN, 1.35 * CAPTION_SIZE);
    face
}
