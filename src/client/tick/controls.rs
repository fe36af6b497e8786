//! What a system does to the person: their tool, their hands, their place, and the program's end.

use super::Tick;
use crate::avatar::Side;
use crate::interact::{Command, Pulse};
use crate::parameter::{Given, suggest};
use glam::Vec3;

impl Tick<'_> {
    /// Does what a key or a button would, such as [`Command::Undo`], once all systems have run.
    pub fn command(&mut self, command: impl Into<Command>) {
        self.requests.commands.push(command.into());
    }

    /// Puts the tool with this caption in this person's hand: `"Grab"`, say, or one of your own.
    #[track_caller]
    pub fn use_tool(&mut self, name: &str) -> bool {
        let toolbar = self.controls.toolbar();
        let place = toolbar.captions().position(|caption| caption == name).ok_or_else(|| {
            format!("no tool is called `{name}`; {}", suggest(name, toolbar.captions()))
        });
        self.checked(name, place).map(|place| self.controls.toolbar_mut().choose(place)).is_some()
    }

    /// Makes one of this person's controllers vibrate, at a strength from 0 to 1, for up to five seconds.
    #[track_caller]
    pub fn pulse(&mut self, side: Side, strength: f32, seconds: f32) {
        let is_valid = (0.0..=1.0).contains(&strength) && (0.0..=5.0).contains(&seconds);
        let pulse = is_valid.then_some(Pulse { strength, seconds }).ok_or_else(|| {
            format!("a pulse has a strength of 0 to 1 for 0 to 5 s, not {strength} for {seconds}")
        });
        self.checked("pulse", pulse).into_iter().for_each(|it| self.controls.pulse(side, it));
    }

    /// Stands this person on a spot, turned towards a point.
    #[track_caller]
    pub fn move_to(&mut self, feet: impl Given<Vec3>, facing: impl Given<Vec3>) {
        let (feet, facing) = (feet.into_setting(), facing.into_setting());
        let is_valid = feet.abs().cmple(Vec3::splat(200.0)).all() && facing.is_finite();
        let problem = || format!("nobody can stand at {feet} and face {facing}; keep within 200 m");
        if self.checked("move", is_valid.then_some(()).ok_or_else(problem)).is_some() {
            self.controls.move_to(feet, facing);
        }
    }

    /// Shows this person a line of text for a few seconds, in the window or the headset.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notices.show(text.into());
    }

    /// Ends the program after this frame, as closing its window does.
    pub fn quit(&mut self) {
        self.requests.quit = true;
    }
}
