//! Hands a scene's objects to the exporters.

use super::Scene;
use super::components::{Hidden, Placed, Shared, Stack};
use super::surfaces::{Piece, Surface};
use crate::document::{Appearance, Shape};
use crate::formats::{Posed, PosedPart, Solid};
use crate::geometry::{Form, Source};
use crate::parameter::Parameters;
use hecs::Entity;
use std::sync::Arc;

impl Scene {
    /// The document's objects as they are deformed, in world space and in order.
    ///
    /// All their meshes are made at once, whatever their size. `export` needs far less.
    pub fn solids(&self) -> Vec<Solid> {
        self.posed().flat_map(|posed| posed.solids()).collect()
    }

    pub(crate) fn posed(&self) -> impl Iterator<Item = Posed> {
        self.mirror.ids().enumerate().filter_map(|(index, id)| self.pose(self.entity(id)?, index))
    }

    fn pose(&self, entity: Entity, index: usize) -> Option<Posed> {
        let mut query = self
            .world
            .query_one::<(&Shared, &Placed, &Shape, &Stack, &Surface)>(entity)
            .without::<&Hidden>();
        let (shared, placed, shape, Stack(stack), surface) = query.get().ok()?;
        let unnamed = || format!("{} {}", shared.object.shape.key(), index + 1);
        let name = shared.object.name.clone().unwrap_or_else(unnamed);
        // A system may have changed them since the document checked them.
        if let Err(invalid) =
            shape.validate().and_then(|()| stack.validate().map_err(|it| it.inside("deform")))
        {
            log::warn!("`{}` may be missing or misshapen, as its {invalid}", name.escape_debug());
        }
        if matches!(shape, Shape::Model(_) | Shape::Slide(_)) && surface.pieces.is_empty() {
            let (name, kind) = (name.escape_debug(), shape.key());
            log::warn!("`{name}` is not exported, as its {kind} has not loaded");
        }
        // The edges that CAD programs add as lines would spoil a solid.
        let has_faces = surface.pieces.iter().any(|piece| !piece.appearance.is_thickened);
        let is_wanted = |piece: &&Piece| !(has_faces && piece.appearance.is_thickened);
        let part = |piece: &Piece| PosedPart {
            form: piece.form.clone(),
            model: piece.tree.as_ref().map(|tree| tree.model().clone()),
            appearance: exported_appearance(piece),
            object_from_part: piece.object_from_piece,
        };
        let standard = match shape {
            Shape::Sphere(sphere) if stack.is_empty() => {
                let unit = sphere.clone().radius(1.0);
                Some((Form::new(Source::Generated(&unit), &[], 0.0), sphere.radius))
            }
            _ => None,
        };
        Some(Posed {
            name,
            world_from_object: placed.0,
            stack: stack.clone(),
            parts: surface.pieces.iter().filter(is_wanted).map(part).collect(),
            standard,
            time: self.time,
        })
    }
}

/// Colours along a shape become vertex colours, which count whatever else the material has.
fn exported_appearance(Piece { form, appearance, .. }: &Piece) -> Arc<Appearance> {
    if !form.colored() {
        return appearance.clone();
    }
    let color = Appearance::under_colors(appearance.color);
    Arc::new(Appearance { color, vertex_colors: true, ..Appearance::clone(appearance) })
}
