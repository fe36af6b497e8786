//! Headings, rows and menus that work by finger and by ray, and which keys are folded away.

use super::form::Form;
use crate::panel::style::{self, DIM, TEXT};
use crate::parameter::Param;
use egui::AtomExt;
use egui::collapsing_header::CollapsingState;
use egui::epaint::TextShape;
use egui::{Align2, Button, FontId, Label, Response, RichText, ScrollArea, Sense, Ui, vec2};

/// The column for the number of a list's item.
const INDEX_WIDTH: f32 = 18.0;
const INDENT: f32 = 8.0;

/// The keys of a table that are seldom needed. Any other, such as a new one, is shown at once.
pub(super) fn folded(table: &str) -> &'static [&'static str] {
    match table {
        "tube" | "ribbon" | "sweep" => &[
            "radii",
            "colors",
            "scales",
            "side",
            "up",
            "caps",
            "closed",
            "join",
            "frame",
            "spacing",
            "sides",
            "segments",
            "start_direction",
            "end_direction",
        ],
        "curve" => &["closed", "frame", "spacing", "range", "start_direction", "end_direction"],
        "revolve" | "cylinder" | "sphere" | "torus" => &["axis", "around", "along"],
        "box" | "plane" => &["segments"],
        "pattern" | "curl" => &[
            "lacunarity",
            "persistence",
            "speed",
            "temporal_lacunarity",
            "smoothness",
            "adaptive",
            "wave",
            "staggered",
            "shader",
            "seed",
            "channels",
            "tiling",
            "animating",
            "sliding",
            "velocity",
            "curl",
        ],
        "paint" | "bump" => &["bumpiness", "per_vertex"],
        "step" => &["show", "sun", "sky", "floor"],
        "label" => &["width", "facing", "plate", "align", "anchor"],
        _ => &[],
    }
}

/// How a heading looks, and how its section starts.
#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    pub title: &'a str,
    pub is_open: bool,
    pub level: Level,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    /// A band across the page.
    Main,
    /// Its body is indented.
    Inner,
    /// The rest of the section that it is in.
    Rest,
}

impl<'a> Heading<'a> {
    pub fn main(title: &'a str, is_open: bool) -> Self {
        Self { title, is_open, level: Level::Main }
    }

    pub fn inner(title: &'a str, is_open: bool) -> Self {
        Self { title, is_open, level: Level::Inner }
    }

    pub fn rest(title: &'a str, is_open: bool) -> Self {
        Self { title, is_open, level: Level::Rest }
    }
}

impl Form<'_> {
    /// A heading that opens and closes, with buttons at its right end.
    pub fn section(
        &mut self,
        ui: &mut Ui,
        at: &Param,
        Heading { title, is_open, level }: Heading,
        buttons: impl FnOnce(&mut Self, &mut Ui),
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        self.scope(ui, &format!("{at}/"), |form, ui| {
            let mut state =
                CollapsingState::load_with_default_open(ui.ctx(), ui.id().with("open"), is_open);
            let band = egui::Rect::from_min_size(
                ui.cursor().min,
                vec2(ui.available_width(), style::row_height(ui)),
            );
            if level == Level::Main {
                ui.painter().rect_filled(band, 6, style::PAPER.lerp_to_gamma(TEXT, 0.06));
            }
            let color = if level == Level::Rest { DIM } else { TEXT };
            if ui.interact(band, ui.id().with("heading"), Sense::CLICK).clicked() {
                state.toggle(ui);
            }
            // The font has no chevron that points down.
            let (mark, angle) =
                if state.is_open() { ("‹", -std::f32::consts::FRAC_PI_2) } else { ("›", 0.0) };
            let mark = ui.painter().layout_no_wrap(mark.into(), FontId::proportional(18.0), color);
            let corner = band.left_center() + vec2(9.0, if state.is_open() { 1.0 } else { -1.0 })
                - mark.size() / 2.0;
            ui.painter().add(
                TextShape::new(corner, mark, color)
                    .with_angle_and_anchor(angle, Align2::CENTER_CENTER),
            );
            with_end(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                buttons(form, ui);
                leading(ui, |ui| {
                    ui.add_space(20.0);
                    ui.add(
                        Label::new(RichText::new(style::in_order(title)).color(color)).truncate(),
                    );
                });
            });
            form.show_problem(ui, at);
            state.show_body_unindented(ui, |ui| match level {
                Level::Inner => {
                    ui.spacing_mut().indent = INDENT;
                    ui.indent("body", |ui| body(form, ui));
                }
                _ => body(form, ui),
            });
        });
    }

    /// A section with no buttons.
    pub fn fold(
        &mut self,
        ui: &mut Ui,
        at: &Param,
        heading: Heading,
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        self.section(ui, at, heading, |_, _| {}, body);
    }
}

/// A line that is filled from its right end.
pub(super) fn with_end<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| style::at_the_end(ui, add)).inner
}

/// Fills what is left of such a line from its left end.
pub(super) fn leading<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), add).inner
}

/// Like [`style::row`], but a list's item needs room only for its number.
pub(super) fn row(
    ui: &mut Ui,
    caption: &str,
    is_item: bool,
    fields: impl FnOnce(&mut Ui),
) -> Response {
    if !is_item {
        return style::row(ui, caption, fields).0;
    }
    let line = ui.horizontal(|ui| {
        let number = Label::new(RichText::new(caption).color(DIM)).sense(Sense::CLICK);
        let number = ui.add_sized(vec2(INDEX_WIDTH, style::row_height(ui)), number);
        fields(ui);
        number
    });
    line.inner
}

/// A square button with one sign on it.
pub(super) fn sign(ui: &mut Ui, sign: &str) -> Response {
    ui.add(style::quiet_button(sign).min_size(egui::Vec2::splat(style::row_height(ui))))
}

/// The entries of a menu, which scroll if they are many.
pub(super) fn entries(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    let screen = ui.ctx().content_rect().size();
    ui.set_max_width((screen.x - 40.0).min(280.0));
    let most = 0.45 * screen.y;
    ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, add);
}

fn pick<T>(ui: &mut Ui, options: Vec<(T, String)>, present: &str) -> Option<T> {
    let mut chosen = None;
    for (option, caption) in options {
        if ui
            .add(Button::selectable(caption == present, style::in_order(&caption)).truncate())
            .clicked()
        {
            chosen = Some(option);
        }
    }
    chosen
}

/// A button that opens a menu.
pub(super) fn menu<T>(
    ui: &mut Ui,
    caption: &str,
    options: impl FnOnce() -> Vec<(T, String)>,
) -> Option<T> {
    let mut chosen = None;
    ui.menu_button(caption, |ui| entries(ui, |ui| chosen = pick(ui, options(), "")));
    chosen
}

/// A row that shows one of several options.
pub(super) fn choice<T>(
    ui: &mut Ui,
    caption: &str,
    present: &str,
    options: impl FnOnce() -> Vec<(T, String)>,
) -> Option<T> {
    let row = |ui: &mut Ui| style::row(ui, caption, |ui| combo(ui, present, options)).1;
    ui.push_id(caption, row).inner
}

/// egui's own would scroll a list of shapes, however much room there is.
pub(super) fn combo<T>(
    ui: &mut Ui,
    present: &str,
    options: impl FnOnce() -> Vec<(T, String)>,
) -> Option<T> {
    let button = Button::new(style::in_order(present))
        .right_text(egui::Atom::default().atom_size(vec2(12.0, 0.0)))
        .truncate();
    let button = ui.add(button.min_size(vec2(ui.available_width(), 0.0)));
    let tip = button.rect.right_center() + vec2(-14.0, 3.0);
    let arrow = vec![tip, tip + vec2(-5.0, -6.0), tip + vec2(5.0, -6.0)];
    ui.painter().add(egui::Shape::convex_polygon(arrow, TEXT, egui::Stroke::NONE));
    let mut chosen = None;
    let menu = egui::Popup::menu(&button).width(button.rect.width());
    menu.show(|ui| entries(ui, |ui| chosen = pick(ui, options(), present)));
    chosen
}

/// Words that are each on or off. Gives the one that was clicked.
pub(super) fn chips<T>(ui: &mut Ui, chips: impl Iterator<Item = (T, String, bool)>) -> Option<T> {
    let line = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.spacing_mut().button_padding.x = 8.0;
        let clicked = chips.filter_map(|(chip, caption, is_on)| {
            let button = Button::new(RichText::new(caption).size(13.0)).selected(is_on);
            let button = button.min_size(egui::Vec2::splat(style::row_height(ui)));
            ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked().then_some(chip)
        });
        clicked.reduce(|first, _| first)
    });
    line.inner
}
