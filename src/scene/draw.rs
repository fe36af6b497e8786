//! The system that lists the objects to draw.

use super::components::{Placed, Shared, Stack};
use super::surfaces::Surface;
use super::{DrawList, Item, Style, Text, teaching};
use crate::document::{Color, Label, Shape, View};
use glam::{Vec3, Vec4};
use hecs::World;

pub(super) fn objects(world: &World, everywhere: &[View], list: &mut DrawList) {
    let settings = list.settings.clone();
    type Drawn<'a> = (&'a Placed, &'a Shape, &'a Stack, &'a Surface, Option<&'a Shared>);
    for (placed, shape, stack, surface, shared) in &mut world.query::<Drawn>() {
        // Scales multiply down a chain of parents, and can leave the range of an f32.
        if !placed.0.is_finite() {
            continue;
        }
        if let Shape::Label(label) = shape {
            list.texts.push(text(label, surface, placed));
            continue;
        }
        let views = [everywhere, &settings.show, shared.map_or(&[], |shared| &shared.object.show)];
        let shows = |view| views.iter().any(|views| views.contains(&view));
        let first = list.items.len();
        list.items.extend(surface.pieces.iter().map(|piece| Item {
            mesh: piece.mesh.clone(),
            program: surface.program.clone(),
            style: if shows(View::Uv) { Style::Uv } else { Style::Solid },
            ..Item::new(
                piece.form.clone(),
                placed.0 * piece.object_from_piece,
                piece.appearance.clone(),
            )
        }));
        if views.iter().any(|views| !views.is_empty()) {
            let subject = teaching::Subject { shape, stack: &stack.0, surface, placed: placed.0 };
            subject.annotate(shows, first, list);
        }
    }
}

fn text(label: &Label, surface: &Surface, placed: &Placed) -> Text {
    let color = surface.material.color.map_or(Vec3::ONE, Color::linear);
    let plain = Text::new(surface.text.clone(), Vec3::ZERO, label.size);
    Text {
        world_from_text: placed.0,
        width: label.width,
        color: color.extend(surface.material.opacity.unwrap_or(1.0)),
        plate: if label.plate { plain.plate } else { Vec4::ZERO },
        facing: label.facing,
        ..plain
    }
}
