//! What the window's three threads hand to each other.
//!
//! The main thread gathers input and lays out the panel, the frame thread makes pictures, and the
//! screen's thread draws them. Each takes the lock only to swap values, never across a call to the
//! window system or a GPU, so none can hold up another.

use super::error::Error;
use crate::client::SceneView;
use crate::gpu::{SharingId, present::Capture};
use crate::interact::{Command, Overview};
use crate::panel::{Gestures, Mirror, Overlay, Rendered};
use glam::UVec2;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What the window shows next.
pub(super) enum Picture {
    /// A view for the window to draw.
    Scene(SceneView),
    /// The same, without what is for this person alone.
    Projection(SceneView),
    /// What the headset was shown.
    Copy(Capture),
}

#[derive(Default)]
pub(super) struct State {
    pub gestures: Gestures,
    pub commands: Vec<Command>,
    pub mirror: Mirror,
    /// The window in pixels, which is zero while it is minimised or known to be covered.
    pub size: UVec2,
    /// The time from one refresh of the window's screen to the next.
    pub refresh: Duration,
    pub overlay: Option<Overlay>,
    /// What the panel shows, from when a report first asks.
    pub captions: Option<crate::panel::Captions>,
    pub screenshot: bool,
    /// That of the projector window, while it is open. Only its picture and overlay are used.
    pub projector: Option<Arc<Mailbox>>,

    /// Taken by the main thread, and only then replaced.
    pub overview: Option<Overview>,
    pub mirroring: bool,
    pub rendered: Rendered,
    /// The latest word on the headset, or on a screenshot.
    pub notification: Option<String>,
    pub picture: Option<Picture>,
    /// Whether the screen has nothing to draw.
    pub wants_picture: bool,
    /// Which devices the screen's can share memory with.
    pub sharing_id: Option<SharingId>,

    /// Set once the window is closed or has failed, or the frame thread has finished with it.
    pub closed: bool,
    pub failure: Option<Error>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    state: Mutex<State>,
    changed: Condvar,
}

impl Mailbox {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change that another thread may be waiting for.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// Waits until `ready`, the window is closed or the time is up.
    pub fn wait(&self, most: Duration, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waiting = |state: &mut State| !state.closed && !ready(state);
        let woken = self.changed.wait_timeout_while(self.lock(), most, waiting);
        woken.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Gives the screen its next picture.
    pub fn send(&self, picture: Picture) {
        let _unseen = self.change(|state| {
            state.wants_picture = false;
            state.picture.replace(picture)
        });
    }

    /// Once the window is gone, says whether it was closed or failed.
    pub fn ended(&self) -> Option<Result<(), Error>> {
        let mut state = self.lock();
        state.closed.then(|| state.failure.take().map_or(Ok(()), Err))
    }

    /// Ends the window, unless it has ended already.
    pub fn close(&self, failure: Option<Error>) {
        self.change(|state| {
            if !std::mem::replace(&mut state.closed, true) {
                state.failure = failure;
            }
        });
    }
}
