//! Joins several scenes into one lesson.

use super::{Document, Object, Settings};
use crate::parameter::Invalid;
use std::collections::{HashMap, HashSet};

impl Document {
    /// One lesson of several scenes, each with a title for the case that it has none. Each scene is
    /// a step, or gives its own steps. A name that an earlier scene has gets its scene's number.
    pub(crate) fn of_steps(scenes: &[(&str, &Document)]) -> Result<Self, Invalid> {
        let first = scenes.first().map(|(_, scene)| Settings::clone(scene.settings()));
        let mut settings =
            Settings { step: Vec::new(), show: Vec::new(), ..first.unwrap_or_default() };
        let (mut objects, mut taken) = (Vec::new(), HashSet::new());
        for (number, (title, scene)) in (1..).zip(scenes) {
            let (own, before) = (scene.settings(), settings.step.len() as u32);
            settings.step.extend((1..=own.last_step()).map(|at| {
                let Settings { view, show, sun, sky, floor, .. } = own.during(at);
                let step = own.step_at(at).cloned().unwrap_or_default();
                let title = step.title.clone().or(own.title.clone()).unwrap_or((*title).into());
                step.title(title).view(view).show(show).sun(sun).sky(sky).floor(floor)
            }));
            let names = || scene.objects().filter_map(|(_, object)| object.name.clone());
            let clashes = names().filter(|name| taken.contains(name));
            let new_name = |name: String| {
                let numbered =
                    (1..).map(|times| name.clone() + &format!(" ({number})").repeat(times));
                let free = { numbered }.find(|it| !taken.contains(it) && scene.named(it).is_none());
                (name.clone(), free.unwrap_or_default())
            };
            let renamed: HashMap<_, _> = clashes.map(new_name).collect();
            for (_, object) in scene.objects() {
                let mut object = Object::clone(object);
                if let Some(name) = object.name.as_ref().and_then(|name| renamed.get(name)) {
                    object.keep_caption();
                    object.name = Some(name.clone());
                }
                object.rename_links_by(&renamed);
                if object.steps.is_empty() && object.parent.is_none() {
                    object.steps = (1..=own.last_step()).collect();
                }
                object.steps.iter_mut().for_each(|step| *step += before);
                objects.push(object);
            }
            taken.extend(names().chain(renamed.into_values()));
        }
        Self::new(settings, objects)
    }
}
