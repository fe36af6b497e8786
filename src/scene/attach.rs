//! The system that decides which entities keep a [`Surface`].
//!
//! One is worth its memory if something about the entity lasts from frame to frame: a description
//! to compare with, a model, a text, an offset, a link or a shader. A plain generated shape that a program
//! owns may change in any frame, so its form is made afresh wherever it is needed.

use super::MeshMaterial;
use super::assets::AssetCache;
use super::chunk::PARALLEL_THRESHOLD;
use super::components::{Shared, Stack, Views};
use super::hierarchy::RUN;
use super::material::RecentMaterials;
use super::patterns::has_link;
use super::{surfaces::Surface, widgets::Widget};
use crate::document::{Shape, has_follower, shader_uses};
use hecs::{Entity, Or, Satisfies, Without, World};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type AlwaysKept<'a> = Or<&'a Shared, &'a Views>;

/// What is worth looking for, since looking means reading every entity's points or deformers.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// Whether anything has a name, which a point or a pattern could link to.
    pub followers: bool,
    /// Whether any of the users' shaders may run.
    pub shaders: bool,
    /// Whether to look through large tables for anything else. Packing reads them anyway, and asks
    /// for this if it meets a shape or a material that it cannot take, which thus shows a frame late.
    pub everywhere: bool,
}

/// It also resolves the other entities' materials.
pub(super) fn surfaces(
    world: &mut World,
    materials: &mut RecentMaterials,
    assets: &mut AssetCache,
    search: Search,
) {
    let needs_surface = |shape: &Shape, stack: &Stack, material: &MeshMaterial| {
        shape.generated().is_none()
            || search.followers && (has_follower(shape, &stack.0) || has_link(stack, material))
            || search.shaders && shader_uses(&stack.0, material.base()).next().is_some()
    };

    // There is seldom anything to do, and that is quicker to find out side by side.
    let any = AtomicBool::new(false);
    for table in world.archetypes().filter(|table| !table.is_empty() && !table.has::<Surface>()) {
        any.fetch_or(table.satisfies::<(&Shape, AlwaysKept)>(), Relaxed);
        if table.len() as usize > PARALLEL_THRESHOLD
            && !(search.everywhere || search.followers || search.shaders)
        {
            continue;
        }
        let columns = (table.get::<&Shape>(), table.get::<&Stack>(), table.get::<&MeshMaterial>());
        let (Some(shapes), Some(stacks), Some(materials)) = columns else { continue };
        let runs = shapes.chunks(RUN).zip(stacks.chunks(RUN)).zip(materials.chunks(RUN));
        assets.jobs.for_each(runs, |((shapes, stacks), materials)| {
            let mut run = shapes.iter().zip(stacks).zip(materials);
            let found = run
                .any(|((shape, stack), it)| !it.is_resolved() || needs_surface(shape, stack, it));
            any.fetch_or(found, Relaxed);
        });
    }
    if !any.into_inner() {
        return;
    }

    let mut chosen = Vec::new();
    let all =
        world.query_mut::<(Entity, &Shape, &Stack, &mut MeshMaterial, Satisfies<AlwaysKept>)>();
    for (entity, shape, stack, material, is_kept) in all.without::<&Surface>() {
        if is_kept || needs_surface(shape, stack, material) {
            chosen.push(entity);
        } else if !material.is_resolved() {
            materials.resolve(material, assets);
        }
    }
    for entity in chosen {
        _ = world.insert_one(entity, Surface::default());
        // A program may have made it of components, and not with `spawn`.
        if world.query_one_mut::<Without<&Shape, &Widget>>(entity).is_ok_and(Shape::is_interface) {
            _ = world.insert_one(entity, Widget::default());
        }
    }
}
