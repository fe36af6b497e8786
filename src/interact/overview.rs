//! A snapshot of the room and the controls, for a panel on another thread.

use super::history::Direction;
use super::{Controls, Tool};
use crate::document::{Color, Document, Id, PersonId, View};
use crate::net::{Link, Status};
use crate::room::{Lock, Role, Rules};
use crate::scene::color_of_seat;

/// All that the panel shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overview {
    /// The scene as this person sees it.
    pub document: Document,
    /// Everyone in the room, this person first.
    pub people: Vec<PersonOverview>,
    /// How this person stands with the room.
    pub status: Status,
    /// What the teacher has switched on.
    pub rules: Rules,
    /// The object whose parameters the panel shows.
    pub selected: Option<Id>,
    /// The tool in hand.
    pub tool: Tool,
    /// The colour that this person draws in.
    pub ink: Color,
    /// The teaching views that this person has switched on.
    pub views: Vec<View>,
    /// Whether there is something to undo.
    pub can_undo: bool,
    /// Whether there is something to redo.
    pub can_redo: bool,
    /// The address and code that others type to join, if this person hosts.
    pub invitation: Option<(String, String)>,
    /// What is under way in the background, and how far it has come from 0 to 1 if that is known.
    pub progress: Option<(String, Option<f32>)>,
    /// Recent messages, oldest first.
    pub notices: Vec<String>,
    /// The names of the built-in lessons.
    pub lessons: Vec<&'static str>,
}

/// Someone in the room.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PersonOverview {
    /// Who they are.
    pub id: PersonId,
    /// Their name.
    pub name: String,
    /// Their avatar's colour.
    pub color: Color,
    /// What they may do.
    pub role: Role,
    /// What they are holding.
    pub holding: Vec<Lock>,
}

impl Controls {
    /// The room and these controls. What only the program knows is left empty.
    pub fn overview(&self, link: &Link) -> Overview {
        let people = link.people().map(|person| PersonOverview {
            id: person.id,
            name: person.name.into(),
            color: color_of_seat(person.seat as u32),
            role: person.role,
            holding: link
                .holders()
                .filter(|(_, holder)| *holder == person.id)
                .map(|(lock, _)| lock.clone())
                .collect(),
        });
        Overview {
            document: link.document().clone(),
            people: people.collect(),
            rules: link.rules(),
            selected: self.shared.selected.filter(|id| link.document().get(*id).is_some()),
            tool: self.shared.tool,
            ink: self.shared.ink,
            views: self.views.clone(),
            can_undo: self.shared.history.can(Direction::Undo),
            can_redo: self.shared.history.can(Direction::Redo),
            status: link.status(),
            invitation: link.invitation().map(|to| (to.address, to.code.to_string())),
            progress: None,
            notices: Vec::new(),
            lessons: Vec::new(),
        }
    }
}
