//! The [`Panel`] in a headset, on an egui context of its own.
//!
//! The hands reach it as a [`PanelSurface`]'s events, and it leaves as two items of the draw list, so
//! OpenXR and WebXR need no code for it. Below the window that the panel sees are a bar that pins
//! and moves it, and a keyboard.

mod hints;
mod keyboard;
mod keys;
mod mesh;
mod pointer;

pub(crate) use hints::HeadsetHints;

use super::captions::{Captions, each_shape};
use super::{Panel, Platform, WindowState, style};
use crate::avatar::Pose;
use crate::interact::{Command, Overview, PanelEvent, PanelSurface, in_metres};
use crate::scene::DrawList;
use egui::epaint::ClippedShape;
use egui::{Context, Pos2, RawInput, Rect, Shape, Ui, ViewportId, pos2};
use glam::{Vec2, Vec3};
use keys::{Key, Keys};

/// In points.
const WINDOW: Rect = Rect { min: Pos2::ZERO, max: pos2(460.0, 660.0) };
const BAR: Rect = Rect { min: pos2(style::GAP, 654.0), max: pos2(460.0 - style::GAP, 700.0) };
const PIN_WIDTH: f32 = 80.0;
/// The surface's origin.
const FOOT: Pos2 = pos2(230.0, BAR.max.y);
/// Glyphs have more texels than a Quest has pixels for them, and mipmaps take up the difference.
const PIXELS_PER_POINT: f32 = 2.0;
/// The most seconds between two passes, and the least while a hand only moves over it.
const PERIOD: f64 = 0.1;
const HOVER_PERIOD: f64 = 0.03;

pub(crate) struct HeadsetPanel {
    panel: Panel,
    context: Context,
    pointer: pointer::Pointer,
    keyboard: keyboard::Keyboard,
    keys: Keys,
    /// Of the last pass.
    shapes: Vec<ClippedShape>,
    picture: mesh::Picture,
    last_pass: f64,
    next_pass: f64,
}

impl Default for HeadsetPanel {
    fn default() -> Self {
        let context = Context::default();
        context.options_mut(|options| {
            // Edges must stay smooth where late frames have cost the MSAA.
            let tessellation = &mut options.tessellation_options;
            tessellation.feathering_size_in_pixels = PIXELS_PER_POINT;
            tessellation.prerasterized_discs = false;
        });
        context.all_styles_mut(|style| {
            // A card that faded in would not be opaque, and each new raster uploads the atlas.
            style.animation_time = 0.0;
            let text = &mut style.visuals.text_options;
            (text.subpixel_binning, text.font_hinting) = (false, false);
        });
        Self {
            panel: Panel::default(),
            context,
            pointer: Default::default(),
            keyboard: Default::default(),
            keys: Keys::default(),
            shapes: Vec::new(),
            picture: Default::default(),
            last_pass: 0.0,
            next_pass: 0.0,
        }
    }
}

impl HeadsetPanel {
    /// Whether a pass is needed at this time, in seconds.
    pub fn is_due(&self, surface: &PanelSurface, now: f64) -> bool {
        match surface.events[..] {
            [] => surface.pose().is_some() && now >= self.next_pass,
            [PanelEvent::Move(_)] => now >= self.next_pass.min(self.last_pass + HOVER_PERIOD),
            _ => true,
        }
    }

    /// Runs one pass, and gives what the person asked for.
    pub fn lay_out(
        &mut self,
        surface: &mut PanelSurface,
        now: f64,
        overview: &Overview,
        platform: &mut dyn Platform,
    ) -> Vec<Command> {
        let has_acted = surface.events.iter().any(|event| !matches!(event, PanelEvent::Move(_)));
        let (input, mut stops_typing) = self.take_input(surface, now);
        let (context, mut commands) = (self.context.clone(), Vec::new());
        let mut output = context.run_ui(input, |ui| {
            // A field sees that it has lost the focus only if that happens within a pass.
            if std::mem::take(&mut stops_typing) {
                ui.memory_mut(|memory| memory.stop_text_input());
            }
            let mut window = WindowState { in_headset: true, touch: true, ..Default::default() };
            commands.extend(self.panel.show(ui, overview, &mut window, platform));
            self.show_keys(ui, surface, overview);
        });
        let wanted = output.viewport_output.get(&ViewportId::ROOT).map(|it| it.repaint_delay);
        let wait = wanted.filter(|_| !has_acted).unwrap_or_default().as_secs_f64().min(PERIOD);
        (self.last_pass, self.next_pass) = (now, (now + wait).next_up());

        let has_new_glyphs = output.textures_delta.set.contains_key(&Default::default());
        output.textures_delta.clear();
        if has_new_glyphs {
            self.picture.set_atlas(&context.fonts(|fonts| fonts.image()));
        }
        if has_new_glyphs || output.shapes != self.shapes {
            self.shapes = output.shapes;
            surface.cards = cards(&self.shapes);
            let triangles = context.tessellate(self.shapes.clone(), PIXELS_PER_POINT);
            self.picture.set_triangles(&triangles, &surface.cards);
        }
        commands
    }

    pub fn draw(&self, pose: Pose, list: &mut DrawList) {
        self.picture.draw(pose, list);
    }

    pub fn captions(&self) -> Captions {
        Captions::new(&self.shapes, WINDOW)
    }

    /// Where a place that the captions give is, in the space of the surface's pose.
    pub fn local(x: f32, y: f32) -> Vec3 {
        in_metres(on_surface(pos2(x, y)))
    }

    /// Also says whether typing is to end.
    fn take_input(&mut self, surface: &mut PanelSurface, now: f64) -> (RawInput, bool) {
        let mut input = RawInput {
            screen_rect: Some(WINDOW),
            max_texture_side: Some(1024),
            time: Some(now),
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(PIXELS_PER_POINT);
        let (events, mut stops_typing) = (std::mem::take(&mut surface.events), false);
        self.pointer.begin_pass(&self.context, events.contains(&PanelEvent::Cancel));
        for event in events {
            match self.keys.follow(event) {
                Some(Key::Pin) => surface.toggle_pin(),
                Some(Key::Done) => stops_typing = true,
                Some(key) => self.keyboard.press(key, &mut input.events),
                None => self.pointer.translate(event, &mut input.events),
            }
        }
        (input, stops_typing)
    }

    fn show_keys(&mut self, ui: &Ui, surface: &mut PanelSurface, overview: &Overview) {
        self.keys.clear();
        // The fonts come in the second pass, and the cards, once measured, in the third.
        if ui.ctx().cumulative_pass_nr() < 2 {
            return;
        }
        // A scene that is an app of its own may leave nothing to pin.
        let interface = &overview.document.settings().interface;
        if !interface.panel && !overview.toolbar.is_shown() && surface.is_on_wrist() {
            return;
        }
        if ui.ctx().text_edit_focused() {
            // Typing needs a target that holds still, and leaves the left hand free to help.
            surface.pin_where_it_is();
            self.keyboard.lay_out(
                BAR.left_bottom() + egui::vec2(0.0, 6.0),
                BAR.width(),
                &mut self.keys,
            );
        }
        let (pin, handle) = BAR.shrink(3.0).split_left_right_at_x(BAR.left() + PIN_WIDTH);
        self.keys.add_card(BAR);
        self.keys.add(pin, if surface.is_on_wrist() { "Pin" } else { "Unpin" }, Key::Pin, false);
        self.keys.paint(ui.ctx(), handle);
        surface.handle = [handle.min, handle.max].map(on_surface);
    }
}

/// Cards, popups and dialogs are all filled with the colour of paper.
fn cards(shapes: &[ClippedShape]) -> Vec<[Vec2; 2]> {
    let mut cards = Vec::new();
    each_shape(shapes, |shape, clip| match shape {
        Shape::Rect(card) if card.fill == style::PAPER && clip.intersects(card.rect) => {
            let shown = card.rect.intersect(clip);
            cards.push([shown.min, shown.max].map(on_surface));
        }
        _ => {}
    });
    cards
}

fn on_surface(place: Pos2) -> Vec2 {
    Vec2::new(place.x - FOOT.x, place.y - FOOT.y)
}

fn in_window(at: Vec2) -> Pos2 {
    FOOT + egui::vec2(at.x, at.y)
}
