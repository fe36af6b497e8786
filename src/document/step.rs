//! The steps of a lesson, and which objects each shows.

use super::checks::{check_count, check_length, check_name};
use super::{Camera, Document, Floor, Id, Object, Settings, Shape, Sky, Sun, View, widget::Poll};
use crate::parameter::{Invalid, parameters};

parameters! {
    /// One step of a lesson: a `[[step]]` of a scene file. Objects name it by its number, from 1.
    pub struct Step {
        /// Shown to everyone.
        title: Option<String> = None;
        /// Shown to teachers. Everyone's program has them, so they keep no secret.
        notes: Option<String> = None;
        /// Where it is seen from at a desk.
        view: Option<Camera> = None;
        /// Teaching views for every object, on top of the scene's.
        show: Vec<View> = Vec::new();
        /// In place of the scene's.
        sun: Option<Sun> = None;
        /// In place of the scene's.
        sky: Option<Sky> = None;
        /// In place of the scene's.
        floor: Option<Floor> = None;
    }
    checked by Step::check_rules;
}

impl Step {
    /// The most steps in a scene.
    pub(crate) const MOST: u32 = 500;
    const LONGEST_NOTES: usize = 4000;

    fn check_rules(&self) -> Result<(), Invalid> {
        check_name("title", &self.title)?;
        check_count("show", self.show.len(), View::ALL.len())?;
        check_length("notes", self.notes.as_deref().unwrap_or_default(), Self::LONGEST_NOTES)
    }
}

impl Settings {
    /// The number of its last step. A scene with no steps counts as one.
    pub(crate) fn last_step(&self) -> u32 {
        self.step.len().max(1) as u32
    }

    /// The step with this number, from 1.
    #[cfg(feature = "scene")]
    pub(crate) fn step_at(&self, number: u32) -> Option<&Step> {
        self.step.get(number.checked_sub(1)? as usize)
    }

    /// A step's place in the lesson, and its title.
    #[cfg(feature = "core")]
    pub(crate) fn step_heading(&self, number: u32) -> Option<String> {
        let title = self.step_at(number)?.title.as_deref().unwrap_or_default();
        let line = format!("{number} of {}   {title}", self.step.len());
        Some(line.trim_end().replace(char::is_control, " "))
    }

    /// The same, with the viewpoint, views and surroundings of one step.
    #[cfg(feature = "scene")]
    pub(crate) fn during(&self, number: u32) -> Self {
        let mut settings = self.clone();
        if let Some(Step { view, show, sun, sky, floor, .. }) = self.step_at(number) {
            settings.view = view.unwrap_or(self.view);
            settings.sun = sun.unwrap_or(self.sun);
            settings.sky = sky.unwrap_or(self.sky);
            settings.floor = floor.unwrap_or(self.floor);
            settings.show.extend(show.iter().filter(|view| !self.show.contains(view)));
        }
        settings
    }
}

impl Object {
    /// Whether its own `steps` let a step show it. Steps can be removed from a running room, so a
    /// number past the last counts as the last.
    pub(crate) fn allows_step(&self, number: u32, last: u32) -> bool {
        self.steps.is_empty() || self.steps.iter().any(|own| *own.min(&last) == number)
    }

    /// The same object as a file with this many steps must have it, if that is another.
    #[cfg(feature = "files")]
    pub(crate) fn with_steps_up_to(&self, count: usize) -> Option<Self> {
        self.steps.iter().any(|number| *number as usize > count).then(|| {
            let mut steps: Vec<_> = self.steps.iter().map(|it| *it.min(&(count as u32))).collect();
            steps.retain(|number| *number > 0);
            steps.dedup();
            Self { steps, ..self.clone() }
        })
    }
}

impl Document {
    /// Whether a step shows an object: it must allow that step, and so must all its parents.
    pub(crate) fn is_in_step(&self, id: Id, number: u32) -> bool {
        let last = self.settings.last_step();
        self.lineage(id).all(|(_, object)| object.allows_step(number, last))
    }

    /// The polls that a step shows.
    pub(crate) fn polls_in_step(&self, number: u32) -> impl Iterator<Item = (Id, &Poll)> {
        self.objects().filter_map(move |(id, object)| match &object.shape {
            Shape::Poll(poll) if self.is_in_step(id, number) => Some((id, poll)),
            _ => None,
        })
    }

    /// Checks that each object names only steps that there are, as a file's must.
    #[cfg(feature = "files")]
    pub(crate) fn check_steps(&self) -> Result<(), Invalid> {
        let count = self.settings.step.len();
        for (place, (_, object)) in self.objects().enumerate() {
            let Some(at) = object.steps.iter().position(|it| *it as usize > count) else {
                continue;
            };
            let has = match count {
                0 => "has none; begin each with a line `[[step]]`".into(),
                _ => format!("has {count}, counted from 1"),
            };
            let problem = format!("names step {}, but the scene {has}", object.steps[at]);
            return Err(Invalid::new(format!("object.{place}.steps.{at}"), problem));
        }
        Ok(())
    }
}
