//! What a person does in a room. Each act is sent at once, without waiting for the next frame.

use super::{Backend, Link};
use crate::avatar::Presence;
use crate::document::{Assets, Document, Edit, Id, PersonId};
use crate::parameter::{Param, Value};
use crate::room::{Act, Event, Hold, Lock, Order, Rejection, Replica, Role};
use crate::session::{Code, wire::Message};

impl Link {
    /// Asks for a lock. [`Event::Granted`] or [`Event::Refused`] follows; nobody is queued. Its
    /// parameter may be named by an ending that is unique, and one that the object lacks is refused.
    ///
    /// It is then held until [`Self::release`], or until its callback gives it up.
    pub fn request(&mut self, lock: &Lock) {
        self.replica.request(lock);
        self.flush();
    }

    /// Who has this lock, or one that overlaps it.
    pub fn hold(&self, lock: &Lock) -> Hold {
        self.replica.hold(lock)
    }

    /// Every lock that is held, with its holder.
    pub fn holders(&self) -> impl Iterator<Item = (&Lock, PersonId)> {
        self.replica.holders()
    }

    /// Moves a parameter under a lock that is held or asked for.
    ///
    /// It shows here at once. The value is kept within the parameter's limits; if it would still
    /// break a rule, or the lock does not cover it, nothing changes and the answer is false.
    pub fn drag(&mut self, lock: &Lock, param: &Param, value: Value) -> bool {
        self.replica.drag(lock, param, value)
    }

    /// Sends the final values of a lock, and gives it up.
    pub fn release(&mut self, lock: &Lock) {
        self.replica.release(lock);
        self.flush();
    }

    /// Sets what this person does with a lock whenever they win it.
    ///
    /// While they hold it, [`Self::pump`] calls `callback` once a frame with the winner's id. True
    /// keeps the lock for another frame, and false releases it. The callback runs only in the
    /// winner's process, so it works in a room that a plain server hosts.
    ///
    /// It sees every edit of the holder before. What it submits is made only if the lock is still
    /// held on arrival, so a holder who was cut off cannot undo the work of the next.
    ///
    /// ```
    /// # use lissom::net::{Hold, Link, Lock};
    /// # let mut link = Link::alone(Default::default(), Default::default(), "Ada");
    /// let turn = Lock::named("turn");
    /// link.on_lock(&turn, |link, winner| { println!("{winner:?} plays"); link.time() < 60.0 });
    /// link.request(&turn);
    /// link.pump();
    /// assert_eq!(link.hold(&turn), Hold::Mine);
    /// ```
    pub fn on_lock(
        &mut self,
        lock: &Lock,
        callback: impl FnMut(&mut Link, PersonId) -> bool + Send + 'static,
    ) {
        self.callbacks.insert(lock.clone(), Box::new(callback));
    }

    pub(super) fn run_callbacks(&mut self) {
        let held = self.callbacks.keys().filter(|lock| self.replica.has(lock));
        for lock in held.cloned().collect::<Vec<_>>() {
            // An earlier callback may have released it.
            if self.replica.has(&lock)
                && let Some(mut callback) = self.callbacks.remove(&lock)
            {
                let outer = self.calling_back.replace(lock.clone());
                let keep = callback(self, self.me());
                self.calling_back = outer;
                // It may have released and asked again itself, which counts for a later frame.
                if !keep && self.replica.has(&lock) {
                    self.replica.release(&lock);
                }
                self.callbacks.entry(lock).or_insert(callback);
            }
        }
    }

    /// Shows an edit at once and sends it. It needs no request, only that nobody else holds a lock on
    /// what it changes. [`Event::Rejected`] follows if it is not made.
    pub fn submit(&mut self, edit: Edit) {
        match &self.calling_back {
            Some(lock) => self.replica.submit_under(lock, edit),
            None => self.replica.submit(edit),
        }
        self.flush();
    }

    /// Checks that this person may make an edit, as far as the objects' `edit` and `owner` go.
    #[cfg(feature = "core")]
    pub(crate) fn check_permission(&self, edit: &Edit) -> Result<(), Rejection> {
        self.replica.check_permission(edit)
    }

    /// Checks all that can be known here of whether an edit is valid and allowed.
    #[cfg(feature = "core")]
    pub(crate) fn check_edit(&self, edit: &Edit) -> Result<(), Rejection> {
        self.replica.check_edit(edit)
    }

    /// Sends anything that serde can write to everyone in the room, this person too, as an
    /// [`Event::Message`]. It fails past [the limits](crate::room::limits::MESSAGE), and while
    /// there is no connection.
    pub fn send(&mut self, name: &str, contents: impl serde::Serialize) -> Result<(), Rejection> {
        self.replica.send_message(name, contents).inspect(|()| self.flush())
    }

    /// Tells the others what this person's hand has done.
    #[cfg(feature = "core")]
    pub(crate) fn send_gesture(&mut self, gesture: crate::room::SharedGesture) {
        self.replica.send_gesture(gesture);
        self.flush();
    }

    /// An id for a new object.
    pub fn new_id(&mut self) -> Id {
        self.replica.new_id()
    }

    /// Shares this person's body. Call it once a frame, after the frame's drags.
    pub fn publish(&mut self, presence: Presence) {
        self.replica.publish(presence);
        self.flush();
    }

    /// Makes a student a teacher, as the same person, by joining again with the teacher's code.
    ///
    /// It does not wait. With any other code they stay a student, and an [`Event::Notice`] says so.
    pub fn present_code(&mut self, code: Code) {
        if self.role() == Role::Teacher {
            return;
        }
        self.flush();
        if let Backend::Remote(remote) = &mut self.backend
            && self.replica.is_connected()
        {
            remote.try_teacher_code(self.now, code, &mut self.replica);
        } else {
            self.replica.report(Event::Notice(Replica::MUST_WAIT.into()));
        }
    }

    /// Gives an order, as a teacher.
    pub fn teach(&mut self, order: Order) {
        self.replica.teach(order);
        self.flush();
    }

    /// Raises a hand, sends a text message, answers a poll or hands in.
    #[doc(hidden)]
    pub fn act(&mut self, act: Act) {
        self.replica.act(act);
        self.flush();
    }

    /// Whether this person sees a lock's object in this step, and may hold the lock.
    #[doc(hidden)]
    pub fn can_grab(&self, lock: &Lock) -> bool {
        self.replica.can_grab(lock)
    }

    /// Replaces everyone's scene, as a teacher. A reset then comes back to this one.
    pub fn switch(&mut self, scene: Document, assets: &Assets) {
        let unused = |hash: &_| scene.assets().all(|asset| asset.hash().as_ref() != Some(hash));
        if let Backend::Alone(_) = self.backend {
            self.assets.retain(|hash, _| !unused(hash));
        }
        if self.role() == Role::Teacher {
            self.share(assets);
        }
        self.replica.switch(scene);
        self.flush();
    }

    /// Changes the room as the scene's file has changed, as a teacher.
    #[doc(hidden)]
    pub fn revise(&mut self, written: Document, assets: &Assets) {
        self.share(assets);
        self.replica.revise(written);
        self.flush();
    }

    /// Tells a room of one that it has been saved to a file. False for any other room.
    #[cfg(feature = "core")]
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only a shell has files"))]
    pub(crate) fn note_saved_alone(&mut self, saved: &Document) -> bool {
        let Backend::Alone(host) = &mut self.backend else { return false };
        host.authority.note_saved_by(self.replica.me().id, saved.clone());
        true
    }

    /// Gives the room models and images, as a teacher, before the edits that use them.
    pub fn share(&mut self, assets: &Assets) {
        if self.role() != Role::Teacher {
            return self.replica.report(Event::Notice(Rejection::NotTeacher.to_string()));
        }
        self.flush();
        self.assets.extend(assets.clone());
        match &mut self.backend {
            Backend::Alone(host) => host.share(assets.clone()),
            Backend::Remote(remote) if !assets.is_empty() => {
                let message = Message::Assets(assets.clone().into_iter().collect());
                remote.send(self.now, message, &mut self.replica);
            }
            _ => {}
        }
    }
}
