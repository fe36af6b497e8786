//! The question before anything that cannot be undone.

use super::{files::name_of, style};
use crate::interact::{Command, Overview, RoomCommand, room_command::FileCommand};
use crate::session::Status;
use egui::{Button, Context, Ui};
use std::path::Path;

pub(super) struct Question {
    pub text: String,
    /// The caption of the button that goes ahead.
    pub yes: &'static str,
    pub step: Step,
}

/// What going ahead does.
pub(super) enum Step {
    Send(Command),
    Close,
}

pub(super) enum Answer {
    Yes,
    /// Go ahead once the scene has been saved.
    SaveFirst,
    No,
}

impl Step {
    /// Whether it puts the scene away. A reset goes back to the last save, so does not count.
    fn loses_scene(&self) -> bool {
        use {FileCommand::*, RoomCommand::*};
        matches!(
            self,
            Self::Close
                | Self::Send(Command::Room(Open(_) | Join { .. } | File(New | OpenAlone(_))))
        )
    }
}

impl Question {
    pub fn show(&self, context: &Context, overview: &Overview) -> Option<Answer> {
        let offers_save = self.step.loses_scene() && is_unsaved(overview);
        let shown = style::dialog("question").show(context, |ui| {
            style::fit_dialog(ui, 340.0);
            for paragraph in self.text.split("\n\n") {
                ui.label(style::in_order(paragraph));
                ui.add_space(4.0);
            }
            ui.add_space(6.0);
            ui.horizontal(|ui| style::at_the_end(ui, |ui| self.buttons(ui, offers_save))).inner
        });
        let is_dismissed = shown.should_close();
        shown.inner.or(is_dismissed.then_some(Answer::No))
    }

    fn buttons(&self, ui: &mut Ui, offers_save: bool) -> Option<Answer> {
        let saves = offers_save && ui.add(style::main_button("Save first")).clicked();
        let yes = if offers_save { Button::new(self.yes) } else { style::main_button(self.yes) };
        let agreed = ui.add(yes).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        saves.then_some(Answer::SaveFirst).or(agreed.then_some(Answer::Yes))
    }
}

/// Whether the scene holds work that is in no file of this person's.
pub(super) fn is_unsaved(overview: &Overview) -> bool {
    overview.changed && !overview.autosaved
}

/// The question before another scene is opened, or an empty one, if there is need of one.
pub(super) fn before_opening(path: Option<&Path>, overview: &Overview) -> Option<String> {
    let scene = path.map_or("a new scene".into(), |path| format!("“{}”", name_of(path)));
    let is_alone = overview.people.len() == 1;
    if !overview.may_open() {
        return Some(format!(
            "Leave the room, and work alone on {scene}?\n\nOnly a teacher can change the room's \
             scene. What you have made here stays in the room, and you can join it again."
        ));
    }
    if is_alone && !overview.changed {
        return None;
    }
    let folder = match overview.status {
        Status::Reconnecting | Status::Ended(_) => {
            return Some(format!(
                "Leave the room, and open {scene}?\n\nThe room's host keeps what had reached it. \
                 To have this scene as you see it now, save it first."
            ));
        }
        Status::Joined(_) => Some("on the host's computer"),
        _ if !overview.keeps_backups => None,
        _ if overview.autosaved => Some("beside your save"),
        _ => Some("in Lissom's recovery folder"),
    };
    let question = match is_alone {
        true => format!("Open {scene}?"),
        false => format!("Switch everyone to {scene}?"),
    };
    let kept = match folder {
        _ if !overview.changed => "Nothing here has changed since it was opened or saved.".into(),
        Some(folder) => format!(
            "Undo cannot bring back the changes to this one. They are kept in a backup file \
             {folder}, which a message will name."
        ),
        None => "The changes to this one are lost, unless you save them first.".into(),
    };
    Some(format!("{question}\n\n{kept}"))
}
