//! The bar above the tools, with what a lesson needs in every minute.

use super::{requests::Requests, style};
use crate::interact::{ClassCommand, Overview};
use crate::room::{Act, Order, Showing};
use egui::{Align2, Area, Button, Context, Label, Rect, Ui};

/// Shows it at the foot of a place if there is a class or a lesson, and gives what it covers.
pub(super) fn show(
    context: &Context,
    place: Rect,
    overview: &Overview,
    touch: bool,
    requests: &mut Requests,
) -> Option<Rect> {
    let (scene, step) = (&overview.document, overview.step());
    let (heading, work) =
        (scene.settings().step_heading(step), scene.has_handed_in(&overview.me().name, step));
    let is_student = !overview.teaches() && (scene.settings().interface.panel || work.is_some());
    let is_touring = overview.showing != Showing::Own;
    if heading.is_none() && !is_student && !is_touring && overview.following.is_none() {
        return None;
    }
    // The buttons come first in a narrow window, and the title gets what they leave.
    let room_for_title = place.width() - if is_student { 300.0 } else { 220.0 };
    let row = |ui: &mut Ui| {
        if overview.presents()
            && ui.add_enabled(step > 1, Button::new("Back")).on_hover_text("Page Up").clicked()
        {
            requests.send(Order::PreviousStep);
        }
        if let Some(heading) = heading.filter(|_| room_for_title > 60.0) {
            ui.scope(|ui| {
                // A fixed width keeps the buttons still from step to step.
                let width = room_for_title.min(280.0);
                ui.set_width(width);
                ui.add(Label::new(style::in_order(&heading)).truncate());
            });
        }
        let has_next = step < scene.settings().last_step();
        if overview.presents()
            && ui
                .add_enabled(has_next, style::main_button("Next"))
                .on_hover_text("Page Down")
                .clicked()
        {
            requests.send(Order::NextStep);
        }
        if is_student {
            student_buttons(ui, overview, work, requests);
        } else if is_touring && ui.button("Original").clicked() {
            requests.send(ClassCommand::Look(Showing::Own));
        }
        if let Some(follows) =
            overview.following.filter(|_| is_student || overview.following == Some(false))
        {
            let is_led = overview.class.class.leader.is_some_and(|it| it != overview.me().id);
            let hint = if is_led {
                "See what the teacher sees"
            } else {
                "See this step as it was laid out"
            };
            if ui.selectable_label(follows, "Follow").on_hover_text(hint).clicked() {
                requests.send(ClassCommand::Follow(!follows));
            }
        }
    };
    let area =
        Area::new("class bar".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(place.center_bottom());
    let shown = area.show(context, |ui| {
        style::card().show(ui, |ui| {
            style::fit_fingers(ui, touch);
            ui.horizontal(row);
        });
    });
    Some(shown.response.rect)
}

fn student_buttons(
    ui: &mut Ui,
    overview: &Overview,
    has_handed_in: Option<bool>,
    requests: &mut Requests,
) {
    let is_raised = overview.class.class.hands.contains(&overview.me().id);
    if ui.selectable_label(is_raised, if is_raised { "Lower hand" } else { "Raise hand" }).clicked()
    {
        requests.send(Act::Hand(!is_raised));
    }
    if let Some(done) = has_handed_in {
        let (button, hint) = match done {
            true => (Button::new("Handed in"), "Takes it back, to change it"),
            false => (style::main_button("Hand in"), "Gives your copy to the teacher as it is"),
        };
        let act = Act::HandIn { step: overview.step(), done: !done };
        match ui.add(button).on_hover_text(hint).clicked() {
            true if done => requests.ask(
                "Take your work back to change it? You must then hand it in again.",
                "Take it back",
                act,
            ),
            true => requests.send(act),
            false => {}
        }
    }
}
