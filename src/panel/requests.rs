//! What the person has asked for in one pass of the panel.

use super::files::FileAction;
use super::question::{self, Answer, Question, Step};
use crate::document::{Asset, AssetKind, Id};
use crate::interact::import::{AssetKey, ImportAs};
use crate::interact::room_command::FileCommand;
use crate::interact::{Change, Command, Overview, RoomCommand};
use egui::Context;
use std::{path::PathBuf, sync::Arc};

pub(super) use crate::formats::Addition;

impl Addition {
    pub(super) const ALL: [Self; 3] = [Self::Model, Self::Picture, Self::Environment];

    pub(super) fn caption(self) -> &'static str {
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
    /// For [`Files`](super::files::Files) to take.
    pub file_action: Option<FileAction>,
    commands: Vec<Command>,
    question: Option<Question>,
}

impl Requests {
    pub fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Has files chosen, and adds an object for each.
    pub fn add_from_file(&mut self, addition: Addition) {
        self.file_action = Some(FileAction::Import(ImportAs::Objects(Some(addition))));
    }

    /// Has a file chosen, and makes a change to an object with it.
    pub fn choose_asset_for(
        &mut self,
        id: Id,
        kind: AssetKind,
        change: impl Fn(Asset) -> Change + Send + Sync + 'static,
    ) {
        let key = AssetKey { id, kind, change: Arc::new(change) };
        self.file_action = Some(FileAction::Import(ImportAs::Key(key)));
    }

    /// Sends a command once the person has agreed to it.
    pub fn ask(&mut self, text: impl Into<String>, yes: &'static str, command: impl Into<Command>) {
        self.question = Some(Question { text: text.into(), yes, step: Step::Send(command.into()) });
    }

    /// Asks only if there is a reason to.
    pub fn ask_if(&mut self, warning: Option<String>, yes: &'static str, command: RoomCommand) {
        match warning {
            Some(text) => self.ask(text, yes, command),
            None => self.send(command),
        }
    }

    /// Opens a file, a lesson or with no path an empty scene, after asking if anyone's work could
    /// be lost. A student leaves the room for it.
    pub fn open(&mut self, path: Option<PathBuf>, overview: &Overview) {
        let warning = question::before_opening(path.as_deref(), overview);
        let command = match path {
            _ if !overview.may_open() => RoomCommand::File(FileCommand::OpenAlone(path)),
            Some(path) => RoomCommand::Open(path),
            None => RoomCommand::File(FileCommand::New),
        };
        let yes = if overview.may_open() { "Go ahead" } else { "Leave and open it" };
        self.ask_if(warning, yes, command);
    }

    /// Someone who asks to close again, while the question stands, has answered it.
    pub fn ask_to_close(&mut self, warning: Option<&str>) {
        let stands = self.question.as_ref().is_some_and(|it| matches!(it.step, Step::Close));
        self.closes = stands || warning.is_none();
        self.question =
            warning.map(|text| Question { text: text.into(), yes: "Close", step: Step::Close });
    }

    /// Does what the person has agreed to.
    pub fn take_step(&mut self, step: Step) {
        match step {
            Step::Send(command) => self.send(command),
            Step::Close => self.closes = true,
        }
    }

    pub fn finish_pass(&mut self, context: &Context, overview: &Overview) -> Vec<Command> {
        if let Some(question) = self.question.take() {
            match question.show(context, overview) {
                None => self.question = Some(question),
                Some(Answer::Yes) => self.take_step(question.step),
                Some(Answer::SaveFirst) => {
                    self.file_action = Some(FileAction::Save(Some(question.step)));
                    context.request_repaint();
                }
                Some(Answer::No) => {}
            }
        }
        std::mem::take(&mut self.commands)
    }
}
