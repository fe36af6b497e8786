//! Shows a newcomer what the pointer does: its shape, and advice on each tool until it is used.

use super::style::{self, DIM, DRAWER_WIDTH, GAP, TEXT};
use crate::interact::{Overview, Tool, Touch};
use egui::{Align2, Area, Context, CursorIcon, Rect, RichText, vec2};

/// The seconds after which advice goes although its tool has not been used.
const TIMEOUT: f64 = 30.0;

#[derive(Default)]
pub(super) struct Hints {
    known: Vec<String>,
    /// The advice that is showing, and since when.
    explaining: Option<(String, f64)>,
}

impl Hints {
    /// Gives advice back until it has been followed or has stood for long enough, and then nothing.
    pub fn filter<'a>(&mut self, advice: &'a str, is_followed: bool, now: f64) -> &'a str {
        if advice.is_empty() || self.known.iter().any(|known| known == advice) {
            return "";
        }
        self.explaining.take_if(|(explained, _)| explained != advice);
        let (_, since) = self.explaining.get_or_insert_with(|| (advice.into(), now));
        if is_followed || now > *since + TIMEOUT {
            self.known.push(advice.into());
        }
        advice
    }

    /// Shows its advice in a corner of a place, since sliders hang at the foot of the middle.
    /// Gives what is left of the place.
    pub fn show(
        &mut self,
        context: &Context,
        place: Rect,
        overview: &Overview,
        touch: bool,
    ) -> Rect {
        let interface = &overview.document.settings().interface;
        let own = interface.hint.as_deref();
        let is_empty = interface.panel && overview.document.is_empty();
        let advice = own.unwrap_or(match overview.tool {
            Tool::Grab | Tool::Edit if is_empty => "Choose *Objects*, and then *Add…*",
            tool => advice(tool, touch),
        });
        // A scene's own advice is about more than one press.
        let is_followed = own.is_none() && overview.touch == Touch::Busy;
        if self.filter(advice, is_followed, context.time()).is_empty() {
            return place;
        }
        let area = Area::new("hints".into()).pivot(Align2::LEFT_BOTTOM).interactable(false);
        let shown = area.fixed_pos(place.left_bottom()).show(context, |ui| {
            style::card().inner_margin(egui::Margin::symmetric(12, 6)).show(ui, |ui| {
                ui.set_max_width(place.width() - 24.0);
                let mut job = egui::text::LayoutJob::default();
                for (part, color) in advice.split('*').zip([DIM, TEXT].into_iter().cycle()) {
                    let (font, align) = (egui::FontSelection::Default, egui::Align::Center);
                    RichText::new(part).color(color).append_to(&mut job, ui.style(), font, align);
                }
                ui.label(job);
            });
        });
        let taken = shown.response.rect;
        let middle = place.shrink2(vec2(taken.width() + GAP, 0.0));
        if middle.width() > DRAWER_WIDTH { middle } else { place.with_max_y(taken.top() - GAP) }
    }
}

/// What stands between asterisks is stressed.
fn advice(tool: Tool, touch: bool) -> &'static str {
    match tool {
        Tool::Grab if touch => "*Drag* a white ball.\n*Two fingers* orbit and zoom.",
        Tool::Ribbon | Tool::Tube if touch => "*Drag* to draw in the air.\n*Two fingers* orbit.",
        Tool::Teleport if touch => "*Tap* the floor to go there.",
        Tool::Edit if touch => {
            "*Tap* an object to select it.\n*Drag* an arrow to move it.\n*Drag* a blue plus to add a point."
        }
        Tool::Edit => {
            "*Click* an object to select it.\n*Drag* an arrow to move it.\n*Drag* a blue plus to add a point."
        }
        Tool::Grab => {
            "*Drag* a white ball.\n*Right-drag* to orbit.\n*Scroll* to zoom.\n*W A S D* to walk."
        }
        Tool::Ribbon | Tool::Tube => {
            "*Drag* to draw in the air.\n*Right-drag* to see it from the side."
        }
        Tool::Erase => "*Drag* across a stroke to erase it.",
        Tool::Teleport => "*Click* the floor to go there.\n*R* returns you to your seat.",
        Tool::Own => "",
    }
}

/// Shapes the pointer while it is over the scene.
pub(super) fn shape_pointer(context: &Context, overview: &Overview) {
    let icon = match (overview.tool, overview.touch) {
        (_, Touch::Nothing) if context.is_pointer_over_egui() => return,
        (_, Touch::Widget) => CursorIcon::PointingHand,
        (Tool::Grab | Tool::Edit, Touch::Nothing) => return,
        (Tool::Grab | Tool::Edit, Touch::Over) => CursorIcon::Grab,
        (Tool::Grab | Tool::Edit, Touch::Busy) => CursorIcon::Grabbing,
        _ => CursorIcon::Crosshair,
    };
    context.set_cursor_icon(icon);
}
