//! Following the teacher's orders.

use super::{Authority, Output, refusal};
use crate::avatar::Pose;
use crate::document::{Asset, Document, Edit, PersonId};
use crate::room::message::{Notification, ToReplica};
use crate::room::{
    Farewell, Lock, Order, Rejection, Role, Showing, limits, plain_text, weight::Ledger,
};
use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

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
            Order::TakeBack(lock) => {
                let taken = self.locks.grants().filter(|it| it.lock.overlaps(&lock));
                let holders: BTreeSet<_> = taken.map(|grant| grant.holder).collect();
                self.take_locks(|grant| grant.lock.overlaps(&lock));
                for holder in holders.into_iter().filter(|holder| *holder != from) {
                    let notice = refusal("the teacher has taken back what you were holding");
                    self.tell(holder, Notification::Notice(notice));
                }
            }
            Order::Gather { position, orientation } => {
                let view = Pose::checked(position, orientation)
                    .ok_or_else(|| refusal("that viewpoint is not a finite pose"))?;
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
                    return Err(refusal("only a student who is in the room can be removed"));
                }
                self.tell(person, Notification::Farewell(Farewell::Removed));
                self.disconnect(now, person);
                self.roster.ban(person);
            }
            Order::Step(number) => self.go_to_step(number),
            Order::NextStep => self.go_to_step(self.class.step + 1),
            Order::PreviousStep => self.go_to_step(self.class.step - 1),
            Order::Lead(leads) => self.change_class(|class| class.leader = leads.then_some(from)),
            Order::Show(Showing::WorkOf(name))
                if !self.document.copies().any(|(_, copy)| copy.is_owned_by(&name)) =>
            {
                return Err(refusal("nobody of that name has a copy"));
            }
            Order::Show(showing) => self.change_class(|class| class.showing = showing),
            Order::Views(views) => self.change_class(|class| class.views = views),
            Order::Messages(on) => self.change_class(|class| class.messages_off = !on),
            Order::LowerHand(person) => {
                self.change_class(|class| class.hands.retain(|raised| *raised != person))
            }
            Order::Group(name, group) => self.regroup(&name, group)?,
            Order::Rename(person, name) => self.rename(now, person, &name)?,
        }
        Ok(())
    }

    pub(super) fn switch(&mut self, by: PersonId, scene: Document) -> Result<(), Rejection> {
        self.check_assets(scene.assets())?;
        if scene.get(Lock::named("").id).is_some() {
            return Err(refusal("an object has the id that is kept for named locks"));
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
        self.restart_class();
    }

    fn students(&self) -> HashSet<PersonId> {
        self.roster.students().map(|member| member.id).collect()
    }
}
