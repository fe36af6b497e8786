//! Taking in a scene's file again, after its author has saved it.

use super::{Authority, refusal};
use crate::document::{
    Asset, Assets, Baseline, Document, Edit, Id, PersonId, Reload, ReloadTarget,
};
use crate::parameter::Parameters;
use crate::room::{Rejection, weight::checked_weight};
use std::collections::HashSet;

/// Above the places in any file, so that undoing a removal finds its id free.
const FIRST_SERIAL: u32 = 1 << 31;
/// The most of a reload that one tick makes, so that poses and locks go on and no queue overflows.
const STEPS_A_TICK: usize = 500;
const PARAMETERS_A_TICK: usize = 100_000;

/// The scene's file, and the versions of it that are on their way into the room.
#[derive(Clone, Debug)]
pub(super) struct Reloading {
    pub baseline: Baseline,
    /// The teacher whose file it is, if it is not the one that the room was opened with.
    pub switched_by: Option<PersonId>,
    /// The latest version, until it is being carried out.
    waiting: Option<Document>,
    /// Rises with each version and each new scene, which makes earlier plans void.
    generation: u64,
    /// With the room's assets from before it.
    under_way: Option<(Reload, Assets)>,
    next_serial: u32,
}

impl Reloading {
    pub fn new(baseline: Baseline) -> Self {
        let (switched_by, waiting, generation, under_way) = Default::default();
        Self { baseline, switched_by, waiting, generation, under_way, next_serial: FIRST_SERIAL }
    }

    /// Starts again from a scene that the room has gone back to, or a teacher has switched it to.
    pub fn restart(&mut self, scene: Document, switched_by: Option<PersonId>) {
        (self.baseline, self.generation) = (Baseline::new(scene), self.generation + 1);
        if switched_by.is_some() {
            (self.switched_by, self.waiting) = (switched_by, None);
        }
    }
}

/// A version whose reload has been worked out.
pub(crate) struct Plan {
    reload: Result<Reload, Rejection>,
    generation: u64,
}

impl Authority {
    /// Makes the changes from the scene as it was opened to `written`, which a reset then goes to.
    ///
    /// What people have dragged and drawn stays, unless `written` changes it too. It waits for no
    /// lock: a drag goes on over the new description.
    pub fn revise(&mut self, written: Document) -> Result<(), Rejection> {
        self.finish_reload();
        self.queue_reload(None, written)?;
        self.planner().map_or(Ok(()), |planner| self.begin_reload(planner()))?;
        self.finish_reload();
        Ok(())
    }

    /// Takes a version for [`Self::planner`], from a teacher or from whoever opened the room.
    pub(crate) fn queue_reload(
        &mut self,
        from: Option<PersonId>,
        written: Document,
    ) -> Result<(), Rejection> {
        if self.reloading.switched_by.is_some_and(|teacher| Some(teacher) != from) {
            let problem = "a teacher has switched the room to another scene; open this one again";
            return Err(refusal(problem));
        }
        self.check_assets(written.assets())?;
        self.reloading.waiting = Some(written);
        self.reloading.generation += 1;
        Ok(())
    }

    /// The slow part of the next reload, if one is due, for a driver to run on another thread.
    pub(crate) fn planner(&self) -> Option<impl FnOnce() -> Plan + Send + use<>> {
        let Reloading { baseline, waiting, generation, under_way: None, .. } = &self.reloading
        else {
            return None;
        };
        let (written, generation) = (waiting.clone()?, *generation);
        let (baseline, room) = (baseline.clone(), self.document.clone());
        Some(move || {
            let reload = baseline.plan(written, &room);
            let adding =
                |object: &_| Edit::Add { id: Id::in_scene(0), object: Clone::clone(object) };
            let fits = reload.changed().try_for_each(|it| checked_weight(&adding(it)).map(drop));
            Plan { reload: fits.map(|()| reload), generation }
        })
    }

    /// Starts on a plan, which each tick then takes further.
    pub(crate) fn begin_reload(&mut self, plan: Plan) -> Result<(), Rejection> {
        if plan.generation == self.reloading.generation {
            self.reloading.waiting = None;
            self.reloading.under_way = Some((plan.reload?, self.assets.clone()));
        }
        Ok(())
    }

    /// Whether a version is waiting, or is partly in the room.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn is_reloading(&self) -> bool {
        self.reloading.waiting.is_some() || self.is_mid_reload()
    }

    /// Whether the scene is between two versions.
    pub(crate) fn is_mid_reload(&self) -> bool {
        self.reloading.under_way.is_some()
    }

    /// Notes that the room has been saved over the scene's own file.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn note_save(&mut self, saved: Document) {
        self.reloading.baseline.note_save(saved);
    }

    /// Notes that a teacher has saved the room to a file, which is the scene's own from now on.
    #[cfg(feature = "core")]
    pub(crate) fn note_saved_by(&mut self, teacher: PersonId, saved: Document) {
        self.finish_reload();
        self.reloading.restart(saved, Some(teacher));
    }

    /// An id for an object that the authority adds: the one that it had before, if that will do.
    pub(super) fn free_id(&mut self, former: Option<Id>) -> Id {
        let Authority { document, reloading: Reloading { next_serial, .. }, .. } = self;
        let fresh = std::iter::repeat_with(|| {
            // The greatest serial is kept for named locks.
            *next_serial = (*next_serial + 1) % u32::MAX;
            Id::in_scene(*next_serial)
        });
        let mut ids = former.into_iter().chain(fresh);
        ids.find(|id| document.get(*id).is_none()).expect("there are more serials than objects")
    }

    pub(crate) fn finish_reload(&mut self) {
        while self.is_mid_reload() {
            self.continue_reload();
        }
    }

    pub(super) fn continue_reload(&mut self) {
        let Some((mut reload, assets)) = self.reloading.under_way.take() else { return };
        let mut budget = TickBudget { room: self, weight: 0 };
        let is_done = (0..STEPS_A_TICK)
            .map_while(|_| (budget.weight < PARAMETERS_A_TICK).then(|| reload.step(&mut budget)))
            .any(|stepped| !stepped);
        if !is_done {
            return self.reloading.under_way = Some((reload, assets));
        }
        let (baseline, discarded) = reload.finish();
        if let Some(discarded) = discarded {
            self.back_up(discarded.scene, assets, discarded.account);
        }
        self.copies_are_due = true;

        // A model that is saved again and again would otherwise fill the room.
        let before = std::mem::replace(&mut self.reloading.baseline, baseline);
        let Reloading { baseline, waiting, .. } = &self.reloading;
        let used = baseline.assets().chain(self.document.assets());
        let used = used.chain(waiting.iter().flat_map(Document::assets));
        let used: HashSet<_> = used.filter_map(Asset::hash).collect();
        for hash in before.assets().filter_map(Asset::hash).filter(|hash| !used.contains(hash)) {
            self.assets.remove(&hash);
        }
    }
}

/// The room, for one tick's share of a reload.
struct TickBudget<'a> {
    room: &'a mut Authority,
    weight: usize,
}

impl ReloadTarget for TickBudget<'_> {
    fn document(&self) -> &Document {
        &self.room.document
    }

    fn apply(&mut self, edit: Edit) -> bool {
        self.room.apply_own(edit).inspect(|weight| self.weight += weight).is_some()
    }

    fn new_id(&mut self, former: Option<Id>) -> Id {
        self.room.free_id(former)
    }

    fn catch_up(&mut self, id: Id) {
        let Authority { locks, dragged, document, .. } = &*self.room;
        let held = locks.grants().filter(|grant| grant.lock.id == id);
        let values = held.filter_map(|grant| dragged.get(&grant.epoch)?.as_ref()).flatten();
        let now = |param| Some(document.get(id)?.get(param)?.value);
        let moved = values.filter(|(param, value)| now(param) != Some(*value));
        for (param, value) in Vec::from_iter(moved.cloned()) {
            self.room.apply_own(Edit::Set { id, param, value });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::avatar::{Pose, Presence};
    use crate::document::{Object, Settings};
    use crate::geometry::Sphere;
    use crate::room::{Output, Replica, Role, limits::TICK};

    #[test]
    fn every_tick_of_a_large_reload_passes_poses_on() {
        let balls = |radius| {
            let ball = |at| Object::from(Sphere::default().radius(radius)).name(format!("{at}"));
            Document::new(Settings::default(), (0..10 * STEPS_A_TICK).map(ball)).unwrap()
        };
        let mut room = Authority::new(balls(0.1), Assets::new(), 0);
        let mut people = [1, 2].map(|key| Replica::new(key, "Ada"));
        let ids =
            people.each_ref().map(|it| room.join(TICK, it.join_request(), Role::Student).unwrap());
        while let Some(output) = room.poll() {
            if let Output::One(to, message) = output {
                people[usize::from(to == ids[1])].handle(TICK, message);
            }
        }
        room.queue_reload(None, balls(0.2)).unwrap();
        room.begin_reload(room.planner().unwrap()()).unwrap();

        let (mut ticks, presence) = (0, Presence::new(Pose::default(), [None, None]));
        people[0].publish(presence);
        while room.is_mid_reload() {
            ticks += 1;
            let now = TICK * (2 * ticks + 1);
            people[0].advance(now);
            people[0].publish(presence);
            room.handle_datagram(now, ids[0], people[0].poll_datagram().unwrap());
            room.tick(now);
            let outputs = Vec::from_iter(std::iter::from_fn(|| room.poll()));
            assert!(
                outputs.iter().any(|it| matches!(it, Output::Datagram(to, _) if *to == ids[1]))
            );
            assert!(
                outputs.iter().filter(|it| matches!(it, Output::All(_))).count() <= STEPS_A_TICK
            );
        }
        assert_eq!((ticks, room.document()), (11, &balls(0.2)));
    }
}
