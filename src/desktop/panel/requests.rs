//! What the person has asked for, and the question before anything that cannot be undone.

use super::look;
use crate::interact::{Command, RoomCommand};
use egui::Context;

#[derive(Default)]
pub(super) struct Requests {
    commands: Vec<Command>,
    question: Option<Question>,
}

struct Question {
    text: String,
    /// The caption of the button that goes ahead.
    yes: &'static str,
    command: Command,
}

impl Requests {
    pub fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Sends a command once the person has agreed to it.
    pub fn ask(&mut self, text: impl Into<String>, yes: &'static str, command: impl Into<Command>) {
        self.question = Some(Question { text: text.into(), yes, command: command.into() });
    }

    /// Asks only if there is a reason to.
    pub fn ask_if(&mut self, doubt: Option<String>, yes: &'static str, command: RoomCommand) {
        match doubt {
            Some(text) => self.ask(text, yes, command),
            None => self.send(command),
        }
    }

    pub fn finish_pass(&mut self, context: &Context) -> Vec<Command> {
        if let Some(question) = self.question.take() {
            let shown = look::dialog("question").show(context, |ui| {
                ui.set_width(320.0);
                ui.label(&question.text);
                ui.add_space(10.0);
                let buttons = |ui: &mut egui::Ui| {
                    (ui.add(look::main_button(question.yes)).clicked(), ui.button("Cancel").clicked())
                };
                ui.horizontal(|ui| look::at_the_end(ui, buttons)).inner
            });
            match shown.inner {
                (true, _) => self.send(question.command),
                (_, false) if !shown.should_close() => self.question = Some(question),
                _ => {}
            }
        }
        std::mem::take(&mut self.commands)
    }
}
