//! The two bars that frame the picture: the tabs, and the tools.

use super::style::{self, ROW};
use super::{WindowState, requests::Requests};
use crate::document::Color;
use crate::interact::{Command, Overview};
use egui::{Align2, Area, Button, Context, Rect, TextStyle, Ui};

/// In a window of fewer points, the tools stand closer together.
const ROOMY: f32 = 540.0;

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
pub(super) fn tabs(
    ui: &mut Ui,
    open: &mut Option<Page>,
    overview: &Overview,
    window: &WindowState,
) {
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
    let tabs = tabs.into_iter().filter(|(page, _)| !window.in_headset || *page != Page::Keys);
    ui.horizontal(|ui| {
        let padding = padding_to_fill(ui, tabs.clone().map(|tab| tab.1), ui.available_width());
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = if window.in_headset { padding } else { 4.0 };
        style::fit_fingers(ui, window.touch);
        for (page, caption) in tabs {
            if ui.selectable_label(*open == Some(page), caption).clicked() {
                *open = Some(page).filter(|_| *open != Some(page));
            }
        }
    });
}

/// What buttons with these captions may have at each side, to take up no more than a width.
fn padding_to_fill<'a>(ui: &Ui, captions: impl Iterator<Item = &'a str>, width: f32) -> f32 {
    let (font, mut left, mut sides) = (TextStyle::Button.resolve(ui.style()), width, 0.0);
    for caption in captions {
        left -= ui.painter().layout_no_wrap(caption.into(), font.clone(), style::TEXT).size().x;
        sides += 2.0;
    }
    // egui rounds a margin to whole points.
    (left / sides).floor()
}

/// Shows it at the foot of a place. Gives what it covers, and whether the panel is to be hidden.
pub(super) fn tools(
    context: &Context,
    place: Rect,
    overview: &Overview,
    window: &WindowState,
    requests: &mut Requests,
) -> (Rect, bool) {
    let (is_narrow, touch) = (place.width() < ROOMY, window.touch);
    let width = place.width() - style::card().total_margin().sum().x;
    let row = |ui: &mut Ui| {
        let captions = overview.toolbar.captions().chain(["Undo", "Redo"]);
        let ink = if overview.toolbar.has_ink() { ROW } else { 0.0 };
        let padding = padding_to_fill(ui, captions, width - ink - 14.0);
        let padding = match padding {
            // They need a second row anyway.
            ..2.0 => 8.0,
            _ if window.in_headset => padding,
            _ => padding.min(8.0),
        };
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) =
            (if is_narrow { 0.0 } else { 2.0 }, padding);
        for (place, caption) in overview.toolbar.captions().enumerate() {
            let button = ui.selectable_label(overview.toolbar.chosen() == place, caption);
            let button =
                if touch { button } else { button.on_hover_text(format!("Key {}", place + 1)) };
            if button.clicked() {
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
    let area =
        Area::new("tools".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(place.center_bottom());
    let rows = |ui: &mut Ui| {
        style::fit_fingers(ui, touch);
        // A program may add more tools than one row holds.
        ui.set_max_width(width);
        ui.horizontal_wrapped(row).inner
    };
    let shown = area.show(context, |ui| style::card().show(ui, rows).inner);
    (shown.response.rect, shown.inner)
}
