//! Finds deformed surfaces along a ray or near a point.

use super::components::{Placed, Shared, Stack};
use super::surfaces::Surface;
use crate::document::{Id, Object, Shape};
use crate::geometry::{Form, PickTree, Source};
use glam::{Affine3A, Vec3};
use hecs::{Entity, World};

/// A half line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The point at a distance along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + distance * self.direction
    }

    /// The distance along it to a plane, if it meets the plane.
    pub fn to_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then_some(distance)
    }
}

/// A point on one of the document's objects.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object.
    pub id: Id,
    /// In world space.
    pub point: Vec3,
    /// From the start of the ray, or from the point of touch.
    pub distance: f32,
}

/// A point on any entity, whether it is the document's or was spawned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityHit {
    /// The entity.
    pub entity: Entity,
    /// In world space.
    pub point: Vec3,
    /// From the start of the ray, or from the point of touch.
    pub distance: f32,
}

/// What is looked for.
#[derive(Clone, Copy)]
pub(super) enum Query {
    Along(Ray),
    /// A surface within this reach of a point, or one that closes round it on all six sides.
    Near(Vec3, f32),
}

/// A point in the world, and its distance.
type Found = (Vec3, f32);

/// A form, its mesh if it has one, and its map into the world.
type Part<'a> = (&'a Form, Option<&'a PickTree>, Affine3A);

impl Query {
    pub fn in_document(self, world: &World, wanted: impl Fn(&Object) -> bool) -> Option<Hit> {
        let mut query = world.query::<(&Shared, &Placed, &Surface)>();
        let candidates = query.iter().filter(|(shared, ..)| wanted(&shared.object));
        let hits = candidates.filter_map(|(shared, placed, surface)| {
            let (point, distance) = self.on(parts(surface, placed))?;
            Some(Hit { id: shared.id, point, distance })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub fn in_world(
        self,
        world: &World,
        time: f64,
        wanted: impl Fn(Entity) -> bool,
    ) -> Option<EntityHit> {
        let mut query = world.query::<(Entity, &Placed, &Shape, &Stack, Option<&Surface>)>();
        let (candidates, mut form) = (query.iter().filter(|it| wanted(it.0)), Form::default());
        let hits = candidates.filter_map(|(entity, placed, shape, stack, surface)| {
            let (point, distance) = match surface {
                Some(surface) => self.on(parts(surface, placed))?,
                None => {
                    form.build(Source::Generated(shape.generated()?), &stack.0, time);
                    self.on(std::iter::once((&form, None, placed.0)))?
                }
            };
            Some(EntityHit { entity, point, distance })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn on<'a>(self, parts: impl Iterator<Item = Part<'a>> + Clone) -> Option<Found> {
        let along = |ray| nearest(parts.clone().filter_map(|part| cast(part, ray)));
        let (origin, reach) = match self {
            Self::Along(ray) => return along(ray),
            Self::Near(point, reach) => (point, reach),
        };
        nearest(parts.clone().filter_map(|part| closest(part, origin, reach))).or_else(|| {
            let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let mut hits = directions.map(|direction| along(Ray { origin, direction }));
            let first = hits.next()??;
            hits.try_fold(first, |best, hit| nearest([best, hit?].into_iter()))
        })
    }
}

fn parts<'a>(surface: &'a Surface, placed: &'a Placed) -> impl Iterator<Item = Part<'a>> + Clone {
    surface.pieces.iter().map(|it| (&*it.form, it.tree.as_deref(), placed.0 * it.object_from_piece))
}

fn closest((form, tree, world_from_part): Part, from: Vec3, reach: f32) -> Option<Found> {
    let part_from_world = world_from_part.inverse();
    let stretches = Vec3::AXES.map(|axis| part_from_world.transform_vector3(axis).length());
    let (own, far) = (part_from_world.transform_point3(from), Vec3::from(stretches).length());
    let point = world_from_part.transform_point3(form.nearest(tree, own, reach * far)?);
    Some((point, point.distance(from))).filter(|&(_, distance)| distance <= reach)
}

fn cast((form, tree, world_from_part): Part, ray: Ray) -> Option<Found> {
    let part_from_world = world_from_part.inverse();
    let origin = part_from_world.transform_point3(ray.origin);
    let (direction, stretch) =
        part_from_world.transform_vector3(ray.direction).normalize_and_length();
    let distance = form.raycast(tree, origin, direction)? / stretch;
    distance.is_finite().then(|| (ray.at(distance), distance))
}

fn nearest(all: impl Iterator<Item = Found>) -> Option<Found> {
    all.min_by(|a, b| a.1.total_cmp(&b.1))
}
