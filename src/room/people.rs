//! Who is in a room, and what its teacher may tell them.

use super::{Lock, Showing, ViewSet};
use crate::avatar::Presence;
use crate::document::PersonId;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// What someone may do, which follows from the code that they proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Edits the scene, unless it is frozen.
    Student,
    /// Also gives [`Order`]s. The host is one.
    Teacher,
}

/// Someone in a room.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Person<'a> {
    /// Kept across a reconnection.
    pub id: PersonId,
    /// One line of text, unique in the room.
    pub name: &'a str,
    /// The lowest number, from 0, that was free when they came.
    pub seat: usize,
    /// What they may do.
    pub role: Role,
    /// Their body, once they have shown one.
    pub presence: Option<Presence>,
    /// How many updates of their motion have arrived.
    #[doc(hidden)]
    pub updates: u64,
}

/// What the teacher has switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// Only teachers may edit.
    pub frozen: bool,
    /// Only teachers, and people who dropped out, may join.
    pub door_closed: bool,
}

/// What a teacher tells a room. The authority refuses it from anyone else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order {
    /// Stops students' editing, or allows it again.
    Freeze(bool),
    /// Frees this lock and all that overlap it. Their values stay where they were dragged.
    TakeBack(Lock),
    /// Brings everyone else to this viewpoint.
    Gather {
        /// Of the eyes.
        position: Vec3,
        /// −Z is forward.
        orientation: Quat,
    },
    /// Goes back to the scene as it was opened.
    Reset,
    /// Removes the strokes drawn by the person with this name, who may have left.
    ClearStrokes(String),
    /// Sends a student away. Close the door too, or they can start the program again and return.
    Remove(PersonId),
    /// Closes the door to newcomers, or opens it again.
    CloseDoor(bool),
    /// Goes to the step with this number, from 1, or to the nearest that there is.
    Step(u32),
    /// Goes to the next step, if there is one.
    NextStep,
    /// Goes to the step before, if there is one.
    PreviousStep,
    /// Has those at a desk follow this teacher's view, or ends that.
    #[doc(hidden)]
    Lead(bool),
    /// Shows everyone some of the class's work.
    #[doc(hidden)]
    Show(Showing),
    /// Shows everyone these teaching views.
    #[doc(hidden)]
    Views(ViewSet),
    /// Lets students send text messages, or stops them.
    #[doc(hidden)]
    Messages(bool),
    /// Lowers someone's raised hand.
    #[doc(hidden)]
    LowerHand(PersonId),
    /// Moves the student with this name to the group with this number.
    #[doc(hidden)]
    Group(String, u32),
    /// Gives a student a name that nobody here has, and with it any work under that name.
    #[doc(hidden)]
    Rename(PersonId, String),
}

/// Someone else's text as one line of at most `most` characters, which cannot steer a terminal or
/// reverse the text around it.
pub fn plain_text(text: &str, most: usize) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let line = text.trim().chars().take(most).map(|c| if steers(c) { ' ' } else { c });
    line.collect::<String>().trim().to_owned()
}
