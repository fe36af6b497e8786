//! What a user's system is given.

use crate::avatar::Presence;
use crate::document::{Edit, Object};
use crate::interact::Input;
use crate::parameter::{Parameters, Value};
use crate::scene::Scene;
use crate::session::{Link, Status};

/// A function that is called in every frame.
pub type System = Box<dyn FnMut(&mut Tick<'_>) + Send>;

/// One frame, after input has become edits and before the scene's own systems run.
#[non_exhaustive]
pub struct Tick<'a> {
    /// The room's clock in seconds, which is the same for everyone in it.
    pub time: f64,
    /// Seconds since the last frame.
    pub elapsed: f32,
    /// This person's headset, hands, pointer and keys.
    pub input: &'a Input,
    /// This person's head and hands in the room, whether from a headset or a desk.
    pub me: Presence,
    /// The hecs world. What is spawned or changed here, only this person sees.
    pub scene: &'a mut Scene,
    /// The room, for the edits and locks that everyone sees.
    pub room: &'a mut Link,
}

impl Tick<'_> {
    /// Whether the room's authority is in this process: alone or hosting, and not joined.
    pub fn is_host(&self) -> bool {
        matches!(self.room.status(), Status::Alone | Status::Hosting)
    }

    /// The shared object with this name, as everyone has it.
    pub fn object(&self, name: &str) -> Option<&Object> {
        let document = self.room.document();
        Some(document.get(document.named(name)?)?)
    }

    /// Asks the room to change one parameter of a shared object, such as `"angle"` or
    /// `"position.y"`. It is false if there is no such object or parameter. The room refuses the
    /// change while someone else holds that parameter.
    pub fn set(&mut self, object: &str, parameter: &str, value: impl Into<Value>) -> bool {
        let id = self.room.document().named(object);
        let entry = self.object(object).and_then(|object| object.find(parameter).ok());
        let Some((id, entry)) = id.zip(entry) else { return false };
        self.room.submit(Edit::Set { id, param: entry.param, value: value.into() });
        true
    }
}
