//! The panel over the window's picture.
//!
//! It reads an [`Overview`] and answers with [`Command`]s, so it never holds up a frame.

mod bars;
mod changes;
mod coach;
mod fields;
mod files;
mod fonts;
mod inspector;
mod look;
mod meter;
mod objects;
mod people;
mod requests;
mod room;
mod scenes;
mod signs;
mod stock;
#[cfg(test)]
mod tests;
mod views;

use super::{Mirror, shared::Work};
use crate::interact::{Command, Overview};
use crate::net::Status;
use egui::{Context, Key, Modifiers, Rect, ScrollArea, Ui, vec2};
use files::Purpose;
use look::GAP;
use requests::Requests;

/// In points, within its margins.
const DRAWER_WIDTH: f32 = 348.0;

/// What the panel knows of the window itself.
#[derive(Default)]
pub(super) struct View {
    /// Present while a headset is mirrored. The panel may change it.
    pub mirror: Option<Mirror>,
    /// A line to show for a while, given once.
    pub news: Option<String>,
    pub work: Work,
    /// The panel may change it.
    pub full_screen: bool,
    /// The panel sets these to ask for them.
    pub screenshot: bool,
    pub closes: bool,
}

/// What the drawer under the tabs can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Page {
    Scene,
    Objects,
    Room,
    People,
    View,
    Keys,
}

#[derive(Default)]
pub(super) struct Panel {
    pub hidden: bool,
    page: Option<Page>,
    requests: Requests,
    /// Absent until the context has been given its fonts and style.
    fonts: Option<fonts::Fonts>,
    chooser: files::Chooser,
    objects: objects::List,
    adjustment: fields::Adjustment,
    room: room::Form,
    signs: signs::Signs,
    coach: coach::Coach,
    meter: meter::Meter,
    /// Whether the scene has been told to mark the selected object.
    marking: bool,
}

impl Panel {
    pub fn toggle_meter(&mut self) {
        self.meter.shown = !self.meter.shown;
    }

    /// The next pass sets [`View::closes`], unless there is a question to be answered first.
    pub fn ask_to_close(&mut self, overview: &Overview) {
        let doubt = match overview.status {
            Status::Hosting if overview.people.len() > 1 => {
                Some("Close the window? That closes the room for everyone.")
            }
            Status::Joined(_) => None,
            _ => (overview.changed && !overview.autosaved)
                .then_some("Close the window? The changes to this scene are not saved."),
        };
        self.requests.ask_to_close(doubt);
    }

    /// Lays out the panel in `ui`, which is the whole window, and gives what the person asked for.
    pub fn show(&mut self, ui: &mut Ui, overview: &Overview, view: &mut View) -> Vec<Command> {
        let context = &ui.ctx().clone();
        if self.fonts.is_none() {
            // New fonts take effect in the next pass.
            self.fonts = Some(fonts::Fonts::install(context));
            look::install(context);
            return Vec::new();
        }
        view.news.take().into_iter().for_each(|news| self.signs.tell(context, news));
        self.take_shortcuts(context, overview);
        if let Some(path) =
            context.input(|input| Some(input.raw.dropped_files.first()?.path().into()))
        {
            scenes::open(path, overview, &mut self.requests);
        }

        let mut free = context.content_rect().shrink(GAP);
        let mut corner = free;
        if !self.hidden {
            let (bar, hide) = bars::tools(context, overview, &mut self.requests);
            free.max.y = bar.top() - GAP;
            let drawer = self.show_drawer(context, free, overview, view);
            let beside = free.with_min_x(drawer.right() + GAP);
            if beside.width() > DRAWER_WIDTH {
                corner = self.signs.invite(context, beside, overview);
                free = if self.page.is_some() { beside } else { free };
            } else if self.page.is_none() {
                corner =
                    self.signs.invite(context, free.with_min_y(drawer.bottom() + GAP), overview);
            }
            if view.mirror.is_none() && self.page.is_none() {
                free = self.coach.show(context, free, overview);
            }
            self.signs.poster(context, overview);
            if hide {
                self.hidden = true;
                self.signs.tell(context, "press H to bring the panel back".into());
            }
        }
        if self.hidden || self.page != Some(Page::Room) {
            self.room.stop_searching();
        }
        let marking = !self.hidden && self.page == Some(Page::Objects);
        if std::mem::replace(&mut self.marking, marking) != marking {
            self.requests.send(Command::MarkSelection(marking));
        }
        self.meter.show(context, corner, overview, &view.work);
        coach::shape_pointer(context, overview);
        self.signs.report(context, free, overview, &mut self.chooser, &mut self.requests);
        self.chooser.show(context, overview, &mut self.requests);
        self.adjustment.finish_pass(context, overview, &mut self.requests);
        let commands = self.requests.finish_pass(context, &mut self.chooser);
        view.closes = self.requests.closes;
        self.fonts.iter_mut().for_each(|fonts| fonts.cover_what_is_shown(context));
        commands
    }

    fn take_shortcuts(&mut self, context: &Context, overview: &Overview) {
        if context.text_edit_focused() || context.memory(|it| it.top_modal_layer().is_some()) {
            return;
        }
        let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::O) {
            self.chooser.start(Purpose::Opening);
        }
        if pressed(Modifiers::COMMAND, Key::S) {
            self.chooser.start(Purpose::Saving);
        }
        if pressed(Modifiers::COMMAND, Key::J) {
            (self.hidden, self.page) = (false, Some(Page::Room));
            self.room.focus_on_address();
        }
        // Grabbing selects too, so these act only where the selection can be seen.
        if !self.hidden && self.page == Some(Page::Objects) {
            if pressed(Modifiers::COMMAND, Key::D) {
                objects::duplicate(overview, &mut self.requests);
            }
            if pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::COMMAND, Key::Backspace)
            {
                objects::delete(overview, &mut self.requests);
            }
        }
    }

    /// Gives the part of the window that it covers.
    fn show_drawer(
        &mut self,
        context: &Context,
        free: Rect,
        overview: &Overview,
        view: &mut View,
    ) -> Rect {
        let inner = free.size() - look::card().total_margin().sum();
        let shown = egui::Area::new("drawer".into()).fixed_pos(free.min).show(context, |ui| {
            look::card().show(ui, |ui| {
                ui.set_max_size(vec2(DRAWER_WIDTH, inner.y.max(100.0)));
                bars::tabs(ui, &mut self.page, overview);
                let Some(page) = self.page else { return };
                ui.separator();
                if page == Page::Objects {
                    self.objects.show(ui, overview, &mut self.requests);
                }
                let scrolled = (page, overview.selected.filter(|_| page == Page::Objects));
                let area = ScrollArea::vertical().id_salt(scrolled).auto_shrink([false, true]);
                area.min_scrolled_height(0.0)
                    .show(ui, |ui| self.show_page(ui, page, overview, view));
            });
        });
        shown.response.rect
    }

    fn show_page(&mut self, ui: &mut Ui, page: Page, overview: &Overview, view: &mut View) {
        let requests = &mut self.requests;
        match page {
            Page::Scene => scenes::show(ui, overview, &mut self.chooser, requests),
            Page::Objects => inspector::show(ui, overview, &mut self.adjustment, requests),
            Page::Room => self.room.show(ui, overview, &mut self.signs, requests),
            Page::People => people::show(ui, overview, requests),
            Page::View => views::show(ui, overview, view, &mut self.meter.shown, requests),
            Page::Keys => views::keys(ui),
        }
    }
}
