//! Hands a scene's objects to the exporters.

use super::Scene;
use super::components::{Hidden, Placed, Shared, Stack};
use super::hierarchy::parent_of;
use super::surfaces::{Piece, Surface};
use crate::document::{Appearance, Id, Shape};
use crate::formats::{Export, ExportFormat, ExportOptions, Exported, Result, refuse};
use crate::formats::{FILL_HOLES, Posed, PosedPart, Solid, Warnings};
use crate::geometry::{Axis, Form, Source, Transform};
use crate::parameter::Parameters;
use glam::{Affine3A, Mat3, Vec3};
use hecs::Entity;
use rustc_hash::FxHashSet;
use std::{path::Path, sync::Arc};

impl Scene {
    /// The document's objects as they are deformed, in world space and in order.
    ///
    /// All their meshes are made at once, whatever their size. `export` needs far less.
    pub fn solids(&self) -> Vec<Solid> {
        let warnings = Warnings::default();
        self.posed(|_| true, &warnings).iter().flat_map(|posed| posed.solids(&warnings)).collect()
    }

    /// The bytes of an export, in the format that `path` ends in.
    #[allow(dead_code, reason = "only a browser's shell exports to memory")]
    pub(crate) fn export_bytes(
        &self,
        path: &Path,
        options: &ExportOptions,
    ) -> Result<(Vec<u8>, Exported)> {
        self.with_export(path, options, |export| export.into_bytes())
    }

    /// Plans an export in the format that `path` ends in, and hands it over to be written.
    pub(super) fn with_export<T>(
        &self,
        path: &Path,
        options: &ExportOptions,
        write: impl FnOnce(Export) -> Result<T>,
    ) -> Result<T> {
        options.check(path)?;
        let chosen: FxHashSet<_> =
            options.only.iter().map(|&id| self.chosen(id)).collect::<Result<_>>()?;
        let is_inside = |entity| self.ancestors(entity).any(|it| chosen.contains(&it));
        let is_wanted = |entity| chosen.is_empty() || chosen.contains(&entity) || is_inside(entity);
        let warnings = Warnings::default();
        let mut scene = self.posed(is_wanted, &warnings);

        let roots: Vec<_> = chosen.iter().copied().filter(|&it| !is_inside(it)).collect();
        if let (true, &[root]) = (options.print, &roots[..]) {
            let upright_from_world = self.upright_from_world(root).unwrap_or_default();
            for Posed { world_from_object, .. } in &mut scene {
                *world_from_object = upright_from_world * *world_from_object;
            }
        }
        write(Export::of_posed(&scene, ExportFormat::of(path)?, options, warnings)?)
    }

    fn chosen(&self, id: Id) -> Result<Entity> {
        let Some(entity) = self.entity(id) else {
            refuse!("an object that was chosen for the export has gone; choose again");
        };
        if let Ok((shared, _)) = self.world.query_one::<(&Shared, &Hidden)>(entity).get() {
            let name = shared.object.name.as_deref().unwrap_or(shared.object.shape.key());
            refuse!("`{name}` is not shown in this step; export a step that has it");
        }
        Ok(entity)
    }

    /// The limit ends a circle of parents, which a system may have made.
    fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let parent = |&child: &Entity| parent_of(&self.world, child);
        std::iter::successors(parent(&entity), parent).take(self.world.len() as usize)
    }

    /// The rigid map that stands an object on its own axis. A mirror in its scale stays.
    fn upright_from_world(&self, entity: Entity) -> Option<Affine3A> {
        let mut query = self.world.query_one::<(&Placed, &Transform, &Shape)>(entity);
        let (Placed(placed), transform, shape) = query.get().ok()?;
        let axis = if let Shape::Revolve(revolve) = shape { revolve.axis } else { Axis::Y };
        let unmirror = Mat3::from_diagonal(transform.scale.0.signum());
        let axes = Mat3::from(placed.matrix3) * unmirror * axis.basis();
        let up = axes.y_axis.try_normalize()?;
        let right = axes.x_axis.reject_from_normalized(up).try_normalize()?;
        let turn = Affine3A::from_mat3(Mat3::from_cols(right, up, right.cross(up)).transpose());
        Some(turn * Affine3A::from_translation(-Vec3::from(placed.translation)))
    }

    fn posed(&self, is_wanted: impl Fn(Entity) -> bool, warnings: &Warnings) -> Vec<Posed> {
        let pose = |(index, id)| {
            self.pose(self.entity(id).filter(|&entity| is_wanted(entity))?, index, warnings)
        };
        self.mirror.ids().enumerate().filter_map(pose).collect()
    }

    fn pose(&self, entity: Entity, index: usize, warnings: &Warnings) -> Option<Posed> {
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
            warnings.about(&name, format_args!("may be missing or misshapen, as its {invalid}"));
        }
        if matches!(shape, Shape::Model(_) | Shape::Slide(_)) && surface.pieces.is_empty() {
            let kind = shape.key();
            warnings.about(&name, format_args!("is not exported, as its {kind} has not loaded"));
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
            to_close: to_close(shape, &surface.pieces),
        })
    }
}

/// The remedy for an object whose triangles leave it open.
fn to_close(shape: &Shape, pieces: &[Piece]) -> &'static str {
    let is_open = pieces.iter().any(|piece| piece.form.is_open());
    match shape {
        Shape::Model(_) => FILL_HOLES,
        Shape::Plane(_) | Shape::Slide(_) => "use a thin `box` instead",
        Shape::Revolve(_) if is_open => "give it a `thickness`, or `caps = true` to make it solid",
        Shape::Ribbon(_) if is_open => "give it a `thickness`",
        _ if is_open => "give it `caps = true`",
        _ => FILL_HOLES,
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
