//! The Edit tool's bar: what the gizmo does, snapping, typed numbers, and the points of a curve.

use super::style::{self, DIM, DRAWER_WIDTH};
use super::{fields, fields::Adjustment, numbers::Unit, requests::Requests};
use crate::document::Id;
use crate::interact::{Command, EditCommand, EditOptions, GizmoMode, Overview, Tool};
use crate::parameter::{Param, Parameters};
use crate::room::Lock;
use egui::{Align2, Area, Button, Context, Key, Modifiers, Rect, RichText, Ui};
use glam::Vec3;

const GRIDS: [(f32, &str); 3] = [(0.001, "1 mm"), (0.01, "1 cm"), (0.1, "10 cm")];
const CAPTION_WIDTH: f32 = 64.0;

/// Shows it at the foot of a place while the Edit tool is in hand, and gives what it covers.
/// Where room is short, it leaves the numbers to the page that is open.
pub(super) fn show(
    context: &Context,
    place: Rect,
    overview: &Overview,
    has_numbers: bool,
    (adjustment, requests): (&mut Adjustment, &mut Requests),
) -> Option<Rect> {
    (overview.tool == Tool::Edit).then_some(())?;
    let rows = |ui: &mut Ui| {
        ui.set_width(DRAWER_WIDTH.min(place.width() - style::card().total_margin().sum().x));
        ui.add_enabled_ui(overview.may_edit(), |ui| match overview.selection[..] {
            [] => {}
            [id] => {
                points(ui, id, overview, requests);
                if has_numbers {
                    ui.horizontal(|ui| numbers(ui, id, overview, adjustment, requests));
                }
            }
            _ => _ = ui.horizontal(|ui| relative_numbers(ui, overview.edit_options.mode, requests)),
        });
        let mut chosen = overview.edit_options;
        ui.horizontal(|ui| options(ui, &mut chosen));
        if chosen != overview.edit_options {
            requests.send(EditCommand::Options(chosen));
        }
    };
    let area =
        Area::new("edit bar".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(place.center_bottom());
    Some(area.show(context, |ui| style::card().show(ui, rows)).response.rect)
}

fn options(ui: &mut Ui, options: &mut EditOptions) {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 6.0);
    for mode in GizmoMode::ALL {
        ui.selectable_value(&mut options.mode, mode, mode.caption());
    }
    ui.separator();
    ui.toggle_value(&mut options.snaps, "Snap");
    let place = GRIDS.iter().position(|(grid, _)| *grid == options.grid).unwrap_or_default();
    let step = match options.mode {
        GizmoMode::Move => GRIDS[place].1.into(),
        GizmoMode::Turn => format!("{}°", EditOptions::TURN_STEP),
        GizmoMode::Scale => format!("{:.0} %", 100.0 * EditOptions::SCALE_STEP),
    };
    let step = Button::new(step).min_size(egui::vec2(52.0, 0.0));
    if ui.add_enabled(options.mode == GizmoMode::Move, step).clicked() {
        (options.grid, options.snaps) = (GRIDS[(place + 1) % GRIDS.len()].0, true);
    }
    style::at_the_end(ui, |ui| ui.toggle_value(&mut options.adds, "Several"));
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_sized(
        [CAPTION_WIDTH, style::row_height(ui)],
        egui::Label::new(RichText::new(text).color(DIM)).truncate(),
    );
}

/// Those of the handle that was last taken, or else of the object.
fn numbers(
    ui: &mut Ui,
    id: Id,
    overview: &Overview,
    adjustment: &mut Adjustment,
    requests: &mut Requests,
) {
    let Some(object) = overview.document.get(id) else { return };
    let (key, mode) = (Param::from(overview.edit_options.mode.key()), overview.edit_options.mode);
    let point = overview.selected_point.as_ref().filter(|_| mode == GizmoMode::Move);
    let Some(entry) = point.and_then(|it| object.get(it)).or_else(|| object.get(&key)) else {
        return;
    };
    let mut keys = entry.param.keys().rev();
    let last = keys.next().unwrap_or_default();
    caption(
        ui,
        &if last.parse::<u32>().is_ok() { format!("Point {last}") } else { style::title(last) },
    );
    let parts = if keys.next() == Some("profile") { 2 } else { 3 };
    let is_free = overview.holder(&Lock::new(id, entry.param.clone())).is_none()
        && !object.driven().overlaps(&entry.param);
    ui.add_enabled_ui(is_free, |ui| adjustment.field(ui, id, &entry, parts, requests));
}

/// Several objects have no numbers in common, so these say how far they all go.
fn relative_numbers(ui: &mut Ui, mode: GizmoMode, requests: &mut Requests) {
    caption(ui, &format!("{} by", mode.caption()));
    let fields: &[(&str, Vec3)] = match mode {
        GizmoMode::Move => &[("x, m", Vec3::X), ("y, m", Vec3::Y), ("z, m", Vec3::Z)],
        GizmoMode::Turn => &[("x, °", Vec3::X), ("y, °", Vec3::Y), ("z, °", Vec3::Z)],
        GizmoMode::Scale => &[("a factor", Vec3::ONE)],
    };
    ui.columns(fields.len(), |columns| {
        for (ui, (hint, axis)) in columns.iter_mut().zip(fields) {
            let typed = ui.push_id(hint, |ui| fields::text(ui, "", hint, false)).inner;
            let unit = if mode == GizmoMode::Turn { Unit::Degrees } else { Unit::Unstated };
            if let Some(amount) = typed.and_then(|typed| unit.parse(&typed)) {
                requests.send(EditCommand::Transform(mode, axis * amount as f32));
            }
        }
    });
}

fn points(ui: &mut Ui, id: Id, overview: &Overview, requests: &mut Requests) {
    let curves = overview.document.curves(id);
    if curves.is_empty() {
        return;
    }
    let point = overview.selected_point.as_ref();
    let found = point.and_then(|point| Some((point, overview.document.curve_with(id, point)?)));
    ui.horizontal(|ui| {
        if ui.button("Add point").clicked() {
            requests.send(EditCommand::InsertPoint(id, point.cloned()));
        }
        let is_sharp = found.as_ref().and_then(|(_, (curve, index))| curve.is_sharp(*index));
        for (caption, sharp) in [("Smooth", false), ("Sharp", true)] {
            let button = Button::selectable(is_sharp == Some(sharp), caption);
            if ui.add_enabled(is_sharp.is_some(), button).clicked() {
                point
                    .into_iter()
                    .for_each(|it| requests.send(EditCommand::SetSharp(id, it.clone(), sharp)));
            }
        }
        let can_remove = found.as_ref().is_some_and(|(_, (curve, _))| curve.can_remove());
        let remove = |ui: &mut Ui| ui.add_enabled(can_remove, Button::new("Delete point"));
        if style::at_the_end(ui, remove).clicked() {
            point
                .into_iter()
                .for_each(|it| requests.send(EditCommand::RemovePoint(id, it.clone())));
        }
    });
}

/// Grabbing selects too, so these act only where the selection can be seen.
pub(super) fn take_shortcuts(
    context: &Context,
    overview: &Overview,
    lists_objects: bool,
    requests: &mut Requests,
) {
    let edits = overview.tool == Tool::Edit;
    let pressed = |modifiers, key| {
        (edits || lists_objects) && context.input_mut(|it| it.consume_key(modifiers, key))
    };
    if pressed(Modifiers::COMMAND, Key::D) {
        requests.send(EditCommand::Duplicate);
    }
    if pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::COMMAND, Key::Backspace) {
        let point = overview.selected.zip(overview.selected_point.clone()).filter(|_| edits);
        requests.send(
            match point.filter(|(id, it)| overview.document.curve_with(*id, it).is_some()) {
                Some((id, point)) => EditCommand::RemovePoint(id, point),
                None => EditCommand::Delete,
            },
        );
    }
    if pressed(Modifiers::COMMAND, Key::A) {
        requests.send(EditCommand::SelectAll);
    }
    if !egui::Popup::is_any_open(context) && pressed(Modifiers::NONE, Key::Escape) {
        requests.send(Command::Select(None));
    }
    if pressed(Modifiers::NONE, Key::F) {
        requests.send(EditCommand::Frame);
    }
    if edits && pressed(Modifiers::NONE, Key::T) {
        let mode = GizmoMode::ALL[(overview.edit_options.mode as usize + 1) % GizmoMode::ALL.len()];
        requests.send(EditCommand::Options(EditOptions { mode, ..overview.edit_options }));
    }
}
