//! Following the teacher's orders.

use super::{Authority, Output};
use crate::avatar::Pose;
use crate::document::{Asset, Document, Edit, PersonId};
use crate::room::message::{Notification, ToReplica};
use crate::room::{Farewell, Lock, Order, Rejection, Role, limits, plain_text, weight::Ledger};
use std::{collections::HashSet, time::Duration};

impl Authority {
    pub(super) fn as_teacher(
        &mut self,
        (from, role): (PersonId, Role),
        act: impl FnOnce(&mut Self) -> Result<(), Rejection>,
    ) {
        let done = if role == Role::Teacher { act(self) } else { Err(Rejection::NotTeacher) };
        if let Err(reason) = done {
            self.tell(from, Notification::Notice(reason));
        }
    }

    pub(super) fn follow_order(
        &mut self,
        now: Duration,
        from: PersonId,
        order: Order,
    ) -> Result<(), Rejection> {
        let invalid = |problem: &str| Rejection::Invalid(problem.into());
        match order {
            Order::Freeze(frozen) => {
                self.rules.frozen = frozen;
                self.announce(Notification::Rules(self.rules));
                let students = self.students();
                self.take_locks(|g| frozen && !g.lock.is_named() && students.contains(&g.holder));
            }
            Order::CloseDoor(closed) => {
                self.rules.door_closed = closed;
                self.announce(Notification::Rules(self.rules));
            }
            Order::TakeBack(lock) => self.take_locks(|grant| grant.lock.overlaps(&lock)),
            Order::Gather { position, orientation } => {
                let view = Pose::checked(position, orientation)
                    .ok_or_else(|| invalid("that viewpoint is not a finite pose"))?;
                let notification =
                    ToReplica::Notification(Notification::Gather(view.position, view.orientation));
                let others = self.roster.members().filter(|member| member.id != from);
                self.outputs
                    .extend(others.map(|member| Output::One(member.id, notification.clone())));
            }
            Order::Reset => {
                self.flush_pending_changes();
                if self.holds_work() {
                    self.back_up_all("the scene was reset");
                }
                self.replace_scene(self.reloading.baseline.written().clone(), None);
            }
            Order::ClearStrokes(name) => {
                let objects = self.document.objects().rev();
                let drawn = objects.filter(|(_, object)| object.drawn_by.as_ref() == Some(&name));
                let drawn: Vec<_> = drawn.map(|(id, _)| id).collect();
                if !drawn.is_empty() {
                    let name = plain_text(&name, limits::NAME);
                    self.back_up_all(&format!("the strokes of {name} were cleared"));
                }
                for id in drawn {
                    self.apply_own(Edit::Remove { id });
                }
            }
            Order::Remove(person) => {
                if !self.students().contains(&person) {
                    return Err(invalid("only a student who is in the room can be removed"));
                }
                self.tell(person, Notification::Farewell(Farewell::Removed));
                self.disconnect(now, person);
                self.roster.ban(person);
            }
        }
        Ok(())
    }

    pub(super) fn switch(&mut self, by: PersonId, scene: Document) -> Result<(), Rejection> {
        self.check_assets(scene.assets())?;
        if scene.get(Lock::named("").id).is_some() {
            return Err(Rejection::Invalid(
                "an object has the id that is kept for named locks".into(),
            ));
        }
        self.flush_pending_changes();
        if self.holds_work() || self.is_saving_over_scene() {
            self.back_up_all("the room was switched to another scene");
        }
        let used: HashSet<_> = scene.assets().filter_map(Asset::hash).collect();
        self.assets.retain(|hash, _| used.contains(hash));
        self.replace_scene(scene, Some(by));
        Ok(())
    }

    /// Puts whatever is on its way into the scene, so that a backup has it.
    fn flush_pending_changes(&mut self) {
        self.finish_reload();
        for grant in self.locks.revoke(|_| true) {
            for (param, value) in self.dragged.remove(&grant.epoch).flatten().unwrap_or_default() {
                _ = self.document.apply(&Edit::Set { id: grant.lock.id, param, value });
            }
        }
    }

    fn replace_scene(&mut self, scene: Document, switched_by: Option<PersonId>) {
        self.dragged.clear();
        self.reloading.restart(scene.clone(), switched_by);
        self.document = scene;
        self.ledger = Ledger::default();
        self.scene += 1;
        self.revision += 1;
        self.roster.show_scene();
        self.outputs.push_back(Output::All(ToReplica::Scene(self.document.clone())));
    }

    fn students(&self) -> HashSet<PersonId> {
        self.roster.members().filter(|member| member.role == Role::Student).map(|m| m.id).collect()
    }
}
