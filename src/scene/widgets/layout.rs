//! The system that gives each widget its face, and each panel's children their places.

use super::face::{BOARD, Face, LONE_WIDTH, Slab};
use super::poll::{self, Answered};
use crate::document::widget::{CAPTION_SIZE, Panel};
use crate::document::{Anchor, Color, Shape};
use crate::geometry::Transform;
use crate::scene::components::{Hidden, Parent, Shared};
use crate::scene::{MeshMaterial, mirror::Mirror, names::Name};
use crate::scene::{labels::Measured, surfaces::Surface};
use glam::Vec2;
use hecs::{Entity, World};

/// From a panel's edge to its rows, and between two rows, in metres.
const MARGIN: f32 = 0.024;
const SPACING: f32 = 0.014;
const TITLE: f32 = 0.055;
/// Panels within panels.
const DEEPEST: usize = 8;

/// Marks a widget, a panel or a value, and keeps its face for as long as that would be the same.
#[derive(Default)]
pub(in crate::scene) struct Widget {
    pub(super) face: Face,
    made_from: Option<(Shape, String, Fit)>,
}

/// What a face depends on, apart from its shape and name.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    /// That of a panel, or of a row of one. Anything else that stands alone has none.
    width: Option<f32>,
    /// That of all the rows, if it is a panel.
    rows_height: f32,
    color: Option<Color>,
    answered: Option<Answered>,
}

/// When an entity was spawned, which orders it in its panel.
pub(in crate::scene) struct Serial(pub u64);

/// A panel, the order of one of its children, and that child.
type Row = (Entity, (bool, u64), Entity);

/// Kept for its memory.
#[derive(Default)]
pub(in crate::scene) struct Layout(Vec<Row>);

impl Layout {
    pub fn update(&mut self, world: &World, mirror: &Mirror) {
        self.find_rows(world, mirror);
        for (entity, parent) in &mut world.query::<(Entity, Option<&Parent>)>().with::<&Widget>() {
            if !parent.is_some_and(|parent| is_panel(world, parent.0)) {
                self.fit(world, entity, None, 0);
            }
        }
    }

    fn find_rows(&mut self, world: &World, mirror: &Mirror) {
        self.0.clear();
        if !world.query::<&Shape>().with::<&Widget>().iter().any(|it| matches!(it, Shape::Panel(_)))
        {
            return;
        }
        let mut children = world
            .query::<(Entity, &Parent, &Shape, Option<&Shared>, Option<&Serial>)>()
            .without::<&Hidden>();
        for (entity, &Parent(panel), shape, shared, serial) in &mut children {
            if shape.is_row() && is_panel(world, panel) {
                let order = match shared.and_then(|shared| mirror.place(shared.id)) {
                    Some(place) => (false, place as u64),
                    None => (true, serial.map_or(entity.id().into(), |serial| serial.0)),
                };
                self.0.push((panel, order, entity));
            }
        }
        self.0.sort_unstable();
    }

    /// Fits an entity to the width of a row, if it is one, and gives its height.
    fn fit(&self, world: &World, entity: Entity, width: Option<f32>, depth: usize) -> f32 {
        let panel_width = match world.get::<&Shape>(entity).as_deref() {
            Ok(Shape::Panel(panel)) => Some(panel.width.min(width.unwrap_or(f32::MAX))),
            _ => None,
        };
        if let Ok(Shape::Label(label)) = world.get::<&mut Shape>(entity).as_deref_mut() {
            // The panel is its plate.
            (label.width, label.plate) = (width.or(label.width), false);
            label.anchor = Anchor::Center;
            return match world.get::<&Surface>(entity) {
                Ok(surface) => surface.measured.size(label).y,
                Err(_) => Measured::default().size(label).y,
            };
        }
        match panel_width {
            Some(width) => self.arrange(world, entity, width, depth),
            None => refresh(world, entity, width, 0.0),
        }
        world.get::<&Widget>(entity).map_or(0.0, |widget| widget.face.size.y)
    }

    fn arrange(&self, world: &World, panel: Entity, width: f32, depth: usize) {
        let first = self.0.partition_point(|row| row.0 < panel);
        let rows = self.0[first..].iter().take_while(|row| row.0 == panel && depth < DEEPEST);
        let (inner, mut used) = ((width - 2.0 * MARGIN).max(MARGIN), 0.0);
        for &(.., row) in rows.clone() {
            let height = self.fit(world, row, Some(inner), depth + 1);
            // A board lies in front of the board that holds it.
            let lift = if is_panel(world, row) { 0.001 } else { 0.0 };
            if let Ok(mut transform) = world.get::<&mut Transform>(row) {
                *transform = Transform::default().position([0.0, -used - height / 2.0, lift]);
            }
            used += height + SPACING;
        }
        let rows_height = (used - SPACING).max(0.0);
        refresh(world, panel, Some(width), rows_height);
        let Ok(board) = world.get::<&Widget>(panel).map(|it| it.face.size) else { return };
        for mut transform in rows.filter_map(|row| world.get::<&mut Transform>(row.2).ok()) {
            transform.position.y += rows_height + MARGIN - board.y / 2.0;
        }
    }
}

pub(in crate::scene) fn is_panel(world: &World, entity: Entity) -> bool {
    world.get::<&Shape>(entity).is_ok_and(|shape| matches!(*shape, Shape::Panel(_)))
}

fn refresh(world: &World, entity: Entity, width: Option<f32>, rows_height: f32) {
    type Named<'a> = (Option<&'a Shared>, Option<&'a Name>, Option<&'a Answered>);
    let mut query = world.query_one::<(&mut Widget, &Shape, &MeshMaterial, Named)>(entity);
    let Ok((widget, shape, material, (shared, own, answered))) = query.get() else { return };
    let name = shared.and_then(|it| it.object.name.as_deref()).or(own.map(|name| &*name.0));
    let (name, fit) = (
        name.unwrap_or_default(),
        Fit { width, rows_height, color: material.color(), answered: answered.copied() },
    );
    if widget.made_from.as_ref().is_some_and(|it| (&it.0, &*it.1, it.2) == (shape, name, fit)) {
        return;
    }
    widget.made_from = Some((shape.clone(), name.into(), fit));
    widget.face = match (shape, width) {
        (Shape::Panel(panel), _) => board(panel, name, fit),
        (Shape::Poll(it), Some(width)) => poll::face(it, width, fit.color, fit.answered),
        (Shape::Poll(it), None) => {
            poll::face(it, poll::LONE_WIDTH, fit.color, fit.answered).on_own_board()
        }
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
    let size =
        Vec2::new(fit.width.unwrap_or(panel.width), 2.0 * MARGIN + heading + fit.rows_height);
    let mut face = Face { size, ..Face::default() };
    face.slabs.push((Slab::board(size), fit.color.unwrap_or(BOARD)));
    let center = Vec2::Y * (size.y / 2.0 - MARGIN - TITLE / 2.0);
    face.caption(title, center, size.x - MARGIN, 1.35 * CAPTION_SIZE);
    face
}
