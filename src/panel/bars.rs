//! The two bars that frame the picture: the tabs, and the tools.

use super::requests::Requests;
use super::style::{self, GAP, ROW};
use crate::document::Color;
use crate::interact::{Command, Overview};
use egui::{Align2, Area, Button, Context, Rect, Ui};

/// In a window of fewer points, the tools stand closer together.
const ROOMY: f32 = 520.0;

/// What the drawer under the tabs can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Page {
    Scene,
    Objects,
    Room,
    People,
    Class,
    View,
    Keys,
}

/// Pressing the open page's tab closes the drawer.
pub(super) fn tabs(ui: &mut Ui, open: &mut Option<Page>, overview: &Overview, touch: bool) {
    let people = match overview.people.len() {
        1 => "People".into(),
        count => format!("{count} people"),
    };
    let tabs = [
        (Page::Scene, "Scene"),
        (Page::Objects, "Objects"),
        (Page::Room, "Room"),
        (Page::People, &people),
        (Page::Class, "Class"),
        (Page::View, "View"),
        (Page::Keys, "Keys"),
    ];
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 4.0);
        style::fit_fingers(ui, touch);
        for (page, caption) in tabs {
            if ui.selectable_label(*open == Some(page), caption).clicked() {
                *open = Some(page).filter(|_| *open != Some(page));
            }
        }
    });
}

/// Gives the part of the window that it covers, and whether the panel is to be hidden.
pub(super) fn tools(
    context: &Context,
    overview: &Overview,
    touch: bool,
    requests: &mut Requests,
) -> (Rect, bool) {
    let is_narrow = context.content_rect().width() < ROOMY;
    let row = |ui: &mut Ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) =
            if is_narrow { (0.0, 6.0) } else { (2.0, 8.0) };
        for (place, caption) in overview.toolbar.captions().enumerate() {
            let button = ui.selectable_label(overview.toolbar.chosen() == place, caption);
            if button.on_hover_text(format!("Key {}", place + 1)).clicked() {
                requests.send(Command::ToolAt(place));
            }
        }
        ui.add_space(4.0);
        let Color(mut ink) = overview.ink;
        ui.spacing_mut().interact_size.x = ROW;
        if overview.toolbar.has_ink()
            && ui.color_edit_button_srgb(&mut ink).on_hover_text("The colour to draw in").changed()
        {
            requests.send(Command::Ink(Color(ink)));
        }
        ui.add(egui::Separator::default().spacing(if is_narrow { 8.0 } else { 14.0 }));
        let plain = |caption| Button::selectable(false, caption);
        let steps = [
            ("Undo", overview.can_undo, Command::Undo),
            ("Redo", overview.can_redo, Command::Redo),
        ];
        for (caption, possible, command) in steps {
            if ui.add_enabled(possible, plain(caption)).clicked() {
                requests.send(command);
            }
        }
        // Only a key brings the panel back.
        if touch || is_narrow {
            return false;
        }
        ui.add(egui::Separator::default().spacing(14.0));
        ui.add(plain("Hide")).on_hover_text("Key H").clicked()
    };
    let area = Area::new("tools".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -GAP]);
    let rows = |ui: &mut Ui| {
        style::fit_fingers(ui, touch);
        ui.horizontal(row).inner
    };
    let shown = area.show(context, |ui| style::card().show(ui, rows).inner);
    (shown.response.rect, shown.inner)
}
