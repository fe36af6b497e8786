//! Every key that a scene file has, for the selected object and for the scene itself.
//!
//! A [`Form`] walks the notation that the schema is made from, beside the description as a file
//! would have it, so a new setting needs no code here. A number that is a parameter is dragged under
//! its lock. Any other change is tried first, and what is wrong with it is shown where it was made.

mod controls;
mod form;
mod formulas;
mod keys;
mod layout;
mod lists;
mod model;
mod node;
mod object;
mod paths;
mod rewrite;
mod scene;
mod starts;
mod steps;
mod values;

use super::{fields::Adjustment, requests::Requests, style};
use crate::interact::Overview;
use egui::Ui;
use form::Form;

/// The selected object.
pub(super) fn show(
    ui: &mut Ui,
    overview: &Overview,
    adjustment: &mut Adjustment,
    requests: &mut Requests,
) {
    let selected = overview.selected.and_then(|id| Some((id, overview.document.get(id)?)));
    match selected {
        Some(_) => Form::show(ui, selected, overview, adjustment, requests, object::show),
        None => style::hint(ui, "Choose an object here, or click it in the scene."),
    }
}

/// The scene's title, surroundings and steps.
pub(super) fn settings(
    ui: &mut Ui,
    overview: &Overview,
    adjustment: &mut Adjustment,
    requests: &mut Requests,
) {
    Form::show(ui, None, overview, adjustment, requests, scene::show);
}
