//! The components that describe an object. Each system's own live beside it.

use super::surfaces::Surface;
use crate::document::{Id, Object};
use crate::geometry::Deformer;
use glam::Affine3A;
use std::sync::Arc;

/// Marks an entity as one of the document's objects, which only edits may change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shared {
    /// Its id in the room.
    pub id: Id,
    /// Its description, before animation.
    pub object: Arc<Object>,
}

/// An entity's deformers, in order.
#[derive(Clone, Debug, Default)]
pub struct Stack(pub Vec<Deformer>);

/// The map from an entity's space to the world, as of the last update.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed(pub Affine3A);

pub(super) fn bundle(object: &Object) -> impl hecs::DynamicBundle + use<> {
    let stack = Stack(object.deform.clone());
    (object.transform, object.shape.clone(), stack, Placed::default(), Surface::new(object))
}
