//! A widget for each kind of value, and the lock that is held while one is dragged.

use super::{requests::Requests, style};
use crate::document::{Color, Edit, Id, Slider};
use crate::interact::{Command, Overview};
use crate::parameter::{Entry, Kind, Limits, Param, Parameters, Quantity, Value};
use egui::{Context, DragValue, Event, Response, SliderClamping, Ui};

const NUMBER_WIDTH: f32 = 64.0;
/// The longest that a finished value is shown in place of the room's, in seconds.
const ECHO_WAIT: f64 = 1.0;
/// A whole number with more choices than this gets no slider.
const MOST_STEPS: f64 = 4096.0;

/// The value that is being changed. An overview is a few frames old, so it cannot be relied on.
#[derive(Default)]
pub(super) struct Adjustment(Option<Draft>);

struct Draft {
    id: Id,
    param: Param,
    value: Value,
    /// A slider's ends follow its value, but must hold still under the pointer.
    ends: [f32; 2],
    /// When it was let go, unless its lock is still held.
    finished: Option<f64>,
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
        let draft = self
            .0
            .as_ref()
            .filter(|it| (it.id, &it.param) == (id, &entry.param) && ui.is_enabled());
        let before = draft.map_or(entry.value, |draft| draft.value);
        let ends = draft.map_or_else(|| ends(entry), |draft| draft.ends);
        let mut value = before;
        let dragged = widget(ui, &mut value, entry, parts, ends);
        if value == before && !dragged {
            return;
        }
        let (param, held) = (entry.param.clone(), ui.input(|input| input.pointer.primary_down()));
        let finished = (!held).then(|| ui.ctx().time());
        let draft = Draft { id, param: param.clone(), value, ends, finished };
        let was_held = self.0.replace(draft).is_some_and(|draft| draft.finished.is_none());
        if held || was_held {
            requests.send(Command::Adjust { id, param, value });
        } else {
            requests.send(Command::Edit(Edit::Set { id, param, value }));
        }
        if was_held && !held {
            requests.send(Command::Settle);
        }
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
        let Some(finished) = draft.finished else { return };
        let shown = overview.document.get(draft.id).and_then(|object| object.get(&draft.param));
        if shown.is_none_or(|entry| entry.value == draft.value)
            || context.time() > finished + ECHO_WAIT
        {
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
fn widget(ui: &mut Ui, value: &mut Value, entry: &Entry, parts: usize, ends: [f32; 2]) -> bool {
    let (width, gap, limits) = (ui.available_width(), ui.spacing().item_spacing.x, entry.limits);
    match (&mut *value, entry.kind) {
        (Value::Vector(srgb), Kind::Color) => {
            ui.spacing_mut().interact_size.x = width - NUMBER_WIDTH - gap;
            let mut color = Color::from_srgb(*srgb);
            if ui.color_edit_button_srgb(&mut color.0).changed() {
                *srgb = color.srgb();
            }
            ui.label(egui::RichText::new(color.to_string()).monospace().weak());
        }
        (Value::Vector(vector), _) => {
            let each = (width + gap) / parts as f32 - gap;
            let speed = if entry.quantity == Quantity::Rotation { 0.5 } else { 0.004 };
            let fields = vector.as_mut().iter_mut().take(parts).map(|part| {
                let mut wide = f64::from(*part);
                let speed = speed * wide.abs().clamp(1.0, 2.0);
                let field = number(ui, &mut wide, each, limits, speed, false);
                *part = wide as f32;
                field.dragged()
            });
            return fields.filter(|dragged| *dragged).count() > 0;
        }
        (Value::Number(real), _) => {
            let mut wide = f64::from(*real);
            let dragged = slider(ui, &mut wide, ends, false)
                | number(
                    ui,
                    &mut wide,
                    NUMBER_WIDTH,
                    limits,
                    f64::from(ends[1] - ends[0]) / 400.0,
                    false,
                )
                .dragged();
            *real = wide as f32;
            return dragged;
        }
        (Value::Whole(whole), _) => {
            let mut wide = f64::from(*whole);
            let dragged =
                limits.max - limits.min <= MOST_STEPS && slider(ui, &mut wide, ends, true);
            let field = number(ui, &mut wide, ui.available_width(), limits, 0.1, true);
            *whole = wide.round() as u32;
            return dragged || field.dragged();
        }
        (Value::Flag(flag), _) => _ = ui.add(egui::Checkbox::without_text(flag)),
        (Value::Choice(chosen), Kind::Choice(words)) => {
            let menu = egui::ComboBox::from_id_salt("choice").width(width);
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

/// A number that can be dragged, or clicked and typed over.
fn number(
    ui: &mut Ui,
    value: &mut f64,
    width: f32,
    limits: Limits,
    speed: f64,
    whole: bool,
) -> Response {
    let spacing = ui.spacing_mut();
    (spacing.interact_size.x, spacing.button_padding.x) = (width, 2.0);
    let shown = short(*value);
    let field = DragValue::new(value).speed(speed).range(limits.min..=limits.max);
    let field = if whole { field.fixed_decimals(0) } else { field };
    let field = field.clamp_existing_to_range(false).update_while_editing(false);
    // Text that was left as it stood is not an edit, although it is rounded.
    let parse = |typed: &str| parse(typed).filter(|_| typed != shown);
    ui.add(field.custom_formatter(|value, _| short(value)).custom_parser(parse))
}

/// About four digits.
fn short(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as i32;
    let scale = 10f64.powi(decimals);
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Takes a decimal comma too.
pub(super) fn parse(typed: &str) -> Option<f64> {
    let plain = typed.trim().replace(',', ".").replace('−', "-");
    plain.parse().ok().filter(|number: &f64| number.is_finite())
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
