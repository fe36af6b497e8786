//! The Class page: the lesson's steps and notes, presenting, the class's work, polls and messages.

use super::{presets, requests::Requests, style};
use crate::document::widget::Poll;
use crate::document::{Edit, Object};
use crate::interact::{ClassCommand, Command, Overview};
use crate::parameter::Parameters;
use crate::room::{Act, Order, Showing, ViewSet, limits, plain_text};
use egui::{Button, CollapsingHeader, Label, RichText, ScrollArea, TextEdit, Ui};

#[derive(Default)]
pub(super) struct Page {
    /// What is being typed.
    message: String,
    question: String,
    options: String,
}

impl Page {
    pub fn show(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        if overview.teaches() {
            notes(ui, overview);
            hands(ui, overview, requests);
            work(ui, overview, requests);
            presenting(ui, overview, requests);
            self.polls(ui, overview, requests);
        }
        self.messages(ui, overview, requests);
        if overview.presents() {
            steps(ui, overview, requests);
        }
    }

    fn polls(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        style::heading(ui, "Polls");
        for (id, poll) in overview.document.polls_in_step(overview.step()) {
            let caption = format!("Open: {}", plain_text(&poll.question, 80));
            if ui.checkbox(&mut !poll.closed, style::in_order(&caption)).changed() {
                let (param, value) = ("poll.closed".into(), (!poll.closed).into());
                requests.send(Command::Edit(Edit::Set { id, param, value }));
            }
        }
        CollapsingHeader::new("Ask a question").show_unindented(ui, |ui| {
            ui.add(style::text_field(&mut self.question).hint_text("The question"));
            let options =
                TextEdit::multiline(&mut self.options).hint_text("An answer on each line");
            ui.add(options.desired_rows(3).desired_width(f32::INFINITY));
            let options = self.options.lines().map(str::trim).filter(|line| !line.is_empty());
            let options: Vec<_> = options.map(String::from).collect();
            let poll = Poll::default().question(self.question.trim()).options(options);
            let problem = poll.validate().err().map(|invalid| invalid.to_string());
            let button = ui.add_enabled(problem.is_none(), style::main_button("Ask"));
            if button.on_disabled_hover_text(problem.unwrap_or_default()).clicked() {
                let placed = presets::object(poll.into(), overview.eye, overview.ink);
                // Students would otherwise carry it off.
                let mut object = Object {
                    edit: Some(crate::document::Editors::Teacher),
                    ..placed.handles(false)
                };
                object.material.color = None;
                requests.send(Command::Add(object.into()));
                (self.question, self.options) = Default::default();
            }
        });
    }

    fn messages(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        style::heading(ui, "Messages, to everyone");
        let is_off = overview.class.class.messages_off;
        if overview.teaches() && ui.checkbox(&mut !is_off, "Students may send messages").changed() {
            requests.send(Order::Messages(is_off));
        }
        let list =
            ScrollArea::vertical().id_salt("messages").max_height(160.0).min_scrolled_height(0.0);
        list.stick_to_bottom(true).auto_shrink([false, true]).show(ui, |ui| {
            for (name, text) in &overview.class.texts {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().interact_size.y = 0.0;
                    ui.label(RichText::new(style::in_order(name)).color(style::DIM));
                    ui.add(Label::new(style::in_order(text)).wrap());
                });
            }
        });
        if is_off && !overview.teaches() {
            return style::hint(ui, "The teacher has switched messages off.");
        }
        if !overview.teaches() {
            // Typing is slow in a headset.
            ui.horizontal(|ui| {
                for message in ["Slower, please", "I am stuck"] {
                    if ui.button(message).clicked() {
                        requests.send(Act::Say(message.into()));
                    }
                }
            });
        }
        let field = style::text_field(&mut self.message).char_limit(limits::TEXT);
        let field = ui.add(field.hint_text("Type a message, and press Enter"));
        if style::entered(&field) && !self.message.trim().is_empty() {
            requests.send(Act::Say(std::mem::take(&mut self.message)));
        }
    }
}

fn notes(ui: &mut Ui, overview: &Overview) {
    let settings = overview.document.settings();
    let Some(heading) = settings.step_heading(overview.step()) else { return };
    ui.add(Label::new(RichText::new(style::in_order(&heading)).size(16.0)).wrap());
    for line in settings
        .step_at(overview.step())
        .iter()
        .flat_map(|step| &step.notes)
        .flat_map(|it| it.trim().lines())
    {
        ui.add(Label::new(style::in_order(line)).wrap());
    }
    if let Some(next) = settings.step_at(overview.step() + 1).and_then(|step| step.title.as_ref()) {
        style::hint(ui, format!("Next: {}", plain_text(next, 80)));
    }
}

fn steps(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    style::heading(ui, "Steps");
    ui.spacing_mut().item_spacing.y = 0.0;
    for (number, step) in (1..).zip(&overview.document.settings().step) {
        let title = step.title.as_deref().map_or(format!("Step {number}"), |it| plain_text(it, 80));
        if style::item(ui, number == overview.step(), &title, &number.to_string()).clicked() {
            requests.send(Order::Step(number));
        }
    }
}

fn hands(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let raised = overview.class.class.hands.iter();
    let mut people =
        raised.filter_map(|id| overview.people.iter().find(|it| it.id == *id)).peekable();
    if people.peek().is_some() {
        style::heading(ui, "Hands up, in order");
        ui.horizontal_wrapped(|ui| {
            for person in people {
                let name = RichText::new(style::in_order(&person.name)).color(style::AMBER);
                if ui.button(name).on_hover_text("Lowers their hand").clicked() {
                    requests.send(Order::LowerHand(person.id));
                }
            }
        });
    }
}

fn presenting(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let class = &overview.class.class;
    style::heading(ui, "Presenting");
    let leads = class.leader == Some(overview.me().id);
    let hint = "Those at a desk see what you see. A headset's view is never moved";
    if ui.checkbox(&mut { leads }, "Follow my view").on_hover_text(hint).changed() {
        requests.send(Order::Lead(!leads));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        ui.label(RichText::new("Show everyone ").color(style::DIM));
        for &view in crate::document::View::ALL {
            let is_on = class.views.iter().any(|shown| shown == view);
            if ui.selectable_label(is_on, RichText::new(view.word()).size(13.0)).clicked() {
                let others = class.views.iter().filter(|shown| *shown != view);
                requests
                    .send(Order::Views(ViewSet::from_iter(others.chain((!is_on).then_some(view)))));
            }
        }
    });
}

fn work(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let (work, showing) = (overview.document.work_in_step(overview.step()), &overview.showing);
    if work.is_empty() {
        return;
    }
    let done = work.iter().filter(|copy| copy.handed_in).count();
    style::heading(ui, &format!("The exercise: {done} of {} handed in", work.len()));
    ui.horizontal(|ui| {
        for (caption, wanted) in [("Original", Showing::Own), ("Side by side", Showing::All)] {
            if ui.selectable_label(*showing == wanted, caption).clicked() {
                requests.send(ClassCommand::Look(wanted));
            }
        }
        for (caption, by) in [("Previous", -1), ("Next copy", 1)] {
            if ui.add(Button::new(caption)).clicked() {
                requests.send(ClassCommand::Tour(by));
            }
        }
    });
    let shares = overview.class.class.showing != Showing::Own;
    if ui
        .add_enabled(
            *showing != Showing::Own,
            egui::Checkbox::new(&mut { shares }, "Show this to everyone"),
        )
        .changed()
    {
        requests.send(ClassCommand::Share(!shares));
    }
    let list = ScrollArea::vertical()
        .id_salt("copies")
        .max_height(5.5 * style::ROW)
        .min_scrolled_height(0.0);
    list.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for copy in work {
            let is_shown = *showing != Showing::All && showing.includes(copy, None);
            let (whose, aside) =
                (plain_text(&copy.caption(), 80), if copy.handed_in { "handed in" } else { "" });
            if style::item(ui, is_shown, &whose, aside).clicked() {
                requests.send(ClassCommand::Look(Showing::WorkOf(copy.owners[0].clone())));
            }
        }
    });
}
