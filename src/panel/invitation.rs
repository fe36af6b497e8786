//! A hosted room's address and code, in a corner or across the whole window.

use super::style::{self, AMBER, DIM, TEXT};
use crate::interact::Overview;
use crate::session::as_typed;
use egui::{Align, Align2, Area, Color32, Context, FontId, Label, Layout, Rect, RichText};
use egui::{Sense, Ui};

/// The height of the invitation's letters, as a share of the window's, in its corner and as a poster.
const CORNER_SHARE: f32 = 0.05;
const POSTER_SHARE: f32 = 0.2;

#[derive(Default)]
pub(super) struct InvitationCard {
    /// Whether it fills the window.
    pub enlarged: bool,
}

impl InvitationCard {
    /// Shows the address and the code in the top right corner of a place, and gives what is below.
    pub fn show(&mut self, context: &Context, place: Rect, overview: &Overview) -> Rect {
        let Some(invitation) = overview.invitation.as_ref().filter(|_| !self.enlarged) else {
            return place;
        };
        let size = (CORNER_SHARE * context.content_rect().height()).max(18.0);
        let area =
            Area::new("invitation".into()).pivot(Align2::RIGHT_TOP).fixed_pos(place.right_top());
        let shown = area.sense(Sense::CLICK).show(context, |ui| {
            let card = style::card().inner_margin(14);
            card.show(ui, |ui| address_and_code(ui, invitation, size, place.width() - 28.0));
        });
        let below = place.with_min_y(shown.response.rect.bottom() + style::GAP);
        self.enlarged = shown.response.on_hover_text("Click to fill the window").clicked();
        below
    }

    pub fn show_enlarged(&mut self, context: &Context, overview: &Overview) {
        let Some(invitation) = overview.invitation.as_ref().filter(|_| self.enlarged) else {
            return self.enlarged = false;
        };
        let window = context.content_rect().size();
        let dialog =
            style::dialog("poster").frame(style::card().inner_margin(0.04 * window.min_elem()));
        let shown = dialog.backdrop_color(style::PAPER).show(context, |ui| {
            address_and_code(ui, invitation, POSTER_SHARE * window.y, 0.88 * window.x);
            ui.add_space(0.04 * window.y);
            let how = "In Lissom, choose Room and type these.";
            ui.add(
                Label::new(RichText::new(how).size(0.04 * window.min_elem()).color(DIM)).extend(),
            );
            ui.interact(ui.min_rect(), ui.id().with("all"), Sense::CLICK).clicked()
        });
        self.enlarged = !shown.inner && !shown.should_close();
    }
}

/// Each is written `size` high, or as large as fits the width, in a font that tells 0 from O.
fn address_and_code(ui: &mut Ui, (address, code): &(String, String), size: f32, width: f32) {
    ui.with_layout(Layout::top_down(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (caption, text, color) in [("ADDRESS", as_typed(address), TEXT), ("CODE", code, AMBER)]
        {
            let natural =
                ui.painter().layout_no_wrap(text.into(), FontId::monospace(16.0), Color32::WHITE);
            let fitted = size.min(16.0 * width / natural.size().x.max(1.0)).floor().max(8.0);
            let caption = RichText::new(caption)
                .size((0.25 * size).max(11.0).floor())
                .extra_letter_spacing(0.8);
            ui.add(Label::new(caption.color(DIM)).extend());
            ui.add(
                Label::new(RichText::new(text).font(FontId::monospace(fitted)).color(color))
                    .extend(),
            );
        }
    });
}
