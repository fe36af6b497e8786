//! A widget for each kind of value, and the lock that is held while one is dragged.

use super::numbers::{Number, Unit};
use super::{requests::Requests, style};
use crate::document::{Color, Edit, Id, Slider};
use crate::interact::{Command, Overview};
use crate::parameter::{Entry, Kind, Param, Quantity, Value};
use egui::{Context, Event, SliderClamping, Ui};

const NUMBER_WIDTH: f32 = 64.0;
const HEX_WIDTH: f32 = 76.0;
/// Between the numbers of a vector.
const TIGHT: f32 = 3.0;
/// The longest that a finished value is shown in place of the room's, in seconds.
pub(super) const ECHO_WAIT: f64 = 1.0;
/// A whole number with more choices than this gets no slider.
const MOST_STEPS: f64 = 4096.0;

/// The value that is being changed. An overview is a few frames old, so it cannot be relied on.
#[derive(Default)]
pub(super) struct Adjustment(Option<Draft>);

struct Draft {
    /// Without an object, it is one of the scene's settings.
    id: Option<Id>,
    param: Param,
    value: Value,
    /// A slider's ends follow its value, but must hold still under the pointer.
    ends: [f32; 2],
    /// When it was let go, unless its lock is still held.
    finished: Option<f64>,
}

/// A value that a person has typed, chosen or dragged to.
#[derive(Clone, Copy)]
pub(super) struct Adjusted {
    pub value: Value,
    /// Whether it is one value of a drag, which [`Adjustment::finish_pass`] will end.
    pub is_dragged: bool,
}

impl Adjusted {
    pub fn command(self, id: Id, param: Param) -> Command {
        match self {
            Self { value, is_dragged: true } => Command::Adjust { id, param, value },
            Self { value, is_dragged: false } => Command::Edit(Edit::Set { id, param, value }),
        }
    }
}

impl Adjustment {
    /// Shows the widget for a parameter across the rest of a row. A pair has two `parts`.
    pub fn field(
        &mut self,
        ui: &mut Ui,
        id: Id,
        entry: &Entry,
        parts: usize,
        requests: &mut Requests,
    ) {
        if let Some(adjusted) = self.widget(ui, Some(id), entry, parts, Unit::of(entry, "")) {
            requests.send(adjusted.command(id, entry.param.clone()));
        }
    }

    /// The same widget, for a caller that makes the edit itself.
    pub fn widget(
        &mut self,
        ui: &mut Ui,
        id: Option<Id>,
        entry: &Entry,
        parts: usize,
        unit: Unit,
    ) -> Option<Adjusted> {
        let is_own = |draft: &Draft| (draft.id, &draft.param) == (id, &entry.param);
        self.0.take_if(|it| is_own(it) && it.finished.is_some() && it.value == entry.value);
        let draft = self.0.as_ref().filter(|draft| is_own(draft) && ui.is_enabled());
        let before = draft.map_or(entry.value, |draft| draft.value);
        let ends = draft.map_or_else(|| ends(entry), |draft| draft.ends);
        let was_held = draft.is_some_and(|draft| draft.finished.is_none());
        let (mut value, number) = (before, Number { limits: entry.limits, unit });
        let held = widget(ui, &mut value, entry, parts, ends, number);
        if value == before && !held {
            return None;
        }
        let is_dragged = was_held || ui.input(|input| input.pointer.primary_down());
        let finished = (!is_dragged).then(|| ui.ctx().time());
        self.0 = Some(Draft { id, param: entry.param.clone(), value, ends, finished });
        Some(Adjusted { value, is_dragged })
    }

    /// Gives the lock back when the button comes up, whether or not the widget is still shown.
    pub fn finish_pass(&mut self, context: &Context, overview: &Overview, requests: &mut Requests) {
        let Some(draft) = &mut self.0 else { return };
        let (down, blurred) = context.input(|it| {
            (it.pointer.primary_down(), it.events.contains(&Event::WindowFocused(false)))
        });
        if draft.finished.is_none() && (!down || blurred) {
            context.stop_dragging();
            draft.finished = Some(context.time());
            requests.send(Command::Settle);
        }
        let is_gone = draft.id.is_some_and(|id| overview.document.get(id).is_none());
        if draft.finished.is_some_and(|at| is_gone || context.time() > at + ECHO_WAIT) {
            self.0 = None;
        }
    }
}

/// The same as a slider in the world would have, but with room to go further.
pub(super) fn ends(entry: &Entry) -> [f32; 2] {
    let mut roomy = entry.clone();
    roomy.value = entry.value.number().map_or(entry.value, |number| Value::Number(1.25 * number));
    Slider::default().ends(&roomy)
}

/// Says whether it is being dragged.
fn widget(
    ui: &mut Ui,
    value: &mut Value,
    entry: &Entry,
    parts: usize,
    ends: [f32; 2],
    number: Number,
) -> bool {
    let (width, gap, limits) = (ui.available_width(), ui.spacing().item_spacing.x, entry.limits);
    match (&mut *value, entry.kind) {
        (Value::Vector(srgb), Kind::Color) => {
            ui.spacing_mut().interact_size.x = width - HEX_WIDTH - gap;
            let mut color = Color::from_srgb(*srgb);
            let picked = ui.color_edit_button_srgb(&mut color.0).changed().then_some(color);
            let typed = text(ui, &color.to_string(), "", false);
            if let Some(color) = picked.or_else(|| typed?.trim().parse().ok()) {
                *srgb = color.srgb();
            }
        }
        (Value::Vector(vector), _) => {
            ui.spacing_mut().item_spacing.x = TIGHT;
            let each = (width + TIGHT) / parts as f32 - TIGHT;
            let speed = if entry.quantity == Quantity::Rotation { 0.5 } else { 0.004 };
            let fields = vector.as_mut().iter_mut().take(parts).map(|part| {
                let mut wide = f64::from(*part);
                let speed = speed * wide.abs().clamp(1.0, 2.0);
                let field = number.show(ui, &mut wide, each, speed, false);
                *part = wide as f32;
                field.dragged()
            });
            return fields.filter(|dragged| *dragged).count() > 0;
        }
        (Value::Number(real), _) => {
            let (mut wide, speed) = (f64::from(*real), f64::from(ends[1] - ends[0]) / 400.0);
            let dragged = slider(ui, &mut wide, ends, false)
                | number.show(ui, &mut wide, NUMBER_WIDTH, speed, false).dragged();
            *real = wide as f32;
            return dragged;
        }
        (Value::Whole(whole), _) => {
            let mut wide = f64::from(*whole);
            let dragged =
                limits.max - limits.min <= MOST_STEPS && slider(ui, &mut wide, ends, true);
            let field = number.show(ui, &mut wide, ui.available_width(), 0.1, true);
            *whole = wide.round() as u32;
            return dragged || field.dragged();
        }
        (Value::Flag(flag), _) => _ = ui.add(egui::Checkbox::without_text(flag)),
        (Value::Choice(chosen), Kind::Choice(words)) => {
            let menu = egui::ComboBox::from_id_salt("choice").width(width).truncate();
            menu.selected_text(style::words(words[usize::from(*chosen)])).show_ui(ui, |ui| {
                (0..).zip(words).for_each(|(index, word)| {
                    _ = ui.selectable_value(chosen, index, style::words(word))
                });
            });
        }
        (Value::Choice(_), _) => {}
    }
    false
}

fn slider(ui: &mut Ui, value: &mut f64, [left, right]: [f32; 2], whole: bool) -> bool {
    ui.spacing_mut().slider_width =
        ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let slider = egui::Slider::new(value, left.into()..=right.into()).show_value(false);
    let slider = if whole { slider.integer() } else { slider };
    ui.add(slider.clamping(SliderClamping::Edits)).dragged()
}

/// A text field that gives its text once, when the person has finished changing it.
pub(super) fn text(ui: &mut Ui, present: &str, hint: &str, multiline: bool) -> Option<String> {
    let id = ui.id().with("text");
    let typing = ui.data_mut(|data| data.remove_temp::<String>(id));
    let had_focus = ui.memory(|memory| memory.had_focus_last_frame(id));
    let mut typed = typing.filter(|_| had_focus).unwrap_or_else(|| present.into());
    let field = match multiline {
        true => egui::TextEdit::multiline(&mut typed).desired_rows(2).desired_width(f32::INFINITY),
        false => style::text_field(&mut typed),
    };
    let field = ui.add(field.id(id).hint_text(hint));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    Some(typed).filter(|typed| typed != present && !cancelled)
}
