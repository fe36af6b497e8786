//! What a user's system is given.

use crate::interact::Input;
use crate::net::Link;
use crate::scene::Scene;

pub(super) type System = Box<dyn FnMut(&mut Tick<'_>) + Send>;

/// One frame, after input has become edits and before the scene's own systems run.
#[non_exhaustive]
pub struct Tick<'a> {
    /// The room's clock in seconds, which is the same for everyone in it.
    pub time: f64,
    /// Seconds since the last frame.
    pub elapsed: f32,
    /// This person's headset, hands, pointer and keys.
    pub input: &'a Input,
    /// The hecs world. What is spawned or changed here, only this person sees.
    pub scene: &'a mut Scene,
    /// The room, for the edits and locks that everyone sees.
    pub room: &'a mut Link,
}
