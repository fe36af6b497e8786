//! What a teacher presents to the whole class, and what its students do about it.

use crate::document::{CopyOf, Id, PersonId, View};
use serde::{Deserialize, Serialize};

/// How the lesson stands. Everyone has the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    /// The number of the step, from 1.
    pub step: u32,
    /// The teacher whose view those at a desk follow.
    pub leader: Option<PersonId>,
    /// Whose work everyone sees.
    pub showing: Showing,
    /// The teaching views that everyone sees.
    pub views: ViewSet,
    /// Whether only teachers may send text messages.
    pub messages_off: bool,
    /// Those who have a hand raised, the first to raise it first.
    pub hands: Vec<PersonId>,
}

impl Default for Class {
    fn default() -> Self {
        let (leader, showing, views, messages_off, hands) = Default::default();
        Self { step: 1, leader, showing, views, messages_off, hands }
    }
}

/// Which copies of an exercise someone sees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Showing {
    /// Their own, or for a teacher the original.
    #[default]
    Own,
    /// Those of the student with this name.
    WorkOf(String),
    /// All of them, side by side.
    All,
}

impl Showing {
    /// Whether the student with this name, if it is a student who looks, sees a copy.
    pub(crate) fn includes(&self, copy: &CopyOf, student: Option<&str>) -> bool {
        match self {
            Self::Own => student.is_some_and(|name| copy.is_owned_by(name)),
            Self::WorkOf(name) => copy.is_owned_by(name),
            Self::All => true,
        }
    }
}

/// Some teaching views, with a bit for each of [`View::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewSet(u8);

impl ViewSet {
    /// Its views.
    pub fn iter(self) -> impl Iterator<Item = View> {
        View::ALL.iter().copied().filter(move |view| self.0 >> *view as u8 & 1 == 1)
    }
}

impl FromIterator<View> for ViewSet {
    fn from_iter<T: IntoIterator<Item = View>>(views: T) -> Self {
        Self(views.into_iter().fold(0, |bits, view| bits | 1 << view as u8))
    }
}

/// What anyone in a class may do besides editing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Raises their hand, or lowers it.
    Hand(bool),
    /// Sends a line of text to everyone.
    Say(String),
    /// Answers a poll, or changes their answer.
    Answer {
        /// Its object.
        poll: Id,
        /// The place of the option, from 0.
        option: u8,
    },
    /// Hands in their copies, or takes them back to work on.
    HandIn {
        /// The step that shows those copies, since the teacher may just have moved on.
        step: u32,
        /// False takes them back.
        done: bool,
    },
}
