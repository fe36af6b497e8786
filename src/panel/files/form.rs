//! What the panel's dialogs for files have in common.

use super::Ending;
use crate::panel::{WindowState, style};
use egui::text::{CCursor, CCursorRange};
use egui::{Context, Key, Response, Ui};

/// Shows a dialog of at most this width. `add` gives its result, once there is one.
pub(super) fn show<T>(
    context: &Context,
    title: &'static str,
    width: f32,
    add: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<Ending<T>> {
    let shown = style::dialog(title).show(context, |ui| {
        style::fit_dialog(ui, width);
        // A phone on its side is not as tall as a dialog.
        let height = context.content_rect().height() - 60.0;
        let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let scrolled = area.show(ui, |ui| {
            ui.heading(title);
            add(ui)
        });
        scrolled.inner
    });
    let is_dismissed = shown.should_close();
    shown.inner.map(Ending::Done).or(is_dismissed.then_some(Ending::Cancelled))
}

/// Cancel, and the button that a dialog is for. Says whether that was pressed, or Enter.
pub(super) fn buttons(ui: &mut Ui, verb: &str, is_ready: bool) -> bool {
    ui.add_space(6.0);
    let both = |ui: &mut Ui| {
        let clicked = ui.add_enabled(is_ready, style::main_button(verb)).clicked();
        let cancel = ui.button("Cancel");
        if cancel.clicked() {
            ui.close();
        }
        let entered = ui.input(|input| input.key_pressed(Key::Enter)) && !cancel.clicked();
        clicked || is_ready && entered
    };
    ui.horizontal(|ui| style::at_the_end(ui, both)).inner
}

/// A field for a file's name. As a dialog opens, it takes the keys with all its text selected,
/// unless that would bring up a keyboard over the dialog.
pub(super) fn name_field(
    ui: &mut Ui,
    field: egui::TextEdit,
    is_fresh: &mut bool,
    window: &WindowState,
) -> Response {
    let mut output = field.show(ui);
    let response = output.response.response;
    // A dialog is first laid out unseen, to be measured.
    if !ui.is_sizing_pass() && std::mem::take(is_fresh) && !window.touch && !window.in_headset {
        let all = CCursorRange::two(CCursor::new(0), output.galley.end());
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), response.id);
        response.request_focus();
    }
    response
}

/// Keeps the panel still while the system's dialog is open, which may be hidden or never appear.
pub(super) fn gives_up_on_system(context: &Context) -> bool {
    let shown = style::dialog("system files").show(context, |ui| {
        style::fit_dialog(ui, 340.0);
        ui.label("Choose in the system's dialog. It may be behind this window.");
        ui.add_space(6.0);
        ui.button("Use Lissom's dialog instead").clicked()
    });
    shown.inner
}

/// Says whether it has been closed.
pub(super) fn message(context: &Context, text: &str) -> bool {
    let shown = style::dialog("message").show(context, |ui| {
        style::fit_dialog(ui, 340.0);
        ui.label(text);
        ui.add_space(6.0);
        ui.horizontal(|ui| style::at_the_end(ui, |ui| ui.button("Close").clicked())).inner
    });
    shown.inner || shown.should_close()
}
