//! The system that works out where each entity is in the world.

use super::components::{self, Parent, Placed};
use super::epoch::is_changed_by_scene;
use crate::geometry::Transform;
use crate::jobs::Jobs;
use glam::Affine3A;
use hecs::{Entity, World};
use rustc_hash::FxHashSet;

/// With only a few instructions for each entity, it takes this many to be worth waking a thread.
pub(super) const RUN: usize = 16_384;

/// (child, parent), with every parent before its children.
#[derive(Default)]
pub(super) struct Hierarchy(Vec<(Entity, Entity)>);

impl Hierarchy {
    /// Unless a program `may_have_moved` them, it leaves alone the entities that only a program moves.
    pub fn place(&mut self, world: &mut World, jobs: &Jobs, mut may_have_moved: bool) {
        let holds = |&(child, parent): &(Entity, Entity)| parent_of(world, child) == Some(parent);
        if self.0.len() != components::count::<Parent>(world) || !self.0.iter().all(holds) {
            self.sort(world);
            may_have_moved = true;
        }
        for table in world.archetypes().filter(|it| may_have_moved || is_changed_by_scene(it)) {
            let columns = (table.get::<&Transform>(), table.get::<&mut Placed>());
            let (Some(transforms), Some(mut places)) = columns else { continue };
            jobs.for_each(
                transforms.chunks(RUN).zip(places.chunks_mut(RUN)),
                |(transforms, places)| {
                    transforms.iter().zip(places).for_each(|(own, placed)| placed.0 = own.matrix());
                },
            );
        }
        for &(child, parent) in &self.0 {
            let parent = place_of(world, parent);
            if let (Ok((child, _)), Some(parent)) =
                (world.query_one_mut::<(&mut Placed, &Transform)>(child), parent)
            {
                child.0 = parent * child.0;
            }
        }
    }

    /// Each entity is listed once, so parents that run in a circle do no harm.
    fn sort(&mut self, world: &World) {
        self.0.clear();
        let mut listed = FxHashSet::default();
        for entity in &mut world.query::<Entity>().with::<&Parent>() {
            let ancestors = std::iter::successors(Some(entity), |&it| parent_of(world, it));
            let (unlisted, start) = (ancestors.take_while(|&it| listed.insert(it)), self.0.len());
            self.0.extend(unlisted.filter_map(|it| Some((it, parent_of(world, it)?))));
            self.0[start..].reverse();
        }
    }
}

pub(super) fn parent_of(world: &World, entity: Entity) -> Option<Entity> {
    Some(world.get::<&Parent>(entity).ok()?.0)
}

/// One at a time, since a view of them all would allocate in every frame.
pub(super) fn place_of(world: &World, entity: Entity) -> Option<Affine3A> {
    Some(world.get::<&Placed>(entity).ok()?.0)
}
