//! The panel's colours, and the small pieces that its pages are made of.

use crate::document::Color;
use crate::interact::PersonOverview;
use egui::{Align, Button, Color32, Context, CornerRadius, FontId, Frame, Label, Layout, Rect};
use egui::{Response, RichText, Sense, Shadow, Stroke, TextStyle, Ui, vec2};

/// Between cards, and from the window's edge.
pub(super) const GAP: f32 = 12.0;
/// In points, within its margins.
pub(super) const DRAWER_WIDTH: f32 = 348.0;
pub(super) const ROW: f32 = 24.0;
/// The column of captions beside fields.
const CAPTION_WIDTH: f32 = 104.0;

pub(super) const PAPER: Color32 = Color32::from_rgb(0x17, 0x1b, 0x22);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe9, 0xee);
pub(super) const DIM: Color32 = Color32::from_rgb(0x9b, 0xa5, 0xb4);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x2f, 0x6b, 0xd0);
pub(super) const AMBER: Color32 = Color32::from_rgb(0xff, 0xc8, 0x66);
pub(super) const ALARM: Color32 = Color32::from_rgb(0xff, 0x8f, 0x80);
const RULE: Color32 = Color32::from_rgb(0x2e, 0x35, 0x41);
pub(super) const RAISED: Color32 = Color32::from_rgb(0x29, 0x30, 0x3b);
pub(super) const HOVERED: Color32 = Color32::from_rgb(0x38, 0x42, 0x51);

pub(super) fn install(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    // A press in the scene may select another object, so what was typed must be taken by then.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]);
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 3.0));
        (spacing.interact_size, spacing.indent) = (vec2(ROW, ROW), 12.0);
        (spacing.slider_rail_height, spacing.icon_width) = (4.0, 16.0);
        spacing.scroll =
            egui::style::ScrollStyle { bar_width: 5.0, ..egui::style::ScrollStyle::solid() };

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.window_stroke) = (PAPER, Stroke::new(1.0, RULE));
        (visuals.menu_corner_radius, visuals.popup_shadow) = (8.into(), card().shadow);
        (visuals.extreme_bg_color, visuals.weak_text_color) =
            (Color32::from_rgb(0x0d, 0x10, 0x15), Some(DIM));
        visuals.selection =
            egui::style::Selection { bg_fill: ACCENT, stroke: Stroke::new(1.0, Color32::WHITE) };
        (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.noninteractive, PAPER),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, HOVERED),
            (&mut widgets.open, HOVERED),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
            (widget.fg_stroke, widget.corner_radius) = (Stroke::new(1.5, TEXT), 6.into());
            widget.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
        widgets.inactive.bg_fill = HOVERED;
    });
}

/// What floats over the scene.
pub(super) fn card() -> Frame {
    let shadow =
        Shadow { offset: [0, 2], blur: 10, spread: 0, color: Color32::from_black_alpha(60) };
    Frame::new().fill(PAPER).corner_radius(10).inner_margin(8).shadow(shadow)
}

pub(super) fn dialog(name: &'static str) -> egui::Modal {
    egui::Modal::new(name.into()).frame(card().inner_margin(16))
}

/// Makes a dialog this wide, or as wide as a narrow window allows.
pub(super) fn fit_dialog(ui: &mut Ui, width: f32) {
    ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(200.0, width));
}

/// Makes the buttons that follow tall enough for a finger.
pub(super) fn fit_fingers(ui: &mut Ui, touch: bool) {
    ui.spacing_mut().interact_size.y = if touch { 36.0 } else { ROW };
}

/// The same for every row of a page or a menu, where there is less height to spare.
pub(super) fn fit_rows(context: &Context, touch: bool) {
    let height = if touch { 30.0 } else { ROW };
    if context.global_style().spacing.interact_size.y != height {
        context.global_style_mut(|style| style.spacing.interact_size.y = height);
    }
}

/// The height of a field, or of an [`item`].
pub(super) fn row_height(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y
}

pub(super) fn color(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(0.8).color(DIM));
}

pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).size(13.0).color(DIM)).wrap());
}

/// The button that a form is for.
pub(super) fn main_button(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT)
}

/// A button that stays out of the way until it is pointed at.
pub(super) fn quiet_button(text: impl Into<String>) -> Button<'static> {
    Button::new(RichText::new(text).size(13.0).color(DIM)).frame_when_inactive(false)
}

/// One line of a list, as wide as the list.
pub(super) fn item(ui: &mut Ui, selected: bool, text: &str, aside: &str) -> Response {
    let aside = RichText::new(aside).small().color(if selected { TEXT } else { DIM });
    let button = Button::selectable(selected, in_order(text)).right_text(aside).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), row_height(ui))))
}

/// A caption with fields beside it. Gives the caption's response, and the fields' result.
pub(super) fn row<T>(
    ui: &mut Ui,
    caption: &str,
    fields: impl FnOnce(&mut Ui) -> T,
) -> (Response, T) {
    let both = ui.horizontal(|ui| {
        let (size, layout) =
            (vec2(CAPTION_WIDTH, row_height(ui)), Layout::left_to_right(Align::Center));
        let caption = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(RichText::new(caption).color(DIM)).truncate().sense(Sense::CLICK))
        });
        (caption.inner.with_new_rect(caption.response.rect), fields(ui))
    });
    both.inner
}

/// Lays out from the right end of a row.
pub(super) fn at_the_end<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), add).inner
}

pub(super) fn text_field(text: &mut String) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).desired_width(f32::INFINITY).margin(vec2(6.0, 3.5))
}

pub(super) fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Paints a name at the right end of a place. It takes no room, so nothing shifts as it appears.
pub(super) fn tag(ui: &Ui, place: Rect, person: &PersonOverview) {
    let mut job = egui::text::LayoutJob::simple_singleline(
        in_order(&person.name),
        FontId::proportional(11.0),
        PAPER,
    );
    job.wrap = egui::text::TextWrapping::truncate_at_width(56.0);
    let text = ui.painter().layout_job(job);
    let size = text.size() + vec2(10.0, 3.0);
    let plate = egui::Align2::RIGHT_CENTER.align_size_within_rect(size, place);
    let fill = color(person.color).lerp_to_gamma(Color32::WHITE, 0.3);
    ui.painter().rect_filled(plate, CornerRadius::same(8), fill);
    ui.painter().galley(plate.center() - text.size() / 2.0, text, PAPER);
}

/// Text with its right-to-left words in the order that they are seen. egui turns the letters of each
/// word round, but lays the words out from the left.
pub(super) fn in_order(text: &str) -> String {
    use unicode_bidi::{BidiClass::*, ParagraphBidiInfo, bidi_class};
    let line = ParagraphBidiInfo::new(text, None);
    if !line.has_rtl() {
        return text.into();
    }
    let (levels, runs) = line.visual_runs(0..text.len());
    let mut seen = String::new();
    for run in runs {
        let letters: Vec<_> = text[run.clone()].chars().collect();
        let joined =
            |a: &char, b: &char| [a, b].iter().all(|it| matches!(bidi_class(**it), R | AL | NSM));
        match levels[run.start].is_rtl() {
            true => seen.extend(letters.chunk_by(joined).rev().flatten()),
            false => seen.extend(letters),
        }
    }
    seen
}

/// A key of a scene file, as words.
pub(super) fn words(key: &str) -> String {
    key.replace(['_', '.'], " ")
}

/// The same, to begin a line with.
pub(super) fn title(key: &str) -> String {
    let mut text = words(key);
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
