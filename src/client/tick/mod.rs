//! What a user's system is given.

mod controls;
mod events;
mod names;
mod objects;

pub(super) use events::FrameEvents;

use super::notices::Notices;
use crate::avatar::Presence;
use crate::interact::{Command, Controls, Input};
use crate::scene::Scene;
use crate::session::{Link, Status};
use std::{fmt::Display, hash::Hash, panic::Location};

/// A function that is called in every frame.
pub type System = Box<dyn FnMut(&mut Tick<'_>) + Send>;

/// One frame, after input has become edits and before the scene's own systems run.
///
/// A call that cannot do what it is asked gives `false` or `None`, and logs why and where, once.
#[non_exhaustive]
pub struct Tick<'a> {
    /// The room's clock in seconds, which is the same for everyone in it.
    pub time: f64,
    /// Seconds since the last frame.
    pub elapsed: f32,
    /// This person's devices as they report themselves. [`Self::pointers`] is in room space.
    pub input: &'a Input,
    /// This person's head and hands in the room, whether from a headset or a desk.
    pub me: Presence,
    /// The hecs world. What is spawned or changed here, only this person sees.
    pub scene: &'a mut Scene,
    /// The room, for the edits and locks that everyone sees.
    pub room: &'a mut Link,
    pub(super) events: &'a FrameEvents,
    pub(super) controls: &'a mut Controls,
    pub(super) notices: &'a mut Notices,
    pub(super) requests: &'a mut Requests,
    /// Whether the running system is a tool whose trigger is down.
    pub(super) is_undoable: bool,
}

/// What systems have asked of their client, for when they have all run.
#[derive(Default)]
pub(super) struct Requests {
    pub commands: Vec<Command>,
    pub quit: bool,
}

impl Tick<'_> {
    /// Whether the room's authority is in this process: alone or hosting, and not joined.
    pub fn is_host(&self) -> bool {
        matches!(self.room.status(), Status::Alone | Status::Hosting)
    }

    /// Logs a failure at the place of the user's call, once for each `subject` there.
    #[track_caller]
    fn checked<T>(&self, subject: impl Hash, outcome: Result<T, impl Display>) -> Option<T> {
        let place = Location::caller();
        outcome.inspect_err(|problem| self.scene.report_mistake(place, subject, problem)).ok()
    }
}
