//! The View and Keys pages.

use super::{View, look, requests::Requests};
use crate::desktop::{Mirror, keys};
use crate::document::View as Teaching;
use crate::interact::{Command, Overview};
use egui::{Label, RichText, Ui};

pub(super) fn show(ui: &mut Ui, overview: &Overview, view: &mut View, requests: &mut Requests) {
    look::heading(ui, "Teaching views, for you alone");
    for (number, &teaching) in (1..).zip(Teaching::ALL) {
        ui.horizontal(|ui| {
            if ui.checkbox(&mut overview.views.contains(&teaching), caption(teaching)).changed() {
                requests.send(Command::ToggleView(teaching));
            }
            look::at_the_end(ui, |ui| ui.label(RichText::new(format!("F{number}")).small().weak()));
        });
    }
    if let Some(mirror) = &mut view.mirror {
        look::heading(ui, "What the window shows of the headset");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (mode, caption) in Mirror::ALL {
                ui.selectable_value(mirror, mode, caption);
            }
        });
    }
    ui.separator();
    if ui.button("Return to your seat").clicked() {
        requests.send(Command::ResetView);
    }
}

fn caption(view: Teaching) -> &'static str {
    match view {
        Teaching::Wireframe => "Wireframe",
        Teaching::Normals => "Normals and tangents",
        Teaching::Frames => "Frames along curves",
        Teaching::Polygon => "Control polygons",
        Teaching::Uv => "Texture coordinates",
        Teaching::Rest => "Shapes before deforming",
    }
}

pub(super) fn keys(ui: &mut Ui) {
    for (keys, effect) in keys::HELP {
        ui.columns_const(|[left, right]| {
            left.vertical(|ui| ui.add(Label::new(RichText::new(*keys).size(13.0)).wrap()));
            right.vertical(|ui| look::hint(ui, *effect));
        });
    }
}
