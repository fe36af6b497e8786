//! Finds deformed surfaces along a ray or near a point.

use super::Scene;
use super::broad_phase::BroadPhase;
use super::components::{Hidden, Placed, Shared, Stack};
use super::surfaces::Surface;
use crate::document::{Id, Object, Shape};
use crate::geometry::{Form, Generated, Hull, PickTree, Source};
use glam::{Affine3A, Vec3};
use hecs::{Entity, World};
use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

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

impl Scene {
    /// The nearest surface along a ray, as it is deformed, among those of the document's objects
    /// that `wanted` accepts.
    pub fn pick(&self, ray: Ray, wanted: impl Fn(&Object) -> bool) -> Option<Hit> {
        Query::Along(ray).in_document(&self.world, wanted)
    }

    /// A surface within `reach` of a point, among the document's objects that `wanted` accepts.
    pub fn touch(&self, point: Vec3, reach: f32, wanted: impl Fn(&Object) -> bool) -> Option<Hit> {
        Query::Near(point, reach).in_document(&self.world, wanted)
    }

    /// Like [`pick`](Self::pick), among all the entities that `wanted` accepts.
    ///
    /// Each stands where the last update left it. A generated shape that a program has spawned is
    /// met as its `Shape` and `Stack` are now, unless it follows, or has a shader or its own views.
    /// Everything else has the shape that the last update gave it.
    pub fn pick_entity(&self, ray: Ray, wanted: impl Fn(Entity) -> bool) -> Option<EntityHit> {
        self.picker.in_world(Query::Along(ray), &self.world, self.time, wanted)
    }

    /// Like [`touch`](Self::touch), among all the entities that `wanted` accepts.
    pub fn touch_entity(
        &self,
        point: Vec3,
        reach: f32,
        wanted: impl Fn(Entity) -> bool,
    ) -> Option<EntityHit> {
        self.picker.in_world(Query::Near(point, reach), &self.world, self.time, wanted)
    }
}

/// What is looked for.
#[derive(Clone, Copy)]
pub(super) enum Query {
    Along(Ray),
    /// A surface within this reach of a point, or one that closes round it on all six sides.
    Near(Vec3, f32),
}

/// A point in the world, and its distance.
pub(super) type Found = (Vec3, f32);

/// A form, its mesh if it has one, and its map into the world.
type Part<'a> = (&'a Form, Option<&'a PickTree>, Affine3A);

/// Picks among all entities, some of which keep no form.
#[derive(Default)]
pub(super) struct Picker {
    /// Kept so that a pick allocates nothing. It is taken out while in use, since `wanted` may pick.
    scratch: Mutex<Option<Form>>,
}

/// What an entity's surface is to be had from.
#[derive(Clone, Copy)]
enum Body<'a> {
    Kept(&'a Surface),
    Described(&'a dyn Generated, &'a Stack),
}

impl Picker {
    fn in_world(
        &self,
        query: Query,
        world: &World,
        time: f64,
        wanted: impl Fn(Entity) -> bool,
    ) -> Option<EntityHit> {
        let mut all = world
            .query::<(Entity, &Placed, &Shape, &Stack, Option<&Surface>)>()
            .without::<&Hidden>();
        let mut broad = BroadPhase::new(query)?;
        let scratch = || self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let form = RefCell::new(scratch().take().unwrap_or_default());
        let built = |shape, stack: &Stack| {
            form.borrow_mut().build(Source::Generated(shape), &stack.0, time);
            form.borrow()
        };
        let exactly = |(_, placed, body): (Entity, &Placed, _)| match body {
            Body::Kept(surface) => query.on(parts(surface, placed)),
            Body::Described(shape, stack) => {
                query.on(std::iter::once((&*built(shape, stack), None, placed.0)))
            }
        };
        for (entity, placed, shape, stack, surface) in all.iter().filter(|it| wanted(it.0)) {
            let map = || broad.query_from(&placed.0);
            let least = match (surface, shape, stack.0.is_empty()) {
                (Some(surface), ..) => least_of(surface, placed, &broad),
                (None, Shape::Tube(tube), true) => broad.least(&[Hull::of_tube(tube, map())]),
                (None, Shape::Ribbon(ribbon), true) => {
                    broad.least(&[Hull::of_ribbon(ribbon, map())])
                }
                (None, ..) => (shape.generated())
                    .and_then(|shape| broad.least(&[Hull::of_form(&built(shape, stack), map())])),
            };
            let Some(least) = least else { continue };
            let described = || Some(Body::Described(shape.generated()?, stack));
            if let Some(body) = surface.map(Body::Kept).or_else(described) {
                broad.add(least, (entity, placed, body), exactly);
            }
        }
        let found = broad.finish(exactly);
        *scratch() = Some(form.into_inner());
        found.map(|((entity, ..), (point, distance))| EntityHit { entity, point, distance })
    }
}

impl Query {
    fn in_document(self, world: &World, wanted: impl Fn(&Object) -> bool) -> Option<Hit> {
        let mut all = world.query::<(&Shared, &Placed, &Surface)>().without::<&Hidden>();
        let mut broad = BroadPhase::new(self)?;
        let exactly =
            |(_, placed, surface): (Id, &Placed, &Surface)| self.on(parts(surface, placed));
        for (shared, placed, surface) in all.iter().filter(|(shared, ..)| wanted(&shared.object)) {
            if let Some(least) = least_of(surface, placed, &broad) {
                broad.add(least, (shared.id, placed, surface), exactly);
            }
        }
        broad.finish(exactly).map(|((id, ..), (point, distance))| Hit { id, point, distance })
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

/// The nearest point of a surface, in its object's space.
pub(super) fn nearest_on(surface: &Surface, from: Vec3, reach: f32) -> Option<Vec3> {
    let own = Placed(Affine3A::IDENTITY);
    nearest(parts(surface, &own).filter_map(|part| closest(part, from, reach))).map(|it| it.0)
}

fn parts<'a>(surface: &'a Surface, placed: &'a Placed) -> impl Iterator<Item = Part<'a>> + Clone {
    surface.pieces.iter().map(|it| (&*it.form, it.tree.as_deref(), placed.0 * it.object_from_piece))
}

fn least_of<T: Copy>(surface: &Surface, placed: &Placed, broad: &BroadPhase<T>) -> Option<f32> {
    let hulls =
        parts(surface, placed).map(|(form, _, map)| Hull::of_form(form, broad.query_from(&map)));
    broad.least(hulls)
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
