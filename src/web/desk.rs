//! The panel in a page: egui's input and output.

use super::{now, page::Page, page::PagePlatform};
use crate::interact::{Command, Overview};
use crate::panel::{self, Captions, Gestures, Overlay, Panel, Rendered, WindowState};
use egui::{Context, CursorIcon, OutputCommand, Pos2, RawInput, Rect, ViewportId};
use glam::{UVec2, Vec2};
use std::time::Duration;

/// The time between two layouts while nobody touches the panel.
const PERIOD: Duration = Duration::from_millis(100);
/// The largest texture that every WebGL2 has.
const TEXTURE_SIDE: usize = 2048;

#[derive(Default)]
pub(super) struct Desk {
    pub context: Context,
    /// What has happened since the last layout.
    pub input: RawInput,
    pub gestures: Gestures,
    pub panel: Panel,
    pub overlay: Overlay,
    /// Whether the overlay has changed since it was painted.
    pub repaint: bool,
    /// What the panel shows, from when a report first asks.
    pub captions: Option<Captions>,
    pub screenshot: bool,
    pub rendered: Rendered,
    pub full_screen: bool,
    /// Whether the device's main pointer is a finger, until the person uses one or a mouse.
    pub expects_touch: bool,
    size: UVec2,
    pixels_per_point: f32,
    next_layout: Duration,
    cursor: CursorIcon,
    typing: Option<f32>,
    announced: String,
}

impl Desk {
    pub fn size(&self) -> UVec2 {
        self.size.max(UVec2::ONE)
    }

    /// On a narrow phone, the panel shrinks to fit.
    pub fn resize(&mut self, size: UVec2, scale: f32) {
        (self.size, self.next_layout) = (size, Duration::ZERO);
        self.pixels_per_point = scale.min(size.x as f32 / Panel::WIDTH).max(0.5);
        self.gestures.resize(size.as_vec2());
    }

    pub fn point(&self, pixel: Vec2) -> Pos2 {
        Pos2::new(pixel.x, pixel.y) / self.pixels_per_point
    }

    /// Has the panel's texture sent again, for a renderer that has none.
    pub fn restart_textures(&mut self) {
        let atlas = (self.context.cumulative_pass_nr() > 0)
            .then(|| self.context.fonts(|fonts| fonts.image()));
        let whole =
            atlas.map(|it| egui::epaint::ImageDelta::full(it, egui::TextureOptions::LINEAR));
        self.overlay.textures =
            Vec::from_iter(whole.map(|it| (egui::TextureId::default(), Some(it))));
    }

    pub fn needs_layout(&self) -> bool {
        !self.input.events.is_empty() || now() >= self.next_layout
    }

    pub fn lay_out(&mut self, overview: &Overview, page: &Page) -> Vec<Command> {
        self.gestures.follow(overview);
        let mut window = WindowState {
            rendered: self.rendered,
            full_screen: self.full_screen,
            touch: self.expects_touch || self.gestures.is_touch(),
            ..WindowState::default()
        };
        let (mut commands, input) = (Vec::new(), self.take_input());
        let output = self.context.run_ui(input, |ui| {
            commands.extend(self.panel.show(ui, overview, &mut window, &mut PagePlatform));
        });
        let wanted = output.viewport_output.get(&ViewportId::ROOT).map(|it| it.repaint_delay);
        self.next_layout = now() + wanted.unwrap_or(PERIOD).min(PERIOD);
        self.tell(page, &window, output.platform_output);
        self.announce(page, overview);
        if let Some(captions) = &mut self.captions {
            *captions = Captions::new(&output.shapes, self.context.content_rect());
        }
        let overlay = Overlay::new(
            &self.context,
            output.shapes,
            output.textures_delta,
            output.pixels_per_point,
        );
        self.repaint |= self.overlay.update(overlay);
        self.screenshot |= window.screenshot;
        commands
    }

    fn take_input(&mut self) -> RawInput {
        // The browser's own zoom changes the scale.
        self.context.options_mut(|options| options.zoom_with_keyboard = false);
        let viewport = self.input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(self.pixels_per_point);
        RawInput {
            screen_rect: Some(Rect::from_min_max(Pos2::ZERO, self.point(self.size().as_vec2()))),
            max_texture_side: Some(TEXTURE_SIDE),
            time: Some(now().as_secs_f64()),
            ..self.input.take()
        }
    }

    fn tell(&mut self, page: &Page, window: &WindowState, output: egui::PlatformOutput) {
        if window.upload {
            page.choose_files();
        }
        if window.full_screen != self.full_screen {
            page.set_full_screen(window.full_screen);
        }
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                page.copy(&text);
            }
        }
        if std::mem::replace(&mut self.cursor, output.cursor_icon) != self.cursor {
            page.set_cursor(css_cursor(self.cursor));
        }
        let typing = output.ime.map(|ime| ime.rect.top() / self.context.content_rect().height());
        if std::mem::replace(&mut self.typing, typing) != typing {
            page.set_typing(typing);
        }
    }

    fn announce(&mut self, page: &Page, overview: &Overview) {
        let lasting = panel::disconnection(&overview.status, true).or(overview.problem.clone());
        let text = lasting.or(overview.notices.last().cloned()).unwrap_or_default();
        if text != self.announced {
            page.announce(&text);
            self.announced = text;
        }
    }
}

fn css_cursor(icon: CursorIcon) -> &'static str {
    match icon {
        CursorIcon::Grab => "grab",
        CursorIcon::Grabbing => "grabbing",
        CursorIcon::Crosshair => "crosshair",
        CursorIcon::Text => "text",
        CursorIcon::PointingHand => "pointer",
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => {
            "ew-resize"
        }
        _ => "default",
    }
}
