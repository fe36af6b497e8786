//! The components that describe an object. Each system's own live beside it.

use super::{MeshMaterial, Posing, widgets::Widget};
use crate::document::{Animation, Id, Object, Shape, View};
use crate::geometry::{Axis, Deformer, Transform};
use glam::Affine3A;
use hecs::{Component, Entity, World};
use std::sync::Arc;

/// Marks an entity as one of the document's objects. A system may change its other components,
/// for this person alone, until an edit of the object rewrites them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shared {
    /// Its id in the room.
    pub id: Id,
    /// Its description, before animation.
    pub object: Arc<Object>,
}

/// Marks one of the document's objects that this person does not see now, such as another step's.
pub(super) struct Hidden;

/// An entity's deformers, in order.
#[derive(Clone, Debug, Default)]
pub struct Stack(pub Vec<Deformer>);

/// The map from an entity's space to the world, as of the last update.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed(pub Affine3A);

/// The entity whose space this one stands in. If that is gone, it stands in the world's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent(pub Entity);

/// The numbers of an entity that change over time. Its other components show their present values,
/// and a value that a system writes there becomes the base that the animation adds to. So assign
/// to such a number: adding to it would add the animation's offset again.
#[derive(Clone, Debug, Default)]
pub struct Animations(pub Vec<Animation>);

/// The teaching views that an entity shows.
#[derive(Clone, Debug, Default)]
pub struct Views(pub Vec<View>);

/// How an entity's model is prepared. The fields are those of [`Object`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelOptions {
    /// Scales it to this many metres on its longest side, and stands it on its origin.
    pub fit: Option<f32>,
    /// Whether it is subdivided before it is deformed.
    pub subdivide: bool,
    /// The axis that is up in its file, if not y.
    pub up: Option<Axis>,
}

impl Default for ModelOptions {
    fn default() -> Self {
        Self { fit: None, subdivide: true, up: None }
    }
}

/// Gives an entity the components that an object describes, all but its material and its parent.
pub(super) fn describe(world: &mut World, entity: Entity, object: &Object) {
    let Object { transform, shape, deform, animate, show, fit, subdivide, up, .. } = object;
    let options = ModelOptions { fit: *fit, subdivide: *subdivide, up: *up };
    _ = world.insert(entity, (*transform, shape.clone(), Stack(deform.clone())));
    set(world, entity, (!animate.is_empty()).then(|| Animations(animate.clone())));
    set(world, entity, (!show.is_empty()).then(|| Views(show.clone())));
    set(world, entity, matches!(shape, Shape::Model(_)).then_some(options));
    set(world, entity, Posing::of(object));
    if shape.is_interface() != world.satisfies::<&Widget>(entity) {
        set(world, entity, shape.is_interface().then(Widget::default));
    }
}

/// Adds, replaces or removes one component.
pub(super) fn set<T: Component>(world: &mut World, entity: Entity, component: Option<T>) {
    match component {
        Some(component) => _ = world.insert_one(entity, component),
        None => _ = world.remove_one::<T>(entity),
    }
}

/// The system that makes an object of any entity with a shape and a transform.
pub(super) fn complete(world: &mut World) {
    add_default::<Stack, (&Shape, &Transform)>(world);
    add_default::<Placed, &Transform>(world);
    add_default::<MeshMaterial, (&Shape, &Transform)>(world);
}

/// Gives a default `T` to each entity that matches `With` and has none.
pub(super) fn add_default<T: Component + Default, With: hecs::Query>(world: &mut World) {
    let lacking = world.query_mut::<Entity>().with::<With>().without::<&T>();
    for entity in lacking.into_iter().collect::<Vec<_>>() {
        _ = world.insert_one(entity, T::default());
    }
}

/// How many entities have this component.
pub(super) fn count<T: Component>(world: &World) -> usize {
    world.archetypes().filter(|table| table.has::<T>()).map(|table| table.len() as usize).sum()
}
