//! A desk's user interface: the panel over the picture, and the mouse and keys around it.
//!
//! The [`Panel`] reads an [`Overview`] and answers with [`Command`]s, so it never holds up a frame.
//! A shell gives it egui's input and a [`Platform`], paints its [`Overlay`], and passes the events
//! that are for the scene to [`Gestures`].

mod bars;
mod changes;
mod class;
mod class_bar;
mod fields;
mod files;
mod fonts;
mod gestures;
mod hints;
mod inspector;
mod invitation;
mod key_codes;
mod meter;
mod objects;
mod overlay;
mod people;
mod platform;
mod presets;
mod qr_code;
mod requests;
mod room;
mod scenes;
mod shortcuts;
mod style;
#[cfg(all(test, feature = "app"))]
mod tests;
mod toasts;
mod touches;
mod views;
mod window_state;

pub use gestures::Gestures;
pub use overlay::Overlay;
pub use platform::{EntryKind, NearbyRoom, Platform};
pub use shortcuts::{Action, is_shortcut, key_at};
pub use toasts::disconnection;
pub use window_state::{Mirror, Rendered, WindowState};

use crate::interact::{Command, Overview};
use crate::session::Status;
use bars::Page;
use egui::{Context, Key, Modifiers, Rect, ScrollArea, Ui, vec2};
use requests::Requests;
use style::{DRAWER_WIDTH, GAP};

#[derive(Default)]
pub struct Panel {
    pub hidden: bool,
    page: Option<Page>,
    requests: Requests,
    /// Absent until the context has been given its fonts and style.
    fonts: Option<fonts::Fonts>,
    files: files::Files,
    objects: objects::List,
    adjustment: fields::Adjustment,
    room: room::Form,
    people: people::List,
    class: class::Page,
    invitation: invitation::InvitationCard,
    toasts: toasts::Toasts,
    hints: hints::Hints,
    meter: meter::Meter,
    /// Whether the scene has been told to mark the selected object.
    marking: bool,
}

impl Panel {
    pub fn toggle_meter(&mut self) {
        self.meter.shown = !self.meter.shown;
    }

    /// Opens a file, after asking if anyone's work could be lost.
    pub fn open(&mut self, path: std::path::PathBuf, overview: &Overview) {
        self.requests.open(path, overview);
    }

    /// The least width, in points, that shows all of the panel.
    pub const WIDTH: f32 = DRAWER_WIDTH + 16.0 + 2.0 * GAP;

    /// The next pass sets [`WindowState::closes`], unless there is a question to be answered first.
    pub fn ask_to_close(&mut self, overview: &Overview) {
        let warning = match overview.status {
            Status::Hosting if overview.people.len() > 1 => {
                Some("Close the window? That closes the room for everyone.")
            }
            Status::Joined(_) => None,
            _ => (overview.changed && !overview.autosaved)
                .then_some("Close the window? The changes to this scene are not saved."),
        };
        self.requests.ask_to_close(warning);
    }

    /// Lays out the panel in `ui`, which is the whole window, and gives what the person asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) -> Vec<Command> {
        let context = &ui.ctx().clone();
        if self.fonts.is_none() {
            // New fonts take effect in the next pass.
            self.fonts = Some(fonts::Fonts::install(context));
            style::install(context);
            return Vec::new();
        }
        window.notification.take().into_iter().for_each(|text| self.toasts.notify(context, text));
        self.take_shortcuts(context, overview);

        let mut free = context.content_rect().shrink(GAP);
        let mut corner = free;
        if !self.hidden {
            let (interface, mut hide) = (&overview.document.settings().interface, false);
            if overview.toolbar.is_shown() {
                let bar;
                (bar, hide) = bars::tools(context, overview, window.touch, &mut self.requests);
                free.max.y = bar.top() - GAP;
            }
            if let Some(bar) =
                class_bar::show(context, free, overview, window.touch, &mut self.requests)
            {
                free.max.y = bar.top() - GAP;
            }
            let drawer = match interface.panel || self.page.is_some() {
                true => self.show_drawer(context, free, overview, window, platform),
                false => Rect::from_min_max(free.min, free.min),
            };
            let beside = free.with_min_x(drawer.right() + GAP);
            if beside.width() > DRAWER_WIDTH {
                corner = match window.projector {
                    true => beside,
                    false => self.invitation.show(context, beside, overview),
                };
                free = if self.page.is_some() { beside } else { free };
            } else if self.page.is_none() && !window.projector {
                corner =
                    self.invitation.show(context, free.with_min_y(drawer.bottom() + GAP), overview);
            }
            if interface.hints && window.mirror.is_none() && self.page.is_none() {
                free = self.hints.show(context, free, overview, window.touch);
            }
            if !window.projector {
                self.invitation.show_enlarged(context, overview);
            }
            if hide {
                self.hidden = true;
                self.toasts.notify(context, "press H to bring the panel back".into());
            }
        }
        if self.hidden || self.page != Some(Page::Room) {
            platform.stop_room_discovery();
        }
        let marking = !self.hidden && self.page == Some(Page::Objects);
        if std::mem::replace(&mut self.marking, marking) != marking {
            self.requests.send(Command::MarkSelection(marking));
        }
        self.meter.show(context, corner, overview, window);
        hints::shape_pointer(context, overview);
        self.toasts.show(context, free, overview, platform.is_page(), &mut self.requests);
        self.files.show(context, overview, window, platform, &mut self.requests);
        self.adjustment.finish_pass(context, overview, &mut self.requests);
        let commands = self.requests.finish_pass(context);
        window.closes = self.requests.closes;
        self.fonts.iter_mut().for_each(|fonts| fonts.request_missing_glyphs(context, platform));
        commands
    }

    fn take_shortcuts(&mut self, context: &Context, overview: &Overview) {
        if shortcuts::panel_has_keyboard(context) {
            return;
        }
        let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::J) {
            (self.hidden, self.page) = (false, Some(Page::Room));
            self.room.focus_on_address();
        }
        objects::take_shortcuts(context, overview, self.marking, &mut self.requests);
    }

    /// Gives the part of the window that it covers.
    fn show_drawer(
        &mut self,
        context: &Context,
        free: Rect,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) -> Rect {
        let inner = free.size() - style::card().total_margin().sum();
        let shown = egui::Area::new("drawer".into()).fixed_pos(free.min).show(context, |ui| {
            style::card().show(ui, |ui| {
                ui.set_max_size(vec2(DRAWER_WIDTH, inner.y.max(100.0)));
                bars::tabs(ui, &mut self.page, overview, window.touch);
                let Some(page) = self.page else { return };
                ui.separator();
                if page == Page::Objects {
                    self.objects.show(ui, overview, &mut self.requests);
                }
                let scrolled = (page, overview.selected.filter(|_| page == Page::Objects));
                let area = ScrollArea::vertical().id_salt(scrolled).auto_shrink([false, true]);
                area.min_scrolled_height(0.0)
                    .show(ui, |ui| self.show_page(ui, page, overview, window, platform));
            });
        });
        shown.response.rect
    }

    fn show_page(
        &mut self,
        ui: &mut Ui,
        page: Page,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) {
        let requests = &mut self.requests;
        match page {
            Page::Scene => scenes::show(ui, overview, &mut self.adjustment, requests),
            Page::Objects => inspector::show(ui, overview, &mut self.adjustment, requests),
            Page::Room => self.room.show(
                ui,
                overview,
                (&mut self.invitation, &mut self.toasts),
                platform,
                requests,
            ),
            Page::People => self.people.show(ui, overview, requests),
            Page::Class => self.class.show(ui, overview, requests),
            Page::View => views::show(
                ui,
                overview,
                window,
                platform.is_page(),
                &mut self.meter.shown,
                requests,
            ),
            Page::Keys => views::keys(ui, platform.is_page()),
        }
    }
}
