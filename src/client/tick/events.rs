//! What a system is told of each frame: pointers, keys, gestures, messages and the room's events.

use super::Tick;
use crate::document::PersonId;
use crate::interact::{
    ButtonState, Gesture, GestureKind, KeyCode, Keyboard, OthersGestures, Pointer3d,
};
use crate::room::Event;
use serde::{Serialize, de::DeserializeOwned};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// All that has happened in one frame. Every system is given all of it.
#[derive(Default)]
pub(in crate::client) struct FrameEvents {
    pub pointers: Vec<Pointer3d>,
    pub keyboard: Keyboard,
    pub gestures: Vec<Gesture>,
    pub others: OthersGestures,
    pub room: Vec<Event>,
    /// Whether a system has ever asked for pointers or gestures.
    pub is_hover_wanted: AtomicBool,
}

// What these give is not borrowed from the tick, so a loop over it can edit.
impl<'a> Tick<'a> {
    /// This person's tracked hands, or their mouse or finger while it is over the scene.
    pub fn pointers(&self) -> &'a [Pointer3d] {
        self.events.is_hover_wanted.store(true, Relaxed);
        &self.events.pointers
    }

    /// How a key stands, such as `'f'` or [`KeyCode::Space`].
    #[track_caller]
    pub fn key(&self, key: impl Into<KeyCode>) -> ButtonState {
        let key = key.into();
        self.checked("key", key.bit().ok_or_else(|| format!("no key is called {key:?}")));
        self.events.keyboard.state(key)
    }

    /// What has been done to objects since the last frame: this person's gestures on any entity,
    /// and everyone else's grabs, clicks and releases on the room's objects.
    pub fn gestures(&self) -> &'a [Gesture] {
        self.events.is_hover_wanted.store(true, Relaxed);
        &self.events.gestures
    }

    /// Those of [`Self::gestures`] that are of one kind, on the object with this name.
    #[track_caller]
    pub fn gestures_on(&self, name: &str, kind: GestureKind) -> Vec<&'a Gesture> {
        // Only hovering needs a pick in every frame.
        let hovers = matches!(kind, GestureKind::Hover | GestureKind::Unhover);
        let all = if hovers { self.gestures() } else { &self.events.gestures };
        let found: Vec<_> = all.iter().filter(|it| it.is(kind, name)).collect();
        if found.is_empty() {
            self.checked_on(name, "", self.find(name));
        }
        found
    }

    /// Whether anyone has clicked the object with this name since the last frame.
    #[track_caller]
    pub fn clicked(&self, name: &str) -> bool {
        !self.gestures_on(name, GestureKind::Click).is_empty()
    }

    /// What the room has said since the last frame: who has joined and left, the answers to this
    /// person's locks and edits, and messages.
    pub fn events(&self) -> &'a [Event] {
        &self.events.room
    }

    /// The name of someone who is in the room.
    pub fn name_of(&self, person: PersonId) -> Option<String> {
        self.room.people().find(|it| it.id == person).map(|it| it.name.into())
    }

    /// Sends anything that serde can write to every program in the room, this one too.
    #[track_caller]
    pub fn send(&mut self, name: &str, contents: impl Serialize) -> bool {
        let sent = self.room.send(name, contents);
        self.checked(name, sent.map_err(|why| format!("`{name}` was not sent: {why}"))).is_some()
    }

    /// The messages with this name since the last frame, each with its sender. One that is not a
    /// `T` is left out.
    #[track_caller]
    pub fn messages<T: DeserializeOwned>(&self, name: &str) -> Vec<(PersonId, T)> {
        let mut found = Vec::new();
        for event in self.events() {
            if let Event::Message(message) = event
                && *message.name == *name
            {
                let wrong = |why| format!("a message `{name}` is of another type: {why}");
                let contents = self.checked(name, message.read().map_err(wrong));
                found.extend(contents.map(|contents| (message.from, contents)));
            }
        }
        found
    }
}
