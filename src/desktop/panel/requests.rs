//! What the person has asked for, and the question before anything that cannot be undone.

use super::{files::Chooser, look};
use crate::interact::{Command, RoomCommand};
use egui::{Context, Ui};

#[derive(Default)]
pub(super) struct Requests {
    /// Whether the person has agreed to close the window.
    pub closes: bool,
    commands: Vec<Command>,
    question: Option<Question>,
}

struct Question {
    text: String,
    /// The caption of the button that goes ahead.
    yes: &'static str,
    /// None closes the window.
    command: Option<Command>,
}

impl Question {
    /// Whether going ahead puts the scene away.
    fn loses_scene(&self) -> bool {
        use {crate::room::Order::Reset, RoomCommand::*};
        matches!(
            self.command,
            None | Some(Command::Room(Open(_) | Join { .. }) | Command::Teach(Reset))
        )
    }
}

impl Requests {
    pub fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Sends a command once the person has agreed to it.
    pub fn ask(&mut self, text: impl Into<String>, yes: &'static str, command: impl Into<Command>) {
        self.question = Some(Question { text: text.into(), yes, command: Some(command.into()) });
    }

    /// Asks only if there is a reason to.
    pub fn ask_if(&mut self, doubt: Option<String>, yes: &'static str, command: RoomCommand) {
        match doubt {
            Some(text) => self.ask(text, yes, command),
            None => self.send(command),
        }
    }

    /// Someone who asks to close again, while the question stands, has answered it.
    pub fn ask_to_close(&mut self, doubt: Option<&str>) {
        let stands = self.question.as_ref().is_some_and(|question| question.command.is_none());
        self.closes = stands || doubt.is_none();
        self.question =
            doubt.map(|text| Question { text: text.into(), yes: "Close", command: None });
    }

    pub fn finish_pass(&mut self, context: &Context, chooser: &mut Chooser) -> Vec<Command> {
        if let Some(question) = self.question.take() {
            let shown = look::dialog("question").show(context, |ui| {
                ui.set_width(340.0);
                ui.label(look::in_order(&question.text));
                ui.add_space(10.0);
                let buttons = |ui: &mut Ui| {
                    let agreed = ui.add(look::main_button(question.yes)).clicked();
                    if ui.button("Cancel").clicked() {
                        ui.close();
                    }
                    if question.loses_scene() && ui.button("Save a copy first…").clicked() {
                        chooser.start(super::files::Purpose::Saving);
                        ui.close();
                    }
                    agreed
                };
                ui.horizontal(|ui| look::at_the_end(ui, buttons)).inner
            });
            if shown.inner {
                self.closes = question.command.is_none();
                self.commands.extend(question.command);
            } else if !shown.should_close() {
                self.question = Some(question);
            }
        }
        std::mem::take(&mut self.commands)
    }
}
