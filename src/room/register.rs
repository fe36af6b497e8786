//! Who has been in the class, and what they have answered and handed in.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a room keeps of its class beside the scene. No student is sent it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Register {
    /// The step that the lesson has reached, from 1. With 0 it has yet to start.
    pub step: u32,
    /// Whether only teachers may send text messages.
    pub messages_off: bool,
    /// In the order in which they first came.
    #[serde(rename = "student")]
    pub students: Vec<Attendee>,
}

/// One student. Dates are in seconds since 1970, in UTC.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attendee {
    /// What the room calls them.
    pub name: String,
    /// A hash of the secret by which the room knows them again. Without one, they are whoever
    /// next comes with their name.
    pub key: String,
    /// When they first came.
    pub arrived: u64,
    /// When they were last here.
    pub last_seen: u64,
    /// For how long they have been here in all.
    pub seconds: u64,
    /// The number of their group, once they have needed one.
    pub group: Option<u32>,
    /// When each exercise was handed in, by its name.
    pub handed_in: BTreeMap<String, u64>,
    /// The option that they chose, by the poll's question.
    pub answers: BTreeMap<String, String>,
}

impl Register {
    /// Enough for a full room to have come four times over.
    pub(super) const MOST: usize = 4 * super::limits::PEOPLE;

    /// Whether anyone has answered or handed in anything.
    #[cfg(feature = "app")]
    pub(crate) fn holds_work(&self) -> bool {
        self.students.iter().any(|it| !it.answers.is_empty() || !it.handed_in.is_empty())
    }

    pub(crate) fn student(&self, name: &str) -> Option<&Attendee> {
        self.students.iter().find(|student| student.name == name)
    }

    /// A student's answers to polls, by question.
    pub(super) fn answers_of(&self, name: &str) -> BTreeMap<String, String> {
        self.student(name).map(|student| student.answers.clone()).unwrap_or_default()
    }

    pub(super) fn student_mut(&mut self, name: &str) -> Option<&mut Attendee> {
        self.students.iter_mut().find(|student| student.name == name)
    }

    pub(super) fn hash_of(key: u128) -> String {
        // With neither feature there is no hash to be had, and no file that a register could go to.
        #[cfg(any(feature = "files", feature = "net"))]
        let key = blake3::derive_key("lissom register", &key.to_le_bytes())
            .first_chunk()
            .map_or(0, |half| u128::from_be_bytes(*half));
        format!("{key:032x}")
    }
}
