//! What the person has asked for, and the question before anything that cannot be undone.

use super::{changes, style};
use crate::document::{Asset, AssetKind, Id};
use crate::interact::{Change, Command, Overview, RoomCommand};
use crate::parameter::{Data, Param};
use crate::room::plain_text;
use crate::session::Status;
use egui::{Context, Ui};
use std::path::PathBuf;

/// What a file is to be chosen for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Opening,
    Saving,
    Exporting,
}

/// What a file is added to the scene as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Addition {
    Model,
    Picture,
    Environment,
}

impl Addition {
    pub const ALL: [Self; 3] = [Self::Model, Self::Picture, Self::Environment];

    pub fn caption(self) -> &'static str {
        match self {
            Self::Model => "Model…",
            Self::Picture => "Picture…",
            Self::Environment => "Panorama…",
        }
    }
}

#[derive(Default)]
pub(super) struct Requests {
    /// Whether the person has agreed to close the window.
    pub closes: bool,
    /// Has the file dialog open.
    pub choose_file: Option<Purpose>,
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

    /// Has files chosen, and adds an object for each.
    pub fn add_from_file(&mut self, _addition: Addition) {}

    /// Has a file chosen for one key of an object.
    pub fn choose_asset(&mut self, id: Id, param: Param, kind: AssetKind) {
        self.choose_asset_for(id, kind, move |asset| {
            changes::write(param.clone(), Some(Data::new(asset)))
        });
    }

    /// Has a file chosen, and makes a change to an object with it.
    pub fn choose_asset_for(
        &mut self,
        _id: Id,
        _kind: AssetKind,
        _change: impl Fn(Asset) -> Change + Send + Sync + 'static,
    ) {
    }

    /// Sends a command once the person has agreed to it.
    pub fn ask(&mut self, text: impl Into<String>, yes: &'static str, command: impl Into<Command>) {
        self.question = Some(Question { text: text.into(), yes, command: Some(command.into()) });
    }

    /// Asks only if there is a reason to.
    pub fn ask_if(&mut self, warning: Option<String>, yes: &'static str, command: RoomCommand) {
        match warning {
            Some(text) => self.ask(text, yes, command),
            None => self.send(command),
        }
    }

    /// Opens a file or a lesson, after asking if anyone's work could be lost.
    pub fn open(&mut self, path: PathBuf, overview: &Overview) {
        let name = plain_text(&path.file_name().unwrap_or_default().to_string_lossy(), 80);
        let is_alone = overview.people.len() == 1;
        let asks = overview.may_open() && (overview.changed || !is_alone);
        let warning = asks.then(|| what_is_kept(&name, overview));
        self.ask_if(warning, "Go ahead", RoomCommand::Open(path));
    }

    /// Someone who asks to close again, while the question stands, has answered it.
    pub fn ask_to_close(&mut self, warning: Option<&str>) {
        let stands = self.question.as_ref().is_some_and(|question| question.command.is_none());
        self.closes = stands || warning.is_none();
        self.question =
            warning.map(|text| Question { text: text.into(), yes: "Close", command: None });
    }

    pub fn finish_pass(&mut self, context: &Context) -> Vec<Command> {
        if let Some(question) = self.question.take() {
            let shown = style::dialog("question").show(context, |ui| {
                style::fit_dialog(ui, 340.0);
                for paragraph in question.text.split("\n\n") {
                    ui.label(style::in_order(paragraph));
                    ui.add_space(4.0);
                }
                ui.add_space(6.0);
                let buttons = |ui: &mut Ui| {
                    let agreed = ui.add(style::main_button(question.yes)).clicked();
                    if ui.button("Cancel").clicked() {
                        ui.close();
                    }
                    if question.loses_scene() && ui.button("Save a copy first…").clicked() {
                        self.choose_file = Some(Purpose::Saving);
                        ui.close();
                    }
                    agreed
                };
                ui.horizontal(|ui| style::at_the_end(ui, buttons)).inner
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

/// The question before another scene is opened.
fn what_is_kept(name: &str, overview: &Overview) -> String {
    let folder = match overview.status {
        Status::Reconnecting | Status::Ended(_) => {
            return format!(
                "Open “{name}” and leave the room?\n\nThe room's host keeps what had reached it. \
                 To have this scene as you see it now, save a copy first."
            );
        }
        Status::Joined(_) => Some("on the host's computer"),
        _ if !overview.keeps_backups => None,
        _ if overview.autosaved => Some("beside your save"),
        _ => Some("in Lissom's recovery folder"),
    };
    let (question, whose) = match overview.people.len() {
        1 => (format!("Open “{name}”?"), "you have"),
        _ => (format!("Switch everyone to “{name}”?"), "people have"),
    };
    let kept = match folder {
        Some(folder) => format!(
            "Kept: whatever {whose} moved, drawn or added here, in a backup file {folder}. A \
             message will name the file. Open it to come back."
        ),
        None => {
            format!("Lost: whatever {whose} moved, drawn or added here, unless you save a copy.")
        }
    };
    format!(
        "{question}\n\n{kept}\n\nNone of it comes into the new scene, and Undo cannot bring it back."
    )
}
