//! The user interface: the panel, over the picture or in a headset, and the mouse and keys around it.
//!
//! The [`Panel`] reads an [`Overview`] and answers with [`Command`]s, so it never holds up a frame.
//! A shell gives it egui's input and a [`Platform`], paints its [`Overlay`], and passes the events
//! that are for the scene to [`Gestures`].

mod bars;
mod captions;
mod class;
mod class_bar;
mod drawer;
mod edit_bar;
mod fields;
mod files;
mod fonts;
mod gestures;
mod headset;
mod hints;
mod inspector;
mod invitation;
mod key_codes;
mod layout;
mod meter;
mod numbers;
mod objects;
mod overlay;
mod people;
mod platform;
mod presets;
mod qr_code;
mod question;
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

pub use captions::Captions;
pub use files::window_title;
pub use gestures::Gestures;
pub(crate) use headset::{HeadsetHints, HeadsetPanel};
pub use overlay::Overlay;
pub(crate) use platform::NoPlatform;
pub use platform::{EntryKind, FileChoice, FileRequest, NearbyRoom, PendingChoice, Platform};
pub use shortcuts::{Action, is_shortcut, key_at};
pub use toasts::disconnection;
pub use window_state::{Mirror, Rendered, WindowState};

use crate::interact::{Command, Overview};
use crate::session::Status;
use bars::Page;
use egui::{Context, Key, Modifiers, Ui};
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

    /// The least width, in points, that shows all of the panel.
    pub const WIDTH: f32 = DRAWER_WIDTH + 16.0 + 2.0 * GAP;

    /// The next pass sets [`WindowState::closes`], unless there is a question to be answered first.
    pub fn ask_to_close(&mut self, overview: &Overview) {
        let warning = match overview.status {
            Status::Hosting if overview.people.len() > 1 => {
                Some("Close the window? That closes the room for everyone.")
            }
            Status::Joined(_) => None,
            _ => question::is_unsaved(overview)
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
        style::fit_rows(context, window.touch);
        window.notification.take().into_iter().for_each(|text| self.toasts.notify(context, text));
        self.take_shortcuts(context, overview);

        let whole = context.content_rect().shrink(GAP);
        let (free, corner) = match self.hidden {
            true => (whole, whole),
            false => self.show_cards(context, whole, overview, window, platform),
        };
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
        let commands = self.requests.finish_pass(context, overview);
        window.closes = self.requests.closes;
        self.fonts.iter_mut().for_each(|fonts| fonts.request_missing_glyphs(context, platform));
        commands
    }

    fn take_shortcuts(&mut self, context: &Context, overview: &Overview) {
        files::take_keys(context, &mut self.requests);
        if shortcuts::panel_has_keyboard(context) {
            return;
        }
        let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::J) {
            (self.hidden, self.page) = (false, Some(Page::Room));
            self.room.focus_on_address();
        }
        edit_bar::take_shortcuts(context, overview, self.marking, &mut self.requests);
    }
}
