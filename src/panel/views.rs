//! The View and Keys pages.

use super::window_state::{Mirror, WindowState};
use super::{
    requests::Requests,
    shortcuts::{HELP, NOT_IN_A_PAGE},
    style,
};
use crate::document::View;
use crate::interact::{Command, Overview};
use egui::{Label, Response, RichText, Ui};

pub(super) fn show(
    ui: &mut Ui,
    overview: &Overview,
    window: &mut WindowState,
    is_page: bool,
    meter: &mut bool,
    requests: &mut Requests,
) {
    let has_keys = !window.in_headset;
    let with_key = |ui: &mut Ui, key: &str, control: &mut dyn FnMut(&mut Ui) -> Response| {
        with_key(ui, if has_keys { key } else { "" }, control)
    };
    style::heading(ui, "Teaching views, for you alone");
    for (number, &teaching) in (1..).zip(View::ALL) {
        let switch = &mut |ui: &mut Ui| {
            ui.checkbox(&mut overview.views.contains(&teaching), caption(teaching))
        };
        if with_key(ui, &format!("F{number}"), switch).changed() {
            requests.send(Command::ToggleView(teaching));
        }
    }
    style::heading(ui, "People, for you alone");
    if with_key(ui, "P", &mut |ui| ui.checkbox(&mut { overview.hides_people }, "Hide people"))
        .changed()
    {
        requests.send(Command::TogglePeople);
    }
    if with_key(ui, "R", &mut |ui| ui.button("Return to your seat")).clicked() {
        requests.send(Command::ResetView);
    }
    if !window.in_headset {
        window_settings(ui, window, is_page, meter);
    }
}

fn window_settings(ui: &mut Ui, window: &mut WindowState, is_page: bool, meter: &mut bool) {
    if let Some(mirror) = &mut window.mirror {
        style::heading(ui, "What the window shows of the headset");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (mode, caption) in Mirror::ALL {
                ui.selectable_value(mirror, mode, caption);
            }
        });
    }
    style::heading(ui, "The window");
    with_key(ui, "F7", |ui| ui.checkbox(meter, "Performance overlay"));
    with_key(ui, "F11", |ui| ui.checkbox(&mut window.full_screen, "Full screen"));
    if !is_page {
        with_key(ui, "F8", |ui| ui.checkbox(&mut window.projector, "Projector window"))
            .on_hover_text("A second window for the class, with the scene and no controls");
        if window.projector {
            ui.checkbox(&mut window.projector_full_screen, "Projector fills its screen");
        }
    }
    window.screenshot |=
        with_key(ui, if is_page { "" } else { "F12" }, |ui| ui.button("Take a screenshot"))
            .clicked();
}

fn caption(view: View) -> &'static str {
    match view {
        View::Wireframe => "Wireframe",
        View::Normals => "Normals and tangents",
        View::Frames => "Frames along curves",
        View::Polygon => "Control polygons",
        View::Uv => "Texture coordinates",
        View::Rest => "Shapes before deforming",
    }
}

pub(super) fn keys(ui: &mut Ui, is_page: bool) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for (heading, rows) in HELP {
        style::heading(ui, heading);
        for (keys, effect) in rows.iter().filter(|row| !is_page || !NOT_IN_A_PAGE.contains(&row.0))
        {
            let keys = if ui.ctx().os().is_mac() {
                keys.replace("Ctrl +", "Cmd +")
            } else {
                (*keys).into()
            };
            ui.columns_const(|[left, right]| {
                left.vertical(|ui| ui.add(Label::new(RichText::new(keys).size(13.0)).wrap()));
                right.vertical(|ui| style::hint(ui, *effect));
            });
        }
    }
}

/// A control, with its key at the end of its line.
fn with_key(ui: &mut Ui, key: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    let line = ui.horizontal(|ui| {
        let response = control(ui);
        style::at_the_end(ui, |ui| ui.label(RichText::new(key).small().weak()));
        response
    });
    line.inner
}
