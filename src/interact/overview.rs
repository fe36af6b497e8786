//! All that the panel shows.

use super::{command::Tool, toolbar::Toolbar};
use crate::avatar::Pose;
use crate::document::{Color, Document, Id, PersonId, View};
use crate::geometry::Bounds;
use crate::room::{ClassView, Lock, Role, Rules, Showing};
use crate::session::{Code, Progress, Status};
use std::time::Duration;

/// A snapshot of the room and of one person's controls, for a user interface on any thread.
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
    pub(crate) class: ClassView,
    /// The copies of exercises that this person sees.
    pub(crate) showing: Showing,
    /// Whether the window's view follows the lesson, if there is anything to follow.
    pub(crate) following: Option<bool>,
    /// The object that this person has selected.
    pub selected: Option<Id>,
    /// All that they have selected, with that one last.
    pub(crate) selection: Vec<Id>,
    /// The handle of that one which they last took.
    pub(crate) selected_point: Option<crate::parameter::Param>,
    pub(crate) edit_options: super::EditOptions,
    /// The box around its undeformed shape, in its own space, once that is known.
    #[doc(hidden)]
    pub selected_bounds: Option<Bounds>,
    /// Its model, once that has been decoded.
    pub(crate) selected_model: Option<std::sync::Arc<crate::document::Model>>,
    /// Where the window looks from.
    pub eye: Pose,
    /// The tool in hand.
    pub tool: Tool,
    pub(crate) toolbar: Toolbar,
    /// The colour that this person draws in.
    pub ink: Color,
    /// The teaching views that this person has switched on.
    pub views: Vec<View>,
    /// Whether this person has hidden the others.
    #[doc(hidden)]
    pub hides_people: bool,
    /// Whether there is something to undo.
    pub can_undo: bool,
    /// Whether there is something to redo.
    pub can_redo: bool,
    /// The address and code that others type to join, if this person hosts.
    #[doc(hidden)]
    pub invitation: Option<(String, String)>,
    /// The link that a browser follows, if this person hosts browsers.
    #[doc(hidden)]
    pub web_link: Option<String>,
    /// The hosted room's address on each of this machine's networks.
    #[doc(hidden)]
    pub addresses: Vec<String>,
    /// The hosted room's code for teachers.
    #[doc(hidden)]
    pub teacher_code: Option<Code>,
    /// Whether the scene may hold work that has not been saved as a copy.
    pub changed: bool,
    /// Whether each edit is saved as it is made.
    #[doc(hidden)]
    pub autosaved: bool,
    /// Whether this person's own room writes a backup before it discards work.
    pub(crate) keeps_backups: bool,
    /// What the pointer is at, or is doing.
    #[doc(hidden)]
    pub touch: Touch,
    /// How long the latest frame took.
    #[doc(hidden)]
    pub stages: Stages,
    /// What is under way in the background, and how far it has come from 0 to 1 if that is known.
    pub progress: Option<(String, Option<f32>)>,
    /// Recent messages, oldest first.
    pub notices: Vec<String>,
    /// What has gone wrong with a file, a room or a save. It stays until it is mended or dismissed.
    pub problem: Option<String>,
    /// The file with the work that the last run left unsaved, while it is on offer.
    #[doc(hidden)]
    pub recovered: Option<std::path::PathBuf>,
    pub(crate) files: super::room_command::FilesOverview,
    /// The name and the title of each built-in lesson.
    #[doc(hidden)]
    pub lessons: Vec<(&'static str, &'static str)>,
}

impl Overview {
    pub(crate) fn me(&self) -> &PersonOverview {
        &self.people[0]
    }

    pub(crate) fn teaches(&self) -> bool {
        self.me().role == Role::Teacher
    }

    pub(crate) fn step(&self) -> u32 {
        self.class.class.step
    }

    /// Whether this person moves a lesson from step to step.
    pub(crate) fn presents(&self) -> bool {
        self.teaches() && !self.document.settings().step.is_empty()
    }

    pub(crate) fn may_edit(&self) -> bool {
        self.teaches() || !self.rules.frozen
    }

    pub(crate) fn may_open(&self) -> bool {
        self.teaches() || matches!(self.status, Status::Reconnecting | Status::Ended(_))
    }

    /// Whoever else holds this lock, or one that overlaps it.
    pub(crate) fn holder(&self, lock: &Lock) -> Option<&PersonOverview> {
        self.people[1..].iter().find(|other| other.holding.iter().any(|held| held.overlaps(lock)))
    }
}

/// What is under way, in words, and how far it has come from 0 to 1 if that is known.
pub type Activity = (String, Option<f32>);

/// The activity of a link that is fetching its room.
pub fn fetching(progress: Progress) -> Activity {
    let done = match progress {
        Progress::Scene { done, total } => Some(done as f32 / total.max(1) as f32),
        Progress::Assets { done, total } => Some(done as f32 / total.max(1) as f32),
        _ => None,
    };
    (progress.to_string(), done)
}

/// What a pointer is at, or is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touch {
    /// None of the others.
    Nothing,
    /// It is over something that can be grabbed.
    Over,
    /// It is dragging, or using the tool.
    Busy,
    /// It is over a widget, or using one.
    Widget,
}

/// The time that each stage of a frame took, before the renderer's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stages {
    /// Taking in what the room has said.
    pub room: Duration,
    /// Turning input into edits.
    pub edits: Duration,
    /// The user's systems, and the scene's.
    pub scene: Duration,
    /// Listing what to draw.
    pub draw_list: Duration,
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
