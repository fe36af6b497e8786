//! The one thing that a person's program holds of a room.

mod acts;
mod backend;

use super::{AuthorityHost, Error, Invitation, Progress, Transport, remote::Remote};
use crate::document::{Assets, Document, Id, PersonId, widget::Poll};
use crate::room::{ClassView, Event, Lock, Person, Replica, Role, Rules};
use std::{collections::BTreeMap, time::Duration};

/// How a link stands with its room.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// In a room of one, with no socket.
    Alone,
    /// Others can join.
    Hosting,
    /// In someone else's room.
    Joined(Transport),
    /// Trying to get back in. Edits and grabs wait for that.
    Reconnecting,
    /// Out of the room for good, for this reason. The scene can still be read.
    Ended(String),
}

type Callback = Box<dyn FnMut(&mut Link, PersonId) -> bool + Send>;

/// One person's place in a room, whether they work alone, host, or have joined.
///
/// Call [`Self::pump`] at the start of each frame. Only opening and closing ever wait.
pub struct Link {
    replica: Replica,
    assets: Assets,
    /// The time of the latest pump.
    now: Duration,
    /// Where the native shell keeps its clock for this link. Nothing here reads it.
    #[cfg(feature = "net")]
    pub(crate) clock: Option<std::sync::Arc<dyn Fn() -> Duration + Send + Sync>>,
    backend: Backend,
    callbacks: BTreeMap<Lock, Callback>,
    /// The lock whose callback is running.
    calling_back: Option<Lock>,
    /// Why it could not join, or the room that it hosted stopped, until [`Self::close`] has said so.
    failure: Option<Error>,
}

/// Where the authority is.
enum Backend {
    Alone(Box<AuthorityHost>),
    /// On another thread or another machine.
    Remote(Box<Remote>),
    /// Between a server that is stopping and this link.
    Detached,
    Ended(String),
}

impl Link {
    /// Takes in what has arrived, renews this person's leases, and runs their locks' callbacks.
    ///
    /// `now` is the time since the link opened. A time before the last counts as the last.
    pub fn pump_at(&mut self, now: Duration) {
        // A grant must be read before time passes, or nothing would renew it after a long frame.
        if let Backend::Alone(_) = self.backend {
            self.receive();
        }
        self.now = self.now.max(now);
        self.replica.advance(self.now);
        self.flush();
        if let Backend::Alone(host) = &mut self.backend {
            host.tick(self.now);
        }
        self.receive();
        self.run_callbacks();
        self.flush();
    }

    /// The time of the latest pump.
    #[doc(hidden)]
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The scene as it is shown in this frame: own edits and drags at once, others' drags
    /// interpolated, and refused ones easing back.
    pub fn document(&self) -> &Document {
        self.replica.document()
    }

    /// The scene with this person's edits but nothing that is still being dragged: the one to save,
    /// and to work out an undo from.
    pub fn finished(&self) -> &Document {
        self.replica.predicted()
    }

    /// The scene as the authority last described it.
    pub fn confirmed(&self) -> &Document {
        self.replica.confirmed()
    }

    /// Whether the authority has answered all of this person's edits.
    pub fn is_settled(&self) -> bool {
        self.replica.is_settled()
    }

    /// Rises when someone may have changed the scene, but not when its file is reloaded.
    #[doc(hidden)]
    pub fn edits_by_people(&self) -> u64 {
        self.replica.edits_by_people()
    }

    /// The scene's models and images. One that is added after joining comes later than its object.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// How far a scene or assets have come, while some are on their way.
    pub fn progress(&self) -> Option<Progress> {
        match &self.backend {
            Backend::Remote(remote) => remote.progress,
            _ => None,
        }
    }

    /// This person.
    pub fn me(&self) -> PersonId {
        self.replica.me().id
    }

    /// This person's name, which the room has made unique. Strokes are filed under it.
    pub fn name(&self) -> &str {
        self.replica.me().name
    }

    /// This person's seat: 0 for the first in the room, and then the lowest that was free.
    pub fn seat(&self) -> usize {
        self.replica.me().seat
    }

    /// What this person may do.
    pub fn role(&self) -> Role {
        self.replica.me().role
    }

    /// This person, and then [`Self::others`].
    pub fn people(&self) -> impl Iterator<Item = Person<'_>> {
        std::iter::once(self.replica.me()).chain(self.others())
    }

    /// Everyone else by seat, with their bodies interpolated for this frame.
    pub fn others(&self) -> impl Iterator<Item = Person<'_>> {
        self.replica.others()
    }

    /// The same as [`Self::people`], without the work of interpolating their bodies.
    #[cfg(feature = "core")]
    pub(crate) fn members(&self) -> impl Iterator<Item = &crate::room::Member> {
        self.replica.members()
    }

    /// What the teacher has switched on.
    pub fn rules(&self) -> Rules {
        self.replica.rules()
    }

    /// The number of the lesson's step, from 1.
    pub fn step(&self) -> u32 {
        self.class().class.step
    }

    /// What this person knows of the class.
    #[doc(hidden)]
    pub fn class(&self) -> &ClassView {
        self.replica.class()
    }

    /// The polls of this step.
    #[doc(hidden)]
    pub fn polls(&self) -> impl Iterator<Item = (Id, &Poll)> {
        self.finished().polls_in_step(self.step())
    }

    /// The room's clock at this frame, in seconds since it opened.
    pub fn time(&self) -> f64 {
        self.replica.time()
    }

    /// The quickest of the latest round trips to the authority.
    pub fn round_trip(&self) -> Option<Duration> {
        self.replica.round_trip()
    }

    /// The time from the start of the frame that asked for the latest grant to its arrival.
    #[doc(hidden)]
    pub fn grant_wait(&self) -> Option<Duration> {
        self.replica.grant_wait()
    }

    /// What has happened since this was last asked.
    pub fn events(&mut self) -> Vec<Event> {
        self.replica.events()
    }

    /// From now on, also reports [`Event::Accepted`], [`Event::Joined`] and [`Event::Left`].
    pub fn report_all(&mut self) {
        self.replica.report_all();
    }

    /// What the others' hands have done since this was last asked, given [`Self::report_all`].
    #[cfg(feature = "core")]
    pub(crate) fn gestures(
        &mut self,
    ) -> impl Iterator<Item = (PersonId, crate::room::SharedGesture)> {
        self.replica.gestures()
    }

    /// How it stands with the room.
    pub fn status(&self) -> Status {
        match &self.backend {
            Backend::Alone(_) | Backend::Detached => Status::Alone,
            Backend::Ended(reason) => Status::Ended(reason.clone()),
            Backend::Remote(remote) => match remote.transport {
                _ if remote.is_hosting => Status::Hosting,
                Some(transport) if self.replica.is_connected() => Status::Joined(transport),
                _ => Status::Reconnecting,
            },
        }
    }

    /// The address and code to show, while this link hosts.
    pub fn invitation(&self) -> Option<Invitation> {
        match &self.backend {
            Backend::Remote(remote) => remote.network.invitation(),
            _ => None,
        }
    }

    /// The link that a browser follows, with the class's code, while this link hosts browsers.
    #[doc(hidden)]
    pub fn web_link(&self) -> Option<String> {
        match &self.backend {
            Backend::Remote(remote) => remote.network.web_link(),
            _ => None,
        }
    }
}
