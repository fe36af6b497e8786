//! A hosted room's link and QR code, or its address and code, in a corner or across the whole window.

use super::qr_code::QrView;
use super::style::{self, AMBER, DIM, TEXT};
use crate::interact::Overview;
use crate::session::as_typed;
use egui::{Align, Align2, Area, Color32, Context, FontId, Label, Layout, Rect, RichText};
use egui::{Sense, Ui, Vec2, vec2};

/// The height of the invitation's letters, as a share of the window's, in its corner and as a poster.
const CORNER_SHARE: f32 = 0.05;
const POSTER_SHARE: f32 = 0.2;
/// The same for the side of the QR code.
const CORNER_QR_SHARE: f32 = 0.21;
const POSTER_QR_SHARE: f32 = 0.7;
/// Points between the text and the QR code.
const BESIDE: f32 = 14.0;

#[derive(Default)]
pub(super) struct InvitationCard {
    /// Whether it fills the window.
    pub enlarged: bool,
    qr_code: QrView,
}

impl InvitationCard {
    /// Shows the invitation in the top right corner of a place, and gives what is below.
    pub fn show(&mut self, context: &Context, place: Rect, overview: &Overview) -> Rect {
        let Some(invitation) = while_open(overview).filter(|_| !self.enlarged) else {
            return place;
        };
        let (height, width) = (context.content_rect().height(), place.width() - 28.0);
        let size = (CORNER_SHARE * height).max(18.0);
        let area =
            Area::new("invitation".into()).pivot(Align2::RIGHT_TOP).fixed_pos(place.right_top());
        let shown = area.sense(Sense::CLICK).show(context, |ui| {
            let card = style::card().inner_margin(14);
            card.show(ui, |ui| match &overview.web_link {
                Some(link) => {
                    let side = (CORNER_QR_SHARE * height).max(112.0).min(0.4 * width);
                    self.corner_link(ui, link, size, side, width);
                }
                None => address_and_code(ui, invitation, size, width),
            });
        });
        let below = place.with_min_y(shown.response.rect.bottom() + style::GAP);
        self.enlarged = shown.response.on_hover_text("Click to fill the window").clicked();
        below
    }

    pub fn show_enlarged(&mut self, context: &Context, overview: &Overview) {
        let Some(invitation) = while_open(overview).filter(|_| self.enlarged) else {
            return self.enlarged = false;
        };
        let window = context.content_rect().size();
        let dialog =
            style::dialog("poster").frame(style::card().inner_margin(0.04 * window.min_elem()));
        let shown = dialog.backdrop_color(style::PAPER).show(context, |ui| {
            if let Some(link) = &overview.web_link {
                self.poster_link(ui, link, window);
            } else {
                address_and_code(ui, invitation, POSTER_SHARE * window.y, 0.88 * window.x);
                ui.add_space(0.04 * window.y);
                let how = RichText::new("In Lissom, choose Room and type these.");
                ui.add(Label::new(how.size(0.04 * window.min_elem()).color(DIM)).extend());
            }
            ui.interact(ui.min_rect(), ui.id().with("all"), Sense::CLICK).clicked()
        });
        self.enlarged = !shown.inner && !shown.should_close();
    }

    fn corner_link(&mut self, ui: &mut Ui, link: &str, size: f32, side: f32, width: f32) {
        // Any wider, and it would cover a lesson's caption.
        let ((page, code), width) = (at_fragment(link), width.min(6.0 * size + side));
        ui.spacing_mut().item_spacing = vec2(BESIDE, 0.15 * size);
        exact(ui, page, TEXT, 0.7 * size, width);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(width - side - BESIDE);
                exact(ui, code, AMBER, 1.5 * size, width - side - BESIDE);
                caption(ui, "JOIN IN A BROWSER", 1.3 * size);
            });
            self.qr_code.show(ui, link, side);
        });
    }

    fn poster_link(&mut self, ui: &mut Ui, link: &str, window: Vec2) {
        let ((page, code), gap) = (at_fragment(link), 0.03 * window.min_elem());
        let (width, side) = (0.88 * window.x, (POSTER_QR_SHARE * window.y).min(0.44 * window.x));
        ui.spacing_mut().item_spacing = vec2(gap, 0.5 * gap);
        exact(ui, page, TEXT, 0.12 * window.y, width);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(width - side - gap);
                exact(ui, code, AMBER, POSTER_SHARE * window.y, width - side - gap);
                ui.add_space(gap);
                let how = RichText::new("Scan the QR code, or type the link into a browser.");
                ui.add(Label::new(how.size(0.055 * window.min_elem())).wrap());
                ui.add_space(gap);
                let how =
                    RichText::new("In the Lissom program, choose Room and type it as the address.");
                ui.add(Label::new(how.size(0.035 * window.min_elem()).color(DIM)).wrap());
            });
            self.qr_code.show(ui, link, side);
        });
    }
}

#[cfg(feature = "app")]
impl super::Panel {
    /// Gives a projector window's context the panel's look, before its first pass.
    pub(crate) fn prepare_projector(context: &Context) {
        super::fonts::Fonts::install(context);
        style::install(context);
    }

    /// Lays out all that a projector window has over the scene.
    pub(crate) fn show_projector(&mut self, context: &Context, overview: &Overview) {
        self.invitation.show(context, context.content_rect().shrink(style::GAP), overview);
        self.invitation.show_enlarged(context, overview);
    }
}

/// The address and code, unless the door is closed and so nobody could use them.
fn while_open(overview: &Overview) -> Option<&(String, String)> {
    overview.invitation.as_ref().filter(|_| !overview.rules.door_closed)
}

/// A link's two lines. The first alone also works, as the page then asks for the code.
fn at_fragment(link: &str) -> (&str, &str) {
    link.split_at(link.find('#').unwrap_or(link.len()))
}

fn address_and_code(ui: &mut Ui, (address, code): &(String, String), size: f32, width: f32) {
    ui.with_layout(Layout::top_down(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, text, color) in [("ADDRESS", as_typed(address), TEXT), ("CODE", code, AMBER)] {
            caption(ui, name, size);
            exact(ui, text, color, size, width);
        }
    });
}

/// For letters that are `size` high.
fn caption(ui: &mut Ui, text: &str, size: f32) {
    let text = RichText::new(text).size((0.25 * size).max(11.0).floor()).extra_letter_spacing(0.8);
    ui.add(Label::new(text.color(DIM)).extend());
}

/// Writes it `size` high, or as large as fits the width, in a font that tells 0 from O.
fn exact(ui: &mut Ui, text: &str, color: Color32, size: f32, width: f32) {
    let natural = ui.painter().layout_no_wrap(text.into(), FontId::monospace(16.0), color);
    let fitted = size.min(16.0 * width / natural.size().x.max(1.0)).floor().max(8.0);
    ui.add(Label::new(RichText::new(text).font(FontId::monospace(fitted)).color(color)).extend());
}
