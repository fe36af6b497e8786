//! Running a program's systems and tools.

use super::tick::{System, Tick};
use super::{Client, LONGEST_FRAME};
use crate::document::Id;
use crate::interact::{Input, RoomCommand};
use crate::scene::Scene;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// A system, and the number of the tool that it is, if it is one.
pub(super) type Scheduled = (System, Option<usize>);

impl Client {
    /// Calls a function in every frame, after any that were added before.
    pub fn add_system(&mut self, system: impl FnMut(&mut Tick<'_>) + Send + 'static) {
        self.systems.push((Box::new(system), None));
    }

    /// Adds a tool to the toolbar: a system that runs while it is in hand. What
    /// it changes through its [`Tick`] during one press of the trigger is one step to undo.
    pub fn add_tool(&mut self, name: &str, system: impl FnMut(&mut Tick<'_>) + Send + 'static) {
        let number = self.controls.toolbar_mut().add(name);
        self.systems.push((Box::new(system), Some(number)));
    }

    /// What systems have asked for that needs the shell's files or sockets.
    #[doc(hidden)]
    pub fn take_room_commands(&mut self) -> Vec<RoomCommand> {
        std::mem::take(&mut self.room_commands)
    }

    /// Gathers what has happened since the last frame, once the scene mirrors the room.
    pub(super) fn gather_events(&mut self, input: &Input) {
        let Self { events, controls, scene, link, .. } = self;
        for (entity, param, data) in controls.take_private_changes() {
            let changed =
                scene.description(entity).map(|it| it.setting(Id::in_scene(0), param, data));
            changed
                .into_iter()
                .flatten()
                .for_each(|(object, _)| _ = scene.redescribe(entity, object));
        }
        events.pointers.clear();
        events.pointers.extend(controls.pointers());
        events.gestures.clear();
        events.others.hear(link, scene, &mut events.gestures);
        events.gestures.extend(controls.take_gestures());
        let (held, tapped) =
            input.desk.as_ref().map(|desk| (desk.keys, desk.tapped)).unwrap_or_default();
        events.keyboard.advance(held, tapped);
    }

    pub(super) fn run_systems(&mut self, time: f64, elapsed: f32, input: &Input) {
        let mut systems = std::mem::take(&mut self.systems);
        let mut tick = self.tick(time, elapsed, input);
        // What a tool shows between presses, such as a readout, would otherwise bury the history.
        let is_pressed =
            tick.events.pointers.iter().any(|it| it.trigger.held || it.trigger.released);
        for (system, tool) in &mut systems {
            tick.is_undoable = tool.is_some() && is_pressed;
            if tool.is_none() || *tool == tick.controls.toolbar().own() {
                system(&mut tick);
            }
        }
        self.systems = systems;
        self.controls.end_tool_step();
        // The first frame has picked too, so that whoever asks in it has a true answer.
        self.controls.track_hover(self.events.is_hover_wanted.load(Relaxed));
        for command in std::mem::take(&mut self.requests.commands) {
            let for_the_shell = self.carry_out(command);
            self.room_commands.extend(for_the_shell);
        }
    }

    pub(crate) fn tick<'a>(&'a mut self, time: f64, elapsed: f32, input: &'a Input) -> Tick<'a> {
        let Self { scene, link: room, events, controls, notices, requests, .. } = self;
        let (me, is_undoable) = (controls.presence(), false);
        Tick {
            time,
            elapsed,
            input,
            me,
            scene,
            room,
            events,
            controls,
            notices,
            requests,
            is_undoable,
        }
    }

    /// Calls the systems of a room of one at each of these times, with nobody at the controls, and
    /// gives the scene as it is at the last. Everything has loaded before each call.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "for a program's pictures"))]
    pub(crate) fn replay(mut self, times: impl IntoIterator<Item = f64>) -> Scene {
        let (input, mut last) = (Input::default(), None);
        let mut times = times.into_iter().peekable();
        while let Some(time) = times.next() {
            let elapsed = (time - last.replace(time).unwrap_or(time)) as f32;
            self.receive(Duration::try_from_secs_f64(time).unwrap_or_default());
            self.scene.sync(self.link.document(), self.link.assets());
            self.gather_events(&input);
            self.run_systems(time, elapsed.min(LONGEST_FRAME), &input);
            // No frame follows the last to show what it has shared.
            if times.peek().is_none() {
                self.scene.sync(self.link.document(), self.link.assets());
            }
            self.scene.update(time);
            if self.scene.loading().is_some() {
                self.scene.finish_loading();
            }
        }
        self.scene.finish_loading();
        self.scene
    }
}
