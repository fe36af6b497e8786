//! The messages at the foot of the window: notifications, problems and progress.

use super::style::{self, ALARM, AMBER};
use super::{files::FileAction, requests::Requests};
use crate::interact::{Overview, RoomCommand};
use crate::session::Status;
use egui::{Align2, Area, Context, Rect, RichText, Ui};

/// How long a notification stays, in seconds.
const NOTIFICATION_LASTS: f64 = 6.0;
const WIDEST_MESSAGE: f32 = 560.0;

#[derive(Default)]
pub(super) struct Toasts {
    /// The latest notification, and when it goes.
    notification: Option<(String, f64)>,
}

impl Toasts {
    pub fn notify(&mut self, context: &Context, notification: String) {
        self.notification = Some((notification, context.time() + NOTIFICATION_LASTS));
    }

    /// Stacks the messages at the foot of a place. Only those with buttons take clicks.
    pub fn show(
        &mut self,
        context: &Context,
        place: Rect,
        overview: &Overview,
        is_page: bool,
        requests: &mut Requests,
    ) {
        let (mut foot, width) = (place.center_bottom(), WIDEST_MESSAGE.min(place.width() - 24.0));
        let mut card = |id: egui::Id, has_buttons: bool, add: &mut dyn FnMut(&mut Ui)| {
            let area = Area::new(id)
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(foot)
                .order(egui::Order::Foreground);
            let shown = area.interactable(has_buttons).show(context, |ui| {
                style::card().inner_margin(egui::Margin::symmetric(12, 8)).show(ui, |ui| {
                    ui.set_max_width(width);
                    add(ui);
                });
            });
            foot.y -= shown.response.rect.height() + 6.0;
        };
        if let Some(text) = disconnection(&overview.status, is_page) {
            card("disconnection".into(), true, &mut |ui| {
                ui.colored_label(AMBER, &text);
                ui.horizontal(|ui| {
                    if ui.button("Save a copy…").clicked() {
                        requests.file_action = Some(FileAction::SaveAs);
                    }
                    if ui.button("Carry on alone").clicked() {
                        requests.send(RoomCommand::Leave);
                    }
                });
            });
        } else if overview.rules.frozen {
            let text = if overview.teaches() {
                "Editing is frozen for students"
            } else {
                "The teacher has frozen editing"
            };
            card("frozen".into(), false, &mut |ui| _ = ui.colored_label(AMBER, text));
        }
        if let Some(problem) = &overview.problem {
            card("problem".into(), true, &mut |ui| {
                let (cause, excerpt) = problem.split_once('\n').unwrap_or((problem, ""));
                ui.colored_label(ALARM, cause);
                if !excerpt.is_empty() {
                    // A colon brings in a list of sentences. Anything else is a file's own text.
                    let text = RichText::new(excerpt);
                    egui::ScrollArea::vertical().max_height(0.4 * place.height()).show(ui, |ui| {
                        ui.label(if cause.ends_with(':') { text } else { text.monospace() })
                    });
                }
                if ui.button("Close").clicked() {
                    requests.send(RoomCommand::Dismiss);
                }
            });
        }
        let offered = overview.problem.is_none() && overview.may_open();
        if let Some(path) = overview.recovered.as_ref().filter(|_| offered) {
            card("recovered".into(), true, &mut |ui| {
                ui.colored_label(AMBER, "There is unsaved work from last time.");
                style::hint(ui, path.display().to_string());
                ui.horizontal(|ui| {
                    if ui.button("Open it").clicked() {
                        requests.open(Some(path.clone()), overview);
                    }
                    if ui.button("Not now").clicked() {
                        requests.send(RoomCommand::Dismiss);
                    }
                });
            });
        }
        if let Some((what, done)) = &overview.progress {
            card("progress".into(), false, &mut |ui| {
                ui.label(format!("{what}…"));
                if let Some(done) = *done {
                    ui.add(egui::ProgressBar::new(done).desired_width(240.0).desired_height(6.0));
                }
            });
        }
        self.notification.take_if(|(_, until)| context.time() > *until);
        let hovering = context.input(|input| !input.raw.hovered_files.is_empty());
        let own = hovering
            .then_some("drop a scene to open it, or a model or picture to add it")
            .into_iter();
        let own =
            own.chain(self.notification.iter().map(|(notification, _)| notification.as_str()));
        for (index, text) in
            own.chain(overview.notices.iter().rev().map(String::as_str)).enumerate()
        {
            card(egui::Id::new(("notice", index)), false, &mut |ui| {
                _ = ui.label(style::in_order(text))
            });
        }
    }
}

/// Why someone is out of the room, and what they can do about it.
pub fn disconnection(status: &Status, is_page: bool) -> Option<String> {
    match status {
        Status::Reconnecting => Some(
            "Out of touch with the room, and trying to get back in. Check your network, or ask \
             the host to open the room again."
                .into(),
        ),
        Status::Ended(reason) if is_page => {
            Some(format!("You are out of the room: {reason}. Reload this page to join again."))
        }
        Status::Ended(reason) => Some(format!("You are out of the room: {reason}.")),
        _ => None,
    }
}
